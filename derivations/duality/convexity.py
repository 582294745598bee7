"""What makes a model convex, and the refusals for one that is not."""

from collections.abc import Iterable, Iterator

from sympy import Add, Expr, Indexed, Mul, Pow, S, Sum, Symbol

from symsvm.derivations.algebra.nodes import Dot, Label, Norm, symbol_of
from symsvm.derivations.algebra.normal import normal_form
from symsvm.derivations.algebra.signs import is_nonnegative, is_positive, possible_signs
from symsvm.derivations.algebra.written import negative, substitute, symbols_in
from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.language.syntax import shortened
from symsvm.derivations.language.writing import formula_text
from symsvm.derivations.model import Model
from symsvm.derivations.statements import Relation

NOT_POLYNOMIAL = 1000
_TYPICAL_SIZE = S(1000)
IN_COEFFICIENTS = (
    "For the squared length of a combination such as sum(i, a[i]*x[i]), state the model in a vector unknown "
    "`w` with `norm(w)^2`: symsvm derives the coefficients and the kernel form."
)


def degree(expression: Expr, unknowns: set[Symbol]) -> int:
    """The degree in the unknowns as written, or at least `NOT_POLYNOMIAL`."""
    if unknowns.isdisjoint(symbols_in(expression)):
        return 0
    if isinstance(expression, Symbol | Indexed):
        return 1
    if isinstance(expression, Sum):
        return degree(expression.function, unknowns)
    if isinstance(expression, Add | Mul | Dot):
        degrees = [degree(part, unknowns) for part in expression.args]
        return max(degrees) if isinstance(expression, Add) else sum(degrees)
    if isinstance(expression, Pow) and expression.exp.is_Integer and expression.exp > 0:
        squared_norm = isinstance(expression.base, Norm) and expression.exp % 2 == 0
        return int(expression.exp) * degree(
            expression.base.args[0] if squared_norm else expression.base, unknowns
        )
    return NOT_POLYNOMIAL


def quoted(expression: Expr) -> str:
    return f"`{shortened(formula_text(expression))}`"


class Judge:
    """Decides the signs that convexity rests on, and keeps what had to be assumed of the givens."""

    def __init__(self, model: Model, conditions: Iterable[Relation] = ()) -> None:
        self.model = model
        self.conditions = list(conditions)
        self.line: Place | None = model.problem.place

    def refusal(self, term: Expr, cause: str) -> InputError:
        """An error at `term` where it is on the line being read, and else at that line."""
        place = self.model.places.get(term)
        # Only a term's first use is on record, and that may be on an earlier line.
        within = place and self.line and (place.line or 0) >= (self.line.line or 0)
        return InputError(f"{quoted(term)} {cause}", place if within else self.line)

    def is_nonnegative(self, weight: Expr, strictly: bool = False) -> bool:
        """Whether `weight` has that sign. It is assumed of a factor like 1 - tau, which no kind covers."""
        proved = is_positive if strictly else is_nonnegative
        if proved(weight, self.conditions):
            return True
        wanted = list(dict.fromkeys(self._conditions_for(weight, strictly)))
        if wanted and proved(weight, [*self.conditions, *wanted]):
            self.conditions += wanted
            return True
        return False

    def _conditions_for(self, weight: Expr, strictly: bool) -> Iterator[Relation]:
        for part in Mul.make_args(weight):
            factor = part.base if isinstance(part, Pow) else part
            if not isinstance(factor, Add) or not possible_signs(factor, self.conditions) >= {-1, 1}:
                continue
            strict = strictly or factor is not part
            oriented = self._plausibly_positive(factor)
            yield from (Relation.of(each, ">" if strict else ">=", S.Zero) for each in oriented)
            # A cost for each class is a sum of products, such as (1 - g)*(1 - y)/2.
            for summand in () if oriented else factor.args:
                yield from self._conditions_for(summand, strict)

    def _plausibly_positive(self, factor: Expr) -> list[Expr]:
        """`factor` or its negative, whichever is positive at the defaults, or else at small parameters."""
        symbols = symbols_in(factor)
        givens = [given for given in self.model.givens if given.symbol in symbols]
        values = {given.entry: S.Zero if given.default is None else given.default for given in givens}
        values |= {index.size: _TYPICAL_SIZE for index in self.model.indices if index.size in symbols}
        if len(values) < len(symbols) or not all(symbol.is_nonnegative for symbol in symbols):
            return []
        try:
            value = normal_form(substitute(factor, values)).constant
        except InputError:
            return []
        return [] if not value else [factor if value > 0 else normal_form(negative(factor)).expression()]

    def wrong_weight(self, term: Expr, weight: Expr, shape: str) -> InputError:
        """The refusal for a convex or concave `term` whose factor `weight` may have the wrong sign."""
        needed = weight if shape == "convex" else negative(weight)
        if is_nonnegative(negative(needed), self.conditions):
            side = (
                "the lesser side of a constraint" if shape == "convex" else "the greater side of a constraint"
            )
            effect = (
                "added to what is minimised" if shape == "convex" else "subtracted from what is minimised"
            )
            cause = f"is {shape}, so it can only be {effect}, or stand on {side}."
            cause += " Here it makes the problem non-convex."
            if isinstance(term, Pow) and isinstance(term.base, Symbol | Indexed):
                cause += f" If only its square matters, let a new unknown stand for {quoted(term)}."
            return self.refusal(term, cause)
        unsigned = [
            s for s in map(symbol_of, symbols_in(weight)) if not s.is_nonnegative and not isinstance(s, Label)
        ]
        way_out = (
            f"Declare `{unsigned[0]}` as `positive` or `nonnegative`."
            if unsigned
            else "Use a factor that is never negative, such as a `nonnegative` given."
        )
        cause = (
            f"has the factor {quoted(weight)}, which may have either sign, so the problem may be non-convex."
        )
        return self.refusal(term, f"{cause} {way_out}")
