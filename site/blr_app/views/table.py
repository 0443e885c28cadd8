"""The points as a table that can be edited, which also serves keyboards and screen readers."""

from blr_app.analysis import Analysis, row_facts
from blr_app.data import editing
from blr_app.ui.canvas import Canvas

_ROWS = 25


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    seen, names = editing.seen(analysis), editing.names(analysis)
    pages = max(-(-seen // _ROWS), 1)
    page = min(analysis.state.page, pages)
    rows = row_facts.facts(analysis, range((page - 1) * _ROWS, min(page * _ROWS, seen)))
    return {
        "names": names,
        "rows": rows,
        "has_bars": editing.has_bars(analysis),
        "obstacle": editing.obstacle(analysis),
        "page": page,
        "pages": pages,
        "next_row": seen,
        "page_of_next": seen // _ROWS + 1,
        "unseen": len(analysis.data) - analysis.n,
    }
