"""The whole book in the forms that are too slow for the main suite."""

import subprocess

import matplotlib.figure
import matplotlib.style
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import symsvm
from symsvm.documents.content import Figure, walk_blocks
from symsvm.documents.figures.style import RC
from symsvm.documents.voice import Voice

NOTATION = r"w=\theta, b=\theta_0, alpha=\lambda, m=n, dot=transpose, index=super"


@pytest.mark.parametrize("options", [{"style": "beamer", "lang": "es"}, {"notation": NOTATION}])
def test_slides_and_another_notation_compile_with_no_overfull_box(tmp_path, options):
    symsvm.book().save(tmp_path / "book.tex", **options)
    for _ in range(2):
        subprocess.run(
            ["pdflatex", "-halt-on-error", "-draftmode", "book"], cwd=tmp_path, input=b"", check=True
        )
    assert "Overfull" not in (tmp_path / "book.log").read_text(errors="replace")


@pytest.mark.parametrize("lang", ["en", "es"])
def test_no_label_falls_off_a_figure(lang):
    clipped = {}
    for figure in (b for b in walk_blocks(symsvm.book().document().blocks) if isinstance(b, Figure)):
        with matplotlib.style.context(["default", RC]):
            page = matplotlib.figure.Figure(figure.size, layout="constrained")
            FigureCanvasAgg(page)
            figure.draw(page, Voice(lang).label)
            page.draw_without_rendering()
            box = page.get_tightbbox()
        if (inches := max(-box.x0, -box.y0, box.x1 - figure.size[0], box.y1 - figure.size[1])) > 0.01:
            clipped[figure.name] = inches
    assert not clipped
