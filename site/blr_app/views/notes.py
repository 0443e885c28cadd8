"""What the reader should know about this fit."""

from blr_app.analysis import Analysis
from blr_app.data.questions import Asking
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    for note in analysis.notes:
        if isinstance(note, Asking):
            from blr_app.views.held import with_effects  # Few figures ever ask anything.

            return {"template": "held", "asked": with_effects(analysis, note)}
    return {"notes": analysis.notes}
