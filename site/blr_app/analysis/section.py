"""The model along one input, with any others held at `at`: what a plot of y against x shows."""

from functools import cached_property

import numpy as np

import blr_core as blr
from blr_app.analysis import left_out
from blr_app.analysis.analysis import Analysis
from blr_app.analysis.axis_ranges import Span, around
from blr_app.data.dataset import Array, Variable
from blr_core.diagnostics.residuals import Points as Points

MOST_DRAWN = 2500
SAMPLED_CURVES = 8
MOST_GROUPS = 60
_ROUGH = 400
_FEW = 50


def drawn_rows(n: int) -> slice | np.ndarray:
    """Choose the rows to draw: all, or a fixed scatter that no period in the data matches."""
    if n <= MOST_DRAWN:
        return slice(0, n)
    steps = np.arange(MOST_DRAWN)
    return ((steps + steps**2 * 0.6180339887498949 % 1) * (n / MOST_DRAWN)).astype(np.intp)


def points(analysis: Analysis) -> Points:
    """Return the rows to draw. With several inputs, y is moved to where the others are held."""
    rows = drawn_rows(analysis.n)
    x, y = analysis.data.x[rows], analysis.data.y[rows]
    return Points(x[:, analysis.state.effect], adjusted(analysis, x, y))


def adjusts(analysis: Analysis) -> bool:
    """Tell whether a plot along one input moves its points."""
    return len(analysis.data.inputs) > 1 and not analysis.trouble


def adjusted(analysis: Analysis, x: Array, y: Array) -> Array:
    """Return y as if each row's other inputs had the values at which they are held."""
    if not (adjusts(analysis) and len(y)):
        return y
    held = _held(analysis, x[:, analysis.state.effect])
    return y + analysis.curve(held).mean - analysis.curve(x).mean


def in_the_end(analysis: Analysis) -> Analysis:
    """Return the analysis once every row has been seen."""
    rows = len(analysis.data)
    return analysis if analysis.n == rows else Analysis(analysis.state.put({"n": rows}), analysis)


def spans(analysis: Analysis, adjusted: bool = True) -> tuple[Span, Span]:
    """Return axes that hold every row, seen or not, so that they stay as rows are revealed."""
    state, data = analysis.state, analysis.data
    xs, ys = [*data.ranges[state.effect]], [*data.ranges[-1]]
    if not len(data):
        xs, ys = [-1, 1], [-1, 1]
    for rows in filter(
        None, (data if data.errors is not None else None, left_out.framed(analysis))
    ):
        some = drawn_rows(len(rows))
        y, reach = rows.y[some], 0 if rows.errors is None else rows.errors[some]
        xs = [min(xs[0], rows.ranges[state.effect][0]), max(xs[1], rows.ranges[state.effect][1])]
        ys += [(y - reach).min(), (y + reach).max()]
    if state.at is not None:
        xs.append(analysis.at[state.effect])
        if not analysis.trouble and not xs[0] <= xs[-1] <= xs[1]:
            ys.append(analysis.curve(analysis.at[None]).mean[0])
    levels = levels_shown(analysis)
    if adjusted and data.inputs[1:] and analysis.n and not analysis.trouble:
        # With the other inputs held, points follow a curve that may leave the range of y.
        across = np.array(levels, float) if levels else np.linspace(*data.ranges[state.effect], 9)
        curve = analysis.curve(_held(analysis, across)).mean
        scatter = 2 * min(analysis.fit.typical_noise, data.sds[-1])
        ys += [curve.min() - scatter, curve.max() + scatter]
    tight = state.lead == "answer" and not data.inputs[1:]  # Its bands get their room below.
    x_span = (levels[0] - 0.5, levels[-1] + 0.5) if levels else _span(analysis, "x_range", xs, 0.04)
    y_span = _span(analysis, "y_range", ys, 0.3 if len(data) < _FEW and not tight else 0.08)
    if state.y_range is None and 0 < len(data) < _FEW and not data.inputs[1:]:
        y_span = _with_bands(in_the_end(analysis), y_span)
    return x_span, y_span


def _with_bands(analysis: Analysis, span: Span) -> Span:
    """Make room for the bands at the points, which are far wider than they if σ is in doubt."""
    if analysis.trouble:
        return span
    low, high = around(analysis.predict(analysis.x).interval(analysis.state.level))
    return min(low, span[0]), max(high, span[1])


