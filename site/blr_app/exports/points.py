"""A small table's columns in use as typed points, so that a link can hold them."""

import numpy as np

from blr_app.analysis import Analysis
from blr_app.data.store import has_table
from blr_app.errors import InputError
from blr_app.state import State
from blr_app.state.keys import MOST_POINTS
from blr_app.state.state import LONGEST_TEXT


def as_points(analysis: Analysis) -> State:
    """Return a state with the same fit and no table. Text becomes columns of 0 and 1."""
    state, data, design = analysis.state, analysis.data, analysis.design
    if not has_table(state):
        return state
    too_large = InputError("This table is too large for a link. Save the work to a file instead.")
    if len(data) > MOST_POINTS:
        raise too_large
    columns: dict[str, list[float]] = {}
    at, effect = [], 0
    for j, variable in enumerate(data.inputs):
        effect = len(columns) if j == state.effect else effect
        both = np.append(data.x[:, j], analysis.at[j])
        terms = (
            next(part.terms for part in design.parts if part.column == j) if variable.levels else ()
        )
        made = {term: (both == code) * 1.0 for code, term in enumerate(terms, 1)}
        for name, values in (made if variable.levels else {variable.name: both}).items():
            columns[name] = values[:-1].tolist()
            at.append(values[-1])
    # Typed inputs are all expanded and standardised, which indicators must not be.
    plain = state.basis == ("linear",) and (state.flat or state.scale == "raw")
    if any(variable.levels for variable in data.inputs) and not plain:
        raise InputError(
            "A link can hold text columns only with the linear basis and a prior that is flat or"
            " in the data's own units. Save the work to a file instead."
        )
    keys = ["x", *(f"x{i + 2}" for i in range(len(columns) - 1))]
    changes: dict[str, object] = dict(zip(keys, columns.values(), strict=True))
    changes |= {"y": data.y.tolist(), "target": data.target.name, "inputs": list(columns)}
    changes |= {"at": at, "effect": effect or None}
    changes |= {key: getattr(state, key) for key in ("n", "probe", "y_range", "weight_range")}
    points = state.changed(changes | {"x_range": state.x_range})
    if len(points.text) > LONGEST_TEXT:
        raise too_large
    return points
