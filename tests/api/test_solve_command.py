"""`symsvm solve` and `symsvm predict`, as a user runs them."""

import csv
from pathlib import Path

import pytest
from command_line import runner

THREE = "x1,x2,y\n1,1,no\n2,0,no\n2,3,yes\n"
THREE_CLASSES = "x,kind\n0,a\n1,a\n3,b\n4,b\n8,c\n9,c\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    return runner(tmp_path, monkeypatch, capsys)


def test_json_has_the_textbook_answer(run):
    result = run("solve d.csv --model hard-margin --exact --json", d_csv=THREE)
    expected = {
        "status": "optimal",
        "rows": 3,
        "features": 2,
        "primal_objective": "2/5",
        "dual_objective": "2/5",
        "gap": "0",
        "values": {"w": ["2/5", "4/5"], "b": "-11/5", "alpha": ["2/5", "0", "2/5"]},
        "margin": "sqrt(5)/2",
        "width": "sqrt(5)",
        "support": [0, 2],
        "decision": ["-1", "-7/5", "1"],
        "predicted": ["no", "no", "yes"],
        "intervals": {},
    }
    assert (result.status, result.err) == (0, "")
    assert {key: result.json[key] for key in expected} == expected


def test_the_summary_says_what_was_read_and_found(run):
    out = run("solve d.csv --model hard-margin", d_csv=THREE).out
    for words in (
        "3 rows, 2 features (x1 and x2), target y",
        "yes (1 row, coded +1)",
        "optimal",
        "(0.4, 0.8)",
    ):
        assert words in out


@pytest.mark.parametrize(
    ("labels", "predicted"), [("-1 1", [-1, 1]), ("-1 +1", ["-1", "+1"]), ("1.50 2", ["1.50", "2"])]
)
def test_labels_come_back_as_typed(run, labels, predicted):
    assert (
        run("solve d.csv --json", d_csv="0,{}\n2,{}\n".format(*labels.split())).json["predicted"] == predicted
    )


def test_a_decision_of_zero_predicts_the_earlier_class_in_floats_too(run):
    rows = "0.1,a\n0.7,b\n"
    run("solve d.csv --model hard-margin --save f.json", d_csv=rows)
    assert run("predict f.json n.csv --json", n_csv="0.4\n").json["predicted"] == ["a"]


def test_overlap_is_explained_by_line(run):
    result = run("solve d.csv --model hard-margin", d_csv="x,y\n0,a\n\n1,b\n2,a\n")
    assert result.status == 1
    assert "Lines 2, 4 and 5 make the two classes overlap" in result.out
    assert run("solve d.csv --model hard-margin --json --exact").json["witness"] == ["1/2", "1", "1/2"]


def test_an_unbounded_model_names_the_parameter_and_its_range(run):
    result = run("solve d.csv --model svdd --set C=1/10 --exact", d_csv="0,0\n1,0\n2,2\n3,1\n0,1\n")
    assert result.status == 1
    assert "C is 1/10, and it must be at least 1/5" in " ".join(result.out.split())


def test_ambiguity_is_explained(run):
    assert (
        "b is not unique: it can be from -1 to 0.6" in run("solve d.csv --set C=0.1", d_csv="0,a\n2,b\n").out
    )
    assert "w = 0" in run("solve d.csv", d_csv="1,a\n1,b\n").out


def test_several_classes_get_a_machine_for_each_pair_or_class(run):
    result = run("solve d.csv --model hard-margin --exact --json", d_csv=THREE_CLASSES).json
    assert result["predicted"] == list("aabbcc")
    found = [(each["classes"], each["margin"], each["support"]) for each in result["machines"]]
    assert found == [(["a", "b"], "1", [1, 2]), (["a", "c"], "7/2", [1, 4]), (["b", "c"], "2", [3, 4])]

    result = run("solve d.csv --model hard-margin --multiclass ovr --json")
    assert [each["status"] for each in result.json["machines"]] == ["optimal", "infeasible", "optimal"]
    assert (result.status, result.json["status"]) == (1, "infeasible")
    assert "b against not b: Lines" in run("solve d.csv --model hard-margin --multiclass ovr").out


def test_a_bound_column_is_no_feature(run):
    rows = "x,y,weight\n9,1,0\n0,-1,1\n1,-1,1\n3,1,1\n"
    result = run("solve d.csv --model weighted --bind s=weight --set C=100 --exact --json", d_csv=rows).json
    assert (result["features"], result["values"]["w"], result["support"]) == (1, ["1"], [2, 3])


