"""A model's givens from a command line: DATA with `--bind`, then `--data` and `--set`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from typing import Any

from symsvm.commands.options import assignments, reading
from symsvm.data.cells import fraction
from symsvm.data.libsvm import LibsvmSheet
from symsvm.data.roles import choose_roles, named
from symsvm.data.tables import Table
from symsvm.datasets import read_data, read_sheet
from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.language.formulas import parse_number
from symsvm.derivations.model import Model
from symsvm.derivations.statements import Declaration
from symsvm.predicting import true_codes
from symsvm.rules import new_vectors
from symsvm.training import column_values, given_named


def read_givens(model: Model, arguments: Namespace) -> tuple[Table, dict[str, Any]]:
    """The main table, and the givens that do not come from it."""
    options = reading(arguments)
    texts, files = assignments("--set", arguments.set), assignments("--data", arguments.files, "NAME=FILE")
    binds = options.pop("bind")
    _require_one_source(model, texts, files, binds)
    for given, option in ((model.features, "features"), (model.target, "target")):
        if given is not None and given.name in binds:
            if options[option] is not None:
                raise InputError(f"--{option} and --bind {given.name} say the same thing. Keep one.")
            options[option] = binds.pop(given.name)
    if model.features is None:
        options["features"] = ()
    values = {name: _parsed(given_named(model, name), text) for name, text in texts.items()}
    main = _rows_of(model.features or model.target)
    table = read_data(
        arguments.data,
        bind={
            name: columns
            for name, columns in binds.items()
            if _rows_of(given_named(model, name)) in (main, None)
        },
        has_target=model.target is not None and model.target.name not in {*texts, *files},
        **options,
    )
    for name, path in files.items():
        given = given_named(model, name)
        if given.kind == "vector" and len(given.indices) == 1:
            waiting = [
                g
                for g in model.givens
                if _rows_of(g) == _rows_of(given) != main and g.name not in {*texts, *files}
            ]
            found, note = _points(model, given, path, waiting, binds, table, arguments)
            values |= found
            table = table.noting(note)
        else:
            values[name] = _matrix(given, path, arguments)
    _require_all(model, table, values)
    return table, values


def read_test(model: Model, table: Table, arguments: Namespace) -> Table:
    like = table.layout.keeping(new_vectors(model))
    options = reading(arguments)
    options.update(target=None, features=None, bind=None)  # They chose among the training table's columns.
    test = read_data(arguments.test, like=like, **options)
    if test.roles.target is not None and model.target is not None:
        known = test.with_target()  # A bad cell is refused before solving.
        is_label = model.target.kind == "label"
        _ = true_codes(table.labels.classes, known) if is_label else known.targets
    return test


def _rows_of(given: Declaration | None) -> Any:
    return given.indices[0].size if given is not None and given.indices else None


def _require_one_source(model: Model, *sources: dict[str, str]) -> None:
    names = [name for source in sources for name in source]
    for name in names:
        given_named(model, name)
        if names.count(name) > 1:
            raise InputError(
                f"`{name}` has a value from more than one of --set, --data and --bind. Keep one."
            )


def _require_all(model: Model, table: Table, values: dict[str, Any]) -> None:
    for given in model.givens:
        if given.default is None and given.name not in {*values, *table.roles.bound}:
            if given in (model.features, model.target):
                continue
            if not given.indices:
                option = f"--set {given.name}={'V1,V2,…' if given.kind == 'vector' else 'VALUE'}"
            elif len(given.indices) == 1 and _rows_of(given) == _rows_of(model.features or model.target):
                option = f"--bind {given.name}={'COL,COL' if given.kind == 'vector' else 'COL'}"
            else:
                option = f"--data {given.name}=FILE"
            raise InputError(f"the model {model.name} needs `{given.entry}`. Pass {option}.")


def _parsed(given: Declaration, text: str) -> Any:
    """A number, a list with commas, or rows of lists with semicolons."""
    source = f"--set {given.name}"
    axes = len(given.indices) + (given.kind == "vector")
    rows = [row.strip(" []()").split(",") for row in text.replace("],", ";").split(";")] if axes else [[text]]
    if not axes and "," in text:
        raise InputError(
            "this takes one number, with a decimal point. Repeat --set for each name.", Place(source)
        )
    if given.kind != "label":
        rows = [[_number(cell, source) for cell in row] for row in rows]
    if axes > 1 and len(rows) > 1:
        return rows
    cells = [cell for row in rows for cell in row]
    return cells[0] if len(cells) == 1 and given.kind != "vector" else cells


def _number(text: str, source: str) -> Any:
    if text.strip().lower() in ("inf", "infinity", "oo", "∞"):
        raise InputError(
            "a given must be finite. For no slack at all, use --model hard-margin.", Place(source)
        )
    value = fraction(text)
    return parse_number(text, source) if value is None else value


def _points(
    model: Model,
    given: Declaration,
    path: str,
    waiting: list[Declaration],
    binds: dict[str, str],
    main: Table,
    arguments: Namespace,
) -> tuple[dict[str, Any], str]:
    """A second set of points, with the givens of its rows, which follow the same rules as in DATA."""
    bind = {each.name: binds[each.name] for each in waiting if each.name in binds}
    free = [
        each for each in waiting if each.name not in bind and len(each.indices) == 1 and each.default is None
    ]
    target = next((each for kind in ("label", "real") for each in free if each.kind == kind), None)
    sheet = read_sheet(path, decimal=reading(arguments)["decimal"])
    is_same_space = any({given, model.features} <= set(space.givens) for space in model.spaces)
    if is_same_space and isinstance(sheet, LibsvmSheet):
        sheet = sheet.covering(main.layout.indices)
    shares_names = main.sheet.names is not None and any(named(sheet, name) for name in main.feature_names)
    options: dict[str, Any] = {"bind": bind, "has_target": target is not None}
    if is_same_space and shares_names:
        own = main.target_name if target and main.target_name and named(sheet, main.target_name) else None
        options |= {"features": main.feature_names, "target": own}
    elif is_same_space and not bind and target is None:
        options["like"] = replace(
            main.layout.keeping(()), names=main.sheet.names if sheet.omits_zeros else None
        )
    table = read_data(sheet, drop_missing=arguments.drop_missing, **options)
    columns = {given.name: table.roles.features, **table.roles.bound}
    if target is not None and table.roles.target is not None:
        columns[target.name] = (table.roles.target,)
    else:
        table = replace(table, roles=replace(table.roles, target=None))
    values = {
        name: column_values(given_named(model, name), table, c, arguments.exact)
        for name, c in columns.items()
    }
    return values, f"{given.name} from {table.summary(classes=False)}"


def _matrix(given: Declaration, path: str, arguments: Namespace) -> Any:
    """A whole file as one given: a row or a column for a list, and every cell for a matrix."""
    sheet = read_sheet(path, decimal=reading(arguments)["decimal"])
    table = Table(sheet, choose_roles(sheet, None, None, {}, has_target=False))
    if given.kind == "label" and len(given.indices) == len(table.roles.features) == 1:
        return column_values(given, table, table.roles.features, arguments.exact)
    values = table.numbers(table.roles.features, arguments.exact)
    return (
        values.ravel() if len(given.indices) + (given.kind == "vector") < 2 and 1 in values.shape else values
    )
