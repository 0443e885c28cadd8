"""What taps and drags on the plots do, and their twins in the table of points."""

from blr_app.actions.request import Action, Changes, Request
from blr_app.analysis import Analysis, probe
from blr_app.analysis.axis_ranges import to_pixel
from blr_app.data import editing
from blr_app.data.sources import generator
from blr_app.errors import InputError
from blr_app.ui import controls
from blr_app.ui.typed import read_number


def _pointed_at(request: Request) -> list[float]:
    return [to_pixel(request[axis], request[f"{axis}_span"]) for axis in "xy"]


def _axes(analysis: Analysis, request: Request) -> Changes:
    """Keep the axes that the user is pointing at, or the point would slip from under the hand.

    A scenario's own frame stays by itself, and is left free to widen when a dial is turned.
    """
    state = analysis.state
    spans = {f"{axis}_range": tuple(request[f"{axis}_span"]) for axis in "xy"}
    return {
        key: span
        for key, span in spans.items()
        if key in state.given or not generator(state) or span != getattr(state, key)
    }


def _point(analysis: Analysis, request: Request) -> list[float]:
    """Return a place in the data plot in the units of the columns, which may be logged there."""
    pairs = zip((*analysis.data.inputs, analysis.data.target), _pointed_at(request), strict=False)
    return [float(f"{v.from_model(x):.4g}") if v.logged else x for v, x in pairs]


def _row(analysis: Analysis, request: Request) -> int:
    """A plot counts the points that are used, and the table counts all."""
    index = int(request["index"])
    if "x_span" not in request:
        return index
    if not 0 <= index < analysis.n:
        raise InputError(f"There is no point {index + 1} any more.")
    return int(analysis.data.index[index])


def _add_point(analysis: Analysis, request: Request) -> Changes:
    return editing.add(analysis, _point(analysis, request)) | _axes(analysis, request)


def _move_point(analysis: Analysis, request: Request) -> Changes:
    cells = dict(enumerate(_point(analysis, request)))
    return editing.put(analysis, _row(analysis, request), cells) | _axes(analysis, request)


def _delete_point(analysis: Analysis, request: Request) -> Changes:
    changes = editing.delete(analysis, _row(analysis, request))
    return changes | _axes(analysis, request) if "x_span" in request else changes


def _add_row(analysis: Analysis, request: Request) -> Changes:
    changes = editing.add(analysis)
    return changes | {"page": int(request["page"]) if request["page"] != "1" else None}


def _type_cell(analysis: Analysis, request: Request) -> Changes:
    cells = {int(request["column"]): read_number(request["value"])}
    return editing.put(analysis, int(request["index"]), cells)


def _move_probe(analysis: Analysis, request: Request) -> Changes:
    values = dict(zip(analysis.pair, _pointed_at(request), strict=False))
    return {"probe": [float(f"{w:.12g}") for w in probe.completed(analysis, values)]}


def _move_at(analysis: Analysis, request: Request) -> Changes:
    at = [box.value for box in controls.control("at", analysis).boxes]
    variable = analysis.data.inputs[analysis.state.effect]
    place = _pointed_at(request)[0]
    if variable.levels:
        place = min(max(round(place), 0), len(variable.levels) - 1)
    at[analysis.state.effect] = (
        float(f"{variable.from_model(place):.4g}") if variable.logged else place
    )
    return {"at": at} | _axes(analysis, request)


def _move_along(analysis: Analysis, request: Request) -> Changes:
    """Move `at` in a plot that shares only its x axis with the data plot."""
    return {key: value for key, value in _move_at(analysis, request).items() if key != "y_range"}


ACTIONS: dict[str, Action] = {
    "add_point": _add_point,
    "move_point": _move_point,
    "delete_point": _delete_point,
    "add_row": _add_row,
    "type_cell": _type_cell,
    "move_probe": _move_probe,
    "move_at": _move_at,
    "move_along": _move_along,
    "switch_bars": lambda analysis, request: editing.switch_bars(analysis),
    "clear_points": lambda analysis, request: editing.clear(analysis),
}
