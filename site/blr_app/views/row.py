"""The row that is pointed at, with its influence, and the rows that were left out by choice."""

from blr_app.analysis import Analysis, row_facts
from blr_app.data import editing
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    return {
        "row": row_facts.pointed_at(analysis),
        "rows": editing.seen(analysis),
        "box": canvas.controls(analysis, "row")[0],
        "fitted": not (analysis.trouble or analysis.model.formula.group),
    }
