"""The comments that let `symsvm check` verify each step of a written document again."""

import re
from collections.abc import Iterable, Iterator, Sequence

from sympy import Expr, Indexed, Symbol
from sympy.core.function import AppliedUndef

from symsvm.derivations.algebra.nodes import Feature, Index, KernelValue, symbol_of
from symsvm.derivations.algebra.written import fresh_index, walk
from symsvm.derivations.language.expressions import DEFAULT_SIZE
from symsvm.derivations.model import Model
from symsvm.derivations.statements import Declaration, Implication, Problem, Relation, Step
from symsvm.documents.maths.glyphs import spelled
from symsvm.documents.maths.spelling import split_name
from symsvm.documents.models import is_builtin
from symsvm.documents.safety import GREEK, printable
from symsvm.documents.voice import Voice

SKIP = ("reset", "skip")
# The names that a reader of the LaTeX would guess.
_EVIDENT = re.compile(rf"(?:[A-Za-z]|{'|'.join(name for name in GREEK if 'var' not in name)})(?:_star)?")


def directives(step: Step, model: Model | None, voice: Voice) -> tuple[str, ...]:
    """What goes before one step. A proved relation is claimed from its own premises and nothing else."""
    statement = step.statement
    if step.check != "proved" or (
        isinstance(statement, Implication) and not _has_plain_hypothesis(statement)
    ):
        return SKIP
    if isinstance(statement, Problem):
        shown = [*statement.expressions]
        # A dual needs its model. Any other problem restates the one before it.
        if step.stage:
            parts = _parts(shown)
            if model is None or not _has_plain_indices(parts, voice):
                return SKIP
            return ("reset", *_model(model), *_notation(parts, voice))
    else:
        shown = _sides(statement)
    parts = _parts([*shown, *(side for premise in step.uses for side in premise.sides)])
    if not _has_plain_indices(parts, voice):
        return SKIP
    premises = (f"assume ${voice.latex(premise)}$" for premise in step.uses)
    return ("reset", *_declarations(parts), *_notation(parts, voice), *premises, "claim")


def case_directives(steps: Sequence[Step], model: Model, voice: Voice) -> tuple[str, ...]:
    """What goes before a table with one proved implication a line. A `reset` follows the table."""
    stated = (step.statement for step in steps if isinstance(step.statement, Implication))
    parts = _parts(side for statement in stated for side in _sides(statement))
    if not _has_plain_indices(parts, voice):
        return ("reset",)
    return ("reset", *_model(model), *_notation(parts, voice), "cases")


def _sides(statement: Relation | Implication) -> list[Expr]:
    stated = (*statement.when, *statement.then) if isinstance(statement, Implication) else (statement,)
    return [side for relation in stated for side in relation.sides]


def _has_plain_hypothesis(implication: Implication) -> bool:
    """The checker takes only a bound on one entry, such as 0 < αᵢ < C, for a hypothesis."""
    indexed = [side for relation in implication.when for side in relation.sides if side.has(Indexed)]
    return len(implication.when) == len(indexed) == 1 and isinstance(indexed[0], Indexed)


def _has_plain_indices(parts: list[Expr], voice: Voice) -> bool:
    """In LaTeX, the checker reads only a small Latin letter as an index."""
    written = (spelled(voice.lettering.spell(part.name)).latex for part in parts if isinstance(part, Index))
    return all(re.fullmatch("[a-z]", index) for index in written)


def _parts(expressions: Iterable[Expr]) -> list[Expr]:
    """Every subexpression, with the indices of entries, the limits of sums and the sizes of index sets."""
    parts = [part for expression in expressions for part in walk(expression)]
    indices = [index for part in parts if isinstance(part, Indexed) for index in part.indices]
    limits = [end for part in parts for limit in getattr(part, "limits", ()) for end in limit]
    inner = _parts([*indices, *limits]) if indices or limits else []
    return [*parts, *inner, *(part.size for part in parts if isinstance(part, Index))]


def _model(model: Model) -> list[str]:
    if is_builtin(model):
        return [f"model {model.name}"]
    lines = (printable(line.partition("#")[0]).rstrip() for line in model.text.splitlines())
    return [f"primal {line}" for line in lines if line]


def _declarations(parts: list[Expr]) -> Iterator[str]:
    indices = list(dict.fromkeys(part for part in parts if isinstance(part, Index)))
    # In w[n], n is the last index of the set, which only an `index` line can say.
    last = (index for part in parts for index in getattr(part, "indices", ()) if type(index) is Symbol)
    for size in dict.fromkeys(last):
        if size.is_positive and all(index.size != size for index in indices):
            indices.append(
                fresh_index(
                    Index("k", size), {symbol_of(part).name for part in parts if symbol_of(part).is_Symbol}
                )
            )
    sizes = {index.name: index.size for index in reversed(indices)}
    if set(sizes.values()) - {DEFAULT_SIZE}:
        yield from (f"index {name} in 1..{size}" for name, size in reversed(sizes.items()))
    kernels = {part.args[0] for part in parts if isinstance(part, KernelValue | Feature)}
    undeclared = {*indices, *sizes.values(), *kernels}
    entries: dict[Symbol, str] = {}
    for part in parts:
        symbol = symbol_of(part)
        if isinstance(symbol, Symbol) and symbol not in undeclared and "[" not in entries.get(symbol, ""):
            entries[symbol] = symbol.name + _subscript(part, indices)
    kinds = ((Declaration(symbol).kind, entry) for symbol, entry in entries.items())
    if entries:
        yield "given " + ", ".join(entry if kind == "real" else f"{kind} {entry}" for kind, entry in kinds)


def _subscript(entry: Expr, known: list[Index]) -> str:
    """Index names for a declaration. An entry such as `w[k - 1]` or `p[i, i]` cannot give its own."""
    names: list[str] = []
    for index in getattr(entry, "indices", ()):
        own = sorted(index.atoms(Index), key=str) or known[:1]
        alike = (other.name for other in (*own, *known) if other.size == own[0].size)
        names.append(next(name for name in (*alike, "i", "j") if name not in names))
    return f"[{', '.join(names)}]" if names else ""


def _notation(parts: list[Expr], voice: Voice) -> list[str]:
    names = [symbol_of(part).name for part in parts if isinstance(part, Symbol | Indexed)]
    names += [part.func.__name__ for part in parts if isinstance(part, AppliedUndef)]
    names += ["phi" for part in parts if isinstance(part, Feature)]
    kernels = {part.args[0].name for part in parts if isinstance(part, KernelValue | Feature)}
    spellings = {name: voice.lettering.spell(name) for name in names}
    entries = [
        f"{name}={spelled(spelling).latex}"
        for name, spelling in spellings.items()
        if spelling != split_name(name)[1] or not (name in kernels or _EVIDENT.fullmatch(name))
    ]
    return [f"notation {', '.join(entries)}"] if entries else []
