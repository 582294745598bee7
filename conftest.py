"""Runs the manual's examples: Python blocks, and the `$ symsvm …` lines of console blocks."""

import shlex
from contextlib import chdir
from pathlib import Path

import pytest
from sybil import Sybil
from sybil.parsers.markdown import CodeBlockParser, PythonCodeBlockParser, SkipParser

from symsvm.commands.main import main


def pytest_configure(config):
    # A page's examples build on each other, so one worker must run them all.
    if config.getoption("dist", None) == "load":
        config.option.dist = "loadfile"


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")


@pytest.fixture(scope="module")
def scratch_folder(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("page")):
        yield


def write_named_file(example):
    """A block whose first line is `# name.primal` is saved under that name, for the examples after it."""
    name = example.parsed.partition("\n")[0].removeprefix("# ").partition(":")[0]
    if name.endswith(".primal"):
        Path(name).write_text(example.parsed, encoding="utf-8")


def run_commands(example):
    for line in example.parsed.replace("\\\n", " ").splitlines():
        if line.startswith("$ symsvm "):
            assert main(shlex.split(line, comments=True)[2:]) in (0, 1), line


pytest_collect_file = Sybil(
    parsers=[
        PythonCodeBlockParser(),
        CodeBlockParser("console", run_commands),
        CodeBlockParser("text", write_named_file),
        SkipParser(),
    ],
    patterns=["README.md", "docs/*.md"],
    fixtures=["scratch_folder"],
).pytest()
