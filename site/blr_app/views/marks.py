"""Axes and points that every plot of y against x shares."""

from blr_app.analysis import Analysis, plotted, section
from blr_app.analysis.axis_ranges import Span
from blr_app.analysis.plotted import Plotted
from blr_app.analysis.section import Points, Section
from blr_app.data.dataset import Array
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.date_ticks import date_ticks
from blr_app.ui.style import Style


def input_axis(analysis: Analysis) -> Axis:
    variable = analysis.data.inputs[analysis.state.effect]
    span = section.spans(analysis)[0]
    codes = section.levels_shown(analysis)
    ticks = {float(code): variable.levels[code] for code in ticked(codes)}
    return Axis(span, variable.name, ticks or calendar_ticks(analysis, variable.name, span))


def ticked(levels: range) -> range:
    """Return the levels that get a label: all, unless they would crowd any screen."""
    return levels[:: 1 + len(levels) // 31]


def calendar_ticks(analysis: Analysis, name: str, span: Span) -> dict[float, str] | None:
    """Return ticks for an axis if it is that of a column of dates."""
    table = analysis.source.table
    dated = table and name in table.names and table.column(name).kind == "date"
    return date_ticks(span) if dated else None


def data_axes(chart: Chart, analysis: Analysis, description: str) -> Section:
    up = Axis(section.spans(analysis)[1], analysis.data.target.name)
    span, _ = chart.axes(input_axis(analysis), up, description)
    return Section(analysis, span, rough=chart.dragging)


def draw_points(chart: Chart, analysis: Analysis, points: Points) -> None:
    """Draw the rows of a plot along one input, with any error bars and any that are left out."""
    if analysis.data.errors is not None:
        errors = analysis.data.errors[section.drawn_rows(analysis.n)]
        draw_error_bars(chart, points.x, points.y, errors)
    draw_left_out(chart, plotted.unused(analysis, grouped=False))
    label = sampled(analysis, "Adjusted points" if section.adjusts(analysis) else "Points")
    size, alpha = dots(len(analysis.data))
    chart.points("points", label, points.x, points.y, Style("ink", alpha, size=size, on_top=True))


def dots(rows: int) -> tuple[float, float]:
    """Return the size and the opacity that suit so many points."""
    return (8, 0.85) if rows <= 120 else (5, 0.55) if rows <= 600 else (3, 0.4)


def sampled(analysis: Analysis, label: str) -> str:
    if analysis.n <= section.MOST_DRAWN:
        return label
    return f"{section.MOST_DRAWN:,} of {analysis.n:,} {label.lower()}; all are fitted"


def draw_error_bars(chart: Chart, x: Array, y: Array, errors: Array | None) -> None:
    if errors is not None and chart.shows("points"):
        ends, style = (y - errors, y + errors), Style("ink", 0.7, 1.2)
        chart.segments("error_bars", "Error bars, ±1 SD", (x, x), ends, style)


def draw_left_out(chart: Chart, rows: Plotted | None) -> None:
    if rows is None or not chart.shows("points"):
        return
    if rows.errors is not None:
        ends = (rows.y - rows.errors, rows.y + rows.errors)
        chart.segments("left_out_bars", "", (rows.x, rows.x), ends, Style("muted", 0.4, 1))
    size, alpha = dots(len(rows.x))
    style = Style("muted", 0, 1.4, edge=alpha, marker="x", size=size + 2)
    chart.points("left_out", "Left out", rows.x, rows.y, style)
