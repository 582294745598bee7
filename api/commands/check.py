"""Verify the formulas in .tex, .md, .txt or .ipynb files.

Each link of a chain is proved, refuted with a counterexample, left undecided, or skipped with a reason.
"""

from argparse import ArgumentParser, Namespace

from symsvm.commands import options, output

EXAMPLES = r"""
symsvm check notes.tex
symsvm check lecture.md --model soft-margin --notation 'w=\theta, b=\theta_0'
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("notes", nargs="+", metavar="NOTES", help="the files to check")
    parser.add_argument("--model", help="the built-in model or .primal file that the notes are about")
    parser.add_argument("--notation", help=r"the notes' names for the model's symbols, as in 'w=\theta, m=n'")
    parser.add_argument("-q", "--quiet", action="store_true", help="list only refuted and undecided claims")
    parser.add_argument(
        "--allow-undecided", action="store_true", help="exit with 0 instead of 3 where nothing is refuted"
    )
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    from symsvm.checks import check

    report = check(arguments.notes, model=arguments.model, notation=arguments.notation)
    if arguments.json:
        output.show_json(report.to_json())
    else:
        output.show(report.text(arguments.quiet))
    return output.DONE if arguments.allow_undecided and report.status == output.UNDECIDED else report.status
