"""Reading models: from text, from a `.primal` file, or by a built-in name."""

import re
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path

from sympy import Expr, S

from symsvm.derivations.algebra.nodes import real
from symsvm.derivations.algebra.written import symbols_in
from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.files import read_text
from symsvm.derivations.language.declarations import MAX_INDICES, Names
from symsvm.derivations.language.expressions import Scope
from symsvm.derivations.language.problems import (
    ordered_indices,
    parse_claimed_dual,
    read_closed,
    read_constraint,
    sense_of,
    without_subject_to,
)
from symsvm.derivations.language.spaces import find_spaces
from symsvm.derivations.language.syntax import MAX_CHARACTERS, Snippet, logical_lines, shortened
from symsvm.derivations.model import Model
from symsvm.derivations.statements import Constraint, Declaration, Problem, Relation

__all__ = ["builtin_models", "load_model", "parse_claimed_dual", "parse_model"]

_BUILTIN = Path(__file__).parent.parent / "models"
_KEYWORDS = ("index", "given", "find", "minimize", "minimise", "maximize", "maximise", "decision")
# A colon may follow, unless the word then names a constraint.
_KEYWORD = re.compile(rf"\s*({'|'.join(_KEYWORDS)})\b(?:\s*:(?![^=≤≥]*[=≤≥])|(?!\s*:))")


@cache
def builtin_models() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _BUILTIN.glob("*.primal")))


def load_model(model: Model | str | PathLike[str]) -> Model:
    """A built-in model by name, or the model in a file."""
    if isinstance(model, Model):
        return model
    if not isinstance(model, str | PathLike):
        raise InputError(
            f"a model is a name, a path or the result of parse_model, not {type(model).__name__}."
        )
    if model in builtin_models():
        return _builtin(model)
    if isinstance(model, str) and "\n" in model:
        raise InputError("this looks like the text of a model. Pass it through symsvm.parse_model first.")
    path = Path(model)
    if not path.suffix and len(path.parts) <= 1 and (len(path.name) > 200 or not path.is_file()):
        close = get_close_matches(path.name, builtin_models(), n=1)
        hint = (
            f"Did you mean {close[0]}?" if close else f"The built-in ones are {', '.join(builtin_models())}."
        )
        raise InputError(f"there is no built-in model or file called `{shortened(str(model))}`. {hint}")
    return parse_model(read_text(path, 4 * MAX_CHARACTERS), str(model))


@cache
def _builtin(name: str) -> Model:
    return parse_model((_BUILTIN / f"{name}.primal").read_text(encoding="utf-8"), f"{name}.primal")


def parse_model(text: str, source: str = "<model>") -> Model:
    """Read a model from its text. `source` is the file name that errors and titles use."""
    if not isinstance(text, str):
        raise InputError(f"the text of a model is a string, not {type(text).__name__}.")
    return _parse(text, source)


