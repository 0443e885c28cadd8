"""Adding, moving and deleting points. Each returns changes to the state, and keeps unseen rows.

Edits are made to the columns as given, so they hold under any formula or condition. A row is
named by its place in those columns, from 0.
"""

from dataclasses import replace

import numpy as np

import blr_core as blr
from blr_app.analysis import Analysis, section
from blr_app.data.dataset import Array
from blr_app.data.sources import generator
from blr_app.errors import InputError
from blr_app.state.bases import POWERS
from blr_app.state.keys import TYPED_ERRORS, as_sd
from blr_app.state.state import ASKED
from blr_core.model.columns import values_of
from blr_core.model.terms import domain

Changes = dict[str, object]


def names(analysis: Analysis) -> list[str]:
    """List the columns that the fit reads: the inputs, the target, and any error bars."""
    model = analysis.model
    if not analysis.source.table:
        return list(analysis.source.names)
    target, *others = model.formula.target.source.columns
    read = [*(v.column for v in analysis.data.inputs), *others]
    read += model.where.columns if model.where else ()
    inputs = [n for n in dict.fromkeys(read) if n != target and n in analysis.source.columns]
    return [*inputs, target, *filter(None, [model.errors])]


def has_bars(analysis: Analysis) -> bool:
    """Tell whether the last of `names` holds error bars."""
    return bool(analysis.model.errors) if analysis.source.table else analysis.state.y_sd is not None


def total(analysis: Analysis) -> int:
    return len(analysis.data) + sum(len(each.rows) for each in analysis.data.left_out)


def seen(analysis: Analysis) -> int:
    """Count the rows before the first that is still to come, whether or not they are used."""
    data = analysis.data
    return int(data.index[analysis.n]) if analysis.n < len(data) else total(analysis)


def obstacle(analysis: Analysis) -> str | None:
    """Return why these points cannot be edited, if they cannot."""
    if analysis.state.file is not None:
        return "A loaded table is not edited here, since that would put its rows in the link."
    if total(analysis) > section.MOST_DRAWN:
        return f"Points can be edited in data of up to {section.MOST_DRAWN:,} rows."
    columns = [analysis.source.columns[name] for name in names(analysis)]
    if any(isinstance(column, blr.Labels) for column in columns):
        return "Points with text columns cannot be edited here."
    if len(columns) - has_bars(analysis) < 2:
        return "Points can be edited once the model has an input."
    return None


def by_pointer(analysis: Analysis) -> bool:
    """Tell whether a place in the data plot says all that there is to say about a point."""
    data = analysis.data
    plotted = [variable.column for variable in (*data.inputs, data.target)]
    if len(plotted) > 2 or data.inputs[0].levels or obstacle(analysis):
        return False
    return names(analysis)[: -1 if has_bars(analysis) else None] == plotted


def add(analysis: Analysis, cells: list[float] | None = None) -> Changes:
    """Without `cells`, the point is one that the model can take, ready to be typed over."""
    rows, end = _rows(analysis), seen(analysis)
    size = rows.shape[1] - 1 - has_bars(analysis)
    if cells is None:
        plain = not (analysis.state.formula or analysis.state.logs or analysis.model.where)
        cells = [0.0 if plain else 1.0] * size
    bar = [as_sd(analysis.data.typical_error, 4)] * has_bars(analysis)
    return _written(analysis, np.insert(rows, end, [*cells, *bar, np.nan], axis=0), end + 1)


def put(analysis: Analysis, row: int, cells: dict[int, float]) -> Changes:
    """Change some cells of a row, by their places in `names`."""
    rows = _rows(analysis, row)
    rows[row, list(cells)] = list(cells.values())
    return _written(analysis, rows, seen(analysis), edited=row)


def delete(analysis: Analysis, row: int) -> Changes:
    return _written(analysis, np.delete(_rows(analysis, row), row, axis=0), seen(analysis) - 1)


def clear(analysis: Analysis) -> Changes:
    changes = _typed(analysis, _rows(analysis)[:0], 0) | _fixed_bases(analysis)
    return changes | {"truth": None, "weight_range": None}


