"""Predictions as CSV: for the rows of the fitted table, or for those of a second one."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from blr_app.analysis import Analysis
from blr_app.data.dataset import Array, Variable
from blr_app.data.store import formats_of, has_table, table_of
from blr_app.data.years import as_dates
from blr_app.errors import InputError
from blr_app.exports.pieces import MARK, Piece, blocks, csv_lines, inert, stem
from blr_app.runtime import progress
from blr_app.ui.wording import counted, percent
from blr_core.diagnostics.extrapolation import extent_of
from blr_tables.read import read_table
from blr_tables.table import FORMATS, Column, Table, quoted

_EXTRAPOLATED = "extrapolation"
_TYPED = Column("", "number", np.empty(0))


def for_fitted_rows(analysis: Analysis) -> Iterator[Piece]:
    """Rows that lack only the target are predicted too."""
    state, data = analysis.state, analysis.data
    variables = (*data.inputs, data.target)
    if has_table(state):
        table = table_of(state)
        shown = [table.column(variable.column) for variable in variables]
    else:
        values = zip(variables, (*analysis.x.T, analysis.y), strict=True)
        shown = [Column(variable.column, "number", each.copy()) for variable, each in values]
        table = Table(tuple(shown), analysis.n)
    return _written(analysis, table, shown[:-1], shown, f"{stem(state)}-predictions.csv", [])


def for_second_table(analysis: Analysis, content: bytes) -> Iterator[Piece]:
    """Columns are matched by name, and keep any format that the user chose.

    An ambiguous one is read like its fitted twin, and the user is told.
    """
    inputs, state = analysis.data.inputs, analysis.state
    read = partial(read_table, content, progress=partial(progress.report, "Reading the table"))
    formats = formats_of(state) | {v.column: "text" for v in inputs if v.levels}
    table, remarks = read(formats=formats), []
    if absent := [v.column for v in inputs if v.column not in table.names]:
        raise InputError(
            f"To predict, the table needs a column named {', '.join(map(quoted, absent[:5]))}."
            f" It has {', '.join(map(quoted, table.names[:12]))}."
        )
    for name in (variable.column for variable in inputs):
        new = table.column(name)
        twin = table_of(state).column(name) if has_table(state) else _TYPED
        if new.kind != twin.kind or (new.doubt and twin.format not in new.choices):
            cause = new.doubt or f"It was fitted as a {twin.kind}, and here is a {new.kind}."
            raise InputError(f"{quoted(name)} cannot be used. {cause} Mend the file's column.")
        if new.unit and twin.unit and new.unit != twin.unit:
            raise InputError(
                f"{quoted(name)} was fitted in {twin.unit}, and here is in {new.unit}. Convert it."
            )
        if new.doubt:
            formats[name] = twin.format
            remarks.append(f'{quoted(name)} is ambiguous: it was read as "{FORMATS[twin.format]}".')
    table = read(formats=formats) if remarks else table
    if table.sheets[1:]:
        remarks.append(f"The sheet read was {quoted(table.sheet or '')}.")
    matched = [table.column(variable.column) for variable in inputs]
    name = f"{stem(state)}-new-predictions.csv"
    return _written(analysis, table, matched, table.columns, name, [*remarks, *table.notes])


def _written(
    analysis: Analysis,
    table: Table,
    inputs: Sequence[Column],
    shown: Sequence[Column],
    name: str,
    remarks: list[str],
) -> Iterator[Piece]:
    rows = table.n_rows
    if not rows:
        raise InputError("There are no rows to predict for. Add a point first.")
    numbers = np.arange(1, rows + 1) if table.row_numbers is None else table.row_numbers
    failed = extrapolated = 0
    for block in blocks(rows, len(shown) + analysis.design.size + 8):
        pairs = zip(analysis.data.inputs, inputs, strict=True)
        x = np.column_stack([_as_modelled(v, column, block) for v, column in pairs])
        usable = np.asarray(np.isfinite(x).all(axis=1))
        x = np.where(usable[:, None], x, analysis.at)
        predicted, flags = _predicted(analysis, x), _flags(analysis, x)
        for row in np.flatnonzero(~usable):
            flags[row] = _reason(analysis, inputs, block.start + row)
        failed += int((~usable).sum())
        extrapolated += flags.count(_EXTRAPOLATED)
        cells = [_cells(column, block) for column in shown]
        cells += [_numbers(np.where(usable, each, np.nan)) for each in predicted.values()]
        text = csv_lines(zip(numbers[block].tolist(), *cells, flags, strict=True))
        if block.start == 0:
            names = ["row", *(column.name for column in shown), *predicted, "note"]
            text = MARK + csv_lines([list(map(inert, names))]) + text
        yield Piece(name, text, block.stop / rows)
    summary = [f"Predicted {rows - failed:,} of {counted(rows, 'row')}."]
    summary += [f"Extrapolations: {extrapolated:,}."] * bool(extrapolated)
    summary += ['The "note" column says which, and why.'] * bool(failed or extrapolated)
    yield Piece(name, "", remark=" ".join(summary + remarks))


def _as_modelled(variable: Variable, column: Column, block: slice) -> Array:
    """Return the values that the model takes, and NaN or an infinity where it can take none."""
    values = column.values[block]
    if variable.levels:
        known = {level: float(code) for code, level in enumerate(variable.levels)}
        labels = _labels(column, values)
        return np.array([known.get(label, np.nan) for label in labels])
    return np.log(values) if variable.logged else values


def _reason(analysis: Analysis, inputs: Sequence[Column], row: int) -> str:
    pairs = zip(analysis.data.inputs, inputs, strict=True)
    one = slice(row, row + 1)
    variable, column = next(p for p in pairs if not np.isfinite(_as_modelled(*p, one)[0]))
    cause = "is a level that the fit has not seen" if variable.levels else "has no logarithm"
    missing = np.isnan(column.values[row])
    return f"no prediction: {column.name} {'is empty or unreadable' if missing else cause}"


def _predicted(analysis: Analysis, x: Array) -> dict[str, Array]:
    level, target = analysis.state.level, analysis.data.target
    curve, new = analysis.curve(x), analysis.predict(x)
    found = {f"predicted {target.name}": curve.mean}
    for label, each in (("curve", curve), ("new observation", new)):
        names = (f"{label} {percent(level)} {end}" for end in ("low", "high"))
        found |= zip(names, each.interval(level), strict=True)
    if target.logged:
        found[f"median {target.column}"] = np.exp(new.mean)
        names = (f"new {target.column} {percent(level)} {end}" for end in ("low", "high"))
        found |= zip(names, np.exp(new.interval(level)), strict=True)
    return found


def _flags(analysis: Analysis, x: Array) -> list[str]:
    if analysis.n == 0:
        return ["from the prior alone"] * len(x)
    extent = extent_of(analysis.data, analysis.n)
    far = extent.outside(x).any(axis=1) | extent.unlike(x)
    return [_EXTRAPOLATED if flag else "" for flag in far.tolist()]


def _labels(column: Column, values: Array) -> list[str]:
    return [column.levels[int(code)] if code == code else "" for code in values.tolist()]


def _numbers(values: Array) -> Sequence[object]:
    return [value if value == value else "" for value in values.tolist()]


def _cells(column: Column, block: slice) -> Sequence[object]:
    values = column.values[block]
    if column.kind == "text":
        return list(map(inert, _labels(column, values)))
    return as_dates(values) if column.kind == "date" else _numbers(values)
