"""How a symbol looks: by the convention for its name, or as a user's LaTeX describes it."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache

from symsvm.documents.safety import GREEK

ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "vec": "\u20d7", "check": "\u030c"}
_MARKS = {"star": "*", "prime": "′", "plus": "+", "minus": "−"}
_LETTERS = GREEK | {"epsilon": "ε", "phi": "φ"}
_FONTS = {
    **dict.fromkeys(("mathbf", "boldsymbol", "bm", "textbf"), "bold"),
    **dict.fromkeys(("mathrm", "text", "textrm", "operatorname"), "upright"),
    "mathcal": "script",
    "mathit": "",
}
_WIDE_ACCENTS = {"widehat": "hat", "widetilde": "tilde", "overline": "bar"}
_TYPED_MARKS = {"*": "*", r"\ast": "*", r"\star": "*", "'": "′", r"\prime": "′", "+": "+", "-": "−"}
_NAME = re.compile(r"([^\W\d_]+)([0-9]*)((?:_[^\W_]+)*)")
_TOKEN = re.compile(r"\\[A-Za-z]+|\S")
LONGEST_SPELLING = 80


@dataclass(frozen=True)
class Spelling:
    """A letter or a word with its decorations, in Unicode. `marks` go where an exponent would."""

    stem: str
    font: str = ""
    accents: tuple[str, ...] = ()
    subscripts: tuple[str, ...] = ()
    marks: str = ""

    def decorated(self, other: "Spelling") -> "Spelling":
        """This spelling with the decorations of `other` added."""
        accents, subscripts = self.accents + other.accents, self.subscripts + other.subscripts
        return replace(self, accents=accents, subscripts=subscripts, marks=self.marks + other.marks)

    @property
    def look(self) -> "Spelling":
        """Equal for two spellings that a reader would take for one symbol, such as ε and ϵ."""
        font = "" if self.font == "upright" else self.font
        return replace(self, stem=unicodedata.normalize("NFKC", self.stem).replace("l", "ℓ"), font=font)


@cache
def split_name(name: str) -> tuple[str, Spelling]:
    """A name's first word, and the conventional spelling of the whole: `alpha_star` is α*, and `x1` is x₁."""
    parts = _NAME.fullmatch(name)
    if not parts:
        return name, Spelling(name)
    word, digits, rest = parts.groups()
    spelling = Spelling(_LETTERS.get(word, word), subscripts=(digits,) if digits else ())
    for part in rest.split("_")[1:]:
        if part in _MARKS:
            spelling = spelling.decorated(Spelling("", marks=_MARKS[part]))
        elif part in ("hat", "tilde", "bar"):
            spelling = spelling.decorated(Spelling("", accents=(part,)))
        else:
            spelling = spelling.decorated(Spelling("", subscripts=(_LETTERS.get(part, part),)))
    return word, spelling


def read_spelling(latex: str) -> Spelling | None:
    """The symbol that `latex` describes, or None. Documents print the result, and never `latex` itself."""
    latex = re.sub("[₀-₉]+", lambda digits: f"_{{{unicodedata.normalize('NFKC', digits[0])}}}", latex)
    if len(latex) > LONGEST_SPELLING:
        return None
    if _NAME.fullmatch(latex):
        return split_name(latex)[1]
    tokens = _TOKEN.findall(latex)
    try:
        spelling = _symbol(tokens)
    except (IndexError, KeyError, ValueError):
        return None
    return None if tokens or not spelling.stem[0].isalpha() else spelling


def _symbol(tokens: list[str]) -> Spelling:
    spelling = _nucleus(tokens)
    while tokens and tokens[0].isalnum():
        spelling = replace(spelling, stem=spelling.stem + tokens.pop(0))
    while tokens and tokens[0] in ("_", "^", *_TYPED_MARKS):
        token = tokens.pop(0)
        if token == "_":
            spelling = spelling.decorated(Spelling("", subscripts=_subscripts(_argument(tokens))))
        else:
            marks = "".join(_TYPED_MARKS[mark] for mark in (_argument(tokens) if token == "^" else [token]))
            spelling = spelling.decorated(Spelling("", marks=marks))
    return spelling


def _nucleus(tokens: list[str]) -> Spelling:
    if tokens[0] == "{":
        return _whole(_argument(tokens))
    token = tokens.pop(0)
    if token.isalnum():
        return Spelling(token)
    if not token.startswith("\\"):
        raise ValueError(token)
    command = _WIDE_ACCENTS.get(token[1:], token[1:])
    if command in ACCENTS:
        return _nucleus(tokens).decorated(Spelling("", accents=(command,)))
    if command not in _FONTS:
        return Spelling(GREEK[command])
    inner = _nucleus(tokens)
    if _FONTS[command] == "script" and not re.fullmatch("[A-Z]", inner.stem):
        raise ValueError(token)
    return replace(inner, font=_FONTS[command])


def _whole(tokens: list[str]) -> Spelling:
    spelling = _symbol(tokens)
    if tokens:
        raise ValueError(tokens[0])
    return spelling


def _subscripts(tokens: list[str]) -> tuple[str, ...]:
    if tokens in (["+"], ["-"], ["*"]):
        return (_TYPED_MARKS[tokens[0]],)
    return tuple(_whole(_TOKEN.findall(part)).stem for part in " ".join(tokens).split(","))


def _argument(tokens: list[str]) -> list[str]:
    """Take one token, or the contents of one group."""
    if tokens[0] != "{":
        command = tokens.pop(0)
        return [command, "{", *_argument(tokens), "}"] if command[1:] in _FONTS else [command]
    inside: list[str] = []
    tokens.pop(0)
    while tokens[0] != "}" or inside.count("{") > inside.count("}"):
        inside.append(tokens.pop(0))
    tokens.pop(0)
    return inside
