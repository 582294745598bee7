"""The primal and the dual of a worked solution, in symbols and with the numbers written in."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import prod

import numpy as np
from sympy import Indexed

from symsvm.derivations.algebra.nodes import Dot, KernelValue, symbol_of
from symsvm.derivations.statements import Constraint, Declaration, Problem, Relation, Step
from symsvm.documents.content import Block, Display, Paragraph, Series, Steps, say
from symsvm.documents.maths.shown import as_expression
from symsvm.documents.models import model_summary
from symsvm.documents.worked.numbers import MOST_LISTED, brief, entry_at, grid
from symsvm.solvers.solution import Solution
from symsvm.solvers.working import NumericProblem, dual_numbers, gram_matrix, primal_numbers

#: A dual of n multipliers has about n²/2 terms.
MOST_MULTIPLIERS = 10
MOST_PRIMAL_ENTRIES, MOST_FEATURES = 24, 6


def primal_blocks(solution: Solution) -> Iterator[Block]:
    yield from _primal(solution)
    multipliers = [each.multiplier for each in solution.derivation.primal.constraints if each.multiplier]
    is_small = entries(solution, multipliers) <= MOST_PRIMAL_ENTRIES and _widest(solution) <= MOST_FEATURES
    if is_linear(solution) and is_small:
        yield say("solution.primal.numbers")
        yield written_problem(primal_numbers(solution))


def dual_blocks(solution: Solution) -> Iterator[Block]:
    yield from _dual(solution)
    yield from _gram_matrices(solution)
    count = entries(solution, solution.derivation.dual.unknowns)
    if count <= MOST_MULTIPLIERS:
        yield say("solution.dual.numbers")
        yield written_problem(dual_numbers(solution))
    else:
        yield say("solution.dual.too-large", count=count)


def symbolic_blocks(solution: Solution) -> list[Block]:
    return [*_primal(solution), *_dual(solution)]


def _primal(solution: Solution) -> Iterator[Block]:
    model = solution.derivation.model
    yield Paragraph([*model_summary(model), say("solution.primal.opening")])
    yield Steps(steps_for(solution, "primal", "standard-form"), model)
    if not is_linear(solution):
        yield say("solution.primal.features")


def _dual(solution: Solution) -> Iterator[Block]:
    plain, *kernelised = steps_for(solution, "dual", "kernel-form")
    yield say("solution.dual.opening")
    yield Steps([plain] if is_linear(solution) else kernelised or [plain], solution.derivation.model)


def _gram_matrices(solution: Solution) -> Iterator[Block]:
    for number, space in enumerate(solution.derivation.model.spaces):
        if 0 < entries(solution, space.givens) <= MOST_LISTED:
            names = [
                entry_at(each, place) for each in space.givens for place in np.ndindex(shape(solution, each))
            ]
            first, last = names[0], names[-1]
            product = (
                Dot(first, last)
                if solution.kernels[number].is_linear
                else KernelValue(space.kernel, first, last)
            )
            yield say("solution.dual.gram", first=first, last=last, corner=product)
            yield grid(gram_matrix(solution, number), names, names)


def steps_for(solution: Solution, *whys: str) -> list[Step]:
    return [step for step in solution.derivation.steps if step.why in whys]


def is_linear(solution: Solution) -> bool:
    return all(kernel.is_linear for kernel in solution.kernels)


def shape(solution: Solution, declaration: Declaration) -> tuple[int, ...]:
    return tuple(int(solution.givens.get(str(index.size), index.size)) for index in declaration.indices)


def entries(solution: Solution, declarations: Sequence[Declaration]) -> int:
    return sum(prod(shape(solution, each)) for each in declarations)


def _widest(solution: Solution) -> int:
    vectors = (given for given in solution.derivation.model.givens if given.kind == "vector")
    return max((solution.givens[given.name].shape[-1] for given in vectors), default=0)


def written_problem(problem: NumericProblem) -> Display:
    unknowns = tuple(Declaration(symbol) for symbol in dict.fromkeys(map(symbol_of, problem.variables)))
    constraints = tuple(map(Constraint, _merged([each.map(brief) for each in problem.constraints])))
    sense = "maximize" if problem.sense == "maximize" else "minimize"
    return Display([Problem(sense, brief(problem.objective), unknowns, constraints)])  # type: ignore[arg-type]


def _merged(relations: Sequence[Relation]) -> Iterator[Relation]:
    """Entries with the same bounds share a line, as in 0 ≤ α₁, α₂, α₃ ≤ 1."""

    def bounds(relation: Relation) -> object:
        entry = relation.sides[-2]
        is_bound = isinstance(entry, Indexed) and relation.rhs.is_number
        return (symbol_of(entry), relation.sides[:-2], relation.signs, relation.rhs) if is_bound else relation

    for _, group in groupby(relations, bounds):
        first, *others = group
        names = as_expression(Series([each.sides[-2] for each in dict.fromkeys([first, *others])]))
        yield (
            Relation((*first.sides[:-2], names, first.rhs), first.signs) if bounds(first) != first else first
        )
