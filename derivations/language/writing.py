"""Writing expressions and problems in the model language, in the order that they have."""

from sympy import Abs, Add, E, Expr, Indexed, Mul, Pow, S, Sum, Symbol

from symsvm.derivations.algebra.nodes import Feature, KernelValue, symbol_of
from symsvm.derivations.algebra.written import is_negated, negative, power
from symsvm.derivations.statements import Problem, Relation


def problem_text(problem: Problem) -> str:
    lines = [f"{problem.sense} {formula_text(problem.objective)}"]
    for constraint in problem.constraints:
        name = f"{constraint.multiplier.name}: " if constraint.multiplier else ""
        lines.append(name + relation_text(constraint.relation))
    return "\n".join(lines)


def relation_text(relation: Relation) -> str:
    rest = (
        f" {sign} {formula_text(side)}" for sign, side in zip(relation.signs, relation.sides[1:], strict=True)
    )
    return formula_text(relation.lhs) + "".join(rest)


def formula_text(expression: Expr) -> str:
    if isinstance(expression, Symbol):
        return str(expression.name)
    if isinstance(expression, Indexed):
        return f"{symbol_of(expression).name}[{_listed(expression.indices)}]"
    if isinstance(expression, Add):
        first, *rest = expression.args
        signed = (
            f" - {_factor(negative(t), Add)}" if is_negated(t) else f" + {formula_text(t)}" for t in rest
        )
        return formula_text(first) + "".join(signed)
    if isinstance(expression, Mul) or _is_denominator(expression):
        return _product(expression)
    if isinstance(expression, Pow):
        if expression.exp == S.Half:
            return f"sqrt({formula_text(expression.base)})"
        return f"{_operand(expression.base)}^{_operand(expression.exp)}"
    if isinstance(expression, Sum):
        return f"sum({_listed((*reversed(expression.variables), expression.function))})"
    if isinstance(expression, KernelValue):
        return f"{expression.args[0].name}({_listed(expression.args[1:])})"
    if isinstance(expression, Feature):
        return f"phi({formula_text(expression.args[1])})"
    if not expression.args:
        return "exp(1)" if expression is E else str(expression)
    name = "abs" if isinstance(expression, Abs) else type(expression).__name__.lower()
    return f"{name}({_listed(expression.args)})"


def _listed(expressions: tuple[Expr, ...]) -> str:
    return ", ".join(map(formula_text, expressions))


def _is_denominator(factor: Expr) -> bool:
    return isinstance(factor, Pow) and bool(factor.exp.is_Rational and factor.exp < 0)


def _factor(expression: Expr, bracketed: type) -> str:
    text = formula_text(expression)
    return f"({text})" if isinstance(expression, bracketed) or text.startswith("-") else text


def _operand(expression: Expr) -> str:
    compound = isinstance(expression, Add | Mul | Pow) or (
        expression.is_Rational and not expression.is_Integer
    )
    return _factor(expression, Expr if compound else Add)


def _product(expression: Expr) -> str:
    """One fraction in front, such as 1/(2*C), and then the factors that follow its last denominator."""
    if is_negated(expression) and Mul.make_args(expression)[0].is_Rational:
        return f"-{_factor(negative(expression), Add)}"
    above: list[Expr] = []
    below: list[Expr] = []
    after: list[Expr] = []
    for factor in Mul.make_args(expression):
        if factor.is_Rational and factor.q > 1:
            above, below, after = (
                [*above, *after, *([S(factor.p)] * (factor.p != 1))],
                [*below, S(factor.q)],
                [],
            )
        elif _is_denominator(factor):
            above, below, after = [*above, *after], [*below, power(factor.base, -factor.exp)], []
        else:
            after.append(factor)
    parts = [_factor(factor, Add) for factor in after]
    if below:
        numerator = "*".join(_factor(factor, Add) for factor in above) or "1"
        denominator = "*".join(_factor(factor, Add) for factor in below)
        alone = len(below) == 1 and not isinstance(below[0], Mul) and not _is_denominator(below[0])
        parts.insert(0, f"{numerator}/{denominator}" if alone else f"{numerator}/({denominator})")
    return "*".join(parts)
