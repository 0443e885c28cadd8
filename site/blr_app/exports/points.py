"""A small table's rows in use as typed points, so that a link can hold them."""

import blr_core as blr
from blr_app.analysis import Analysis
from blr_app.errors import InputError
from blr_app.state import State
from blr_app.state.keys import MOST_POINTS
from blr_app.state.state import ASKED, LONGEST_TEXT, OF_THE_COLUMNS
from blr_core.model.columns import Column, values_of


def columns_in_use(analysis: Analysis) -> dict[str, Column]:
    """Return the columns that the fit reads, cut down to its rows, the inputs first."""
    data, source = analysis.data, analysis.source.columns
    if data.held:
        raise InputError(f"The table has a question to answer first. {data.held.text}")
    groups = {
        v.column: blr.Labels(values, v.levels)
        for v, values in zip(data.inputs, data.x.T, strict=True)
        if isinstance(source.get(v.column), blr.Labels)
    }
    names = analysis.model.selection.columns
    return {n: groups[n] if n in groups else values_of(source[n])[data.index] for n in names}


def as_points(analysis: Analysis) -> State:
    """Return a state with the same fit and picture, and no table. Rows left out stay behind."""
    state, data, formula = analysis.state, analysis.data, analysis.model.formula
    if not analysis.source.table:
        return state
    too_large = InputError("This table is too large for a link. Save the work to a file instead.")
    if len(data) > MOST_POINTS:
        raise too_large
    columns, target = columns_in_use(analysis), formula.target.source.columns[0]
    used = {*formula.inputs, *formula.target.source.columns, *(v.column for v in data.inputs)}
    inputs = {name: column for name, column in columns.items() if name in used - {target}}
    inputs = inputs or {"row": data.x[:, 0]}
    changes: dict[str, object] = {key: state.values.get(key) for key in OF_THE_COLUMNS | ASKED}
    levels = []
    for j, column in enumerate(inputs.values()):
        changes[f"x{j + 1}" if j else "x"] = values_of(column).tolist()
        if isinstance(column, blr.Labels):
            levels += [f"{j}:{level}" for level in column.levels]
    logs = [name for name in state.logs if name in used and not state.formula]
    changes |= {
        "y": values_of(columns[target]).tolist(),
        "y_sd": None if data.errors is None else data.errors.tolist(),
        "target": target,
        "inputs": list(inputs),
        "levels": levels or None,
        "formula": state.formula and str(formula),
        "logs": logs or None,
        "defaults": "table" if analysis.table_defaults else state.defaults or "scenario",
        "aside": None,
        "before": None,
        "candidates": None,
        "lead": state.lead,
        "row": None,
    }
    points = state.changed(changes)
    if len(points.text) > LONGEST_TEXT:
        raise too_large
    return points
