"""Textbook duals typed by hand as programs, and an independent measure of a candidate's quality."""

import numpy as np

from symsvm.derivations.kernels.catalogue import parse_kernel
from symsvm.derivations.kernels.gram import Gram
from symsvm.derivations.numeric.program import KernelTerm, Program, Sparse


def blobs(size, features=4, seed=0, distance=1.5):
    random = np.random.default_rng(seed)
    y = np.where(np.arange(size) < size // 2, -1.0, 1.0)
    x = random.normal(size=(size, features))
    x[:, 0] += distance / 2 * y
    return x, y


def build(x, kernel, signs, linear, upper, rows=(), targets=(), is_equality=None, lower=0.0, **more):
    """Variable j has the coefficient signs[j] on point j modulo the number of points."""
    size = len(signs)
    spread = Sparse(np.arange(size) % len(x), np.arange(size), np.asarray(signs, float), (len(x), size))
    return Program(
        linear=np.zeros(size) + linear,
        lower=np.zeros(size) + lower,
        upper=np.zeros(size) + upper,
        rows=Sparse.of(np.array(rows, float).reshape(len(targets), size)),
        targets=np.array(targets, float),
        is_equality=np.ones(len(targets), bool) if is_equality is None else np.array(is_equality),
        kernels=(KernelTerm(Gram(parse_kernel(kernel).fitted(x), x), spread),),
        **more,
    )


def soft_margin(x, y, kernel="linear", C=1.0):
    return build(x, kernel, y, -1, C, [y], [0])


def no_bias(x, y, kernel="linear", C=1.0):
    return build(x, kernel, y, -1, C)


def penalised_offset(x, y, kernel="linear", C=1.0):
    return build(x, kernel, y, -1, C, factors=y[None], factor_weights=np.ones(1))


def squared_hinge(x, y, kernel="linear", C=1.0):
    return build(x, kernel, y, -1, np.inf, [y], [0], diagonal=np.full(len(y), 1 / (2 * C)))


def least_squares(x, y, kernel="linear", C=1.0):
    return build(x, kernel, y, -1, np.inf, [y], [0], lower=-np.inf, diagonal=np.full(len(y), 1 / C))


def nu_svc(x, y, kernel="linear", nu=0.6):
    return build(x, kernel, y, 0, 1 / len(y), [y, np.ones(len(y))], [0, nu], [True, False])


def one_class(x, y, kernel="linear", nu=0.3):
    return build(x, kernel, np.ones(len(x)), 0, 1 / (nu * len(x)), [np.ones(len(x))], [1])


def svr(x, t, kernel="linear", C=1.0):
    signs = np.repeat([1.0, -1.0], len(t))
    return build(x, kernel, signs, 0.1 - signs * np.tile(t, 2), C, [signs], [0])


def nu_svr(x, t, kernel="linear", C=1.0):
    signs = np.repeat([1.0, -1.0], len(t))
    rows = [signs, -np.ones(len(signs))]
    return build(x, kernel, signs, -signs * np.tile(t, 2), C, rows, [0, -C * len(t) / 2], [True, False])


def double_hinge(x, y, kernel="linear", C=1.0):
    """The loss max(0, 1 - y f, 1 - 3 y f): two multipliers a sample, with their sum at most C."""
    signs = np.concatenate([y, 3 * y])
    rows = np.vstack([signs, -np.hstack([np.eye(len(y))] * 2)])
    return build(x, kernel, signs, -1, np.inf, rows, [0] + [-C] * len(y), np.arange(len(rows)) == 0)


def soft_margin_primal(x, y, kernel="linear", C=1.0):
    size, features = x.shape
    return Program(
        linear=np.r_[np.zeros(features + 1), np.full(size, C)],
        lower=np.r_[np.full(features + 1, -np.inf), np.zeros(size)],
        upper=np.full(features + 1 + size, np.inf),
        rows=Sparse.of(np.column_stack([y[:, None] * x, y, np.eye(size)])),
        targets=np.ones(size),
        is_equality=np.zeros(size, bool),
        diagonal=np.r_[np.ones(features), np.zeros(size + 1)],
    )


def kkt_error(program, outcome):
    """The largest violation of any optimality condition, from dense matrices."""
    point, prices, rows = outcome.point, outcome.prices, program.rows.dense()
    curvature = program.block() @ point
    reduced = curvature + program.linear - rows.T @ prices
    pull = max(
        abs(program.linear).max(), abs(curvature).max(), 1e-5 * (abs(program.block()) @ abs(point)).max()
    )
    surplus = (rows @ point - program.targets) / max(abs(point).max(), 1e-300)
    inequality = ~program.is_equality
    assert (program.lower <= point).all() and (point <= program.upper).all()
    errors = [
        reduced[point > program.lower] / pull,
        -reduced[point < program.upper] / pull,
        abs(surplus[program.is_equality | (prices > 1e-12 * pull)]),
        -surplus[inequality],
        -prices[inequality] / pull,
    ]
    return np.concatenate(errors).max(initial=0)
