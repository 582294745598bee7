"""Compiling LaTeX with whichever engine is installed, never with shell escape."""

import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from symsvm.derivations.errors import InputError
from symsvm.derivations.progress import report
from symsvm.documents.safety import printable

_SAFELY = ("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error")
# pdflatex comes first because latexmk only drives it, and needs Perl besides.
_ENGINES = {"pdflatex": _SAFELY, "latexmk": ("-norc", "-pdf", *_SAFELY), "tectonic": ("--untrusted",)}
_INSTALL = (
    "Install TeX Live (on Debian or Ubuntu: apt install texlive-latex-recommended texlive-fonts-recommended"
    " texlive-pictures lmodern), MacTeX, MiKTeX or Tectonic, or write .tex or .html, which need none."
)
LONGEST_RUN = 600


def find_engine() -> list[str]:
    for name, options in _ENGINES.items():
        if program := shutil.which(name):
            return [program, *options]
    raise InputError(f"a PDF needs latexmk, pdflatex or tectonic, and none was found. {_INSTALL}")


def compile_pdf(source: str, figures: Mapping[str, bytes]) -> bytes:
    command = [*find_engine(), "main.tex"]
    with TemporaryDirectory(prefix="symsvm-") as name:
        folder = Path(name)
        for file, content in {**figures, "main.tex": source.encode()}.items():
            (folder / file).write_bytes(content)
        # The contents, the bookmarks and the widths of long tables are known only from the run before.
        contents, before = folder / "main.toc", b""
        for _ in range(4):
            report("typesetting the PDF")
            output = _run(command, folder)
            after = contents.read_bytes() if contents.exists() else b""
            if "Rerun" not in output and after == before:
                break
            before = after
        return (folder / "main.pdf").read_bytes()


def _run(command: list[str], folder: Path) -> str:
    engine = Path(command[0]).name
    try:
        run = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=LONGEST_RUN
        )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"{engine} did not finish in {LONGEST_RUN} s. Write .tex or .html instead."
        ) from None
    output = (run.stdout + run.stderr).decode(errors="replace")
    if run.returncode:
        errors = [line for line in output.splitlines() if line.startswith(("!", "error"))] or [output[-200:]]
        advice = _INSTALL if "not found" in errors[0] else "Write .tex and compile it to see the whole log."
        raise InputError(f"{engine} failed: {printable(errors[0].lstrip('! '))} {advice}")
    return output
