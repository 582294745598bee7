"""Choosing a spelling for every name of a document, so that no two symbols look alike."""

from collections.abc import Iterable
from dataclasses import replace

from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.model import Model
from symsvm.derivations.notation import Notation
from symsvm.documents.maths.spelling import Spelling, read_spelling, split_name
from symsvm.documents.safety import printable

_TILDE = Spelling("", accents=("tilde",))
#: The weight of the perceptron's constant input is the offset, so the two may look alike.
_SYNONYMS = {"w0": "b"}


class Lettering:
    """The spellings of one document. A symbol whose letter the notation gives away gets a tilde."""

    def __init__(self, notation: Notation, models: Iterable[Model] = ()) -> None:
        self.notation = notation
        self._chosen = read_names(notation)
        self._owners = {spelling.look: name for name, spelling in self._chosen.items()}
        #: The names met so far that had to make way, each with the name that took its spelling.
        self.displaced: dict[str, str] = {}
        self._data: set[str] = set()
        for model in models:
            self._data |= {given.name for given in model.givens if given.indices}
            # One model can name both `xi` and `ξ`. Elsewhere, two such names mean the same thing.
            for name in model.declarations:
                self._chosen[name] = self.spell(name)
                self._owners[self._chosen[name].look] = name

    def spell(self, name: str) -> Spelling:
        if name in self._chosen:
            return self._chosen[name]
        word, spelling = split_name(name)
        if word in self._chosen and (word in self.notation.names or word in self.displaced):
            spelling = self._chosen[word].decorated(spelling)
        while self._owners.get(spelling.look, name) not in (name, _SYNONYMS.get(name)):
            self.displaced.setdefault(name, self._owners[spelling.look])
            spelling = spelling.decorated(_TILDE)
        return spelling

    def spell_vector(self, name: str) -> Spelling:
        spelling = self.spell(name)
        if self.notation.vector == "bold":
            return replace(spelling, font="bold")
        if self.notation.vector == "arrow" and "vec" not in spelling.accents:
            return replace(spelling, accents=("vec", *spelling.accents))
        return spelling

    def lends_a_subscript(self, name: str) -> bool:
        """Whether the notation spells another symbol like an entry of this one, as θ₀ beside θ."""
        own = self.spell(name).look
        others = (self._chosen[other].look for other in self.notation.names if other != name)
        return any(
            replace(look, subscripts=()) == own and "".join(look.subscripts).isdigit() for look in others
        )

    def is_data(self, name: str) -> bool:
        """Whether one of the document's models takes `name` from a table."""
        return name in self._data


def read_names(notation: Notation) -> dict[str, Spelling]:
    """Vet a notation's LaTeX: each name must get one symbol, and no symbol two names."""
    spellings: dict[str, Spelling] = {}
    for name, latex in notation.names.items():
        spelling = read_spelling(latex)
        if spelling is None:
            raise InputError(
                f"`{printable(latex)}` is not a symbol that can stand for `{name}`. Use a letter, a word or a"
                r" Greek command, with a font, an accent, a subscript or a star, as in \mathbf{w},"
                r" \hat{\alpha}, \theta_0 or a^*.",
                Place("--notation"),
            )
        for other, taken in spellings.items():
            if taken.look == spelling.look:
                cause = f"`{other}` and `{name}` would both be written `{latex}`. Give each its own symbol."
                raise InputError(cause, Place("--notation"))
        spellings[name] = spelling
    return spellings
