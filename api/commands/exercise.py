"""Make problems to solve by hand, with one variant for each student and a separate answer key."""

from argparse import ArgumentParser, Namespace

from symsvm.commands import options, output

EXAMPLES = """
symsvm exercise --kind soft-margin --seed 7 --answers
symsvm exercise --kind hard-margin,perceptron --count 30 -o sheets.pdf --key key.pdf
"""

_LONGEST_LIST = 100_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--kind",
        default="hard-margin",
        help="hard-margin (the default), soft-margin, quadratic-kernel, perceptron, derive-dual or "
        "find-the-error; several, with commas; or all",
    )
    parser.add_argument(
        "--seed", metavar="N", type=int, default=0, help="the same seed gives the same problems (default: 0)"
    )
    parser.add_argument(
        "--count", metavar="N", type=options.count, help="how many distinct variants (default: 1)"
    )
    parser.add_argument(
        "--students", metavar="FILE", help="make a variant for each name in a file, one name a line"
    )
    parser.add_argument("--key", metavar="OUT", help="write the answers to a .tex, .pdf, .html or .md file")
    parser.add_argument("--answers", action="store_true", help="print the answers too")
    options.add_document(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    from symsvm.derivations.files import read_text
    from symsvm.exercises import exercise
    from symsvm.writing import require_document_path

    output.require_outputs(arguments)
    output.require_distinct([arguments.output, arguments.key], inputs=[arguments.students])
    if arguments.key is not None:
        require_document_path(arguments.key, arguments.style)
    names = None
    if arguments.students is not None:
        names = [
            line.strip() for line in read_text(arguments.students, _LONGEST_LIST).splitlines() if line.strip()
        ]
    sheets = exercise(arguments.kind, arguments.seed, arguments.count, names)
    voice = {"lang": arguments.lang, "notation": arguments.notation}
    printed = [*([] if arguments.output else [sheets]), *([sheets.key] if arguments.answers else [])]
    output.deliver(
        arguments,
        sheets,
        json=sheets.to_json,
        text=lambda: "\n\n".join(each.text(**voice) for each in printed),
        files=sheets.key.files(arguments.key, style=arguments.style, **voice) if arguments.key else None,
    )
    return output.DONE
