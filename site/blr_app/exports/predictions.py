"""Predictions as CSV: for the rows of the fitted table, or for those of a second one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from blr_app.analysis import Analysis
from blr_app.data.dataset import Array, Variable
from blr_app.data.questions import on_reading
from blr_app.data.second_table import check_second, read_second
from blr_app.data.store import has_table, reread, table_of
from blr_app.data.years import as_dates
from blr_app.errors import InputError
from blr_app.exports.pieces import MARK, Piece, blocks, csv_lines, inert, stem
from blr_app.state import State
from blr_app.ui.wording import counted, percent
from blr_core.diagnostics.extrapolation import extent_of
from blr_core.model.rows import NEW_GROUP
from blr_tables.table import Column, Table

_EXTRAPOLATED = "extrapolation"
_UNDEFINED = "no prediction: the model's terms are undefined or too large here"
_UNSUPPORTED = "no prediction: it needs a weight that is set aside"
_HARMLESS = re.compile(r"[-+]?[$€£]?[\d.,:]*([eE][-+]?\d+)? ?[%€]?")
_PLAIN = re.compile(r"-?\d+(\.\d*)?", re.ASCII)


def for_fitted_rows(analysis: Analysis) -> Iterator[Piece]:
    """The table's other columns come first. Rows that lack only the target are predicted too."""
    state, data = analysis.state, analysis.data
    if has_table(state) and not analysis.model.selection.sources:
        raise InputError("With no inputs, every row has the prediction that is under Predict.")
    variables = (*data.inputs, data.target)
    used = [variable.column for variable in variables]
    if not has_table(state):
        values = zip(used, (*analysis.x.T, analysis.y), strict=True)
        table = Table(tuple(Column(name, "number", v.copy()) for name, v in values), analysis.n)
    elif len((table := table_of(state)).columns) > len(used):
        written = reread(state, written=True).written
        table = replace(table, written={k: v for k, v in written.items() if k not in used})
    shown = [*(name for name in table.written or table.names if name not in used), *used]
    return _written(analysis, table, shown, f"{stem(state)}-predictions.csv", [])


def for_second_table(analysis: Analysis, content: bytes, reading: State) -> Iterator[Piece]:
    """Columns are matched by name. `reading` holds what the user has said about this file."""
    inputs, state = analysis.data.inputs, analysis.state
    table, remarks = read_second(content, reading, state, inputs, written=True)
    check_second(table, reading, state, inputs)
    remarks += [note.text for note in on_reading(table, [table.column(v.column) for v in inputs])]
    name = f"{stem(state)}-new-predictions.csv"
    return _written(analysis, table, list(table.written or table.names), name, remarks)


def _written(
    analysis: Analysis, table: Table, shown: list[str], name: str, remarks: list[str]
) -> Iterator[Piece]:
    rows, inputs = table.n_rows, [table.column(v.column) for v in analysis.data.inputs]
    used = [column.name for column in inputs]
    if not rows:
        raise InputError("There are no rows to predict for. Add a point first.")
    numbers = np.arange(1, rows + 1) if table.row_numbers is None else table.row_numbers
    failed = extrapolated = 0
    for block in blocks(rows, len(shown) + analysis.design.size + 8):
        pairs = zip(analysis.data.inputs, inputs, strict=True)
        x = np.column_stack([_as_modelled(v, column, block) for v, column in pairs])
        known = np.asarray(np.isfinite(x).all(axis=1))
        defined = known & analysis.design.defined(np.where(known[:, None], x, analysis.at))
        x = np.where(defined[:, None], x, analysis.at)
        usable = defined & ~analysis.fit.regression.unsupported(x)
        predicted, flags = (
            _predicted(analysis, x, _bars(analysis, table, block)),
            _flags(analysis, x),
        )
        for row in np.flatnonzero(~usable):
            if known[row]:
                flags[row] = _UNSUPPORTED if defined[row] else _UNDEFINED
            else:
                flags[row] = _reason(analysis, inputs, block.start + row)
        failed += int((~usable).sum())
        extrapolated += flags.count(_EXTRAPOLATED)
        cells = [_cells(table, each, block, each in used) for each in shown]
        cells += [_numbers(np.where(usable, each, np.nan)) for each in predicted.values()]
        text = csv_lines(zip(numbers[block].tolist(), *cells, flags, strict=True))
        if block.start == 0:
            ours = [f"{n} (2)" if n in shown else n for n in ("row", *predicted, "note")]
            names = [ours[0], *shown, *ours[1:]]
            text = MARK + csv_lines([list(map(inert, names))]) + text
        yield Piece(name, text, block.stop / rows)
    summary = [f"Predicted {rows - failed:,} of {counted(rows, 'row')}."]
    summary += [f"Extrapolations: {extrapolated:,}."] * bool(extrapolated)
    summary += ['The "note" column says which, and why.'] * bool(failed or extrapolated)
    yield Piece(name, "", remark=" ".join(summary + remarks))


