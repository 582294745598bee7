"""Compare hyperplanes by each kind of margin."""

from argparse import ArgumentParser, Namespace

from symsvm.commands import options, output

EXAMPLES = """
symsvm margin and --plane 1,1,-3/2 --plane 20,10,-22
symsvm margin points.csv --plane -0.6,-1,7 --plot planes.png
"""


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    parser.add_argument(
        "--plane",
        action="append",
        required=True,
        metavar="W1,W2,B",
        help="a hyperplane: one weight for each feature, then the offset; repeat it to compare several",
    )
    parser.add_argument("--exact", action="store_true", help="give fractions and roots in place of decimals")
    options.add_plot(parser)
    options.add_document(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    from symsvm.margins import margin

    output.require_outputs(arguments)
    table = options.read_table(arguments)
    result = margin(table, planes=arguments.plane, exact=arguments.exact)
    output.deliver(arguments, result, json=result.to_json, figure=result.figure, read=table.summary())
    return output.DONE
