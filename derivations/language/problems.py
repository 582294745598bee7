"""Reading objectives and constraints, for a model or for a dual that a user claims."""

import re
from collections.abc import Mapping

from sympy import Expr

from symsvm.derivations.algebra.nodes import Index, is_vector, real
from symsvm.derivations.algebra.written import symbols_in
from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.language.expressions import Reader, Scope
from symsvm.derivations.language.syntax import Snippet, logical_lines
from symsvm.derivations.statements import Constraint, Declaration, Problem, Sense

OBJECTIVE = re.compile(r"\s*(m(?:in|ax)imi[sz]e)\b(?!\s*:)")
_SUBJECT_TO = re.compile(r"\s*(subject\s+to\b|such\s+that\b|s\.\s*t\.)\s*:?")
_MULTIPLIER = re.compile(r"\s*([^\W\d]\w*)\s*(?:\[([\w\s,]*)\])?\s*:")


def sense_of(keyword: str) -> Sense:
    return "minimize" if keyword.startswith("min") else "maximize"


def read_closed(snippet: Snippet, scope: Scope, places: dict[Expr, Place]) -> Expr:
    """A number that has no free index: an objective, or a decision function."""
    reader = Reader(snippet, scope)
    expression = reader.scalar(snippet.parse("formula"))
    for index, place in reader.first_use.items():
        raise InputError(f"the index `{index}` is not bound here. Put this inside sum({index}, …).", place)
    places.update({**reader.places, **places})
    return expression


def without_subject_to(line: Snippet) -> Snippet | None:
    prefix = _SUBJECT_TO.match(line.text)
    rest = line.part(prefix.end()) if prefix else line
    return rest if rest.text.strip() else None


def read_constraint(line: Snippet, scope: Scope, places: dict[Expr, Place]) -> Constraint:
    """A constraint as written, with the multiplier that it names, if any."""
    named = _MULTIPLIER.match(line.text)
    body = line.part(named.end()) if named else line
    reader = Reader(body, scope)
    tree = body.parse("relation")
    relation, place = reader.relation(tree), body.place(tree)
    places.update({**reader.places, **places})
    if not set(relation.signs) <= {"=", "<=", ">="}:
        raise InputError(
            "a constraint uses `>=`, `<=` or `=`: with a strict one, no optimum need exist.", place
        )
    if any(map(is_vector, relation.sides)):
        raise InputError("a constraint compares numbers, not vectors. Substitute, or use dot(…).", place)
    if not named:
        return Constraint(relation, None, place)
    indices = ordered_indices(relation.indices, scope.indices)
    if named[2] is not None:
        listed = [name.strip() for name in named[2].split(",")]
        if sorted(listed) != sorted(index.name for index in indices):
            own = ", ".join(index.name for index in indices) or "none"
            raise line.error(
                f"these are not the constraint's free indices, which are: {own}.", named.start(2)
            )
        indices = tuple(sorted(indices, key=lambda index: listed.index(index.name)))
    return Constraint(relation, Declaration(real(named[1]), indices, place=line.place(named.start(1))), place)


def ordered_indices(indices: tuple[Index, ...], declared: tuple[Index, ...]) -> tuple[Index, ...]:
    """A multiplier's indices: set by set as declared, and alphabetically within a set."""
    sizes = [index.size for index in (*declared, *indices)]
    return tuple(sorted(indices, key=lambda index: (sizes.index(index.size), index.name)))


def parse_claimed_dual(
    text: str,
    declarations: Mapping[str, Declaration],
    source: str = "<dual>",
    indices: tuple[Index, ...] = (),
) -> Problem:
    """Read an objective and its constraints, in names that are declared elsewhere.

    The problem's unknowns are the declared names that it uses; the caller knows which of them are givens.
    """
    scope = Scope(declarations, indices=indices or _customary(declarations), kernels=True)
    lines = logical_lines(text, source)
    keyword = OBJECTIVE.match(lines[0].text) if lines else None
    if keyword is None:
        raise InputError(
            "a dual starts with `maximize` or `minimize`.", lines[0].place() if lines else Place(source)
        )
    objective = read_closed(lines[0].part(keyword.end()), scope, {})
    rest = filter(None, map(without_subject_to, lines[1:]))
    constraints = tuple(read_constraint(line, scope, {}) for line in rest)
    used = symbols_in(objective, *(side for each in constraints for side in each.relation.sides))
    unknowns = tuple(each for each in declarations.values() if each.symbol in used)
    return Problem(sense_of(keyword[1]), objective, unknowns, constraints, lines[0].place())


def _customary(declarations: Mapping[str, Declaration]) -> tuple[Index, ...]:
    """One index for each set, under a name that no one can type, so that every letter is free to use."""
    sizes = dict.fromkeys(index.size for each in declarations.values() for index in each.indices)
    return tuple(Index(f"#{size}", size) for size in sizes)
