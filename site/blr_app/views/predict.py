"""The predictive density over x, and its cross-section at the chosen x."""

import numpy as np

import blr_core as blr
from blr_app.analysis import Analysis, needs, section
from blr_app.analysis.axis_ranges import around
from blr_app.analysis.forecast import Forecast, shades
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style
from blr_app.ui.wording import counted, number, percent
from blr_app.views.marks import data_axes, draw_points

NEEDS = (needs.posterior,)


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    forecast, level = Forecast(analysis), analysis.state.level
    parts = {"weights": forecast.curve, "noise": forecast.noise, "total": forecast.prediction}
    heavy = bool(np.isinf(forecast.prediction.sd[0]))
    return {
        "heavy": heavy,
        "mixed": None if analysis.model.is_conjugate else analysis.model,
        "variances": {name: (p.scale if heavy else p.sd)[0] ** 2 for name, p in parts.items()},
        "notes": analysis.prediction_notes,
        "share": forecast.share_of_weights,
        "mean": forecast.curve.mean[0],
        "scale": forecast.curve.scale[0],
        "intervals": {
            "The curve": np.ravel(forecast.curve.interval(level)),
            "A new observation": np.ravel(forecast.prediction.interval(level)),
            "Plug-in": np.ravel(forecast.plug_in.interval(level)),
        },
        "latest": forecast.draws[-1] if analysis.state.draws else None,
        "surface": _surface(canvas.chart("predictive_surface"), analysis),
        "cut": _cross_section(canvas.chart("cross_section"), analysis, forecast),
        "controls": canvas.controls(analysis, "at", "draws"),
    }


def _surface(chart: Chart, analysis: Analysis) -> Chart:
    text = "The density of a new observation at each input, as the strength of a shade."
    across, level = data_axes(chart, analysis, text), analysis.state.level
    low, high = shades(across.prediction)
    outline = np.concatenate([across.x, across.x[::-1]])
    bands = list(np.hstack([low, high[:, ::-1]]))
    chart.shapes("density", "Density", [outline] * len(bands), bands, Style("prediction", 0.11))
    edge = Style("prediction", width=1.2)
    chart.lines(
        "interval", f"{percent(level)} band", across.x, across.prediction.interval(level), edge
    )
    dashes = Style("muted", width=1.5, dashed=True)
    chart.lines("plug_in_band", "Plug-in band", across.x, across.plug_in.interval(level), dashes)
    at, (bottom, top) = analysis.at[analysis.state.effect], chart.spans[1]
    chart.segments("cut", "", (at, at), (bottom, top), Style("probe", width=1.5))
    handle = Style("probe", marker="triangle", size=16)
    chart.points("at", "Chosen x: drag it", at, bottom + (top - bottom) / 20, handle)
    draw_points(chart, analysis, section.points(analysis))
    return chart


def _cross_section(chart: Chart, analysis: Analysis, forecast: Forecast) -> Chart:
    mean, scale = forecast.prediction.mean[0], forecast.prediction.scale[0]
    peak = np.exp(forecast.prediction.logpdf(mean))[0]
    name = analysis.data.target.name
    span, (_, top) = chart.axes(
        Axis(around(mean - 4 * scale, mean + 4 * scale, margin=0), name),
        Axis((0, around(0, 1.5 * peak)[1]), "density"),
        f"The density of a new {name} at the chosen input, centred on {number(mean)}.",
    )
    if analysis.state.draws:
        edges, heights = forecast.pile(span)
        label = counted(analysis.state.draws, "draw")
        style = Style("prediction", 0.25, 0.5, edge=0.5)
        chart.boxes("pile", label, (edges[:-1], edges[1:]), (0, heights), style)

    def density(name: str, label: str, of: blr.Pointwise, style: Style) -> None:
        near = of.mean + of.scale * np.linspace(-4, 4, 61)
        y = np.sort(np.concatenate([np.linspace(*span, 81), near]))
        chart.line(name, label, y, np.minimum(np.exp(of.logpdf(y)), 2 * top), style)

    density("plug_in_density", "Plug-in", forecast.plug_in, Style("muted", width=1.5, dashed=True))
    density("curve_density", "The curve", forecast.curve, Style("posterior", width=1.2))
    density("exact", "New observation", forecast.prediction, Style("prediction", width=2.5))
    return chart
