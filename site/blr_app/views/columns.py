"""How each column of a table was understood and is used, with the means to change both."""

from blr_app.analysis import Analysis, answer
from blr_app.data.store import has_table, table_name, table_of, whereabouts
from blr_app.ui.canvas import Canvas
from blr_app.views.preview import described


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state = analysis.state
    if not has_table(state):
        return {"table": None, "whereabouts": whereabouts()}
    return described(table_of(state), state) | {
        "title": table_name(state),
        "references": answer.references(analysis),
    }