def _span(analysis: Analysis, key: str, values: list[float], margin: float) -> Span:
    ends = getattr(analysis.state, key)
    if ends is None or (
        key == "x_range" and analysis.state.effect and key not in analysis.state.given
    ):
        return around(values, margin=margin)
    if key in analysis.state.given or (ends[0] <= min(values) and max(values) <= ends[1]):
        return ends[0], ends[1]
    return around(values, ends, margin=0.02)


class Section:
    """Curves across a span of the input shown. For a text input they are a step at each level.

    `rough` curves, for a step of a drag, have at most a point for every other pixel.
    """

    def __init__(self, analysis: Analysis, span: Span, rough: bool = False) -> None:
        self.analysis = analysis
        self.variable: Variable = analysis.data.inputs[analysis.state.effect]
        if self.variable.levels:
            self._places = np.repeat(np.array(levels_shown(analysis), dtype=float), 2)
            self.x = self._places + np.resize([-0.5, 0.5], len(self._places))
        else:
            count = resolution(analysis, span)
            self.x = self._places = np.linspace(*span, min(count, _ROUGH) if rough else count)
            if not analysis.straight:  # A formula may have no value past the data, as sqrt has not.
                self.x = self._places = self.x[analysis.design.defined(_held(analysis, self.x))]
        self.cases = _held(analysis, self._places)

    @cached_property
    def features(self) -> Array:
        return self.analysis.design.features(self.cases)

    @property
    def raw_features(self) -> Array:
        return self.analysis.design.features(self.cases, raw=True)

    @cached_property
    def curve(self) -> blr.Pointwise:
        return self.analysis.fitted.curve_at(self.cases, self.features)

    @cached_property
    def prediction(self) -> blr.Pointwise:
        return self.analysis.fitted.predict_at(self.cases, curve=self.curve)

    @property
    def plug_in(self) -> blr.Pointwise:
        return plug_in(self.analysis, self.curve)

    @property
    def samples(self) -> Array:
        """Sampled curves. With a group effect, they are those of the average group."""
        weights = self.analysis.posterior.weights.sample(SAMPLED_CURVES, self.analysis.state.seed)
        return weights @ self.features.T

    def through(self, weights: Array) -> Array:
        """Return the curve of weights that are in the data's units."""
        return self.features @ self.analysis.design.to_working(weights)


def plug_in(analysis: Analysis, curve: blr.Pointwise) -> blr.Pointwise:
    """Return the prediction if the most probable weights, and σ, were taken to be certain."""
    noise = np.full(len(curve.mean), analysis.fit.typical_noise)
    return blr.Pointwise(curve.mean, noise, analysis.model.tails)


def levels_shown(analysis: Analysis) -> range:
    """Return the levels on the x axis. Of very many groups, the page that has the chosen one."""
    column = analysis.state.effect
    variable = analysis.data.inputs[column]
    if not variable.grouping:
        return range(len(variable.levels))
    first = max(int(analysis.at[column]), 0) // MOST_GROUPS * MOST_GROUPS
    return range(first, min(first + MOST_GROUPS, len(variable.levels)))


def misses(analysis: Analysis, weights: Array) -> Array:
    """Return y − wᵀψ(x) at the rows that are drawn, for weights in the data's units."""
    rows, design = drawn_rows(analysis.n), analysis.design
    return analysis.data.y[rows] - design.features(analysis.data.x[rows]) @ design.to_working(
        weights
    )


def _held(analysis: Analysis, values: Array) -> Array:
    if len(analysis.data.inputs) == 1:
        return values[:, None]
    rows = np.empty((len(values), len(analysis.at)))
    rows[:] = analysis.at
    rows[:, analysis.state.effect] = values
    return rows


def resolution(analysis: Analysis, span: Span) -> int:
    """Return enough points to follow the finest wiggle of the bases, and no more than pixels."""
    shown, length = analysis.data.inputs[analysis.state.effect].expression, span[1] - span[0]
    steps = [b.step for b in analysis.design.blocks if b.step and b.factor.source == shown]
    # Each point of a mixture's band is a search, and a straight line's band bends only gently.
    fewest = 16 if analysis.straight and not analysis.model.is_conjugate else 64
    return round(min(length / min([length / fewest, *steps]), 1200)) + 1
