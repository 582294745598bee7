"""The `symsvm` command: choose a subcommand, run it, and turn what goes wrong into one message."""

import atexit
import gc
import io
import os
import re
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from textwrap import indent
from typing import Any, NoReturn

from symsvm.commands import output
from symsvm.commands.spinner import showing_progress
from symsvm.derivations.errors import CheckFailed, InputError

# Each is a module of this package with `add_arguments`, `run` and `EXAMPLES`, loaded only when it is chosen.
COMMANDS = {
    "list": "the built-in models, topics, kernels and data sets",
    "derive": "a checked derivation of a model's dual, or of a topic",
    "margin": "compare hyperplanes by each kind of margin",
    "solve": "solve a model on data, and certify the answer",
    "predict": "apply a saved fit to new data",
    "perceptron": "run the perceptron step by step, against Novikoff's bound",
    "kernel": "is a formula a valid kernel, and what is its feature map",
    "check": "verify the formulas in .tex, .md, .txt or .ipynb notes",
    "exercise": "problems to solve by hand, with an answer key",
    "book": "the whole syllabus as one document",
}

EXAMPLES = """
symsvm derive soft-margin
symsvm solve penguins --standardize -o report.html
symsvm solve xor --model hard-margin --kernel "(1 + dot(x, z))^2" --exact
symsvm solve --help
"""

STATUSES = """exit status:
  0 done   1 the mathematics says no   2 bad input   3 could not decide or certify"""


class Parser(ArgumentParser):
    """A parser whose errors are one message, and whose values may begin with a minus sign."""

    def __init__(self, prog: str, description: str | None, examples: str, **settings: Any) -> None:
        epilog = f"examples:\n{indent(examples.strip(), '  ')}\n\n{STATUSES}"
        super().__init__(
            prog,
            description=description,
            epilog=epilog,
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
            **settings,
        )
        # argparse takes only "-1" and "-1.5" for values; "-1,2,3", "-1/2" and "-norm(x - z)" are values too.
        self._negative_number_matcher = re.compile(r"-(?!-|[A-Za-z]+$)")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{self.prog}: {message}. See `{self.prog} --help`.")

    def parse_all(self, words: Sequence[str]) -> Namespace:
        arguments, extra = self.parse_known_intermixed_args(words)
        if extra:
            kind = "option" if extra[0].startswith("-") else "extra argument"
            hint = _suggestion(extra[0].partition("=")[0], list(self._option_string_actions))
            if not hint and "--set" in self._option_string_actions and re.match(r"--\w|\w+=", extra[0]):
                hint = " (each given takes its own --set NAME=VALUE)"
            self.error(f"unknown {kind} `{extra[0]}`{hint}")
        return arguments


def main(words: Sequence[str] | None = None) -> int:
    """Run one command line and return its exit status."""
    if words is None:
        _prepare_process()
    try:
        status = _dispatch(sys.argv[1:] if words is None else words)
        sys.stdout.flush()
    except InputError as error:
        output.warn(str(error))
        return output.BAD_INPUT
    except CheckFailed as error:
        output.warn(f"A step did not pass its check, so there is no result: {error}")
        return output.UNDECIDED
    except MemoryError:
        output.warn("There is not enough memory for this. Try fewer rows.")
        return output.UNDECIDED
    except KeyboardInterrupt:
        output.warn("Interrupted.")
        return output.INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout once more at exit, which would fail aloud.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return output.BROKEN_PIPE
    except Exception as error:
        if words is not None or sys.flags.dev_mode:
            raise
        # Python would exit with 1, which a script takes for a mathematical answer.
        output.warn(
            f"symsvm failed unexpectedly ({type(error).__name__}: {error}). PYTHONDEVMODE=1 shows where."
        )
        return output.UNDECIDED
    return status


def _prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.set_int_max_str_digits(0)  # Exact answers can be longer than Python's default allows.
    # Imports make many objects that live to the end. Searching them for garbage slows a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def _dispatch(words: Sequence[str]) -> int:
    name, *rest = words or ["--help"]
    if name == "help":
        return _dispatch([*rest[:1], "--help"])
    if name in ("-h", "--help"):
        output.show(_overview().format_help().rstrip())
        return output.DONE if words else output.BAD_INPUT
    if name == "--version":
        from importlib.metadata import version

        output.show(f"symsvm {version('symsvm')}")
        return output.DONE
    if name not in COMMANDS:
        _overview().error(f"there is no command `{name}`{_suggestion(name, list(COMMANDS))}")
    command = import_module(f"symsvm.commands.{name}")
    parser = Parser(f"symsvm {name}", command.__doc__, command.EXAMPLES)
    command.add_arguments(parser)
    try:
        arguments = parser.parse_all(rest)
    except SystemExit:  # argparse has printed the help.
        return output.DONE
    with showing_progress():
        return int(command.run(arguments))


def _overview() -> Parser:
    commands = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    description = f"Derive, check and solve support vector machines.\n\ncommands:\n{commands}"
    parser = Parser("symsvm", description, EXAMPLES, usage="symsvm COMMAND [options]")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    return parser


def _suggestion(word: str, known: list[str]) -> str:
    close = get_close_matches(word, known, n=1)
    return f" (did you mean `{close[0]}`?)" if close else ""
