"""The rows as they are, by group, with the places at which each group's curve is drawn."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from blr_app.analysis import answer, section
from blr_app.analysis.analysis import Analysis
from blr_app.analysis.cases import named
from blr_app.data.dataset import Array, Dataset

MOST_COLOURS = 6
MOST_WITH_BANDS = 12
MOST_CURVES = 60

_cells: WeakKeyDictionary[Dataset, dict[object, tuple[Array, Array]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Curve:
    """One mix of groups. `cases` are its inputs at each of `x`, and `colour` counts from 0."""

    x: Array
    cases: Array
    colour: int
    label: str


def values_of(analysis: Analysis, which: int) -> Array:
    """Return the values that a discrete input takes, in order."""
    levels = analysis.data.inputs[which].levels
    return np.arange(len(levels), dtype=float) if levels else np.array(analysis.data.ranges[which])


def _groups(analysis: Analysis) -> list[int]:
    discrete = analysis.data.discrete
    return [j for j in range(len(discrete)) if discrete[j] and j != analysis.state.effect]


def colourable(analysis: Analysis) -> list[int]:
    return [j for j in _groups(analysis) if len(values_of(analysis, j)) <= MOST_COLOURS]


def coloured(analysis: Analysis) -> int | None:
    """Return the input that has the colours: the user's, or the one in focus, or the first."""
    able, inputs = colourable(analysis), analysis.data.inputs
    wanted = [j for j in able if inputs[j].column == analysis.state.colour]
    told = answer.focus(analysis)
    return next(iter(wanted or [j for j in able if j == told] or able), None)


class Grouped:
    """Each mix of the `split` inputs that some row has gets a curve, across its own rows.

    The `held` inputs stand where they do for a prediction. On an axis of `categories`, the colours
    stand side by side.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.across = analysis, analysis.state.effect
        self.colourable, self.colour = colourable(analysis), coloured(analysis)
        self.colours = 1 if self.colour is None else len(values_of(analysis, self.colour))
        self.categories = analysis.data.discrete[self.across]
        self.split = [] if self.colour is None else [self.colour]
        for j in () if self.categories else _groups(analysis):
            wider = [*self.split, j]
            most = MOST_WITH_BANDS if self.split else MOST_CURVES
            if j not in self.split and len(values_of(analysis, j)) <= most:
                self.split = wider if len(self._cells(wider)[0]) <= most else self.split
        inputs = range(len(analysis.data.inputs))
        self.held = [j for j in inputs if j != self.across and j not in self.split]

    @property
    def banded(self) -> bool:
        """Whether the curves are few enough for each to have its bands."""
        return self.categories or len(self._cells(self.split)[0]) <= MOST_WITH_BANDS

    @property
    def split_by(self) -> str:
        return " and ".join(self.analysis.data.inputs[j].column for j in self.split)

    def colour_of(self, x: Array) -> NDArray[np.intp]:
        if self.colour is None:
            return np.zeros(len(x), dtype=np.intp)
        values = values_of(self.analysis, self.colour)
        return np.minimum(np.searchsorted(values, x[:, self.colour]), len(values) - 1)

    def places(self, x: Array, index: NDArray[np.intp]) -> Array:
        """Return where rows stand on the x axis. In a category, each has its own small offset."""
        if not self.categories:
            return x[:, self.across]
        offsets = (index * 0.6180339887498949 % 1 - 0.5) * 0.5 / self.colours
        return self._centres(x) + offsets

    def _centres(self, x: Array) -> Array:
        place = np.searchsorted(values_of(self.analysis, self.across), x[:, self.across])
        centres: Array = place + (self.colour_of(x) - (self.colours - 1) / 2) * 0.8 / self.colours
        return centres

    def curves(self, span: tuple[float, float]) -> list[Curve]:
        analysis, across = self.analysis, self.across
        split = [*self.split, across] if self.categories else self.split
        found = []
        mixes, reaches = self._cells(split)
        if shown := section.levels_shown(analysis):
            on_axis = (mixes[:, -1] >= shown[0]) & (mixes[:, -1] <= shown[-1])
            mixes, reaches = mixes[on_axis], reaches[on_axis]
        for mix, (low, high) in zip(mixes, reaches, strict=True):
            case = analysis.at.copy()
            case[split] = mix
            if self.categories:
                x = self._centres(case[None]) + np.array([-0.35, 0.35]) / self.colours
                cases = np.array([case, case])
            else:
                margin = (span[1] - span[0]) / 100
                ends = (low - margin, high + margin) if split else span
                x = np.linspace(ends[0], ends[1], section.resolution(analysis, ends))
                cases = np.tile(case, (len(x), 1))
                cases[:, across] = x
            defined = np.isfinite(analysis.design.features(cases)).all(axis=1)
            redundant = analysis.fit.regression.redundant
            if redundant and redundant.empty_cell:
                defined &= ~analysis.fit.regression.unsupported(np.nan_to_num(cases))
            label = ", ".join(
                f"{analysis.data.inputs[j].column} {named(analysis, j, case[j])}"
                for j in self.split
                if j != self.colour
            )
            if defined.any():
                colour = int(self.colour_of(case[None])[0])
                found.append(Curve(x[defined], cases[defined], colour, label))
        return found

    def _cells(self, split: list[int]) -> tuple[Array, Array]:
        """Return each mix of these inputs that occurs, and its rows' range on the x axis."""
        data, key = self.analysis.data, (self.across, *split)
        known = _cells.setdefault(data, {})
        if key not in known:
            codes = np.zeros(len(data), dtype=np.intp)
            for j in split:
                values = values_of(self.analysis, j)
                codes = codes * len(values) + np.searchsorted(values, data.x[:, j])
            _, first, cell = np.unique(codes, return_index=True, return_inverse=True)
            low, high = np.full(len(first), np.inf), np.full(len(first), -np.inf)
            np.minimum.at(low, cell, data.x[:, self.across])
            np.maximum.at(high, cell, data.x[:, self.across])
            known[key] = data.x[first][:, split], np.column_stack([low, high])
        return known[key]
