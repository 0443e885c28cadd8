"""The posterior over two weights."""

from blr_app.analysis import Analysis
from blr_app.analysis.plane import plane_of
from blr_app.ui.canvas import Canvas
from blr_app.ui.wording import counted
from blr_app.views.surface import MARKS, draw_surface


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    plane = plane_of(analysis)
    remark = f"after {counted(analysis.n, 'point')}" if plane.stepping else ""
    return draw_surface(analysis, canvas, "posterior", plane.posterior, tuple(MARKS), remark)
