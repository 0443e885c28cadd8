"""Where rows that were left out would lie among those that count."""

import numpy as np
from numpy.typing import NDArray

from blr_core.model.columns import Column, Data, Labels, column_of
from blr_core.model.expressions import evaluate
from blr_core.model.rows import Rows, Selection
from blr_core.model.syntax import Expression, column


def outside(selection: Selection, rows: Rows, data: Data, places: NDArray[np.intp]) -> Rows:
    """Return some rows of the data, coded as `rows` are. Those with no such coding are dropped."""

    def cells(name: str, chosen: NDArray[np.intp]) -> Column:
        whole = column_of(data, name)
        if isinstance(whole, Labels):
            return Labels(whole.codes[chosen], whole.levels)
        return whole[chosen]

    def values(tree: Expression, chosen: NDArray[np.intp]) -> NDArray[np.float64]:
        known = {column(name): cells(name, chosen) for name in tree.columns}
        return evaluate(tree, known, len(chosen))

    target = selection.target
    y = values(target.source, places)
    if target.function:
        y = target.learn(values(target.source, rows.index)).expand(y)[:, 0]
    x = np.empty((len(places), len(rows.inputs)))
    for j, variable in enumerate(rows.inputs):
        named = selection.sources or selection.grouping  # Or else the input is the row's number.
        x[:, j] = variable.to_model(cells(variable.column, places)) if named else places + 1
    kept = np.isfinite(x).all(axis=1) & np.isfinite(y)
    errors = values(column(selection.errors), places[kept]) if selection.errors else None
    bars = None if errors is None else np.where(errors > 0, errors, 0.0)
    return Rows(x[kept], y[kept], rows.inputs, rows.target, places[kept], bars)
