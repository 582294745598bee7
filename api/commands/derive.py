"""Derive a model's dual, or a topic of the book, and check every step."""

from argparse import ArgumentParser, Namespace

from symsvm.commands import options, output
from symsvm.documents.topics.registry import TOPICS

EXAMPLES = r"""
symsvm derive soft-margin
symsvm derive svr --kernel "rbf(sigma=2)" -o svr.pdf
symsvm derive hard-margin --notation 'w=\theta, b=\theta_0, dot=transpose' --lang es -o dual.html
symsvm derive margin --style beamer -o margin.tex
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "subject", metavar="MODEL|TOPIC", help="a .primal file, or a model or topic that `symsvm list` shows"
    )
    options.add_kernel(parser)
    options.add_document(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    from symsvm.deriving import derive, load_subject

    output.require_outputs(arguments)
    output.require_distinct([arguments.output], inputs=[arguments.subject])
    if arguments.subject in TOPICS:
        result = derive(arguments.subject, arguments.kernel)
    else:
        model = load_subject(arguments.subject)
        result = derive(model, options.kernels(arguments, model))
    output.deliver(
        arguments, result, json=lambda: result.to_json(lang=arguments.lang, notation=arguments.notation)
    )
    return output.DONE
