"""The soft margin on LIBSVM's heart_scale, against values computed independently to a gap below 1e-13."""

from pathlib import Path

import pytest
from sklearn.datasets import load_svmlight_file

import symsvm

HEART = Path(__file__).parents[2] / "shared" / "data" / "heart_scale"
REFERENCE = {
    "linear": (92.4733746202, 1.0490969058, 101, 88),
    "rbf(gamma=1/13)": (100.8772915569, -0.4245077131, 132, 107),
}
RUNS = [
    (kernel, {"solver": solver}) for kernel in REFERENCE for solver in ("auto", "slsqp", "interior-point")
]


@pytest.mark.parametrize(
    ("kernel", "options"), [*RUNS, ("linear", {"form": "primal"}), ("linear", {"exact": True})], ids=str
)
def test_heart_scale(kernel, options):
    x, y = load_svmlight_file(HEART)
    fit = symsvm.solve("soft-margin", x=x, y=y, kernel=kernel, **options)
    objective, offset, support, bounded = REFERENCE[kernel]
    assert fit.status == "optimal"
    assert [float(fit.primal_objective), float(fit.values["b"])] == pytest.approx(
        [objective, offset], abs=1e-9
    )
    assert (len(fit.support), sum(fit.values["alpha"] == 1)) == (support, bounded)
