"""The soft margin as hinge loss plus a penalty on the length of w."""

from functools import cache

from sympy import Expr, Max, Symbol

from symsvm.derivations.algebra.nodes import Norm, Vector, real
from symsvm.derivations.algebra.written import power, substitute, walk
from symsvm.derivations.chains.chain import Chain
from symsvm.derivations.chains.problems import ProblemChain
from symsvm.derivations.chains.rewriting import linear_parts
from symsvm.derivations.language.models import parse_model
from symsvm.derivations.language.writing import problem_text
from symsvm.derivations.model import Model
from symsvm.derivations.statements import Relation
from symsvm.derivations.topics.formula import Formula

strength = Symbol("lambda", positive=True)


@cache
def without_slacks() -> ProblemChain:
    """The soft margin with no constraints, scaled so that the losses have weight 1."""
    soft = ProblemChain("soft-margin", key="tikhonov.why-start")
    return soft.solve_constraint("alpha", "xi[i]").eliminate("xi").multiply("1/C")


@cache
def strength_chain() -> Chain:
    """λ is whatever multiplies the squared length of w."""
    squared_length = real("squared_length")
    objective = substitute(without_slacks().problem.objective, {power(Norm(Vector("w")), 2): squared_length})
    coefficient, _ = linear_parts(objective, squared_length)
    return Chain(Relation.of(strength, "=", coefficient), key="tikhonov.why-name")


@cache
def regularised() -> ProblemChain:
    cost = strength_chain().multiply("C").solve("C").result
    return without_slacks().substitute(*cost.sides)


@cache
def regularised_model() -> Model:
    """The last problem of the chain, as a model that can be dualised and solved in its own right."""
    declarations = "index i in 1..m\ngiven vector x[i], label y[i], positive lambda\nfind vector w, b"
    return parse_model(f"{declarations}\n{problem_text(regularised().problem)}")


def _hinge() -> Expr:
    return next(part for part in walk(regularised().problem.objective) if isinstance(part, Max))


hinge_loss = Formula("hinge_loss", _hinge)
regularisation = Formula("regularisation", lambda: strength_chain().expression)
regularised_risk = Formula("regularised_risk", lambda: regularised().problem.objective)
