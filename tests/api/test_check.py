"""`symsvm check`: file formats, output, exit statuses, and symsvm's own documents."""

import json
import re

import pytest

import symsvm
from symsvm.commands.main import main

RIGHT, WRONG = r"\|w\|^2 = w \cdot w", r"\|x - z\|^2 = \|x\|^2 - \|z\|^2"


def found(path, **options):
    return [(claim.line, claim.verdict) for claim in symsvm.check(path, **options).claims]


def written(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


def test_inputs_are_followed_with_their_macros(tmp_path):
    written(tmp_path, "own.sty", r"\newcommand{\len}[1]{\|#1\|}")
    written(tmp_path, "parts/one.tex", "Text\n" r"\be \len{w}^2 = w^T w \ee")
    top = r"\usepackage{own}\def\be{\begin{equation}}\def\ee{\end{equation}}\input{parts/one}\input gone"
    first, second = symsvm.check(written(tmp_path, "top.tex", top)).claims
    assert (first.file, first.line, first.column, first.verdict) == (
        str(tmp_path / "parts/one.tex"),
        2,
        15,
        "proved",
    )
    assert first.latex == r"\len{w}^2 = w^T w"
    assert second.verdict == "skipped" and "`gone` was not found" in second.reason


def test_a_chapter_has_the_macros_of_its_document(tmp_path):
    written(tmp_path, "main.tex", r"\documentclass{book}\def\ww{w}\begin{document}\include{parts/one}")
    assert found(written(tmp_path, "parts/one.tex", r"\[ <\ww, \ww>= \|w\|^2 \]")) == [(1, "proved")]


def test_markdown_with_a_stray_delimiter_and_doubled_backslashes(tmp_path):
    text = "Costs $$.\n# Norms\n" r"\\[ \left\\{ \\|w\\|^2 \right\\} = w \cdot w \\] $$ x = z $$"
    assert found(written(tmp_path, "a.md", text)) == [(1, "skipped"), (3, "proved"), (3, "skipped")]


def test_comments_and_listings_are_not_read(tmp_path):
    text = f"% $${RIGHT}$$\n\\verb|$| 5\\% \\begin{{verbatim}}$${RIGHT}$$\\end{{verbatim}}\n$${RIGHT}$$"
    assert found(written(tmp_path, "a.tex", text + f"\\end{{document}} $${RIGHT}$$")) == [(3, "proved")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_markdown_in_any_encoding(tmp_path, encoding):
    lines = [
        "Año: $5 or $6, `$$`",
        "```",
        f"$${WRONG}$$",
        "```",
        "<!-- symsvm: claim -->",
        "> $$",
        f"> {WRONG}",
        "> $$",
    ]
    text = "\r\n".join([*lines, "", "```math", RIGHT, "```"])
    assert found(written(tmp_path, "a.md", text, encoding)) == [(7, "refuted"), (11, "proved")]


def test_plain_text_needs_no_delimiters(tmp_path):
    text = f"Note that\n{RIGHT}\n% symsvm: claim\n$${WRONG}$$\n"
    assert found(written(tmp_path, "a.txt", text)) == [(2, "proved"), (4, "refuted")]


def test_a_notebook_reports_its_cells(tmp_path, capsys):
    cells = [
        {"cell_type": "markdown", "source": r"$\newcommand{\v}{\mathbf{w}}$"},
        {"cell_type": "code", "source": [f"'$${WRONG}$$'"]},
        {"cell_type": "markdown", "source": ["So\n", r"$$\v = \sum_i \alpha_i x_i$$"]},
    ]
    path = written(tmp_path, "a.ipynb", json.dumps({"cells": cells}))
    assert main(["check", str(path), "--model", "hard-margin", "--json"]) == 1
    (claim,) = json.loads(capsys.readouterr().out)["claims"]
    assert (claim["cell"], claim["line"], claim["column"], claim["verdict"]) == (3, 2, 6, "refuted")
    assert claim["counterexample"]["left"] != claim["counterexample"]["right"]


def test_findings_print_as_a_linter_does(tmp_path, capsys):
    path = written(tmp_path, "a.tex", f"$${RIGHT}$$\n% symsvm: claim\n$${WRONG}$$")
    assert main(["check", "-q", str(path)]) == 1
    first, *_, last = capsys.readouterr().out.splitlines()
    assert first == f"{path}:3:15: refuted: {WRONG}"
    assert last == "1 proved, 1 refuted, 0 undecided, 0 skipped"


def test_findings_use_the_notes_names(tmp_path):
    path = written(tmp_path, "a.txt", "theta = sum_i lambda_i x_i\n")
    (claim,) = symsvm.check(path, model="hard-margin", notation=r"w=\theta, alpha=\lambda").claims
    assert "sum(i, lambda[i]*x[i])" in claim.reason
    assert {"theta", "lambda[1]"} <= claim.counterexample.values.keys()


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (f"$${RIGHT}$$", [], 0),
        ("$$w x + b = 0$$", [], 3),
        ("", ["--allow-undecided"], 0),
        (f"$${RIGHT}$$\n% symsvm: claim\n$$g(x) = \\int x$$", [], 3),
        (
            r"$$\theta = \sum_i \lambda_i y_i x_i$$",
            ["--model=hard-margin", r"--notation=w=\theta, alpha=\lambda"],
            0,
        ),
    ],
)
def test_exit_status(tmp_path, text, options, status):
    assert main(["check", str(written(tmp_path, "a.tex", text)), *options]) == status


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tex", "\n% symsvm: clam", "a.tex:2:1: .*Did you mean `claim`"),
        ("a.md", "<!-- symsvm: model nonesuch -->", "a.md:1:1: .*nonesuch"),
        ("a.tex", "% symsvm: assume w +", "a.tex:1:1: in `symsvm: assume`"),
        ("a.tex", r"% symsvm: notation w=\theta+1", "not one symbol"),
        ("a.tex", r"\input{a}", "inputs itself"),
        ("a.tex", r"\newcommand{\a}{\a\a} $\a$", "recursive"),
        ("a.tex", r"\[ a = b", "a.tex:1:1: .*never closed"),
        ("a.ipynb", "{", "not a notebook"),
        ("a.pdf", "", "only"),
    ],
)
def test_bad_input_is_refused(tmp_path, name, text, message):
    with pytest.raises(symsvm.InputError, match=message):
        symsvm.check(written(tmp_path, name, text))


