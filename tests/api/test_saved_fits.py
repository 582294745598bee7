"""A saved fit predicts as the fit did, and a damaged one is refused."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import symsvm
from symsvm.derivations.language.models import builtin_models, load_model

VERSION_1 = Path(__file__).with_name("fits") / "version-1.json"
POINTS = np.random.default_rng(0).normal(size=(12, 2)) * [1, 50] + [0, 1000]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("name", builtin_models())
def test_every_model_predicts_the_same_after_loading(tmp_path, name, kernel):
    values = {
        "x": POINTS,
        "y": np.array(list("abc"))[POINTS[:, 0].argsort().argsort() // 4],
        "t": POINTS[:, 0],
        "s": 2,
    }
    givens = {key: value for key, value in values.items() if key in load_model(name).declarations}
    fit = symsvm.solve(name, kernel=kernel, standardize=True, **givens)
    loaded = symsvm.load(fit.save(tmp_path / "fit.json"))
    assert_allclose(loaded.decision(POINTS), fit.decisions, atol=1e-9)
    assert_allclose(loaded.decision(POINTS + 0.3), fit.decision(POINTS + 0.3), rtol=1e-12)
    assert loaded.predict(POINTS).tolist() == pytest.approx(fit.predicted.tolist())


def test_a_file_of_format_version_1_still_loads():
    # XOR on (0, 0) to (2, 2), standardised to ±1, where the quadratic kernel's decision is -x1*x2.
    rule = symsvm.load(VERSION_1)
    assert_allclose(rule.decision([[0, 0], [2, 0], [4, 3]]), [-1, 1, -6])
    assert rule.predict([[0, 0], [2, 0]]).tolist() == ["equal", "unequal"]


def test_a_linear_file_of_format_version_1_still_loads():
    # The classes lie at 2000, 2002 and 2004, so each machine is 0 midway between two, and ±1 at them.
    rule = symsvm.load(VERSION_1.with_name("version-1-linear.json"))
    assert_allclose(rule.decision([[2000], [2003]]), [[-1, -1, -3], [2, 0.5, 0]], atol=1e-12)
    assert rule.predict([[2000], [2003], [2009]]).tolist() == [1, 2, 3]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_file_holds_each_support_vector_once_and_as_it_was_given(tmp_path, kernel):
    points = (POINTS + 1e9).round(2)
    fit = symsvm.solve(x=points, y=np.arange(12) % 3, kernel=kernel)
    saved = json.loads(fit.save(tmp_path / "fit.json").read_text())
    assert sorted(saved["support_vectors"]) == sorted(points[list(fit.support)].tolist())
    assert (symsvm.load(tmp_path / "fit.json").decision(points + 1) == fit.decision(points + 1)).all()


def test_a_linear_weight_vector_is_the_sum_over_its_saved_support_vectors(tmp_path):
    fit = symsvm.solve(x=POINTS / 50, y=np.arange(12) % 2)
    saved = json.loads(fit.save(tmp_path / "fit.json").read_text())
    w = saved["machines"][0]["values"]["w"]
    total = w["coefficients"] @ np.array(saved["support_vectors"])[w["support"]]
    assert_allclose([total, w["components"]], [fit.values["w"]] * 2, atol=1e-10)


@pytest.mark.parametrize(
    "problem",
    [
        {"x": POINTS[:6].round(), "kernel": "polynomial", "exact": True},
        {"x": POINTS[:6, :1] @ POINTS[:6, :1].T, "kernel": "precomputed"},
    ],
)
def test_exact_and_precomputed_fits_survive(tmp_path, problem):
    fit = symsvm.solve(y=[0, 1, 2] * 2, **problem)
    loaded = symsvm.load(fit.save(tmp_path / "fit.json"))
    for column, machine, split in zip(
        loaded.decision(problem["x"]).T, fit.machines, fit.multiclass.splits, strict=True
    ):
        assert_allclose(column[split.rows].astype(float), machine.decisions.astype(float), atol=1e-9)


def places(value, path=()):
    yield path
    children = (
        value.items() if isinstance(value, dict) else enumerate(value[:1]) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield from places(child, (*path, key))


@pytest.mark.parametrize("damage", ["removed", None, "text", -1, [], {}, [[1, 2]], float("nan")], ids=repr)
def test_damage_anywhere_is_refused_or_harmless(tmp_path, damage):
    path, refused = tmp_path / "fit.json", 0
    everywhere = list(places(json.loads(VERSION_1.read_text())))[1:]
    for *parents, key in everywhere:
        content = holder = json.loads(VERSION_1.read_text())
        for parent in parents:
            holder = holder[parent]
        holder.pop(key) if damage == "removed" else holder.__setitem__(key, damage)
        path.write_text(json.dumps(content))
        try:
            rule = symsvm.load(path)
        except symsvm.InputError as error:
            refused += str(error).startswith(str(path))
        else:
            assert np.isfinite(rule.decision([[4, 3]])).all()
    assert refused > len(everywhere) * 2 / 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:500], r"fit\.json:\d+:\d+: this fit is damaged or cut short"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "version 2, newer .* Upgrade"),
        (lambda text: '{"status": "optimal"}', "not a saved fit"),
        (lambda text: "x,y\n1,2\n", "not a saved fit"),
        (lambda text: "[" * 100_000, "not a saved fit"),
    ],
)
def test_a_file_that_is_no_fit_of_ours_says_so(tmp_path, change, message):
    (tmp_path / "fit.json").write_text(change(VERSION_1.read_text()))
    with pytest.raises(symsvm.InputError, match=message):
        symsvm.load(tmp_path / "fit.json")
