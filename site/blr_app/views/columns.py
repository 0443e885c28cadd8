"""How each column of a table was understood and is used, with the means to change both."""

import numpy as np

from blr_app.analysis import Analysis
from blr_app.data import roles
from blr_app.data.store import (
    has_table,
    is_own_table,
    table_name,
    table_of,
    whereabouts,
    with_format,
)
from blr_app.data.years import as_dates
from blr_app.ui.canvas import Canvas
from blr_app.ui.wording import counted, number
from blr_tables.read import ENCODINGS, SEPARATORS
from blr_tables.table import FORMATS, Column

_COLUMNS_A_PAGE = 25


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state = analysis.state
    if not has_table(state):
        return {"table": None, "whereabouts": whereabouts()}
    table = table_of(state)
    pages = -(-len(table.columns) // _COLUMNS_A_PAGE)
    page = min(state.page, pages)
    shown = table.columns[(page - 1) * _COLUMNS_A_PAGE : page * _COLUMNS_A_PAGE]
    references = {v.column: v.levels[0] for v in analysis.data.inputs if v.levels}
    return {
        "table": table,
        "title": table_name(state),
        "own": is_own_table(state),
        "rows": [
            {
                "column": column,
                "values": _values(column, references.get(column.name)),
                "empty": table.n_rows - roles.profile(column).count - column.n_unreadable,
                "obstacle": roles.not_an_input(column),
                "answers": {
                    FORMATS[form]: {"formats": with_format(state, column.name, form)}
                    for form in column.choices
                },
            }
            for column in shown
        ],
        "formats": FORMATS,
        "encodings": ENCODINGS,
        "separators": SEPARATORS,
        "page": page,
        "pages": pages,
    }


def _values(column: Column, reference: str | None) -> str:
    about = roles.profile(column)
    if not about.count:
        return "none"
    if column.levels:
        return counted(len(column.levels), "level") + (
            f", against {reference}" if reference else ""
        )
    if column.kind == "date":
        return " to ".join(as_dates(np.array([about.low, about.high])))
    return f"{number(about.low, 6)} to {number(about.high, 6)} {column.unit}"
