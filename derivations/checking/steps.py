"""Checking the lines of a derivation one by one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sympy import Expr, Symbol

from symsvm.derivations.algebra.nodes import Dot, Feature, KernelValue, symbol_of
from symsvm.derivations.algebra.written import rebuild, walk
from symsvm.derivations.checking.claims import follows, refute, satisfiable
from symsvm.derivations.checking.dual_certificate import check_printed_dual, inspector_for
from symsvm.derivations.checking.inspector import require
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.language.writing import relation_text
from symsvm.derivations.statements import Implication, Problem, Relation, Step


def check_steps(derivation: Derivation, steps: Sequence[Step]) -> tuple[Step, ...]:
    """The steps of a checked derivation, each with the check that it earned. A false one raises `CheckFailed`."""
    multipliers = (each.multiplier for each in derivation.primal.constraints if each.multiplier)
    variables = [each.symbol for each in (*derivation.primal.unknowns, *multipliers)]
    for before, step in zip((None, *steps), steps, strict=False):
        if isinstance(step.statement, Problem):
            _check_problem(step.statement, step.check == "proved", derivation)
        elif step.continues:
            last = before.statement if before else None
            joined = (
                isinstance(last, Relation)
                and isinstance(step.statement, Relation)
                and last.rhs == step.statement.lhs
            )
            require(joined, f"the step `{step.why}` does not start where the one before it ends")
    return tuple(check_step(step, variables) for step in steps)


def check_step(step: Step, variables: Iterable[Symbol] = ()) -> Step:
    """A step marked proved stays so if it is proved again from its `uses`. One that only holds on numbers says so."""
    statement = step.statement
    if step.check != "proved" or isinstance(statement, Problem):
        return step
    here, claims = (
        (statement.when, statement.then) if isinstance(statement, Implication) else ((), (statement,))
    )
    for claim in claims:
        if not follows(claim, step.uses, here, tuple(variables)):
            verdict = refute(claim, step.uses, here=here, variables=variables)
            require(not verdict.refuted, f"`{relation_text(claim)}` is {verdict}")
            require(
                satisfiable(step.uses, here), f"nothing satisfies the premises of `{relation_text(claim)}`"
            )
            step = replace(step, check="numeric")
    return step


def _check_problem(problem: Problem, is_dual: bool, derivation: Derivation) -> None:
    if not is_dual:
        require(
            problem in (derivation.model.problem, derivation.primal), "a step restates the primal wrongly"
        )
    elif problem != derivation.dual:
        kernels = {given.symbol: space.kernel for space in derivation.model.spaces for given in space.givens}
        sides = (problem.objective, *(side for each in problem.constraints for side in each.relation.sides))
        for kernel, *points in (
            part.args for side in sides for part in walk(side) if isinstance(part, KernelValue)
        ):
            require(
                all(kernels.get(symbol_of(each)) == kernel for each in points), "a kernel is of another space"
            )
        check_printed_dual(linearised(problem), derivation, inspector_for(derivation))


def linearised(problem: Problem) -> Problem:
    """The problem with every kernel read as the inner product that it stands for."""
    constraints = tuple(replace(each, relation=each.relation.map(linear)) for each in problem.constraints)
    return replace(problem, objective=linear(problem.objective), constraints=constraints)


def linear(expression: Expr) -> Expr:
    expression = rebuild(expression, linear)
    if isinstance(expression, KernelValue):
        return Dot(*expression.args[1:])
    return expression.args[1] if isinstance(expression, Feature) else expression