def _as_modelled(variable: Variable, column: Column, block: slice) -> Array:
    """Return the values that the model takes, and NaN or an infinity where it can take none."""
    values = column.values[block]
    if variable.levels and column.kind != "text":
        return np.where(np.isnan(values), np.nan, variable.to_model(values))
    if variable.levels:
        known = {level: float(code) for code, level in enumerate(variable.levels)}
        if len(folded := {k.casefold(): code for k, code in known.items()}) < len(known):
            folded = {}  # The fit tells groups apart by their capitals.
        labels, unseen = _labels(column, values), NEW_GROUP if variable.grouping else np.nan
        codes = [known.get(k, folded.get(k.casefold(), unseen)) for k in labels]
        return np.where(np.isnan(values), np.nan, codes)
    return np.log(values) if variable.logged else values


def _reason(analysis: Analysis, inputs: Sequence[Column], row: int) -> str:
    pairs = zip(analysis.data.inputs, inputs, strict=True)
    one = slice(row, row + 1)
    variable, column = next(p for p in pairs if not np.isfinite(_as_modelled(*p, one)[0]))
    cause = "is a level that the fit has not seen" if variable.levels else "has no logarithm"
    missing = np.isnan(column.values[row])
    return f"no prediction: {column.name} {'is empty or unreadable' if missing else cause}"


def _bars(analysis: Analysis, table: Table, block: slice) -> Array | None:
    """A row is predicted with its own error bar, and with the fit's median bar if it has none."""
    name = analysis.model.errors
    if not name or name not in table.names or table.column(name).kind != "number":
        return None
    bars = table.column(name).values[block]
    return np.where(bars > 0, bars, analysis.data.typical_error)


def _predicted(analysis: Analysis, x: Array, bars: Array | None) -> dict[str, Array]:
    level, target = analysis.state.level, analysis.data.target
    curve, new = analysis.curve(x), analysis.fitted.predict_at(x, bars)
    found = {f"predicted {target.name}": curve.mean}
    for label, each in (("curve", curve), ("new observation", new)):
        names = (f"{label} {percent(level)} {end}" for end in ("low", "high"))
        found |= zip(names, each.interval(level), strict=True)
    if target.logged:
        found[f"median {target.column}"] = np.exp(new.median)
        names = (f"new {target.column} {percent(level)} {end}" for end in ("low", "high"))
        found |= zip(names, np.exp(new.interval(level)), strict=True)
    return found


def _flags(analysis: Analysis, x: Array) -> list[str]:
    if analysis.n == 0:
        return ["from the prior alone"] * len(x)
    extent = extent_of(analysis.data, analysis.n)
    far = extent.outside(x).any(axis=1) | extent.unlike(x)
    groups = analysis.fit.groups_at(x)
    new = np.zeros(len(x), np.bool_) if groups is None else groups == NEW_GROUP
    flags: list[str] = np.where(far, _EXTRAPOLATED, np.where(new, "a new group", "")).tolist()
    return flags


def _labels(column: Column, values: Array) -> list[str]:
    return [column.levels[int(code)] if code == code else "" for code in values.tolist()]


def _numbers(values: Array) -> Sequence[object]:
    return [value if value == value else "" for value in values.tolist()]


def _cells(table: Table, name: str, block: slice, is_input: bool) -> Sequence[object]:
    """Return cells as the file has them. An input's number gets its plainest spelling."""
    if name in table.written:
        texts = table.written[name][block].tolist()
        cells = [text if _HARMLESS.fullmatch(text) else inert(text) for text in texts]
        if not is_input or (column := table.column(name)).kind != "number":
            return cells
        pairs = zip(cells, column.values[block].tolist(), strict=True)
        return [t if v != v or (_PLAIN.fullmatch(t) and float(t) == v) else v for t, v in pairs]
    column = table.column(name)
    values = column.values[block]
    if column.kind == "text":
        return list(map(inert, _labels(column, values)))
    return as_dates(values) if column.kind == "date" else _numbers(values)