def test_a_second_set_of_points_is_matched_by_name_and_brings_its_labels(run):
    model = """index i in 1..m
index k in 1..n
given vector x[i], label y[i], vector u[k], label v[k]
find vector w, b
minimize 1/2*norm(w)^2
alpha: y[i]*(dot(w, x[i]) + b) >= 1
beta: v[k]*(dot(w, u[k]) + b) >= 1
decision dot(w, x) + b
"""
    files = {"m_primal": model, "d_csv": "x1,x2,y\n1,1,no\n2,9,yes\n", "u_csv": "y,x2,x1\nyes,3,2\n"}
    result = run("solve d.csv --model m.primal --data u=u.csv --exact --json", **files)
    assert result.json["values"]["w"] == ["2/5", "4/5"]
    result = run("solve d.csv --model m.primal --data u=u.csv --exact --json", u_csv="2,3,yes\n")
    assert result.json["values"]["w"] == ["2/5", "4/5"]
    assert "Pass --data u=FILE" in run("solve d.csv --model m.primal").err


@pytest.mark.parametrize("option", ["--set v=-3,1/2", "--set 'v=(-3, 0.5)'", "--data v=v.csv"])
def test_a_vector_with_no_index_comes_from_the_command_line(run, option):
    model = """index i in 1..m
given vector x[i], vector v
find vector w
minimize norm(w - v)^2
alpha: dot(w, x[i]) >= 1
"""
    result = run(
        f"solve d.csv --model m.primal {option} --exact --json",
        m_primal=model,
        d_csv="1,0\n2,0\n",
        v_csv="-3,0.5\n",
    )
    assert result.json["values"]["w"] == ["1", "1/2"]


@pytest.mark.parametrize("option", ["--set 'p=0,3;-3,0'", "--data p=p.csv"])
def test_a_given_with_two_indices_comes_from_the_command_line(run, option):
    model = """index i in 1..m
index j in 1..m
given vector x[i], p[i, j]
find vector w
minimize 1/2*norm(w)^2
alpha: dot(w, x[j] - x[i]) >= p[i, j]
"""
    result = run(
        f"solve d.csv --model m.primal {option} --exact --json",
        m_primal=model,
        d_csv="0\n2\n",
        p_csv="0,3\n-3,0\n",
    )
    assert result.json["values"]["w"] == ["3/2"]


def test_each_space_takes_its_own_kernel_and_prediction_needs_only_the_first(run):
    model = """index i in 1..m
given vector x[i], vector z[i], label y[i]
find vector w, b, vector v, d
minimize 1/2*norm(w)^2 + 1/2*norm(v)^2 + sum(i, dot(v, z[i]) + d)
alpha: y[i]*(dot(w, x[i]) + b) >= 1 - (dot(v, z[i]) + d)
beta: dot(v, z[i]) + d >= 0
decision dot(w, x) + b
"""
    kernels = "--kernel 'z=rbf(gamma=2)' --kernel polynomial"
    line = f"solve d.csv --model m.primal --bind z=hint {kernels} --save f.json --json"
    fit = run(line, m_primal=model, d_csv="x,hint,y\n0,1,a\n1,0,a\n3,0,b\n4,2,b\n").json
    assert [kernel.partition("(")[0] for kernel in fit["kernels"]] == ["polynomial", "rbf"]
    assert run("predict f.json n.csv --json", n_csv="x\n0\n1\n3\n4\n").json["decision"] == pytest.approx(
        fit["decision"]
    )


def test_standardizing_uses_the_training_rows_for_test_and_saved_fits(run):
    files = {"d_csv": "x,c,y\n10,7,a\n30,7,b\n", "t_csv": "y,c,x\na,7,15\na,7,25\nb,7,50\n"}
    result = run(
        "solve d.csv --model hard-margin --standardize --exact --test t.csv --save f.json --json", **files
    ).json
    assert (result["values"]["w"], result["scaling"]) == (
        ["1", "0"],
        {"mean": ["20", "7"], "scale": ["10", "1"]},
    )
    assert (result["test"]["decision"], result["test"]["correct"]) == (["-1/2", "1/2", "3"], 2)
    assert run("predict f.json t.csv --json").json == result["test"]


def test_regression_reports_its_error(run):
    run("solve d.csv --model svr --set epsilon=0 --set C=100 --save f.json", d_csv="x,t\n0,1\n1,3\n2,5\n")
    result = run("predict f.json n.csv --json", n_csv="x,t\n3,10\n4,5\n").json
    assert [*result["predicted"], result["rmse"], result["mae"]] == pytest.approx([7, 9, 12.5**0.5, 3.5])


def test_known_labels_are_no_feature_of_a_model_with_no_target(run):
    assert run("solve d.svm --model svdd --json", d_svm="1 1:2 2:1\n-1 1:4\n").json["values"][
        "c"
    ] == pytest.approx([3, 0.5])
    assert run("solve penguins --model svdd --json").json["features"] == 2


