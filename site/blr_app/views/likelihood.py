"""The likelihood of two weights; one point at a time, that of the latest point alone."""

from blr_app.analysis import Analysis
from blr_app.analysis.plane import plane_of
from blr_app.ui.canvas import Canvas
from blr_app.views.surface import draw_surface


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    plane = plane_of(analysis)
    remark = f"of point {analysis.n:,}" if plane.stepping else ""
    marks = ("truth", "maximum_likelihood", "probe")
    return draw_surface(analysis, canvas, "likelihood", plane.likelihood, marks, remark)
