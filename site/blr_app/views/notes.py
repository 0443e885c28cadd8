"""What the reader should know about this fit."""

from blr_app.analysis import Analysis
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    return {"notes": analysis.notes}
