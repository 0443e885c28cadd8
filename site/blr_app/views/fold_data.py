"""The controls of the data."""

from blr_app.analysis import Analysis
from blr_app.data.store import has_table, is_own_table
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state = analysis.state
    # The columns of the user's own table are chosen at the top of the page.
    columns = ("target", "inputs") if has_table(state) and not is_own_table(state) else ()
    return {"controls": canvas.controls(analysis, *columns, "step", "seed")}