OWN = r"w=\theta, b=\theta_0, alpha=\lambda, m=n, dot=transpose, index=super, vector=bold"


@pytest.mark.parametrize(
    ("name", "suffix", "options"),
    [
        ("squared-hinge", "tex", {}),
        ("svdd", "md", {"lang": "es"}),
        ("nu-svc", "md", {"notation": OWN}),
        ("margin", "tex", {}),
        ("max-margin", "md", {}),
    ],
)
def test_own_documents_are_proved(tmp_path, name, suffix, options):
    report = symsvm.check(symsvm.derive(name).save(tmp_path / f"a.{suffix}", **options))
    assert report.status == 0 and report.counts["undecided"] == 0 and report.counts["proved"] >= 5


def test_a_flipped_sign_in_an_own_document_is_reported_at_its_line(tmp_path):
    path = symsvm.derive("hard-margin").save(tmp_path / "a.tex")
    lines = path.read_text().splitlines()
    steps = {
        line for line, verdict in found(path) if verdict == "proved" and re.search(r"&.* - ", lines[line - 1])
    }
    assert len(steps) >= 5
    for number in steps:
        flipped = re.sub(r"(&.*?) - ", r"\1 + ", lines[number - 1], count=1)
        path.write_text("\n".join([*lines[: number - 1], flipped, *lines[number:]]))
        assert (number, "refuted") in found(path), flipped
