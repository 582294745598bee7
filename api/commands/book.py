"""Write the syllabus as one document."""

from argparse import ArgumentParser, Namespace

from symsvm.commands import options, output

EXAMPLES = """
symsvm book -o svm.pdf
symsvm book -o margenes.tex --topics margin,max-margin --lang es --style beamer
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--topics",
        metavar="A,B",
        help="the chapters, in order: topics, models or .primal files (default: the whole syllabus)",
    )
    options.add_document(parser, required=True)
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    from symsvm.books import book

    output.require_outputs(arguments)
    result = book(topics=arguments.topics)
    output.deliver(
        arguments, result, json=lambda: result.to_json(lang=arguments.lang, notation=arguments.notation)
    )
    return output.DONE
