"""The floating-point back ends on duals typed by hand, judged by dense KKT conditions and by CVXPY."""

from dataclasses import replace

import numpy as np
import programs
import pytest
from programs import blobs, kkt_error

from symsvm import InputError
from symsvm.derivations.numeric.program import Sparse
from symsvm.solvers import hessians, limits
from symsvm.solvers.backends import attempts, solve_program
from symsvm.solvers.duplicates import merged
from symsvm.solvers.rewrites import Rewrite
from symsvm.solvers.short_rows import boxed

SOLVERS = ("slsqp", "interior-point", "active-set")
MODELS = (
    *("soft_margin", "no_bias", "penalised_offset", "squared_hinge", "least_squares", "nu_svc"),
    *("one_class", "svr", "nu_svr", "double_hinge", "soft_margin_primal"),
)


def solved(program, solver="auto", tolerance=1e-9):
    outcome = solve_program(program, solver)
    assert outcome.status == "converged"
    assert kkt_error(program, outcome) <= tolerance
    return outcome


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("model", MODELS)
def test_each_back_end_solves_each_shape_of_program(model, kernel, solver):
    x, y = blobs(24)
    program = getattr(programs, model)(x, y + ("svr" in model) * np.sin(x[:, 1]), kernel)
    outcome = solved(program, solver)
    assert outcome.solver == solver
    assert outcome.gradient == pytest.approx(program.block() @ outcome.point + program.linear, abs=1e-11)
    assert (outcome.at_upper == (outcome.point == program.upper)).all()


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("model", MODELS)
def test_auto_solves_each_shape_beyond_hand_size(model, kernel):
    x, y = blobs(160 if model == "soft_margin_primal" else 620)
    solved(getattr(programs, model)(x, y + ("svr" in model) * np.sin(x[:, 1]), kernel))


@pytest.mark.parametrize(("solver", "size"), [("slsqp", 130), ("interior-point", 650)])
def test_the_working_set_reaches_the_same_optimum(solver, size):
    program = programs.soft_margin(*blobs(size), "rbf")
    outcome = solved(program, solver)
    assert outcome.iterations > 1
    assert program.objective(outcome.point) == pytest.approx(
        program.objective(solved(program).point), rel=1e-12
    )


def test_the_optimum_is_cvxpys():
    import cvxpy as cp

    x, y = blobs(90)
    w, b = cp.Variable(4), cp.Variable()
    best = cp.Problem(
        cp.Minimize(cp.sum_squares(w) / 2 + cp.sum(cp.pos(1 - cp.multiply(y, x @ w + b))))
    ).solve()
    program = programs.soft_margin(x, y)
    outcome = solved(program)
    assert -program.objective(outcome.point) == pytest.approx(best, rel=1e-7)
    assert -outcome.prices[0] == pytest.approx(b.value, rel=1e-5)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "polynomial(degree=2, coef0=1)"])
@pytest.mark.parametrize("C", [1e-6, 1, 1e4, 1e10])
def test_duplicates_on_a_grid_at_any_penalty(C, kernel):
    x, y = blobs(200, 2)
    solved(programs.soft_margin(x.round(), y, kernel, C))


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(("scale", "origin"), [(1e-8, 0), (1e8, 0), (1, 1e8)])
def test_the_margin_does_not_depend_on_scale_or_origin(scale, origin, solver):
    x, y = np.array([[0.0, 0], [1, 0], [2, 2], [3, 1], [0, 1]]), np.array([-1.0, -1, 1, 1, -1])
    outcome = solve_program(programs.soft_margin(x * scale + origin, y, C=np.inf), solver)
    assert outcome.point.sum() * scale**2 == pytest.approx(8 / 9, rel=1e-12)
    assert outcome.products[0] - outcome.prices[0] == pytest.approx([-5 / 3, -1, 1, 1, -1], abs=1e-7)


