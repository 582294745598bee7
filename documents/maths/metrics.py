"""The widths of Latin Modern's characters, in em and rounded up, so that lines can be broken without TeX."""

from symsvm.documents.safety import typesettable


def _table(groups: dict[float, str]) -> dict[str, float]:
    return {character: width for width, characters in groups.items() for character in characters}


_ITALIC = _table(
    {
        0.36: "ilι",
        0.42: "tϵℓ",
        0.48: "bcejrsες",
        0.54: "adgopqvyzIδθξζηρϱ",
        0.60: "fhkuxγϑκλντυϕ",
        0.66: "nJαβμπσφχωΓ",
        0.75: "wLSTψΞΛΣΦΩ",
        0.81: "ABCEFGOPQRUVYZΘΠΥΨ",
        0.93: "mDHKNXϖΔ",
        1.11: "MW",
    }
)
_ROMAN = _table(
    {
        0.28: "il.,:;!'íì’‘¡|",
        0.34: " fj-\N{NO-BREAK SPACE}",
        0.40: "rstI()[]",
        0.45: "cezé",
        0.50: "0123456789agoáó/*“”–{}$",
        0.56: "bdhknpquvxyñúüJS",
        0.79: "wABCDEFGHKLNOPQRTUVXYZ+−=<>_#&@",
        0.92: "mM%",
    }
)
_WIDEST = 1.1
TYPEWRITER = 0.53
#: Scripts are set at about 0.7 of the size, in a wider design.
SCRIPT = 0.8


def italic_width(letter: str) -> float:
    return _ITALIC.get(letter, _WIDEST)


def text_width(text: str) -> float:
    return sum(_ROMAN.get(character, _WIDEST) for character in typesettable(text))
