"""What a document is made of, in no particular format, language or notation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypeAlias

from sympy import Expr

from symsvm.derivations.model import Model
from symsvm.derivations.statements import Implication, Problem, Relation, Step

if TYPE_CHECKING:
    import matplotlib.figure


@dataclass(frozen=True)
class Text:
    """The prose that `key` names in each language, with its blanks filled."""

    key: str
    blanks: Mapping[str, Inline] = field(default_factory=dict)


@dataclass(frozen=True)
class Formula:
    """Mathematics that is only shown, such as `w = {value}`, written as prose writes it between `$` signs."""

    template: str
    blanks: Mapping[str, Inline] = field(default_factory=dict)


@dataclass(frozen=True)
class Code:
    """A command, file name or column name, in a fixed-width font."""

    text: str


@dataclass(frozen=True)
class Series:
    """`a, b and c`. With no conjunction, `a, b, c`."""

    items: Sequence[Inline]
    conjunction: Literal["and", "or", ""] = "and"


@dataclass(frozen=True)
class Rounded:
    """A float with a chosen number of significant digits. A bare float gets six."""

    value: float
    digits: int


#: A `str` is somebody's text and is never read as markup. A tuple is a point, and a SymPy matrix a matrix.
Inline: TypeAlias = (
    Text
    | Formula
    | Code
    | Series
    | Rounded
    | Relation
    | Expr
    | str
    | int
    | float
    | Fraction
    | tuple["Inline", ...]
)

#: Puts an inline into the document's language and notation, as a string that is safe in a Matplotlib label.
Labeller: TypeAlias = Callable[[Inline], str]


def say(key: str, /, **blanks: Inline) -> Text:
    return Text(key, blanks)


def formula(template: str, /, **blanks: Inline) -> Formula:
    return Formula(template, blanks)


def signed(label: float) -> Formula:
    return formula("+1" if label > 0 else "-1")


@dataclass(frozen=True)
class Paragraph:
    """Sentences that run on. A lone `Text` among blocks is a paragraph too."""

    sentences: Sequence[Inline]


@dataclass(frozen=True)
class Steps:
    """Aligned, numbered steps, each beside its reason and its check.

    With a `model`, `symsvm check` compares a problem among the steps with that model's dual.
    """

    steps: Sequence[Step]
    model: Model | None = None


@dataclass(frozen=True)
class Display:
    """Displayed mathematics that claims nothing, one item a line."""

    lines: Sequence[Inline | Problem | Implication]


@dataclass(frozen=True)
class Listing:
    """Lines of code, shown as typed."""

    text: str


@dataclass(frozen=True)
class Table:
    """A table of any length. `align` has an `l`, `c` or `r` for each column; by default numbers go right.

    `cases` are the implications that its rows state, for `symsvm check`.
    """

    header: Sequence[Inline]
    rows: Sequence[Sequence[Inline]]
    caption: Text | None = None
    align: str = ""
    cases: Steps | None = None


@dataclass(frozen=True)
class Items:
    """A list."""

    items: Sequence[Inline | Paragraph]
    numbered: bool = False


@dataclass(frozen=True)
class Theorem:
    """Blocks set apart under a run-in heading."""

    kind: Literal["theorem", "lemma", "definition", "proof", "example", "remark", "careful"]
    blocks: Sequence[Block]
    title: Inline | None = None


@dataclass(frozen=True)
class Figure:
    """A picture that is drawn only when a format needs it. `size` is in inches, and `name` names its file."""

    name: str
    caption: Text
    draw: Callable[[matplotlib.figure.Figure, Labeller], None]
    size: tuple[float, float] = (5.0, 3.6)


@dataclass(frozen=True)
class Section:
    """A titled part. Sections nest up to three deep."""

    title: Inline
    blocks: Sequence[Block]
    new_page: bool = False


Block: TypeAlias = Text | Paragraph | Steps | Display | Listing | Table | Items | Theorem | Figure | Section


@dataclass(frozen=True)
class Document:
    """A whole document. With `contents` it opens with a table of contents."""

    title: Inline
    blocks: Sequence[Block]
    subtitle: Inline | None = None
    contents: bool = False
    numbered: bool = True


def walk_blocks(blocks: Sequence[Block]) -> Iterator[Block]:
    """Every block in reading order, those inside sections and theorems included."""
    for block in blocks:
        yield block
        if isinstance(block, Section | Theorem):
            yield from walk_blocks(block.blocks)
