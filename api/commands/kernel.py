"""Prove or refute that a formula is a valid kernel, and give a polynomial kernel's feature map."""

from argparse import ArgumentParser, Namespace

from symsvm.commands import options, output

EXAMPLES = """
symsvm kernel "(1 + dot(x, z))^2" --dim 2
symsvm kernel "exp(-norm(x - z))" -o proof.pdf
symsvm kernel sigmoid --json
"""

_STATUSES = {
    "positive": output.DONE,
    "conditional": output.DONE,
    "indefinite": output.NO,
    "unknown": output.UNDECIDED,
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("kernel", metavar="K", help="a built-in kernel, or a formula in the vectors x and z")
    parser.add_argument(
        "--dim",
        metavar="P",
        type=options.count,
        help="the number of coordinates (default: any number for the verdict, and 2 for the feature map)",
    )
    options.add_document(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    from symsvm.kernel_reports import kernel

    output.require_outputs(arguments)
    report = kernel(arguments.kernel, arguments.dim)
    output.deliver(
        arguments,
        report,
        json=lambda: report.to_json(lang=arguments.lang, notation=arguments.notation),
        read=report.validity.summary() if arguments.output else None,
    )
    return _STATUSES[report.definiteness]
