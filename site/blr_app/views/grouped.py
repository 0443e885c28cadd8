"""The data plot with the rows as they are: a colour, a curve and bands for each group."""

from typing import cast

import numpy as np

import blr_core as blr
from blr_app.analysis import Analysis, plotted, section
from blr_app.analysis.cases import named
from blr_app.analysis.grouped import Curve, Grouped, values_of
from blr_app.analysis.normal_noise import with_normal_noise
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Colour, Marker, Style
from blr_app.ui.wording import counted, percent, shortened
from blr_app.views.marks import (
    calendar_ticks,
    dots,
    draw_error_bars,
    draw_left_out,
    sampled,
    ticked,
)

_MARKERS: tuple[Marker, ...] = ("circle", "triangle", "square", "diamond", "circle", "triangle")


def draw_groups(chart: Chart, analysis: Analysis) -> Grouped:
    groups, data = Grouped(analysis), analysis.data
    span = _axes(chart, analysis, groups)
    curves = [] if analysis.trouble else groups.curves(span)
    if groups.banded:
        _bands(chart, analysis, groups, curves)
    _curves(chart, analysis, groups, curves)
    points = plotted.used(analysis, grouped=True)
    draw_error_bars(chart, points.x, points.y, points.errors)
    draw_left_out(chart, plotted.unused(analysis, grouped=True))
    colours = groups.colour_of(data.x[section.drawn_rows(analysis.n)])
    size, alpha = dots(len(data))
    for k in reversed(range(groups.colours)) if chart.shows("points") else ():
        mine, name, label = colours == k, "points", sampled(analysis, "Rows")
        if groups.colour is not None:
            level = named(analysis, groups.colour, values_of(analysis, groups.colour)[k])
            name, label = f"points_{k}", f"{data.inputs[groups.colour].column} = {level}"
        style = Style(_colour(groups, k, "ink"), alpha, size=size, marker=_MARKERS[k], on_top=True)
        chart.points(name, shortened(label, 60), points.x[mine], points.y[mine], style)
    return groups


def _colour(groups: Grouped, k: int, alone: Colour) -> Colour:
    return alone if groups.colour is None else cast(Colour, f"group-{k + 1}")


def _axes(chart: Chart, analysis: Analysis, groups: Grouped) -> tuple[float, float]:
    data, (across, up) = analysis.data, section.spans(analysis, adjusted=False)
    variable = data.inputs[groups.across]
    ticks = calendar_ticks(analysis, variable.name, across)
    if groups.categories:
        values = values_of(analysis, groups.across)
        shown = section.levels_shown(analysis) or range(len(values))
        ticks = {float(i): named(analysis, groups.across, values[i]) for i in ticked(shown)}
        across = (shown[0] - 0.5, shown[-1] + 0.5)
    by = groups.split_by
    fitted = "a curve" + " and its bands" * groups.banded + f" for each {by}" * bool(by)
    fitted = "no fitted curve" if analysis.trouble else fitted
    text = f"{counted(analysis.n, 'row')} of {data.target.name} against {variable.name}"
    axes = Axis(across, variable.name, ticks), Axis(up, data.target.name)
    return chart.axes(*axes, f"{text}, with {fitted}.")[0]


def _bands(chart: Chart, analysis: Analysis, groups: Grouped, curves: list[Curve]) -> None:
    level = analysis.state.level
    layers: tuple[tuple[str, str, Colour, float], ...] = (
        ("predictive_band", "New observation", "prediction", 0.07),
        ("curve_band", "Mean" if groups.categories else "Curve", "posterior", 0.22),
    )
    for layer, label, alone, alpha in layers:
        if not (chart.shows(layer) and curves):
            continue
        of = analysis.curve if layer == "curve_band" else analysis.predict
        low, high = of(np.vstack([curve.cases for curve in curves])).interval(level)
        cuts = np.cumsum([len(curve.x) for curve in curves])[:-1]
        edges = list(zip(curves, np.split(low, cuts), np.split(high, cuts), strict=True))
        for k in sorted({curve.colour for curve in curves}):
            xs = [np.concatenate([c.x, c.x[::-1]]) for c, _, _ in edges if c.colour == k]
            ys = [np.concatenate([low, high[::-1]]) for c, low, high in edges if c.colour == k]
            chart.shapes(f"{layer}_{k}", "", xs, ys, Style(_colour(groups, k, alone), alpha))
        key = Style(alone if groups.colour is None else "muted", alpha)
        chart.legend.append(("band", f"{label}, {percent(level)}", key))


def _curves(chart: Chart, analysis: Analysis, groups: Grouped, curves: list[Curve]) -> None:
    state, few = analysis.state, groups.banded
    weights = {"least_squares": analysis.plotted_least_squares, "probe_curve": state.probe}
    styles = {"least_squares": Style("likelihood", dashed=True), "probe_curve": Style("probe")}
    if not curves:
        return
    cuts = np.cumsum([len(curve.x) for curve in curves])[:-1]
    means = np.split(analysis.curve(np.vstack([curve.cases for curve in curves])).mean, cuts)
    for k in sorted({curve.colour for curve in curves}):
        colour = _colour(groups, k, "posterior" if analysis.n else "prior")
        mine = [(c, mean) for c, mean in zip(curves, means, strict=True) if c.colour == k]
        xs = [c.x for c, _ in mine]
        if chart.shows("plug_in"):
            bands = [_plug_in(analysis, mean) for _, mean in mine]
            dashes = Style(colour, width=1, dashed=True)
            chart.paths(f"plug_in_{k}", "", xs * 2, [b[i] for i in (0, 1) for b in bands], dashes)
        if chart.shows("samples") and not analysis.model.formula.group:
            draws = analysis.weights.sample(section.SAMPLED_CURVES, state.seed)
            ys = [_through(analysis, c, w) for w in draws for c, _ in mine]
            chart.paths(f"samples_{k}", "", xs * len(draws), ys, Style(colour, 0.4, 1))
        if chart.shows("mean"):
            style = Style(colour, width=2.2) if few else Style(colour, 0.6, 1)
            chart.paths(f"mean_{k}", "", xs, [mean for _, mean in mine], style)
    if chart.shows("mean") and (normal := with_normal_noise(analysis)):
        ys = [normal.curve_at(curve.cases).mean for curve in curves]
        xs = [curve.x for curve in curves]
        chart.paths("normal_mean", "With normal noise", xs, ys, Style("likelihood"))
    for name, label in (("least_squares", "Least squares"), ("probe_curve", "Probe")):
        if (w := weights[name]) is not None and chart.shows(name):
            ys = [_through(analysis, curve, np.array(w)) for curve in curves]
            chart.paths(name, label, [curve.x for curve in curves], ys, styles[name])
    # The curves of one colour are named at their left ends.
    first = [(c, m) for c, m in zip(curves, means, strict=True) if c.label and c.colour == 0]
    if first and few and chart.shows("mean"):
        x, y = np.transpose([(c.x[0], mean[0]) for c, mean in first])
        labels = [shortened(curve.label, 30) for curve, _ in first]
        chart.texts("curve_names", x, y, labels, Style("ink", on_top=True))


def _plug_in(analysis: Analysis, mean: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return section.plug_in(analysis, blr.Pointwise(mean, 0.0)).interval(analysis.state.level)


def _through(analysis: Analysis, curve: Curve, weights: np.ndarray) -> np.ndarray:
    heights: np.ndarray = analysis.design.features(curve.cases) @ analysis.design.to_working(
        weights
    )
    return heights
