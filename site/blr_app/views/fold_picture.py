"""The controls of what is drawn."""

from blr_app.analysis import Analysis
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    keys = ("level", "zoom", "hide", "probe", "x_range", "y_range", "lead")
    return {"template": "fold", "controls": canvas.controls(analysis, *keys)}
