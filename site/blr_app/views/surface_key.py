"""The legend and the controls that the three surfaces share."""

from blr_app.analysis import Analysis
from blr_app.ui.canvas import Canvas
from blr_app.views.surface import MARKS, marked


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    choosing = analysis.design.size > 2 and analysis.state.views is None
    has_map = "posterior" in (analysis.state.views or ["posterior"])
    return {
        "entries": [("points", *MARKS[m]) for m in marked(analysis) if has_map or m != "map"],
        "pair": canvas.controls(analysis, "pair")[0] if choosing else None,
    }