def switch_bars(analysis: Analysis) -> Changes:
    """Give each point the noise SD as its error bar, or make the typical bar the noise SD again."""
    changes = _typed(analysis, rows := _rows(analysis), seen(analysis)) | _fixed_bases(analysis)
    sd = as_sd(analysis.fit.typical_noise, 3)
    if has_bars(analysis):
        return changes | {"y_sd": None, "noise_sd": None if analysis.table_defaults else sd}
    count = int(np.isfinite(rows[:, :-1]).all(axis=1).sum())
    return changes | {"y_sd": [sd] * count, "errors": None, "noise": None, "noise_sd": None}


def _rows(analysis: Analysis, row: int | None = None) -> Array:
    """Return the columns of `names`, and then each row's place. A new row has NaN for that."""
    if reason := obstacle(analysis):
        raise InputError(reason)
    if row is not None and not 0 <= row < seen(analysis):
        raise InputError(f"There is no point {row + 1} any more.")
    columns = [values_of(analysis.source.columns[name]) for name in names(analysis)]
    return np.column_stack([*columns, np.arange(len(columns[0]))])


def _written(analysis: Analysis, rows: Array, end: int, edited: int | None = None) -> Changes:
    """The first `end` rows have been seen."""
    process = generator(analysis.state)
    if process is None:
        return _typed(analysis, rows, end) | _fixed_bases(analysis)
    changes = _counted(analysis, rows, end)
    rows[[] if edited is None else edited, -1] = np.nan
    edits = analysis.source.edits.leading_to(rows, process.rows)
    changes |= {"removed": edits.removed or None, "placed": edits.placed or None}
    return changes | {"x_range": None, "y_range": None} | _fixed_bases(analysis)


def _counted(analysis: Analysis, rows: Array, end: int) -> Changes:
    """Follow the rows that are left out to their new places, and count those seen that are used."""
    model, state = analysis.model, analysis.state
    if not (model.where or model.without or state.formula or state.logs) or not end:
        return {"n": end, "without": None, "row": None}
    places = np.flatnonzero(np.isin(rows[:, -1], model.without)).tolist()
    selection = replace(model.selection, without=tuple(p for p in places if p < end))
    used = selection.rows(dict(zip(names(analysis), rows[:end, :-1].T, strict=True)))
    return {"n": len(used), "without": [place + 1 for place in places] or None, "row": None}


def _typed(analysis: Analysis, rows: Array, end: int) -> Changes:
    """Return the rows as typed points. New data would drop the old data's keys, so repeat them."""
    state, data, bars = analysis.state, analysis.data, has_bars(analysis)
    whole = np.flatnonzero(np.isfinite(rows[:, :-1]).all(axis=1))  # A link cannot hold a gap.
    rows, end = rows[whole], int(np.searchsorted(whole, end))
    *inputs, target = names(analysis)[: -1 if bars else None]
    keys = ["x", *(f"x{i + 2}" for i in range(len(inputs) - 1)), "y", *[TYPED_ERRORS] * bars]
    changes: Changes = dict(zip(keys, rows[:, :-1].T.tolist(), strict=True))
    changes |= _counted(analysis, rows, end) | ({"n": None} if end == len(rows) else {})
    kept = ("target", "inputs", "formula", "where", "probe", "weight_range", "effect")
    changes |= {name: getattr(state, name) or None for name in kept}
    asked = ASKED if analysis.source.table else ASKED | {"before", "candidates"}
    changes |= {name: state.values[name] for name in asked & state.values.keys()}
    changes["logs"] = None if state.formula else state.logs or None
    changes["errors"] = None if analysis.source.table else state.given.get("errors")
    changes["truth"] = data.truth is not None or None
    if analysis.source.table:
        changes |= {"target": target, "inputs": inputs}
        if inputs != [variable.column for variable in data.inputs]:
            changes |= {"formula": str(analysis.model.formula), "logs": None}
    return changes


def _fixed_bases(analysis: Analysis) -> Changes:
    """The bases must not move with the points."""
    state, data = analysis.state, analysis.data
    if state.formula or len(data.inputs) > 1 or not set(state.basis) - set(POWERS):
        return {}
    return {"domain": state.domain or domain(data.x[:, 0])}
