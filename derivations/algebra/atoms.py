"""The indivisible factors of the normal form, and what is known of each."""

from functools import lru_cache

from sympy import Abs, Add, Expr, Indexed, KroneckerDelta, Max, Mul, Pow, Sum, Symbol, exp

from symsvm.derivations.algebra.nodes import Dot, Index, Label, symbol_of


@lru_cache(maxsize=1 << 16)
def sort_key(expression: Expr) -> str:
    """A total order on expressions that is the same in every process."""
    if isinstance(expression, Index):
        return f"{expression.name}:{sort_key(expression.size)}"
    if isinstance(expression, Symbol):
        kind = f"{type(expression).__name__}{expression.is_nonnegative}{expression.is_positive}"
        return f"{expression.name} {kind}"
    if isinstance(expression, Indexed):
        return f"{sort_key(symbol_of(expression))}[{','.join(map(sort_key, expression.indices))}]"
    if not expression.args:
        return f"#{expression.p}/{expression.q}" if expression.is_Rational else f"#{expression}"
    return f"~{type(expression).__name__}({','.join(map(sort_key, expression.args))})"


@lru_cache(maxsize=1 << 14)
def dot_atom(left: Expr, right: Expr) -> Expr:
    return Dot(*sorted((left, right), key=sort_key))


def delta_atom(left: Expr, right: Expr) -> Expr:
    # SymPy's constructor asks the assumption system, which is slow and never knows.
    return Expr.__new__(KroneckerDelta, *sorted((left, right), key=sort_key))


def is_group(atom: Expr) -> bool:
    """Whether the atom is a whole expression, held together by a root or a division."""
    return isinstance(atom, Add | Mul | Sum) or (isinstance(atom, Pow) and atom.exp.is_Rational)


def is_label(atom: Expr) -> bool:
    return isinstance(symbol_of(atom), Label)


def is_positive_atom(atom: Expr) -> bool:
    symbol = symbol_of(atom)
    if not symbol.args:
        return bool(symbol.is_positive)
    if isinstance(atom, Pow):
        return is_positive_atom(atom.base)
    if isinstance(atom, Add | Mul):
        return all(map(is_positive_atom, atom.args))
    return isinstance(atom, exp) or (isinstance(atom, Sum) and is_positive_atom(atom.function))


def is_nonnegative_atom(atom: Expr) -> bool:
    symbol = symbol_of(atom)
    if not symbol.args:
        return bool(symbol.is_nonnegative)
    if isinstance(atom, Dot):
        return bool(atom.args[0] == atom.args[1])
    if isinstance(atom, Pow):
        return is_nonnegative_atom(atom.base) or bool(atom.exp.is_Integer and atom.exp.p % 2 == 0)
    if isinstance(atom, Add | Mul):
        return all(map(is_nonnegative_atom, atom.args))
    if isinstance(atom, Max):
        return any(map(is_nonnegative_atom, atom.args))
    if isinstance(atom, Sum):
        return is_nonnegative_atom(atom.function)
    return isinstance(atom, Abs | exp | KroneckerDelta)
