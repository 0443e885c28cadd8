"""Pointing at a row, leaving it out and bringing it back."""

from blr_app.actions.request import Action, Changes, Query, Request
from blr_app.analysis import Analysis
from blr_app.errors import InputError

_OF_THE_PICTURE = ("at", "x_range", "y_range", "weight_range")


def _under_the_pointer(analysis: Analysis, request: Request) -> int | None:
    from blr_app.analysis.row_facts import nearest

    spans, pixels = (request["x_span"], request["y_span"]), request.get("pixels", (600, 350))
    return nearest(analysis, request["x"], request["y"], spans, pixels)


def _pick_row(analysis: Analysis, request: Request) -> Changes:
    place = _under_the_pointer(analysis, request)
    return {"row": None if place is None else place + 1}


def _name_row(analysis: Analysis, request: Request) -> list[str]:
    """Return the lines to show beside a pointer that rests on a point."""
    from blr_app.analysis.row_facts import facts

    place = _under_the_pointer(analysis, request)
    rows = facts(analysis, [] if place is None else [place])
    return [line for row in rows for line in (row.title, row.values, row.standing)]


def _most_influential(analysis: Analysis, request: Request) -> Changes:
    from blr_app.analysis.row_facts import most_influential

    place = most_influential(analysis)
    if place is None:
        raise InputError("Cook's distance needs a least-squares fit with rows to spare.")
    return {"row": place + 1}


def _leaving_out(analysis: Analysis, rows: set[int]) -> Changes:
    """A scenario's frame, its case to predict and the points still to come all stay."""
    state, data = analysis.state, analysis.data
    changes: Changes = {k: state.values.get(k) for k in _OF_THE_PICTURE if k not in state.given}
    changes = {key: value for key, value in changes.items() if value is not None}
    if analysis.n < len(data):
        end = data.index[analysis.n]
        back = [e.rows + 1 for e in data.left_out if e.reason == "chosen"]
        usable = {*(data.index + 1).tolist(), *(row for each in back for row in each.tolist())}
        changes["n"] = sum(row <= end for row in usable - rows)
    return changes | {"without": sorted(rows) or None}


def _switch_row(analysis: Analysis, request: Request) -> Changes:
    return _leaving_out(analysis, {*analysis.state.without} ^ {int(request["row"])})


ACTIONS: dict[str, Action] = {
    "pick_row": _pick_row,
    "most_influential": _most_influential,
    "switch_row": _switch_row,
    "restore_rows": lambda analysis, request: _leaving_out(analysis, set()),
}
QUERIES: dict[str, Query] = {"name_row": _name_row}