@pytest.mark.parametrize("seed", range(25))
def test_random_degenerate_programs_converge(seed):
    random = np.random.default_rng(seed)
    x, y = blobs(150, random.choice([1, 2, 20]), seed, random.choice([0, 2, 8]))
    x[random.integers(150, size=60)] = x[:60]
    y[random.choice([5, 75]) :] = 1
    model = random.choice([programs.soft_margin, programs.squared_hinge, programs.svr, programs.nu_svr])
    kernel = random.choice(["linear", "rbf", "rbf(gamma=1/1000)", "perceptron"])
    solved(
        model(x * 10 ** random.uniform(-1, 1, x.shape[1]), y, str(kernel), random.choice([0.01, 1, 1e4])),
        tolerance=1e-8,
    )


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_repeated_equality_does_no_harm(solver):
    x, y = blobs(20)
    solved(programs.build(x, "rbf", y, -1, 1, [y, 2 * y], [0, 0]), solver)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("size", [10, 70])
def test_programs_without_an_optimum_are_told_apart(size, solver):
    x, y = blobs(size, 1, distance=0)
    assert solve_program(programs.soft_margin(x, y, C=np.inf), solver).status == "unbounded"
    assert solve_program(programs.nu_svc(x, y, nu=1.2), solver).status == "infeasible"


@pytest.mark.parametrize("size", [12, 200])
def test_an_indefinite_kernel_gets_a_stationary_point(size):
    program = programs.soft_margin(*blobs(size), "sigmoid")
    assert np.linalg.eigvalsh(program.block()).min() < -0.1
    assert program.objective(solved(program).point) < 0


@pytest.mark.parametrize("model", ["soft_margin", "least_squares", "penalised_offset"])
def test_little_memory_changes_the_method_but_not_the_answer(model, monkeypatch):
    monkeypatch.setattr(hessians, "CACHE_BYTES", 8 * 600 * 50)
    monkeypatch.setattr(hessians, "FACTOR_BYTES", 8 * 100**2)
    solved(getattr(programs, model)(*blobs(600, 12), "rbf"), "active-set")


def test_auto_offers_every_back_end_in_turn_and_reports_progress():
    seen = []
    outcomes = attempts(programs.soft_margin(*blobs(10)), progress=seen.append)
    assert [outcome.solver for outcome in outcomes] == ["slsqp", "active-set", "interior-point"]
    assert {each.solver for each in seen} == set(SOLVERS)


def test_programs_past_a_limit_are_refused():
    size = limits.MOST_KERNEL_POINTS + 1
    with pytest.raises(InputError, match="Use the linear kernel"):
        solve_program(programs.no_bias(np.zeros((size, 1)), np.ones(size), "rbf"))
    small = programs.no_bias(*blobs(1001))
    with pytest.raises(InputError, match="SLSQP takes at most 1,000"):
        solve_program(replace(small, kernels=()), "slsqp")
    with pytest.raises(InputError, match="at most 500 constraints"):
        solve_program(
            replace(
                small,
                rows=Sparse.of(np.ones((501, 1001))),
                targets=np.ones(501),
                is_equality=np.ones(501, bool),
            ),
            "active-set",
        )
    with pytest.raises(InputError, match="no solver named"):
        solve_program(small, "smo")


@pytest.mark.parametrize("seed", range(12))
def test_short_rows_become_bounds_without_changing_the_optimum(seed):
    """Random pieces of a max, dominated and repeated ones among them, under a budget of either kind."""
    random = np.random.default_rng(seed)
    (x, y), pieces = blobs(40, seed=seed), 2 + seed % 3
    signs = np.tile(y, pieces) * random.integers(-2, 4, 40 * pieces)
    budgets = -np.hstack([np.eye(40) * random.integers(1, 3) for _ in range(pieces)])
    targets, linear = -random.integers(0, 3, 40), -random.integers(0, 4, 40 * pieces)
    program = programs.build(x, "rbf", signs, linear, np.inf, budgets, targets, [seed % 2 == 0] * 40)
    assert len(boxed(program).program.targets) == 0
    solved(program)


