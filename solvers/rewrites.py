"""Equivalent programs that are easier to solve."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from symsvm.derivations.kernels.catalogue import parse_kernel
from symsvm.derivations.kernels.gram import Gram
from symsvm.derivations.numeric.arithmetic import FLOATING, RATIONAL
from symsvm.derivations.numeric.program import Array, KernelTerm, Program, Sparse
from symsvm.solvers.outcome import Outcome

FEW_ROWS = 32


@dataclass(frozen=True, eq=False)
class Rewrite:
    """A simpler program, and the point, prices and kernel products that its outcome gives the original."""

    program: Program
    restore: Callable[[Outcome], tuple[Array, Array, tuple[Array, ...]]]


def low_rank_factor(program: Program) -> Array | None:
    """V, one row per variable, with Q = V Vᵀ + the diagonal; None where Q has no such form."""
    if program.coupling is not None:
        return None
    parts = [np.zeros((program.size, 0))]
    for term in program.kernels:
        if term.gram.features is None:
            return None
        parts.append(term.spread.T @ term.gram.features)
    if program.factors is not None and program.factor_weights is not None:
        if (program.factor_weights < 0).any():
            return None
        parts.append(program.factors.T * np.sqrt(program.factor_weights))
    return parts[1] if len(parts) == 2 else np.hstack(parts)


def lifted(program: Program, factor: Array) -> Program:
    """The program with w = Vᵀv as further variables and rows, after its own. Its Hessian is diagonal."""
    size, rank = factor.shape
    diagonal = np.zeros(size) if program.diagonal is None else program.diagonal
    # In these units w is of the size of v, whatever the scale of the data.
    unit = abs(factor).max(initial=0) or 1.0
    definitions = Sparse.of(np.hstack([factor.T / unit, -np.eye(rank)]))
    return Program(
        linear=np.append(program.linear, np.zeros(rank)),
        lower=np.append(program.lower, np.full(rank, -np.inf)),
        upper=np.append(program.upper, np.full(rank, np.inf)),
        rows=Sparse.stack([replace(program.rows, shape=(len(program.targets), size + rank)), definitions]),
        targets=np.append(program.targets, np.zeros(rank)),
        is_equality=np.append(program.is_equality, np.ones(rank, bool)),
        diagonal=np.append(diagonal, np.full(rank, unit**2)),
    )


def centred(program: Program) -> tuple[Program, Callable[[Outcome], Outcome]]:
    """The program with its features about their mean, and the way back for its outcomes.

    Far from the origin, a linear kernel's entries agree in their leading digits. Where the equalities fix
    the sum of the coefficients, moving the origin changes only the linear term and the prices.
    """
    terms, linear, moves = list(program.kernels), program.linear, []
    for place, term in enumerate(program.kernels):
        features = term.gram.features
        if features is None or not features.size:
            continue
        mean = np.ones(len(features)) @ features / len(features)
        is_far = mean @ mean > 0.5 * np.vdot(features, features) / len(features)
        combination = _combination(program, term.spread.T @ np.ones(len(features))) if is_far else None
        if combination is not None:
            moved, total = features - mean, combination @ program.targets
            terms[place] = KernelTerm(Gram(parse_kernel("linear"), moved), term.spread)
            linear = linear + total * (term.spread.T @ (moved @ mean))
            moves.append((place, moved, mean, total, combination))

    def restore(outcome: Outcome) -> Outcome:
        prices, products = outcome.prices, list(outcome.products)
        for place, moved, mean, total, combination in moves:
            shift = mean @ (moved.T @ (terms[place].spread @ outcome.point) + total * mean)
            products[place] = products[place] + total * (moved @ mean) + shift
            prices = prices + shift * combination
        gradient = program.gradient(outcome.point, products)
        return replace(outcome, prices=prices, products=tuple(products), gradient=gradient)

    if not moves:
        return program, lambda outcome: outcome
    return replace(program, kernels=tuple(terms), linear=linear), restore


def _combination(program: Program, row: Array) -> Array | None:
    """Weights on the equalities that add up to `row`, if there are any."""
    equalities = np.flatnonzero(program.is_equality)
    if len(equalities) > FEW_ROWS:
        return None
    basis, weights = program.rows.take_rows(equalities).dense().T, np.zeros(len(program.targets))
    weights[equalities] = np.linalg.lstsq(basis, row)[0].round(12)
    return weights if abs(basis @ weights[equalities] - row).max() <= 1e-15 * abs(row).max() else None


def with_slacks(program: Program) -> Program:
    """The program with each inequality as an equality in one further variable, after its own."""
    loose = np.flatnonzero(~program.is_equality)
    if not len(loose):
        return program
    rows, size = program.rows, program.size + len(loose)
    arithmetic = RATIONAL if program.linear.dtype == object else FLOATING
    # With the row's length as its coefficient, a slack moves as easily as the other variables together.
    lengths = np.sqrt(np.bincount(rows.rows, rows.values.astype(float) ** 2, rows.shape[0])[loose])
    columns = np.append(rows.columns, np.arange(program.size, size))
    values = np.append(rows.values, arithmetic.array(-np.where(lengths > 0, lengths, 1)))

    def padded(array: Array) -> Array:
        return np.concatenate([array, arithmetic.full((*array.shape[:-1], len(loose)))], axis=-1)

    return replace(
        program,
        linear=padded(program.linear),
        lower=padded(program.lower),
        upper=np.append(program.upper, np.full(len(loose), np.inf)),
        rows=Sparse(np.append(rows.rows, loose), columns, values, (rows.shape[0], size)),
        is_equality=np.ones(rows.shape[0], bool),
        kernels=tuple(
            KernelTerm(t.gram, replace(t.spread, shape=(t.gram.size, size))) for t in program.kernels
        ),
        diagonal=None if program.diagonal is None else padded(program.diagonal),
        factors=None if program.factors is None else padded(program.factors),
        coupling=program.coupling and replace(program.coupling, shape=(size, size)),
    )


def stiffened(program: Program, weight: float) -> Program:
    """The program plus weight/2 times each equality's squared error, which changes nothing where they hold.

    A kernel that is positive only on the equalities, such as -‖x - z‖, then gives a convex objective.
    """
    rows = program.rows.dense()
    factors, weights = rows, np.full(len(rows), weight)
    if program.factors is not None and program.factor_weights is not None:
        factors, weights = np.vstack([program.factors, rows]), np.append(program.factor_weights, weights)
    linear = program.linear - weight * program.targets @ rows
    return replace(program, linear=linear, factors=factors, factor_weights=weights)
