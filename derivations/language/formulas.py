"""Reading single formulas, numbers and declarations in the model language."""

from sympy import Expr

from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.language.declarations import Names
from symsvm.derivations.language.expressions import Reader, Scope
from symsvm.derivations.language.syntax import Snippet, shortened, subtrees, tokens
from symsvm.derivations.statements import Declaration, Relation

__all__ = ["Scope", "parse_call", "parse_declarations", "parse_formula", "parse_number", "parse_relation"]


def parse_formula(text: str, scope: Scope, source: str = "<formula>") -> Expr:
    snippet = Snippet(text, source)
    return Reader(snippet, scope).expression(snippet.parse("formula"))


def parse_relation(text: str, scope: Scope, source: str = "<formula>") -> Relation:
    snippet = Snippet(text, source)
    return Reader(snippet, scope).relation(snippet.parse("relation"))


def parse_declarations(text: str, source: str = "<given>") -> dict[str, Declaration]:
    """Read `vector u, positive c, label y[i]`. Indices run from 1 to m."""
    declared = Names(implicit=True).read_declarations(Snippet(text, source), "declared")
    return {each.name: each for each in declared}


def parse_number(text: str, source: str = "<number>") -> Expr:
    """Read an exact rational such as `0.1`, `1/13`, `1e-6` or `2^-5`."""
    value = parse_formula(text, Scope(implicit=True), source)
    if not value.is_Rational:
        raise InputError(f"`{shortened(text)}` is not a number such as 10, 0.1, 1e-6 or 1/3.", Place(source))
    return value


def parse_call(text: str, source: str = "<formula>") -> tuple[str, dict[str, Expr]] | None:
    """Read a bare name, or a call with keywords such as `rbf(gamma=1/13)`. Anything else gives None."""
    snippet = Snippet(text, source)
    try:
        call = snippet.parse("call_with_keywords")
    except InputError:
        if "=" in text:
            raise
        return None
    keywords: dict[str, Expr] = {}
    for keyword in subtrees(call):
        (name,) = tokens(keyword)
        if name in keywords:
            raise snippet.error(f"`{name}` is given twice.", name)
        keywords[str(name)] = Reader(snippet, Scope(implicit=True)).scalar(subtrees(keyword)[0])
    return str(tokens(call)[0]), keywords
