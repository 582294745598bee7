"""What a chain knows: its symbols and its premises, and what can be proved from them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, TypeAlias

from sympy import Expr, Indexed, Rational, S, Symbol
from sympy.core.relational import Relational

from symsvm.derivations.algebra.nodes import Label, is_vector, symbol_of
from symsvm.derivations.algebra.signs import possible_signs
from symsvm.derivations.algebra.tidy import tidy
from symsvm.derivations.algebra.written import minus, power, substitute, symbols_in, walk
from symsvm.derivations.checking.claims import prove, refute
from symsvm.derivations.errors import CheckFailed, InputError
from symsvm.derivations.language.formulas import Scope, parse_declarations, parse_formula, parse_relation
from symsvm.derivations.language.writing import formula_text, relation_text
from symsvm.derivations.statements import Declaration, Relation, Sign

Term: TypeAlias = "str | Expr | int | float | Fraction"
Claim: TypeAlias = "str | Relation | Relational"
Uses: TypeAlias = tuple[Relation, ...]

SYMPY_SIGNS: dict[str, Sign] = {"==": "=", "<=": "<=", ">=": ">=", "<": "<", ">": ">", "!=": "!="}
REVERSED: dict[Sign, Sign] = {"=": "=", "<=": ">=", ">=": "<=", "<": ">", ">": "<", "!=": "!="}
#: Whether the right side is above (+1) or below (-1) the left.
RISE: dict[Sign, int] = {"=": 0, "<=": 1, "<": 1, ">=": -1, ">": -1}
ALLOWED: dict[Sign, set[int]] = {">": {1}, ">=": {0, 1}, "<": {-1}, "<=": {-1, 0}, "!=": {-1, 1}}
SIGN_OF_RISE: dict[int, Sign] = {0: "=", 1: "<=", -1: ">="}


@dataclass(frozen=True)
class Facts:
    """Declarations to read text with, the symbols met so far, and the premises that a proof may use."""

    declarations: Mapping[str, Declaration] = field(default_factory=dict)
    symbols: Mapping[str, Symbol] = field(default_factory=dict)
    premises: Uses = ()

    def declaring(self, given: str) -> Facts:
        declared = parse_declarations(given) if given.strip() else {}
        return replace(self, declarations={**self.declarations, **declared})

    def meeting(self, *expressions: Expr) -> Facts:
        """Later text that names one of these expressions' symbols will mean that very symbol."""
        met = {symbol.name: symbol for symbol in symbols_in(*expressions)}
        return replace(self, symbols={**met, **self.symbols})

    def assuming(self, premises: Iterable[Relation]) -> Facts:
        links = [link for premise in premises for link in premise.links]
        facts = self.meeting(*(side for link in links for side in link.sides))
        for link in links:
            facts.require_possible(link)
            facts = replace(facts, premises=joined(facts.premises, [link]))
        return facts

    def require_possible(self, premise: Relation) -> None:
        """Anything follows from a false premise, so one whose sides have the wrong order is refused."""
        difference = tidy(minus(premise.lhs, premise.rhs))
        if not is_vector(difference) and possible_signs(difference, self.premises).isdisjoint(
            ALLOWED.get(premise.sign, {0})
        ):
            raise InputError(f"{relation_text(premise)} cannot hold here, so it cannot be a premise.")

    def term(self, source: Any) -> Expr:
        """An expression, from model-language text, a number or SymPy."""
        if isinstance(source, str):
            return self._recognised(parse_formula(source, Scope(self.declarations, implicit=True)))
        if isinstance(source, int | float | Fraction) and S(source).is_finite:
            return Rational(str(source))
        if isinstance(source, Expr):
            return source
        raise InputError(f"{source!r} is not a formula. Give model-language text or a SymPy expression.")

    def relation(self, source: Any) -> Relation:
        """A relation, from model-language text or SymPy."""
        if isinstance(source, str):
            return parse_relation(source, Scope(self.declarations, implicit=True)).map(self._recognised)
        if isinstance(source, Relational):
            return Relation.of(source.lhs, SYMPY_SIGNS[source.rel_op], source.rhs)
        if isinstance(source, Relation):
            return source
        raise InputError(f'{source!r} is not an equation or an inequality. Give text such as "a <= b".')

    def _recognised(self, expression: Expr) -> Expr:
        known = {s: self.symbols[s.name] for s in symbols_in(expression) if s.name in self.symbols}
        return substitute(expression, known)

    def require_same_kinds(self, relation: Relation) -> None:
        """Two symbols with one name print alike, and would silently fail to match."""
        for symbol in symbols_in(*relation.sides):
            if self.symbols.get(symbol.name, symbol) != symbol:
                raise InputError(
                    f"{symbol.name} is of one kind in {relation_text(relation)} and of another here. "
                    "Declare it alike in both."
                )

    def proof(self, claim: Relation) -> Uses | None:
        """The premises from which the claim is proved, or None if it is not."""
        if claim.sign == "=" and claim.lhs == claim.rhs:
            return ()
        if (uses := self._plain_sign(claim)) is not None:
            return uses
        verdict = prove(claim, self.premises)
        return (*verdict.uses, *(label_squares(claim) if verdict.labels else ())) if verdict.proved else None

    def _plain_sign(self, claim: Relation) -> Uses | None:
        """Most signs can be read off the factors, which is far quicker than the general prover."""

        def follows(premises: Iterable[Relation]) -> bool:
            return possible_signs(claim.lhs, premises) <= ALLOWED[claim.sign]

        if claim.rhs != 0 or claim.sign not in ALLOWED or not follows(self.premises):
            return None
        needed = self.premises
        for premise in self.premises:
            others = tuple(each for each in needed if each != premise)
            needed = others if follows(others) else needed
        return needed

    def require(self, term: Expr, sign: Sign, purpose: str) -> Uses:
        """Prove how `term` compares with 0, or tell the user what to assume."""
        claim = Relation.of(term, sign, S.Zero)
        uses = self.proof(claim)
        if uses is None:
            text = relation_text(claim)
            if term.is_number:
                raise InputError(f"{purpose} needs {text}, which is false.")
            raise InputError(
                f'{purpose} needs {text}, which is not proved. If it holds, add assume=["{text}"].'
            )
        return uses

    def sign(self, term: Expr, purpose: str, strict: bool) -> tuple[int, Uses]:
        """+1 or -1, with the premises that prove it."""
        if term.is_Rational and term != 0:
            return (1 if term > 0 else -1), ()
        if term == 0 and strict:
            raise InputError(f"{purpose} needs a number that is not 0.")
        signs: tuple[Sign, Sign] = (">", "<") if strict else (">=", "<=")
        for direction, sign in zip((1, -1), signs, strict=True):
            uses = self.proof(Relation.of(term, sign, S.Zero))
            if uses is not None:
                return direction, uses
        text = formula_text(term)
        raise InputError(
            f"{purpose} needs the sign of {text}, which is not proved. "
            f'If you know it, add a premise such as assume=["{text} {signs[0]} 0"].'
        )

    def identity(self, left: Expr, right: Expr) -> Uses:
        """Check a move's own algebra."""
        claim = Relation.of(left, "=", right)
        uses = self.proof(claim)
        if uses is None:
            raise CheckFailed(f"Could not prove {relation_text(claim)}.")
        return uses


def try_on_numbers(claim: Relation, uses: Uses) -> None:
    """Look for a counterexample in explicit components, which shares no algebra with the moves."""
    verdict = refute(claim, uses)
    if verdict.refuted:
        raise CheckFailed(f"{relation_text(claim)} does not follow. {verdict}")


def label_squares(claim: Relation) -> Uses:
    """y^2 = 1, for each label in the claim."""
    parts = (part for side in claim.sides for part in walk(side) if isinstance(part, Symbol | Indexed))
    labels = {symbol_of(part): part for part in reversed(list(parts)) if isinstance(symbol_of(part), Label)}
    return tuple(Relation.of(power(label, 2), "=", S.One) for label in labels.values())


def joined(*groups: Iterable[Relation]) -> Uses:
    """The relations of all the groups, each once."""
    return tuple(dict.fromkeys(relation for group in groups for relation in group))


def swapped(relation: Relation) -> Relation:
    return Relation.of(relation.rhs, REVERSED[relation.sign], relation.lhs)
