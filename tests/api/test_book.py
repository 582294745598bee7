"""`symsvm book` and `symsvm.book`."""

import json
import subprocess

import pytest
from typesetting import needs_tex

import symsvm
from symsvm.commands.main import main


@needs_tex
@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_whole_book_compiles_with_no_overfull_line(tmp_path, lang):
    symsvm.book().save(tmp_path / "book.tex", lang=lang)
    # The second run sets the contents.
    for _ in range(2):
        subprocess.run(
            ["pdflatex", "-halt-on-error", "-draftmode", "book"], cwd=tmp_path, input=b"", check=True
        )
    log = (tmp_path / "book.log").read_text(errors="replace")
    assert "Overfull" not in log and "Missing character" not in log


def test_the_book_follows_the_syllabus():
    assert symsvm.book().topics == (
        "margin", "max-margin", "duality", "hard-margin", "soft-margin", "svr",
        "tikhonov", "kernels", "networks", "multiclass", "perceptron", "novikoff",
    )  # fmt: skip


def test_topics_choose_and_order_the_chapters(tmp_path, capsys):
    page = tmp_path / "notes.md"
    arguments = ["book", "-o", str(page), "--topics", "tikhonov, no-bias,tikhonov", "--notation", r"w=\theta"]
    assert main([*arguments, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["topics"] == ["tikhonov", "no-bias"]
    assert r"\theta" in result["steps"][0]["latex"]
    assert "Margins" not in page.read_text("utf-8") and "regularisation" in page.read_text("utf-8")


@pytest.mark.parametrize(
    ("topics", "message"),
    [("margin,tikonov", "Did you mean tikhonov?"), (",", "No topic"), ("absent.primal", "absent.primal")],
)
def test_a_wrong_topic_is_refused_and_nothing_is_written(tmp_path, capsys, topics, message):
    assert main(["book", "-o", str(tmp_path / "book.html"), "--topics", topics]) == 2
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())
