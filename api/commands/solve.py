"""Solve a model on data, and certify the answer or say why there is none."""

import signal
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

from symsvm.commands import options, output
from symsvm.derivations.errors import InputError, Place

EXAMPLES = """
symsvm solve penguins --set C=10 --plot boundary.png
symsvm solve points.csv --model hard-margin --exact -o solution.pdf
symsvm solve train.csv --kernel "rbf(sigma=2)" --standardize --test test.csv --save fit.json
symsvm solve prices.csv --model svr --target price --set epsilon=0.5
symsvm solve points.csv --model weighted --bind s=weight
symsvm solve points.csv --model my.primal --data u=unlabelled.csv --kernel z=rbf
"""

STATUSES = {"optimal": output.DONE, "stationary": output.DONE, "uncertified": output.UNDECIDED}


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("problem")
    add = group.add_argument
    add("--model", default="soft-margin", help="a built-in name or a .primal file (default: soft-margin)")
    options.add_kernel(group)
    add(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        help="a given: C=10, a vector v=1,2 or a matrix p='1,2;3,4'",
    )
    add(
        "--data",
        dest="files",
        metavar="NAME=FILE",
        action="append",
        help="take a given from a file of its own",
    )
    add("--multiclass", choices=["ovo", "ovr"], default="ovo", help="one-versus-one (the default) or -rest")
    add("--standardize", action="store_true", help="give each feature mean 0 and variance 1 first")
    options.add_data(parser)
    add = parser.add_argument_group("method").add_argument
    add("--exact", action="store_true", help="give fractions and surds, verified in rational arithmetic")
    solvers = ["auto", "slsqp", "interior-point", "active-set"]
    add("--solver", choices=solvers, default="auto", help="the back end (default: auto)")
    add("--form", choices=["dual", "primal"], default="dual", help="the problem to solve (default: dual)")
    add = parser.add_argument_group("results").add_argument
    add("--test", metavar="DATA", help="score the fit on other data")
    add("--save", metavar="FIT.json", help="keep the fit for `symsvm predict`")
    options.add_plot(parser)
    options.add_json(parser)
    options.add_document(parser)


def run(arguments: Namespace) -> int:
    from symsvm.commands.givens import read_givens, read_test
    from symsvm.derivations.language.models import load_model
    from symsvm.predicting import predict_table
    from symsvm.rules import new_vectors
    from symsvm.saved_fits import saved_text
    from symsvm.solving import solve
    from symsvm.summaries import prediction_summary
    from symsvm.writing import Written

    _require_outputs(arguments)
    model = load_model(arguments.model)
    if not new_vectors(model) and (arguments.save or arguments.test):
        raise InputError(f"--save and --test need a `decision` line in the model {model.name}. Add one.")
    table, givens = read_givens(model, arguments)
    test = None if arguments.test is None else read_test(model, table, arguments)
    with _ending_at_ctrl_c() if arguments.exact else nullcontext():
        fit = solve(
            model,
            table,
            kernel=options.kernels(arguments, model),
            exact=arguments.exact,
            solver=arguments.solver,
            form=arguments.form,
            multiclass=arguments.multiclass,
            standardize=arguments.standardize,
            given=givens,
        )
    status = STATUSES.get(fit.status, output.NO)
    tested = predict_table(fit.rule, test) if test is not None and fit.can_predict else None
    is_saved = arguments.save is not None and status == output.DONE
    # The summary has one language and notation, so asking for another prints the worked solution.
    is_worked = arguments.output is None and (arguments.lang != "en" or arguments.notation is not None)
    summaries = [fit.summary] + ([partial(prediction_summary, tested)] if tested else [])
    output.deliver(
        arguments,
        Written(fit.document(tested)) if arguments.output or is_worked else None,
        json=lambda: fit.to_json() | ({"test": tested.to_json()} if tested else {}),
        text=None if is_worked else lambda: "\n\n".join(summary() for summary in summaries),
        figure=fit.figure,
        files={Path(arguments.save): saved_text(fit)} if is_saved else None,
    )
    if arguments.save is not None and not is_saved:
        output.warn(f"{arguments.save} was not written, because the status is {fit.status}.")
    return status


@contextmanager
def _ending_at_ctrl_c() -> Iterator[None]:
    """Python sees no signal during one of FLINT's long calls, so the system is left to end the process."""
    is_ours = threading.current_thread() is threading.main_thread()
    if not is_ours or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _require_outputs(arguments: Namespace) -> None:
    from symsvm.files import require_writable

    output.require_outputs(arguments)
    if arguments.save is not None:
        if Path(arguments.save).suffix.lower() != ".json":
            raise InputError("a fit is saved in a .json file. For a document, use -o.", Place(arguments.save))
        require_writable(arguments.save)
    files = options.assignments("--data", arguments.files, "NAME=FILE").values()
    inputs = [arguments.data, arguments.model, arguments.test, *files]
    output.require_distinct([arguments.output, arguments.plot, arguments.save], inputs)
