"""The data plot: the points, and what the model believes about the curve through them."""

import numpy as np

from blr_app.analysis import Analysis, plotted, section
from blr_app.analysis.axis_ranges import around
from blr_app.analysis.cases import settings
from blr_app.analysis.normal_noise import with_normal_noise
from blr_app.analysis.section import Points, Section
from blr_app.data import editing
from blr_app.data.store import has_table
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Colour, Style
from blr_app.ui.wording import counted, number, percent
from blr_app.views.marks import data_axes, draw_points


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state, chart = analysis.state, canvas.chart("data")
    several, grouped = len(analysis.data.inputs) > 1, plotted.by_group(analysis)
    keys, held = ["effect", "adjusted"] * several, list(range(len(analysis.data.inputs)))
    crowded = ""
    if grouped:
        from blr_app.views.grouped import draw_groups

        groups = draw_groups(chart, analysis)
        held, crowded = groups.held, "" if groups.banded else groups.split_by
        keys[1:1] = ["colour"] * (len(groups.colourable) > 1)
    else:
        _along_one_input(chart, analysis, canvas)
    if state.row and (row := plotted.picked(analysis)):
        ring = Style("probe", 0, 2, edge=1, size=17, on_top=True)
        chart.points("picked", "", row.x, row.y, ring)
    editable = not grouped and editing.by_pointer(analysis) and chart.shows("points")
    beside = several and state.lead != "answer"
    places = settings(analysis) if several and canvas.words and not analysis.trouble else []
    return {
        "chart": chart,
        "fitted": _observed_against_predicted(canvas, analysis) if beside else None,
        "editable": editable and not (state.lead == "answer" and has_table(state)),
        "controls": canvas.controls(analysis, *keys),
        "held": [text for j, text in enumerate(places) if j in held and j != state.effect],
        "grouped": grouped,
        "crowded": "" if analysis.trouble else crowded,
    }


def _along_one_input(chart: Chart, analysis: Analysis, canvas: Canvas) -> None:
    state, data = analysis.state, analysis.data
    points = section.points(analysis)
    across = data_axes(chart, analysis, _description(analysis) if canvas.words else "")
    if not analysis.trouble:
        _belief(chart, analysis, across)
    if data.truth is not None:
        chart.line("truth", "Truth", across.x, data.truth(across.x), Style("ink", 0.8, 1.2, True))
    if chart.shows("least_squares") and analysis.plotted_least_squares is not None:
        fit = across.through(analysis.plotted_least_squares)
        chart.line(
            "least_squares", "Least squares", across.x, fit, Style("likelihood", dashed=True)
        )
    if state.probe is not None:
        _probe(chart, analysis, across, points)
    if state.step and analysis.n and len(points.x) == analysis.n:
        ring = Style("likelihood", 0, 2.5, edge=1, size=17)
        chart.points("latest", "Latest point", points.x[-1], points.y[-1], ring)
    draw_points(chart, analysis, points)


def _belief(chart: Chart, analysis: Analysis, across: Section) -> None:
    level, x = analysis.state.level, across.x
    straight = analysis.straight and not across.variable.levels
    ends = [0, -1] if straight else slice(None)  # Long strokes are quicker than many short ones.
    name: Colour = "posterior" if analysis.n else "prior"
    low, high = across.prediction.interval(level)
    label = f"New observation, {percent(level)}"
    chart.band("predictive_band", label, x, low, high, Style("prediction", 0.14))
    low, high = across.curve.interval(level)
    chart.band("curve_band", f"Curve, {percent(level)}", x, low, high, Style(name, 0.2))
    if chart.shows("plug_in"):
        style = Style("prediction", width=1.5, dashed=True)
        chart.lines("plug_in", "Plug-in band", x, across.plug_in.interval(level), style)
    if normal := with_normal_noise(analysis):
        mean = across.features[ends] @ normal.posterior.weights.mean
        chart.line("normal_mean", "With normal noise", x[ends], mean, Style("likelihood"))
    if chart.shows("samples") and not analysis.model.formula.group:
        chart.lines(
            "samples", "Sampled curves", x[ends], across.samples[:, ends], Style(name, 0.45, 1)
        )
    chart.line("mean", f"{name.title()} mean", x, across.curve.mean, Style(name, width=2.5))


def _probe(chart: Chart, analysis: Analysis, across: Section, points: Points) -> None:
    weights = np.array(analysis.state.probe)
    ends = (points.y, points.y - section.misses(analysis, weights))
    if len(points.x) <= 400:  # More would be a solid smear.
        chart.segments("residuals", "", (points.x, points.x), ends, Style("probe", 0.6, 1))
    chart.line(
        "probe_curve", "Probe, with residuals", across.x, across.through(weights), Style("probe")
    )


def _observed_against_predicted(canvas: Canvas, analysis: Analysis) -> Chart | None:
    if analysis.trouble:
        return None
    rows, name = section.drawn_rows(analysis.n), analysis.data.target.name
    observed, predicted = analysis.data.y[rows], analysis.curve(analysis.data.x[rows]).mean
    span = around(analysis.data.ranges[-1], predicted)
    chart = canvas.chart("fitted")
    text = f"Observed against predicted {name}, for {counted(len(observed), 'row')}."
    span, _ = chart.axes(Axis(span, f"predicted {name}"), Axis(span, "observed"), text)
    chart.line("equal", "Equal", span, span, Style("posterior"))
    label = "Rows" if len(observed) == analysis.n else f"{len(observed):,} of {analysis.n:,} rows"
    chart.points("fitted", label, predicted, observed, Style("ink", 0.5, size=4))
    return chart


def _description(analysis: Analysis) -> str:
    data = analysis.data
    across = data.inputs[analysis.state.effect].name
    noun = "adjusted point" if section.adjusts(analysis) else "point"
    start = f"{counted(analysis.n, noun)} of {data.target.name} against {across}"
    if analysis.trouble:
        return f"{start}, with no fitted curve."
    low, high = analysis.curve(analysis.at[None]).interval(analysis.state.level)
    return (
        f"{start}, with the model's curve and its bands. At {across} ="
        f" {number(analysis.at[analysis.state.effect])} the curve lies between"
        f" {number(low[0], 3, beside=high[0] - low[0])} and"
        f" {number(high[0], 3, beside=high[0] - low[0])}."
    )
