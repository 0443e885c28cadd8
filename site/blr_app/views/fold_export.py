"""The ways to take a fit away."""

from blr_app.analysis import Analysis
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    return {}
