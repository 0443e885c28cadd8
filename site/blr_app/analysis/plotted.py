"""Where each row stands in the data plot, whether it counts or was left out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import blr_core as blr
from blr_app.analysis import left_out, section
from blr_app.analysis.analysis import Analysis
from blr_app.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Plotted:
    """`index` is each row's place in the data, from 0."""

    index: NDArray[np.intp]
    x: Array
    y: Array
    errors: Array | None


def by_group(analysis: Analysis) -> bool:
    """Tell whether the plot has the rows as they are, with a curve for each group."""
    data = analysis.data
    return not analysis.state.adjusted and (len(data.inputs) > 1 or data.discrete[0])


def used(analysis: Analysis, grouped: bool) -> Plotted:
    return _plotted(analysis, analysis.data, section.drawn_rows(analysis.n), grouped)


def unused(analysis: Analysis, grouped: bool) -> Plotted | None:
    """Return the rows that the user left out, one by one or by a condition."""
    rows = left_out.drawn(analysis)
    if not rows:
        return None
    chosen = np.isfinite(analysis.design.features(rows.x)).all(axis=1)
    if analysis.n < len(analysis.data):
        chosen &= rows.index < analysis.data.index[analysis.n]
    return _plotted(analysis, rows, np.flatnonzero(chosen), grouped) if chosen.any() else None


def all_rows(analysis: Analysis) -> list[Plotted]:
    grouped = by_group(analysis)
    return list(filter(None, (used(analysis, grouped), unused(analysis, grouped))))


def picked(analysis: Analysis) -> Plotted | None:
    """Return the row that is pointed at, even if it is not among those drawn of a long table."""
    for rows in filter(None, (analysis.data, left_out.drawn(analysis))):
        found = np.flatnonzero(rows.index == (analysis.state.row or 0) - 1)
        if len(found) and np.isfinite(analysis.design.features(rows.x[found])).all():
            return _plotted(analysis, rows, found, by_group(analysis))
    return None


def _plotted(
    analysis: Analysis, rows: blr.Rows, chosen: slice | NDArray[np.intp], grouped: bool
) -> Plotted:
    x, y, index = rows.x[chosen], rows.y[chosen], rows.index[chosen]
    errors = None if rows.errors is None else rows.errors[chosen]
    if grouped:
        from blr_app.analysis.grouped import Grouped

        return Plotted(index, Grouped(analysis).places(x, index), y, errors)
    return Plotted(index, x[:, analysis.state.effect], section.adjusted(analysis, x, y), errors)
