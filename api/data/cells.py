"""What the text of one cell means."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

MOST_DIGITS = 1000

# Not NFKC, which would turn 10² into 102 and 1½ into 11/2.
_TYPOGRAPHY = str.maketrans("−–—‐‑‒﹣－＋．，⁄∕／", "--------+.,///")
_SINGLE_FRACTION = re.compile("[+-]?[¼-¾⅐-⅞]")
_MONTH = re.compile(r"0\d/\d+|\d+/0\d")
_GROUP_SPACES = " \u00a0\u202f\u2009'’"


def _decimal_pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}{_GROUP_SPACES}]\d{{3}})+"
    return re.compile(rf"([+-]?) ?(?=[{mark}]?\d)({grouped}|\d*)(?:[{mark}](\d*))?(?:[eE]([+-]?\d{{1,3}}))?")


_DECIMALS = {".": _decimal_pattern(".", ","), ",": _decimal_pattern(",", ".")}
#: 1,234 and 1.234 are each a thousand times larger under one decimal mark than under the other.
EITHER_MARK = re.compile(r"\D?[1-9]\d{0,2}([.,])\d{3}")

_SPREADSHEET_ERRORS = {
    "#n/a",
    "#div/0!",
    "#value!",
    "#ref!",
    "#name?",
    "#num!",
    "#null!",
    "#spill!",
    "#calc!",
}
# A class can well be called "-" or "none", so fewer words count as a missing label than as a missing number.
_NO_LABEL = {"", "?", "na", "n/a", "nan", "<na>"} | _SPREADSHEET_ERRORS
_NO_NUMBER = _NO_LABEL | {"null", "none", "nil", "missing", "-", "--", "–", "—", ".", "-nan"}


def fraction(text: str, mark: str = ".") -> Fraction | None:
    """The exact value of `-0.25`, `1e-3`, `−1/2`, `½` or `1,234.5`, or None if this is no number."""
    text = text.strip().translate(_TYPOGRAPHY)
    if len(text) > MOST_DIGITS:
        return None
    if _SINGLE_FRACTION.fullmatch(text):
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    above, slash, below = text.partition("/")
    if not slash:
        return _decimal(text, mark)
    if _MONTH.fullmatch(text):
        return None
    numerator, denominator = _decimal(above.strip(), mark), _decimal(below.strip(), mark)
    return numerator / denominator if numerator is not None and denominator else None


def _decimal(text: str, mark: str) -> Fraction | None:
    match = _DECIMALS[mark].fullmatch(text)
    if not match:
        return None
    sign, whole, decimals, exponent = match.groups("")
    digits = int(sign + "".join(filter(str.isdecimal, whole)) + decimals)
    power = int(exponent or 0) - len(decimals)
    return Fraction(digits * 10**power) if power >= 0 else Fraction(digits, 10**-power)


def under_either_mark(text: str) -> Fraction | None:
    value = fraction(text, ".")
    return fraction(text, ",") if value is None else value


def is_number(text: str) -> bool:
    return under_either_mark(text) is not None


def is_missing(text: str, label: bool = False) -> bool:
    return text.strip().casefold() in (_NO_LABEL if label else _NO_NUMBER)


def missing_among(texts: Iterable[str]) -> list[int]:
    """The positions of the missing numbers."""
    return [position for position, text in enumerate(texts) if text.strip().casefold() in _NO_NUMBER]


def tidy(text: str) -> str:
    """A name or label without the differences that nobody can see."""
    return unicodedata.normalize("NFC", text.replace("\u00a0", " ")).strip().strip("\u200b\ufeff")


def loosely(text: str) -> str:
    """What two spellings of one name have in common."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = " ".join(str(value).splitlines())
    return f"`{text if len(text) <= 40 else text[:39] + '…'}`"


def listed(words: list[str], most: int = 8) -> str:
    """`a, b and c`, or the first few and a count."""
    if len(words) > most:
        return f"{', '.join(words[: most - 1])} and {len(words) - most + 1:,} more"
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"
