"""Apply a saved fit to new data. Columns are matched by name, and a target, if there, is scored."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from symsvm.commands import options, output

EXAMPLES = """
symsvm solve train.csv --kernel rbf --standardize --save fit.json
symsvm predict fit.json new.csv
symsvm predict fit.json new.csv -o predictions.csv
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("fit", metavar="FIT.json", help="a file written by `symsvm solve --save`")
    options.add_data(parser, is_matched=True)
    parser.add_argument("-o", "--output", dest="table", metavar="OUT.csv", help="write a .csv or .tsv file")
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    from symsvm.predicting import predict, require_spreadsheet_path
    from symsvm.summaries import prediction_summary

    path = arguments.table
    if path is not None:
        require_spreadsheet_path(path)
    output.require_distinct([path], inputs=[arguments.fit, arguments.data])
    prediction = predict(arguments.fit, arguments.data, **options.reading(arguments))
    output.deliver(
        arguments,
        json=prediction.to_json,
        text=lambda: prediction_summary(prediction, with_rows=path is None),
        files=None if path is None else {Path(path): prediction.spreadsheet(path)},
    )
    return output.DONE
