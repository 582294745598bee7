"""The examples run, and do what they say. Pytest collects examples/test_my_svm.py itself."""

import ast
import json
import runpy
from pathlib import Path

from sklearn import svm
from sklearn.base import clone

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def test_feature_selection_keeps_what_it_keeps_with_libsvm():
    example = runpy.run_path(str(EXAMPLES / "feature_selection.py"))
    peer = clone(example["pipeline"]).set_params(rfe__estimator=svm.SVC(kernel="linear", tol=1e-9))
    peer.fit(example["X_train"], example["y_train"])
    assert example["selector"].ranking_.tolist() == peer["rfe"].ranking_.tolist()
    assert example["accuracy"] > 0.9


def test_the_grid_search_runs_in_other_processes():
    result = runpy.run_path(str(EXAMPLES / "grid_search.py"), run_name="__main__")["result"]
    assert result.best_score_ > 0.95
    assert len(set(result.cv_results_["mean_test_score"])) > 1
    assert result.best_estimator_["svm"].status_ == "optimal"


def test_every_cell_of_the_tour_runs_and_displays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads((EXAMPLES / "tour.ipynb").read_text("utf-8"))["cells"]
    scope, shown = {}, []
    for source in ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"):
        *statements, last = ast.parse(source).body
        exec(compile(ast.Module(statements, []), "<cell>", "exec"), scope)
        value = eval(compile(ast.Expression(last.value), "<cell>", "eval"), scope)
        shown.append(value._repr_html_() if hasattr(value, "_repr_html_") else repr(value))
    assert sum("<math" in each for each in shown) == 5
    assert any("'Adelie', 'Chinstrap'" in each for each in shown)
