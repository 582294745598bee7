"""What every command shares: help, errors, signals and the terminal."""

import os
import re
import shlex
import subprocess
import sys
from fractions import Fraction
from importlib import import_module
from threading import Event

import numpy as np
import pytest
import sympy
from command_line import runner

from symsvm.commands import spinner
from symsvm.commands.main import COMMANDS, Parser
from symsvm.derivations.progress import report
from symsvm.json_values import plain


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    return runner(tmp_path, monkeypatch, capsys)


def parser_of(name):
    command = import_module(f"symsvm.commands.{name}")
    parser = Parser(name, command.__doc__, command.EXAMPLES)
    command.add_arguments(parser)
    return parser


def test_help_imports_neither_sympy_nor_numpy():
    code = f"""
import sys
from symsvm.commands.main import main
assert [main([*name, "--help"]) for name in [[], *([name] for name in {list(COMMANDS)})]] == [0] * 11
assert not {{"sympy", "numpy"}} & set(sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr, result.stdout.count("examples:")) == (0, "", 11)


@pytest.mark.parametrize("module", ["main", *COMMANDS])
def test_every_example_in_the_help_parses(module):
    examples = import_module(f"symsvm.commands.{module}").EXAMPLES.strip().splitlines()
    assert examples
    for program, name, *words in (
        shlex.split(line, comments=True) for line in examples if "--help" not in line
    ):
        assert program == "symsvm"
        parser_of(name).parse_all(words)


def test_values_may_begin_with_a_minus_sign():
    assert parser_of("solve").parse_all(["d", "--kernel", "-norm(x - z)", "--json"]).kernel == [
        "-norm(x - z)"
    ]
    assert parser_of("margin").parse_all(["d", "--plane", "-1/2,2,-3"]).plane == ["-1/2,2,-3"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("slove xor", "did you mean `solve`"),
        ("solve", "required: DATA"),
        ("solve xor --standardise", "did you mean `--standardize`"),
        ("solve xor or", "extra argument `or`"),
        ("solve xor --solver fast", "invalid choice"),
        ("solve nowhere.csv", "nowhere.csv: there is no such file"),
        ("solve iris", "the built-in data sets are and, or"),
        ("solve .", "this is a folder"),
    ],
)
def test_bad_usage_is_one_message_and_status_2(run, line, message):
    result = run(line)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


def test_list_names_everything_built_in(run):
    listed = run("list --json").json
    assert [len(listed[kind]) for kind in ("models", "topics", "kernels", "datasets")] == [12, 9, 5, 5]
    assert re.search(r"^  rbf +exp\(", run("list").out, re.MULTILINE)


def test_ctrl_c_ends_quietly_and_writes_nothing(run, monkeypatch, tmp_path):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("symsvm.solving.solve", interrupted)
    result = run("solve xor --save fit.json")
    assert (result.status, result.err, list(tmp_path.iterdir())) == (130, "Interrupted.\n", [])


def test_a_fault_of_ours_is_never_taken_for_an_answer():
    code = "from symsvm.commands import main; main._dispatch = lambda words: 1 / 0; exit(main.main())"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (3, 1)


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([sys.executable, "-m", "symsvm", "--help"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_progress_shows_on_a_terminal_and_is_then_erased(monkeypatch):
    class Terminal:
        text, drawn = "", Event()

        def isatty(self):
            return True

        def write(self, text):
            self.text += text

        def flush(self):
            if "pass (25%)" in self.text:
                self.drawn.set()

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(spinner, "PATIENCE", 0)
    with spinner.showing_progress():
        report("pass", 1, 4)
        assert terminal.drawn.wait(30)
    assert terminal.text.endswith(spinner.CLEAR_LINE)


def test_a_long_fraction_is_written_in_full():
    assert plain(Fraction(1, 10**5000)) == "1/1" + "0" * 5000


def test_exact_numbers_are_strings_and_infinite_ones_null():
    values = [
        Fraction(2, 5),
        sympy.sqrt(5) / 2,
        sympy.Integer(2),
        np.float32(0.5),
        np.arange(2),
        np.inf,
        sympy.oo,
    ]
    assert plain({"v": values}) == {"v": ["2/5", "sqrt(5)/2", "2", 0.5, [0, 1], None, None]}
