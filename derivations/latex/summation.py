"""The limits of sums, and how far to the right a sum reaches."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from sympy import Expr, KroneckerDelta, Mul, S, Sum, Tuple

from symsvm.derivations.algebra.nodes import Index, entry, real, sum_over
from symsvm.derivations.algebra.written import free_indices, minus, plus, times
from symsvm.derivations.errors import InputError
from symsvm.derivations.latex.fences import Atoms, spelling, split
from symsvm.derivations.latex.marks import ROW, is_letter
from symsvm.derivations.latex.names import Names
from symsvm.derivations.latex.scripts import Scripts
from symsvm.derivations.latex.tokens import Token

_LETTER = r"(?:[a-z]|\\ell)"
_LETTERS = rf"{_LETTER}(?:,?{_LETTER})*"
_COUNT = r"(?:[A-Za-z]|\\ell)"
_EVERY_SAMPLE = re.compile(
    rf"(?:\\forall)?({_LETTERS})(?:\\in\[{_COUNT}\]|\\le{_COUNT}|(?:=|\\in)(?:\\\{{|\[)?1(?:,2)?,?(?:\\dots|:),?{_COUNT}(?:\\\}}|\])?)?"
    rf"|1\\le({_LETTERS})\\le{_COUNT}"
)


@dataclass
class Limits:
    """What stands below and above a Σ. With no `letters`, the body must say what is summed."""

    letters: list[str] = field(default_factory=list)
    low: Expr = S.One
    high: Expr | None = None
    other_than: str = ""
    subset: str = ""


def read_limits(scripts: Scripts, sign: Token, names: Names, read: Callable[[Atoms], Expr]) -> Limits:
    below = scripts.below[0] if scripts.below else ()
    text = spelling(below).replace(ROW, ",")
    limits = Limits(high=read(scripts.above[0]) if scripts.above else None)
    text = re.sub(r"=1,(?=[a-z]=1$)", ",", text)
    if excluded := re.fullmatch(rf"({_LETTER})(?:=1)?(?:[,:]\1)?\\ne({_LETTER})", text):
        # In Σ_{i≠j}, j is summed too unless something before the sum has fixed it.
        is_fixed = excluded[2] in names.bound or excluded[2] in names.leading or "=1" in text
        limits.letters, limits.other_than = [*excluded.groups()][: 2 - is_fixed], excluded[2]
        names.doubts += [] if is_fixed else [f"it is unclear whether `{excluded[2]}` is summed"]
    elif (whole := _EVERY_SAMPLE.fullmatch(text.removesuffix("=1"))) and text != "sv":
        limits.letters = re.findall(_LETTER, whole[1] or whole[2])
    elif re.match(rf"{_LETTERS}=", text) and scripts.above and len(split(below, "=")) == 2:
        letters, low = split(below, "=")
        limits.letters, limits.low = re.findall(_LETTER, spelling(letters)), read(low)
    elif subset := re.match(rf"({_LETTER})(?:=1)?(?:\\in|[:,|])", text) or re.search(rf"_({_LETTER})", text):
        limits.letters, limits.subset = (
            [subset[1]],
            re.sub(rf"\b{re.escape(subset[1])}\b|_[a-z]|\\in|\W", "", text),
        )
        names.doubts.append("a sum runs over a set that is not known")
    elif text not in ("", "1"):
        raise InputError(f"cannot read the limits `{text}` of this sum.", sign.place)
    if len(set(limits.letters)) < len(limits.letters) or len(limits.letters) > 4:
        raise InputError(f"cannot read the limits `{text}` of this sum.", sign.place)
    return limits


def sum_of(body: Expr, limits: Limits, sign: Token, names: Names, awaited: bool) -> Expr:
    """`awaited` says that the Σ just before this one has no letters either."""
    free = free_indices(body)
    if limits.letters:
        own = [names.index(letter) for letter in limits.letters]
        indices = [next((index for index in free if index.name == each.name), each) for each in own]
    else:
        outer = {names.index(letter).name for letter in names.bound}
        indices = [index for index in free if index.name not in outer][-1 if awaited else 0 :]
        names.doubts += ["a sum does not name its indices"] if len(indices) > 1 else []
    if not indices or len({index.name for index in free}) < len(free):
        raise InputError("it is unclear what this sum runs over. Write its index below the Σ.", sign.place)
    if limits.other_than:
        body = times(minus(S.One, KroneckerDelta(indices[0], names.index(limits.other_than))), body)
    if limits.subset:
        body = times(entry(real(f"in_{limits.subset}"), indices[0]), body)
    if limits.low == 0 and limits.high != S.Infinity:
        names.doubts.append("a sum counts from 0")
    ranges = [Tuple(index, limits.low, _upper_limit(index, limits, names)) for index in reversed(indices)]
    if isinstance(body, Sum) and not set(body.variables) & set(indices):
        return sum_over(body.function, *body.limits, *ranges)
    return sum_over(body, *ranges)


def _upper_limit(index: Index, limits: Limits, names: Names) -> Expr:
    if limits.high is None or limits.high == index.size:
        return index.size
    names.doubts += (
        ["sums over the same family have different limits"]
        if limits.high.is_Symbol and not isinstance(limits.high, Index)
        else []
    )
    return limits.high


def sample_counts(tokens: list[Token], names: Names) -> set[str]:
    """The letters that stand for the number of samples: authors write n, N or ℓ as readily as m."""
    vocabulary = names.vocabulary
    text = "".join(f"{token.text} " for token in tokens)
    limits = re.findall(r"\\sum (?:_ (?:\{ [^{}]*\} |\S+ ))?\^ (?:\{ (\S+) \}|(\S+)) ", text)
    letters = (
        vocabulary.meaning(each.lstrip("\\"), [])[0] for pair in limits for each in pair if is_letter(each)
    )
    found = set(letters) - {*vocabulary.declarations, *vocabulary.indices, *"ijk"}
    plain = {
        vocabulary.meaning(name, [])[0] for name in re.findall(r"(?<![_^] )(?<!_ \{ )\b(\w+) (?!=)", text)
    }
    if found & vocabulary.sizes.keys() or len(found) > 1:
        return set()
    is_index = bool(re.search(r"\\sum _ (?:\{ )?m ", text))
    return (found or vocabulary.counts) if is_index or not plain & vocabulary.sizes.keys() else set()


def extended(terms: list[Expr], term: Expr, names: Names) -> list[Expr]:
    """`terms` with `term` added. `Σ_i a_i + b_i` sums b_i too, since its i means nothing otherwise."""
    *front, last = Mul.make_args(terms[-1])
    if isinstance(last, Sum) and set(last.variables) & set(free_indices(term)):
        names.doubts.append("a sum has no brackets to show where it ends")
        if not times(*front).could_extract_minus_sign():
            return [*terms[:-1], times(*front, sum_over(plus(last.function, term), *last.limits))]
    return [*terms, term]
