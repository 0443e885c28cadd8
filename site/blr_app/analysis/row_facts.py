"""What there is to say about one row: its cells, and its influence or why it does not count."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import blr_core as blr
from blr_app.analysis import plotted
from blr_app.analysis.analysis import Analysis
from blr_app.analysis.axis_ranges import Span
from blr_app.data import editing
from blr_app.data.store import is_own_table
from blr_app.ui.wording import number
from blr_core.diagnostics.influence import influence
from blr_core.diagnostics.problems import LeftOut

_REACH = 20  # In pixels, as for a finger.


@dataclass(frozen=True, eq=False)
class RowFacts:
    """`place` counts from 0. A cell is a number, a level, or None if it is missing."""

    place: int
    in_file: int | None  # As a spreadsheet numbers it, which is how notes on reading name a row.
    cells: dict[str, float | str | None]
    lost: LeftOut | None
    leverage: float | None
    cooks_distance: float | None

    @property
    def title(self) -> str:
        other = self.in_file not in (None, self.place + 1)
        return f"Row {self.place + 1}" + f" (row {self.in_file} of the file)" * other

    @property
    def by_choice(self) -> bool:
        return self.lost is not None and self.lost.reason == "chosen"

    @property
    def values(self) -> str:
        texts = (
            f"{name} = {number(cell, 6) if isinstance(cell, float) else cell or 'missing'}"
            for name, cell in list(self.cells.items())[-6:]
        )
        return ", ".join(texts)

    @property
    def standing(self) -> str:
        if self.lost:
            return f"Left out {self.lost.cause}."
        if self.leverage is None:
            return ""
        cook = f"Cook's distance {number(self.cooks_distance, 2)}"
        return f"Leverage {number(self.leverage, 2)}, {cook}."


def facts(analysis: Analysis, places: Sequence[int]) -> list[RowFacts]:
    """Describe some of the rows that have been seen."""
    data, columns = analysis.data, analysis.source.columns
    used = {p: i for p in places if (i := _among(data.index, p)) is not None and i < analysis.n}
    found = None if data.held else influence(analysis.fit, list(used.values()))
    pairs = (
        zip(found.leverage.tolist(), found.cooks_distance.tolist(), strict=True) if found else ()
    )
    sway = dict(zip(used, pairs, strict=False))
    names, table = editing.names(analysis), analysis.source.table
    numbers = table.row_numbers if table and is_own_table(analysis.state) else None
    return [
        RowFacts(
            place,
            None if numbers is None else int(numbers[place]),
            {name: _cell(columns[name], place) for name in names},
            next((each for each in data.left_out if _among(each.rows, place) is not None), None),
            *sway.get(place, (None, None)),
        )
        for place in places
    ]


def pointed_at(analysis: Analysis) -> RowFacts | None:
    row = analysis.state.row
    return facts(analysis, [row - 1])[0] if row and row <= editing.seen(analysis) else None


def most_influential(analysis: Analysis) -> int | None:
    """Return the place of the row with the largest Cook's distance."""
    found = influence(analysis.fit)
    if found is None or np.isnan(found.cooks_distance).all():
        return None
    return int(analysis.data.index[np.nanargmax(found.cooks_distance)])


def nearest(
    analysis: Analysis, x: float, y: float, spans: tuple[Span, Span], pixels: Sequence[float]
) -> int | None:
    """Return the place of the row that is drawn at a place in the data plot, if one is."""
    across, up = (size / (high - low) for size, (low, high) in zip(pixels, spans, strict=True))
    best, least = None, float(_REACH)
    for rows in plotted.all_rows(analysis):
        distances = np.hypot((rows.x - x) * across, (rows.y - y) * up)
        if len(distances) and distances.min() < least:
            best, least = int(rows.index[distances.argmin()]), float(distances.min())
    return best


def _among(rising: np.ndarray, place: int) -> int | None:
    at = int(np.searchsorted(rising, place))
    return at if at < len(rising) and rising[at] == place else None


def _cell(column: np.ndarray | blr.Labels, place: int) -> float | str | None:
    value = float((column.codes if isinstance(column, blr.Labels) else column)[place])
    if math.isnan(value):
        return None
    return column.levels[int(value)] if isinstance(column, blr.Labels) else value
