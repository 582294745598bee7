"""Train a perceptron in exact arithmetic, step by step, and verify Novikoff's bound on the run."""

from argparse import ArgumentParser, Namespace

from symsvm.commands import options, output

EXAMPLES = """
symsvm perceptron nand
symsvm perceptron points.csv --rule plain --plot updates.png
symsvm perceptron xor --kernel "polynomial(degree=2, coef0=1)" -o xor.pdf
"""

_STATUSES = {"converged": output.DONE, "not separable": output.NO, "stopped": output.UNDECIDED}


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    parser.add_argument(
        "--rule", choices=["rate", "plain", "radius"], default="rate", help="the update rule (default: rate)"
    )
    parser.add_argument("--rate", metavar="R", help="the step of the rule rate (default: 1/10)")
    parser.add_argument("--threshold", metavar="T", help="the threshold of the rule rate (default: 1/2)")
    parser.add_argument("--kernel", metavar="K", help="train in this kernel's feature space")
    parser.add_argument(
        "--max-passes",
        metavar="N",
        type=options.count,
        help="stop after N passes (default: a million, or fewer on more than 100 rows)",
    )
    parser.add_argument(
        "--trace",
        metavar="N",
        type=options.count,
        help="show the first N samples (default: 60 in the table, and up to 100,000 in JSON)",
    )
    options.add_document(parser)
    options.add_json(parser)
    options.add_plot(parser)


def run(arguments: Namespace) -> int:
    from symsvm.perceptrons import perceptron

    output.require_outputs(arguments)
    table = options.read_table(arguments)
    result = perceptron(
        table,
        rule=arguments.rule,
        rate=arguments.rate,
        threshold=arguments.threshold,
        kernel=arguments.kernel,
        max_passes=arguments.max_passes,
        trace=arguments.trace,
        announce=output.warn,
    )
    read = table.summary() + (f"\n\n{result.summary(arguments.lang)}" if arguments.output else "")
    output.deliver(arguments, result, json=result.to_json, figure=result.figure, read=read)
    return _STATUSES[result.status]
