"""Reading the formulas of one assertion together, whether they are model language, LaTeX or SymPy."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from sympy import Basic, Expr, Indexed, Rational, S, Sum, Symbol, Tuple, preorder_traversal
from sympy.core.relational import Relational

from symsvm.derivations.algebra.nodes import (
    Dot,
    Feature,
    Index,
    KernelValue,
    Label,
    Norm,
    Vector,
    is_vector,
    size_symbol,
    sum_over,
    symbol_of,
)
from symsvm.derivations.algebra.written import rebuild, symbols_in, walk
from symsvm.derivations.checking.definitions import numbered_entries
from symsvm.derivations.checking.examples import sizes_in
from symsvm.derivations.checking.stock import StockReader, stated_kinds
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.kernels.catalogue import Kernel
from symsvm.derivations.language.expressions import DEFAULT_SIZE
from symsvm.derivations.language.formulas import Scope, parse_formula, parse_relation
from symsvm.derivations.language.problems import parse_claimed_dual
from symsvm.derivations.statements import Constraint, Declaration, Problem, Relation

#: Text in the model language, LaTeX between dollar signs, a number, or a SymPy expression or relation.
Source = Any

#: The letter above a summation sign, unless it is another index. Two letters are two sizes.
_UPPER_LIMIT = re.compile(r"\\sum(?:\\limits)?\s*_(?:\{[^{}]*\}|\w)\s*\^\s*\{?\s*([a-hk-zA-Z])(?![A-Za-z])")
_M_AS_INDEX = re.compile(r"\\sum(?:\\limits)?\s*_\s*\{?\s*(?:[a-z]\s*,\s*)?m")


def is_latex(text: str) -> bool:
    return text.lstrip().startswith(("$", r"\[", r"\(", r"\begin"))


def read_together(
    formulas: Mapping[str, Source], relations: Mapping[str, Source], declarations: Mapping[str, Declaration]
) -> tuple[list[Expr], list[Relation]]:
    """Each source, by the name that errors call it. One name means one symbol throughout."""
    sources = [*formulas.values(), *relations.values()]
    stock = [each for each in sources if isinstance(each, Basic)]
    kinds = {name: Declaration(symbol) for name, symbol in stated_kinds(stock).items()} | dict(declarations)
    texts = [each for each in sources if isinstance(each, str)]
    geometric = any(each.kind == "vector" for each in kinds.values()) or any(
        isinstance(p, Dot | Norm | Vector) or _is_called_vector(p)
        for e in stock
        for p in preorder_traversal(e)
    )
    reader = StockReader(
        stock, {name: each.symbol for name, each in kinds.items()}, geometric or any(map(_has_names, texts))
    )
    named = "m" in stated_kinds(stock) or any(
        re.search(r"(?<![A-Za-z\\])m(?![A-Za-z])", text) and not _M_AS_INDEX.search(text) for text in texts
    )
    scope = _scope(kinds, texts, named)
    read = [_formula(source, scope, reader, f"<{name}>") for name, source in formulas.items()]
    related = [_relation(source, scope, reader, f"<{name}>") for name, source in relations.items()]
    parts = [*read, *(side for each in related for side in each.sides)]
    sizes = _shared_sizes(parts, named)
    sizes |= {symbol.name: each for symbol, each in numbered_entries(parts).items()}
    return [resized(each, sizes) for each in read], [
        each.map(lambda side: resized(side, sizes)) for each in related
    ]


def read_dual(claimed: Source, constraints: Mapping[str, Source], derivation: Derivation) -> Problem:
    """A claimed dual in the model's names. Where the model has one index set, any letter may be its size."""
    multipliers = (each.multiplier for each in derivation.primal.constraints if each.multiplier)
    declarations = derivation.model.declarations | {each.name: each for each in multipliers}
    scope = Scope(declarations, implicit=True, indices=derivation.model.indices)
    stock = [each for each in (claimed, *constraints.values()) if isinstance(each, Basic)]
    known = stated_kinds(stock) | {name: each.symbol for name, each in declarations.items()}
    reader = StockReader(stock, known, vectors=True)
    if isinstance(claimed, Problem):
        problem = claimed
    elif not isinstance(claimed, str):
        problem = Problem("maximize", _formula(claimed, scope, reader, "<dual>"), ())
    elif is_latex(claimed):
        from symsvm.derivations.latex.formulas import read_problem

        problem = read_problem(claimed, scope, "<dual>")
    else:
        problem = parse_claimed_dual(claimed, declarations)
    relations = [each.relation for each in problem.constraints]
    relations += [_relation(source, scope, reader, f"<{name}>") for name, source in constraints.items()]
    parts = [problem.objective, *(side for relation in relations for side in relation.sides)]
    own = {index.size for index in derivation.model.indices}
    sizes = {
        size.name: next(iter(own))
        for size in sizes_in(parts)
        if len(own) == 1 and size.name not in declarations
    }
    kernels = {
        part.args[0] for each in parts for part in walk(each) if isinstance(part, KernelValue | Feature)
    }
    for symbol in symbols_in(*parts):
        if symbol.name not in (*declarations, *sizes) and symbol not in own | kernels:
            raise InputError(
                f"unknown name `{symbol}`. The names here are: {', '.join(declarations)}.", Place("<dual>")
            )
    if is_vector(problem.objective):
        raise InputError("the objective is a vector, but it must be a number.", Place("<dual>"))
    fitted = tuple(Constraint(relation.map(lambda side: resized(side, sizes))) for relation in relations)
    return replace(problem, objective=resized(problem.objective, sizes), constraints=fitted)