def test_a_model_with_no_target_takes_every_column_and_its_boundary_is_inside(run):
    result = run("solve d.csv --model svdd --json", d_csv="0.1,0.3\n0.7,0.9\n0.4,0.5\n").json
    assert (result["features"], result["predicted"]) == (2, [1, 1, 1])


@pytest.mark.parametrize(
    ("training", "new"),
    [
        (THREE, "note,X2,x1\nfirst,1,1\nsecond,3,2\n"),
        (THREE, "1,1\n2,3\n"),
        (THREE, "1,1,no\n2,3,yes\n"),
        (THREE, "x1,x2,y\n1,1,\n2,3,\n"),
        (THREE, "no 1:1 2:1\nyes 1:2 2:3\n"),
        (THREE.partition("\n")[2], "id,a,b\n1,1,1\n2,2,3\n"),
        ("no 1:1 2:1 3:0\nno 1:2\nyes 1:2 2:3\n", "0 1:1 2:1\n0 1:2 2:3\n"),
        ("no 0:0 1:1 2:1\nno 1:2\nyes 1:2 2:3\n", "0 1:1 2:1\n0 1:2 2:3\n"),
    ],
)
def test_prediction_matches_columns_by_name_or_else_by_position(run, training, new):
    run("solve d.csv --model hard-margin --exact --save f.json", d_csv=training)
    assert run("predict f.json n.csv --json", n_csv=new).json["decision"] == ["-1", "1"]


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ("x1,other\n1,1\n", "needs the column `x2`"),
        ("1,2,3,4\n", "needs 2 columns"),
        ("x1,x2\n1,\n2,3\n", "n.csv:2:2"),
    ],
)
def test_prediction_refuses_columns_that_do_not_match(run, new, message):
    run("solve d.csv --save f.json", d_csv=THREE)
    result = run("predict f.json n.csv", n_csv=new)
    assert (result.status, message in result.err) == (2, True)


def test_users_text_stays_text_in_terminals_and_spreadsheets(run):
    rows = 'x\x1b[2J,y\n0,=SUM(A1)\n1,-2\n2,"@[bold]a,b"\n'
    out = run("solve d.csv --model hard-margin --save f.json", d_csv=rows).out
    assert "\x1b" not in out and "@[bold]a,b" in out
    run("predict f.json d.csv -o out.csv")
    header, *cells = csv.reader(Path("out.csv").read_text("utf-8").splitlines())
    assert [row[1] for row in cells] == ["'=SUM(A1)", "-2", "'@[bold]a,b"]
    assert all(name.startswith("'") for name in header[2:])


@pytest.mark.parametrize("rows", [THREE, THREE_CLASSES])
def test_a_document_and_a_figure_are_written_beside_the_json(run, rows):
    result = run("solve d.csv -o r.html --plot p.svg --json", d_csv=rows.replace("x", "<script>x", 1))
    assert result.json["status"] == "optimal"
    assert "<script>x" not in Path("r.html").read_text("utf-8")
    assert "<svg" in Path("p.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--set C=-1", 2, "`C` must be positive"),
        ("--set C=0,5", 2, "decimal point"),
        ("--set C=ten", 2, "not a number"),
        ("--set C", 2, "NAME=VALUE"),
        ("--set C=1 --set C=2", 2, "twice"),
        ("--set gamma=1", 2, "no given named `gamma`"),
        ("--model weighted", 2, "--bind s=COL"),
        ("--kernel rbf --exact", 2, "exact mode does not apply"),
        ("--kernel rbf --form primal", 2, "linear"),
        ("--test missing.csv", 2, "no such file"),
        ("--plot none/p.png", 2, "does not exist"),
        ("-o r.docx", 2, "r.docx"),
        ("--model hard-margin", 1, "was not written"),
    ],
)
def test_a_failed_run_leaves_existing_files_as_they_were(run, tmp_path, options, status, message):
    result = run(f"solve xor --save f.json {options}", f_json="precious")
    assert (result.status, message in result.err) == (status, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"f.json": "precious"}


def test_an_input_is_never_overwritten(run):
    run("solve d.csv --save f.json", d_csv=THREE)
    assert "is an input too" in run("predict f.json d.csv -o ./d.csv").err
    assert Path("d.csv").read_text() == THREE


@pytest.mark.parametrize(
    ("rows", "message"),
    [("1,a\n2,a\n", "needs two"), ("1,0.5\n2,1.7\n3,2.1\n", "For a quantity use the model svr")],
)
def test_a_target_that_is_no_class_is_refused(run, rows, message):
    result = run("solve d.csv", d_csv=rows)
    assert (result.status, message in result.err) == (2, True)