@pytest.mark.parametrize("is_equality", [True, False])
def test_a_row_whose_other_variables_are_idle_is_a_bound(is_equality):
    x, y = blobs(40)
    signs, rows = np.r_[y, np.zeros(80)], np.hstack([-2 * np.eye(40), np.eye(40), -np.eye(40)])
    linear, lower, upper = np.repeat([[-1, 0, 0], [-np.inf, 0, 0], [np.inf, 0.7, 0.3]], 40, axis=1)
    program = programs.build(x, "rbf", signs, linear, upper, rows, [0.1] * 40, [is_equality] * 40, lower)
    assert boxed(program).program.size == 40
    assert solved(program).point[:40].max() == pytest.approx(0.3)


def test_short_rows_over_different_points_stay():
    x, y = blobs(80)
    program = programs.build(x, "rbf", y, -1, np.inf, -np.hstack([np.eye(40)] * 2), [-1] * 40, [False] * 40)
    assert boxed(program) is None
    assert solved(program).solver == "interior-point"


@pytest.mark.parametrize("model", MODELS[:-1])
def test_repeated_samples_are_solved_once(model):
    x, y = blobs(200, 2)
    program = getattr(programs, model)(np.sign(x), y, "rbf")
    assert merged((boxed(program) or Rewrite(program, None)).program).program.size <= program.size / 10
    solved(program)


def test_points_that_differ_only_in_a_small_feature_are_not_merged():
    x, y = blobs(300, 1)
    assert merged(programs.soft_margin(np.column_stack([np.full(300, 1e18), x]), y)) is None


@pytest.mark.parametrize("seed", [64, 170])
def test_pivoting_gives_way_when_it_cycles(seed):
    program = programs.soft_margin(*blobs(150, 2, seed), "rbf(gamma=0.5)")
    assert solved(program).iterations < 30


@pytest.mark.parametrize("C", [1, 100, 1e4])
def test_a_rare_class_that_leaves_w_at_zero_puts_the_other_on_the_margin(C):
    x, y = blobs(1500, 3, distance=0)
    y[20:] = 1
    program = programs.soft_margin(x, y, C=C)
    assert -program.objective(solved(program).point) == pytest.approx(2 * 20 * C, rel=1e-10)


@pytest.mark.parametrize("kernel", ["rbf", "polynomial(degree=2)"])
@pytest.mark.parametrize("diagonal", [None, np.ones(900)])
def test_variables_for_pairs_are_solved_through_the_points(kernel, diagonal):
    x, y = blobs(30)
    (first, second), variables = np.indices((30, 30)).reshape(2, -1), np.tile(np.arange(900), 2)
    spread = Sparse(np.r_[first, second], variables, np.repeat([1.0, -1], 900), (30, 900))
    program = programs.build(x, kernel, np.ones(900), y[second] - y[first] - 1, 1, diagonal=diagonal)
    program = replace(program, kernels=(replace(program.kernels[0], spread=spread),))
    assert not isinstance(hessians.hessian_of(program), hessians.KernelHessian)
    solved(program, "active-set")


@pytest.mark.parametrize("C", [1, 100])
@pytest.mark.parametrize("seed", range(3))
def test_pivoting_alone_reaches_a_stationary_point_of_an_indefinite_kernel(seed, C):
    solved(programs.soft_margin(*blobs(250, 6, seed), "sigmoid(gamma=1/6)", C), "active-set")


@pytest.mark.parametrize("model", ["soft_margin", "no_bias", "svr", "nu_svr"])
def test_the_central_path_shows_the_face_of_a_linear_problem(model):
    x, y = blobs(300)
    program = getattr(programs, model)(x, y + ("svr" in model) * np.sin(x[:, 1]), "linear")
    program.upper[::7] = 0
    assert solved(program, "active-set").iterations <= 2


def test_products_near_held_values_keep_no_rounding_of_larger_ones():
    program = programs.soft_margin(*blobs(500), "rbf")
    hessian, point = hessians.KernelHessian(program), np.arange(500) % 3 / 2
    for changed in (2, 1e12):
        hessian.hold(np.r_[changed, point[1:]])
        assert hessian.products(point)[0] == pytest.approx(program.products(point)[0], abs=1e-12)
