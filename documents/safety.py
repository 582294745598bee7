"""Keeping somebody's text as text, in each place where it is shown."""

import re
import unicodedata

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "varepsilon": "ε", "epsilon": "ϵ", "zeta": "ζ",
    "eta": "η", "theta": "θ", "vartheta": "ϑ", "iota": "ι", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν",
    "xi": "ξ", "pi": "π", "varpi": "ϖ", "rho": "ρ", "varrho": "ϱ", "sigma": "σ", "varsigma": "ς", "tau": "τ",
    "upsilon": "υ", "varphi": "φ", "phi": "ϕ", "chi": "χ", "psi": "ψ", "omega": "ω", "Gamma": "Γ",
    "Delta": "Δ", "Theta": "Θ", "Lambda": "Λ", "Xi": "Ξ", "Pi": "Π", "Sigma": "Σ", "Upsilon": "Υ", "Phi": "Φ",
    "Psi": "Ψ", "Omega": "Ω", "ell": "ℓ",
}  # fmt: skip
GREEK_COMMANDS = {letter: "\\" + name for name, letter in GREEK.items()}

_MATHS = GREEK_COMMANDS | {
    "−": "-", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∞": r"\infty", "→": r"\to",
    "←": r"\leftarrow", "⟨": r"\langle", "⟩": r"\rangle", "‖": r"\|", "√": r"\surd", "′": "'", "ο": "o",
    "✓": r"\surd", "∑": r"\Sigma", **{digit: f"{{}}_{k}" for k, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}  # fmt: skip
_LATEX = {
    **{special: "\\" + special for special in "#$%&_{}"},
    **{character: rf"\ensuremath{{{command}}}" for character, command in _MATHS.items()},
    # These would join the character or the command before them.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", "`": r"\textasciigrave{}",
    "\N{NO-BREAK SPACE}": "~",
}  # fmt: skip
# Beyond ASCII, pdflatex has type for Latin-1, nearly all of Latin Extended-A and common punctuation.
_TYPESETTABLE = re.compile("[ -~¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț–—‘’“”„…€•]")
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_MARKDOWN = re.compile(r"[\\`*_|#~]|(?<=:)/(?=/)|(?<=www)\.|@")
# An escaped square bracket would open a formula in some viewers.
_ENTITIES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", "[": "&#91;", "]": "&#93;", "$": "<span>&#36;</span>"}
)
_BLOCK_MARK = re.compile(r"^(\s*\d*)([-+=.)])(?=[-=\s]|$)")
LONGEST_WORD = 20


def printable(text: str) -> str:
    """`text` on one line, with control and direction characters written out as escapes."""
    if text.isprintable():
        return text
    return "".join(_visible(character) for character in text)


def _visible(character: str) -> str:
    if character in "\t\n\r":
        return " "
    if character.isprintable() or unicodedata.category(character) == "Zs":
        return character
    return character.encode("unicode_escape").decode()


def columns(text: str) -> int:
    """How many cells of a terminal `text` takes."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def typesettable(text: str) -> str:
    """`text` with a stand-in for each character that pdflatex has no type for."""
    composed = unicodedata.normalize("NFC", printable(text))
    return "".join(c if c in _LATEX or _TYPESETTABLE.match(c) else _stand_in(c) for c in composed)


def _stand_in(character: str) -> str:
    """A letter is romanised. Many ideographs share one sound, so they and all else show their code points."""
    from anyascii import anyascii

    if (bare := unicodedata.normalize("NFD", character)[0]) in GREEK_COMMANDS:
        return bare
    is_letter = unicodedata.category(character)[0] in "LM" and columns(character) < 2
    return (is_letter and anyascii(character)) or f"[U+{ord(character):04X}]"


def latex_text(text: str) -> str:
    """LaTeX that prints `text`, and can break a word that is too long for a line or a cell."""

    def escaped(piece: str) -> str:
        return "".join(_LATEX.get(character, character) for character in piece)

    words = (r"\allowbreak{}".join(map(escaped, word_pieces(word))) for word in typesettable(text).split(" "))
    return _LIGATURE.sub(r"\1{}", " ".join(words))


def word_pieces(word: str) -> list[str]:
    """A long word breaks after its separators, and a very long run of letters anywhere."""
    if len(word) <= LONGEST_WORD:
        return [word]
    pieces = re.findall(r"[^-–/_.]*[-–/_.]+|.+", word)
    return [part for p in pieces for part in ([p] if len(p) <= LONGEST_WORD else re.findall(".{1,8}", p))]


def markdown_text(text: str) -> str:
    """Markdown that shows `text`. A dollar gets a tag of its own, since MathJax pairs escaped ones too."""
    return _MARKDOWN.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def markdown_line(line: str) -> str:
    """`line`, kept from opening a list, a rule or a block of code."""
    return _BLOCK_MARK.sub(r"\1\\\2", line.lstrip())


def figure_text(text: str) -> str:
    """A Matplotlib label that shows `text`. A legend would hide one that starts with an underscore."""
    return re.sub("^_", " _", printable(text)).replace("$", r"\$")
