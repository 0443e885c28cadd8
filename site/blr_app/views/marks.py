"""Axes and points that every plot of y against x shares."""

from blr_app.analysis import Analysis, section
from blr_app.analysis.axis_ranges import Span
from blr_app.analysis.section import Points, Section
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.date_ticks import date_ticks
from blr_app.ui.style import Style
from blr_app.ui.wording import number


def input_axis(analysis: Analysis) -> Axis:
    variable = analysis.data.inputs[analysis.state.effect]
    span = section.spans(analysis)[0]
    ticks = {float(code): level for code, level in enumerate(variable.levels)}
    return Axis(span, variable.name, ticks or calendar_ticks(analysis, variable.name, span))


def calendar_ticks(analysis: Analysis, name: str, span: Span) -> dict[float, str] | None:
    """Return ticks for an axis if it is that of a column of dates."""
    table = analysis.source.table
    dated = table and name in table.names and table.column(name).kind == "date"
    return date_ticks(span) if dated else None


def settings(analysis: Analysis) -> list[str]:
    """Say where each input stands for the prediction, as in "species = Adelie"."""
    return [
        f"{v.column} = {v.levels[int(x)] if v.levels else number(v.from_model(x), 6)}"
        for v, x in zip(analysis.data.inputs, analysis.at, strict=True)
    ]


def data_axes(chart: Chart, analysis: Analysis, description: str) -> Section:
    up = Axis(section.spans(analysis)[1], analysis.data.target.name)
    span, _ = chart.axes(input_axis(analysis), up, description)
    return Section(analysis, span)


def draw_points(chart: Chart, analysis: Analysis, points: Points) -> None:
    count, rows = len(points.x), len(analysis.data)
    label = (
        "Points" if count == analysis.n else f"{count:,} of {analysis.n:,} points; all are fitted"
    )
    size, alpha = (8, 0.85) if rows <= 120 else (5, 0.55) if rows <= 600 else (3, 0.4)
    chart.points("points", label, points.x, points.y, Style("ink", alpha, size=size, on_top=True))