def read_kernel_formula(formula: Source, declarations: Mapping[str, Declaration]) -> str | Kernel:
    """What `symsvm.kernel` takes, from a formula of any kind."""
    if isinstance(formula, Kernel) or (
        isinstance(formula, str) and not is_latex(formula) and not declarations
    ):
        return formula
    points = {name: Declaration(Vector(name)) for name in "xz"}
    (expression,), _ = read_together({"kernel": formula}, {}, {**points, **declarations})
    strangers = [
        each
        for each in symbols_in(expression)
        if isinstance(each, Vector | Label) and each.name not in points
    ]
    if (
        is_vector(expression)
        or strangers
        or any(isinstance(part, Indexed | KernelValue | Feature) for part in walk(expression))
    ):
        raise InputError(
            "a kernel is a number that depends on the vectors x and z, such as (1 + dot(x, z))^2."
        )
    return Kernel("formula", expression)


def _scope(declarations: Mapping[str, Declaration], texts: Sequence[str], default_is_named: bool) -> Scope:
    """Each letter above a summation sign is a size. A lone one is the size of the declared families too."""
    letters = dict.fromkeys(
        letter for text in texts for letter in _UPPER_LIMIT.findall(text) if letter != "m"
    )
    sizes = [size_symbol(letter) for letter in letters]
    meant = {DEFAULT_SIZE.name: sizes[0]} if len(sizes) == 1 and not default_is_named else {}
    fitted = {
        name: replace(each, indices=tuple(resized(index, meant) for index in each.indices))
        for name, each in declarations.items()
    }
    declared = [index for each in fitted.values() for index in each.indices]
    sets = [Index(f"#{size}", size) for size in (DEFAULT_SIZE, *sizes)]
    return Scope(fitted, implicit=True, indices=(*declared, *sets) if sizes else ())


def _is_called_vector(part: Basic) -> bool:
    return type(part).__name__ in ("dot", "norm", "K", "phi")


def _has_names(text: str) -> bool:
    return any(map(str.isalpha, text))


def _formula(source: Source, scope: Scope, reader: StockReader, name: str) -> Expr:
    if isinstance(source, str) and is_latex(source):
        from symsvm.derivations.latex.formulas import read_formula

        return read_formula(source, scope, name)
    if isinstance(source, str):
        return parse_formula(source, scope, name)
    if isinstance(source, Expr):
        return reader.read(source)
    if isinstance(source, Real) and not isinstance(source, bool) and S(source).is_finite:
        return Rational(str(source))
    cause = f"a formula is model-language text, LaTeX between $ signs or a SymPy expression, not {source!r}."
    raise InputError(cause, Place(name))


def _relation(source: Source, scope: Scope, reader: StockReader, name: str) -> Relation:
    if isinstance(source, str) and is_latex(source):
        from symsvm.derivations.latex.formulas import read_relation

        return read_relation(source, scope, name)
    if isinstance(source, str):
        return parse_relation(source, scope, name)
    if isinstance(source, Relational):
        sign: Any = "=" if source.rel_op == "==" else source.rel_op
        return related(reader.read(source.lhs), sign, reader.read(source.rhs))
    if isinstance(source, Relation):
        return source
    if source is S.true:
        return Relation.of(S.Zero, "=", S.Zero)
    hint = (
        " Python's == compares SymPy expressions at once: use sympy.Eq." if isinstance(source, bool) else ""
    )
    raise InputError(
        f'an equation or an inequality such as "a <= b" is needed, not {source!r}.{hint}', Place(name)
    )


def related(left: Expr, sign: Any, right: Expr) -> Relation:
    if len({is_vector(side) for side in (left, right) if side != 0}) > 1:
        raise InputError("one side is a vector and the other a number. Declare the names with given=.")
    return Relation.of(left, sign, right)


def _shared_sizes(expressions: Sequence[Expr], default_is_named: bool) -> dict[str, Expr]:
    """What each size's name stands for. A sum with no limits runs as far as others over its family."""
    sizes: dict[str, Expr] = {size.name: size for size in sizes_in(expressions) if size.is_integer}
    ranges: dict[tuple[Symbol, int], set[Expr]] = {}
    for part in (
        part for expression in expressions for part in walk(expression) if isinstance(part, Indexed)
    ):
        for position, index in enumerate(part.indices):
            if isinstance(index, Index):
                ranges.setdefault((symbol_of(part), position), set()).add(index.size)
    others = {size for found in ranges.values() if DEFAULT_SIZE in found for size in found} - {DEFAULT_SIZE}
    if len(others) == 1 and not default_is_named and not isinstance(only := others.pop(), Index):
        sizes[DEFAULT_SIZE.name] = only
    return sizes


def resized(expression: Expr, sizes: Mapping[str, Expr]) -> Expr:
    """The expression with symbols replaced by name, in its indices and limits too."""
    if isinstance(expression, Index):
        return Index(expression.name, resized(expression.size, sizes))
    if isinstance(expression, Symbol):
        return sizes.get(expression.name, expression)
    if isinstance(expression, Sum):
        limits = (Tuple(*(resized(part, sizes) for part in limit)) for limit in expression.limits)
        return sum_over(resized(expression.function, sizes), *limits)
    return rebuild(expression, lambda part: resized(part, sizes))