@lru_cache(maxsize=64)
def _parse(text: str, source: str) -> Model:
    lines = _by_keyword(logical_lines(text, source))
    names = Names()
    for line in lines["index"]:
        names.read_indices(line)
    indices = tuple(names.indices.values())
    givens = tuple(each for line in lines["given"] for each in names.read_declarations(line, "a given"))
    declared = [each for line in lines["find"] for each in names.read_declarations(line, "an unknown")]
    unknowns = tuple(map(_unknown, declared))
    if not unknowns:
        raise InputError("the model has no unknowns. Add a line like `find vector w, b`.", Place(source))
    scope = Scope({each.name: each for each in (*givens, *unknowns)}, indices=indices)

    places: dict[Expr, Place] = {}
    stated = [(word, line) for word in _KEYWORDS if word.startswith("m") for line in lines[word]]
    if not stated:
        raise InputError("the model has no objective. Add a line that starts with `minimize`.", Place(source))
    for _, line in sorted(stated, key=lambda each: each[1].line)[1:]:
        raise line.error("a model has one objective, and this is a second.")
    for line in lines["decision"][1:]:
        raise line.error("a model has one decision function, and this is a second.")
    objective = read_closed(stated[0][1], scope, places)
    written = [read_constraint(line, scope, places) for line in lines[""]]
    for constraint in written:
        if constraint.multiplier:
            names.claim(
                constraint.multiplier.name, "a multiplier", constraint.multiplier.place or Place(source)
            )
    constraints = (
        *(link for constraint in written for link in _links(constraint, names, scope)),
        *(
            Constraint(Relation.of(unknown.entry, ">=", S.Zero), None, unknown.place)
            for unknown, original in zip(unknowns, declared, strict=True)
            if original.kind == "nonnegative"
        ),
    )
    problem = Problem(sense_of(stated[0][0]), objective, unknowns, constraints, places[objective])
    decisions = [read_closed(line, replace(scope, new_point=True), places) for line in lines["decision"]]

    expressions = [objective, *(side for each in constraints for side in each.relation.sides)]
    for unknown in unknowns:
        if unknown.symbol not in symbols_in(*expressions):
            raise InputError(f"`{unknown.name}` is in neither the objective nor a constraint.", unknown.place)
    comment = re.match(r"\ufeff?\s*#+(.*)", text)
    return Model(
        name=Path(source.strip("<>")).stem,
        description=comment[1].splitlines()[0].strip() if comment and comment[1].strip() else "",
        text=text,
        source=source,
        indices=indices,
        givens=givens,
        problem=problem,
        spaces=find_spaces(givens, unknowns, [*expressions, *decisions], set(names.roles)),
        decision=decisions[0] if decisions else None,
        places=places,
    )


def _by_keyword(lines: list[Snippet]) -> dict[str, list[Snippet]]:
    """Each line without its keyword. Constraints have none."""
    sorted_lines: dict[str, list[Snippet]] = {word: [] for word in (*_KEYWORDS, "")}
    for line in lines:
        if keyword := _KEYWORD.match(line.text):
            sorted_lines[keyword[1]].append(line.part(keyword.end()))
        elif constraint := without_subject_to(line):
            if word := re.match(r"\s*([^\W\d]\w*)\s+\w", constraint.text):
                typed = word[1].lower()
                close = [each for each in _KEYWORDS if each.startswith(typed) and len(typed) > 2]
                close += get_close_matches(typed, _KEYWORDS, n=1, cutoff=0.5)
                hint = f"Did you mean `{close[0]}`?" if close else "A constraint reads `alpha: … >= …`."
                raise constraint.error(
                    f"a line cannot start with `{shortened(word[1])}`. {hint}", word.start(1)
                )
            sorted_lines[""].append(constraint)
    return sorted_lines


def _unknown(declared: Declaration) -> Declaration:
    name = declared.name
    refusals = {
        "label": f"an unknown label is non-convex. Relax it: `-1 <= {declared.entry} <= 1`.",
        "positive": f"with `{name}` strictly positive, no optimum need exist. Declare it `nonnegative`.",
    }
    if declared.kind in refusals:
        raise InputError(refusals[declared.kind], declared.place)
    if declared.default is not None:
        raise InputError(f"`{name}` is an unknown, and only a given has a default.", declared.place)
    if declared.kind == "vector" and declared.indices:
        cause = "indexed vector unknowns are not supported. Name each one: `find vector w, vector v`."
        raise InputError(cause, declared.place)
    return declared if declared.kind == "vector" else replace(declared, symbol=real(name))


def _links(constraint: Constraint, names: Names, scope: Scope) -> list[Constraint]:
    """`a <= u <= b` is two constraints. The second takes the first one's name, starred, if that is free."""
    result = []
    for number, link in enumerate(constraint.relation.links):
        if len(link.indices) > MAX_INDICES:
            raise InputError(f"a constraint has {MAX_INDICES} free indices at most.", constraint.place)
        multiplier = constraint.multiplier
        if multiplier and len(constraint.relation.signs) > 1:
            name = f"{multiplier.name}_star" if number else multiplier.name
            available = number == 0 or name not in names.roles
            if number and available:
                names.claim(name, "a multiplier", multiplier.place or Place(""))
            indices = ordered_indices(link.indices, scope.indices)
            multiplier = Declaration(real(name), indices, place=multiplier.place) if available else None
        result.append(Constraint(link, multiplier, constraint.place))
    return result
