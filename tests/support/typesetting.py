"""Compiling a document with stock pdflatex."""

import os
import re
import shutil
import subprocess

import pytest

needs_tex = pytest.mark.skipif(
    not shutil.which("pdflatex") and os.environ.get("CI") != "true", reason="pdflatex is not installed"
)

HOST = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}\usepackage{lmodern,amsmath,graphicx}
\begin{document}\input{part}\end{document}
"""


def typeset(result, folder, style="article", **options):
    """Save and compile `result`, require that nothing passes a margin, and give the log."""
    result.save(folder / ("part.tex" if style == "fragment" else "main.tex"), style=style, **options)
    if style == "fragment":
        (folder / "main.tex").write_text(HOST)
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-600:]
    log = (folder / "main.log").read_text(errors="replace")
    assert re.findall(r"^(?:Overfull|Missing character).*", log, re.MULTILINE) == []
    return log
