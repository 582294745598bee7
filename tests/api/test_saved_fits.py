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
