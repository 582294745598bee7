"""Gradients, partial derivatives, and the fractions that may be one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sympy import Expr, Function, Symbol

from symsvm.derivations.algebra.nodes import Gradient
from symsvm.derivations.errors import InputError
from symsvm.derivations.latex import marks
from symsvm.derivations.latex.fences import (
    BRACKETS,
    NORM,
    Atoms,
    spelling,
)
from symsvm.derivations.latex.scripts import Cursor, lettered, only_lettered
from symsvm.derivations.latex.tokens import Token

if TYPE_CHECKING:
    from symsvm.derivations.latex.grammar import Grammar

_DIFFERENTIALS = (r"\partial", "d", r"\delta")


def read_fraction(grammar: Grammar, above: Atoms, below: Atoms, cursor: Cursor, token: Token) -> Expr:
    """`cursor` stands after the fraction, at what an operator such as ∂/∂b applies to."""
    mark = above[0].text if above and len(below) > 1 and above[0].text == below[0].text else ""
    is_letter = mark != r"\partial" and mark.lstrip("\\") in {
        *grammar.names.vocabulary.symbols,
        *grammar.names.vocabulary.declarations,
    }
    if mark not in _DIFFERENTIALS or is_letter or below[1].text in ("_", "^", "+", "-", NORM):
        return grammar.quotient(above, below, token)
    variable = _variable(grammar, below[1:], token)
    if len(above) > 1 and above[1].text == "^":
        raise InputError("second derivatives are not read.", token.place)
    return Gradient(grammar.number(above[1:], token) if above[1:] else _operand(grammar, cursor), variable)


def read_gradient(grammar: Grammar, cursor: Cursor, token: Token) -> Expr:
    scripts = cursor.scripts()
    if scripts.below and not scripts.above:
        variable = _variable(grammar, scripts.below[0], token)
        return Gradient(_operand(grammar, cursor), variable)
    function = grammar.as_number(grammar.factor(cursor).value, token)
    if token.text != r"\nabla" and cursor.accept("/") and cursor.accept(token.text):
        start = cursor.at
        lettered(cursor)
        return Gradient(function, _variable(grammar, cursor.atoms[start : cursor.at], token))
    if isinstance(function, Function) and len(function.args) == 1 and not scripts.above:
        return (
            Gradient(function, function.args[0])
            if function.args[0].is_Symbol
            else _no_variable(grammar, token)
        )
    return _no_variable(grammar, token)


def _no_variable(grammar: Grammar, token: Token) -> Expr:
    raise InputError("it is unclear which variable this derivative is taken in.", token.place)


def _variable(grammar: Grammar, atoms: Atoms, token: Token) -> Expr:
    written = only_lettered(atoms, token)
    named = grammar.names.identify(written) if written else None
    if not named or any(spelling(power) not in marks.TRANSPOSES for power in named.powers):
        return _no_variable(grammar, token)
    variable, declared = grammar.names.value(named), grammar.names.vocabulary.declarations.get(named.name)
    if named.subscripts and named.stem == "w" and not (declared and declared.indices):
        raise InputError("the coordinates of a vector are not read.", token.place)
    return variable


def _operand(grammar: Grammar, cursor: Cursor) -> Expr:
    """What an operator written in front applies to: the rest of the term."""
    token, is_fenced = cursor.token, cursor.peek() in BRACKETS
    value = grammar.as_number(grammar.term(cursor), token)
    if cursor.peek() and not is_fenced and not isinstance(value, Symbol | Function):
        grammar.names.doubts.append("a derivative has no brackets to show where it ends")
    return value
