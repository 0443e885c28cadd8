"""Adding, moving and deleting points. Each returns changes to the state, and keeps unseen rows."""

import numpy as np

from blr_app.analysis import Analysis, section
from blr_app.data.dataset import Array
from blr_app.data.sources import generator
from blr_app.errors import InputError
from blr_app.state.bases import POWERS
from blr_core.model.terms import domain

Changes = dict[str, object]


def obstacle(analysis: Analysis) -> str | None:
    """Return why these points cannot be edited, if they cannot."""
    state, data = analysis.state, analysis.data
    if state.file is not None:
        return "A loaded table is not edited here, since that would put its rows in the link."
    if len(data) > section.MOST_DRAWN:
        return f"Points can be edited in data of up to {section.MOST_DRAWN:,} rows."
    if state.formula or state.where or state.without or data.errors is not None:
        return "Points under a formula, a condition or error bars cannot be edited here."
    if any(variable.levels or variable.logged for variable in (*data.inputs, data.target)):
        return "Points with text or logged columns cannot be edited here."
    return None


def by_pointer(analysis: Analysis) -> bool:
    return len(analysis.data.inputs) == 1 and obstacle(analysis) is None


def add(analysis: Analysis, row: list[float]) -> Changes:
    rows = np.insert(_rows(analysis), analysis.n, [*row, np.nan], axis=0)
    return _written(analysis, rows, analysis.n + 1)


def put(analysis: Analysis, index: int, cells: dict[int, float]) -> Changes:
    """Change some cells of a row, by column: the inputs, then y."""
    rows = _rows(analysis, index)
    rows[index, [*cells, -1]] = [*cells.values(), np.nan]
    return _written(analysis, rows, analysis.n)


def delete(analysis: Analysis, index: int) -> Changes:
    return _written(analysis, np.delete(_rows(analysis, index), index, axis=0), analysis.n - 1)


def clear(analysis: Analysis) -> Changes:
    changes = _typed(analysis, _rows(analysis)[:0], 0) | _fixed_bases(analysis)
    return changes | {"truth": None, "weight_range": None}


def _rows(analysis: Analysis, index: int | None = None) -> Array:
    """Return the inputs, y, and each row's index. A row that is edited gets NaN for that."""
    if reason := obstacle(analysis):
        raise InputError(reason)
    if index is not None and not 0 <= index < analysis.n:
        raise InputError(f"There is no point {index + 1} any more.")
    return np.column_stack([analysis.data.x, analysis.data.y, np.arange(len(analysis.data))])


def _written(analysis: Analysis, rows: Array, n: int) -> Changes:
    process = generator(analysis.state)
    if process is None:
        return _typed(analysis, rows, n) | _fixed_bases(analysis)
    edits = analysis.source.edits.leading_to(rows, process.rows)
    changes: Changes = {"removed": edits.removed or None, "placed": edits.placed or None, "n": n}
    return changes | {"x_range": None, "y_range": None} | _fixed_bases(analysis)


def _typed(analysis: Analysis, rows: Array, n: int) -> Changes:
    """Other data drop the keys that belong to the old; an edit gives them again."""
    state, data = analysis.state, analysis.data
    names = ["x", *(f"x{i + 2}" for i in range(len(data.inputs) - 1)), "y"]
    changes: Changes = dict(zip(names, rows[:, :-1].T.tolist(), strict=True))
    changes["n"] = n if n < len(rows) else None
    changes["truth"] = data.truth is not None or None
    kept = ("target", "inputs", "at", "probe", "weight_range")
    changes |= {name: getattr(state, name) for name in kept}
    return changes | {"effect": state.effect or None}


def _fixed_bases(analysis: Analysis) -> Changes:
    """The bases must not move with the points."""
    state, data = analysis.state, analysis.data
    if len(data.inputs) > 1 or not set(state.basis) - set(POWERS):
        return {}
    return {"domain": state.domain or domain(data.x[:, 0])}
