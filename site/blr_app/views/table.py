"""The points as a table that can be edited, which also serves keyboards and screen readers."""

from blr_app.analysis import Analysis
from blr_app.data import editing
from blr_app.ui.canvas import Canvas

_ROWS = 25


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    data = analysis.data
    pages = max(-(-analysis.n // _ROWS), 1)
    page = min(analysis.state.page, pages)
    shown = range((page - 1) * _ROWS, min(page * _ROWS, analysis.n))
    return {
        "variables": (*data.inputs, data.target),
        "rows": {i: [*data.x[i].tolist(), float(data.y[i])] for i in shown},
        "obstacle": editing.obstacle(analysis),
        "page": page,
        "pages": pages,
        "next_row": analysis.n,
        "page_of_next": analysis.n // _ROWS + 1,
        "unseen": len(data) - analysis.n,
    }
