"""The page's one way into Python: a request in JSON goes in, and a reply in JSON comes out."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from bokeh.core.property.validation import validate

from blr_app.actions import ACTIONS, QUERIES
from blr_app.actions.files import WITHOUT_FIGURE
from blr_app.analysis import Analysis
from blr_app.data import store
from blr_app.errors import REFUSALS
from blr_app.runtime import progress as progress_report
from blr_app.runtime.wire import Wire
from blr_app.state import State
from blr_app.state.transition import advance, arrive
from blr_app.ui.figure import Figure
from blr_tables.limits import MAX_BYTES

_open: dict[int, tuple[Figure, Wire]] = {}


def handle(
    request: str,
    payload: bytes | None = None,
    progress: Callable[[str, float], None] | None = None,
) -> str:
    """Carry out one request for one figure.

    A mistake in the input comes back as `error` and leaves the figure as it was. An ImportError
    passes through, so that the runtime can fetch more of the library and ask again. If the error
    `needs` a table, the page asks again with that as `table`, and its bytes as the payload.
    """
    message = json.loads(request) | {"payload": payload}
    # Overflow on the way to a plot is clipped there, and is no news for the console.
    with progress_report.sent_to(progress), validate(False), np.errstate(all="ignore"):
        try:
            with store.supplied(message.get("table"), payload):
                reply = _answer(message)
        except store.Missing as missing:
            needs = {"key": missing.key, "source": missing.source, "most_bytes": MAX_BYTES}
            reply = {"error": str(missing), "needs": needs}
        except REFUSALS as error:
            reply = {"error": str(error)}
    store.keep_only(figure.analysis.state for figure, _ in _open.values())
    return json.dumps(reply, allow_nan=False, ensure_ascii=True, separators=(",", ":"))


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    if request["action"] in WITHOUT_FIGURE:
        return {"value": WITHOUT_FIGURE[request["action"]](request)}
    number, action = request["figure"], request["action"]
    if action in ("open", "close") and number in _open:
        _open.pop(number)[1].close()
    if action == "close":
        return {}
    if action == "open":
        figure = Figure(arrive(State.parse(request["state"]), None))
        _open[number] = figure, (wire := Wire(figure.__panel__()))
        return _status(figure) | {"document": wire.whole()}
    figure, wire = _open[number]
    if action in QUERIES:
        return {"value": QUERIES[action](figure.analysis, request)}
    _act(figure, request)
    return _status(figure) | {"patch": wire.patch()}


def _act(figure: Figure, request: dict[str, Any]) -> None:
    now: Analysis = figure.analysis
    match request["action"]:
        case "work":
            figure.work()
        case "release":
            figure.draw()
        case "undo" | "redo":
            figure.travel(back=request["action"] == "undo")
        case "replace":
            figure.advance(arrive(State.parse(request["state"]), now))
        case action:
            figure.advance(advance(now, ACTIONS[action](now, request)), request.get("gesture"))


def _status(figure: Figure) -> dict[str, Any]:
    return {"state": figure.analysis.state.text, "busy": figure.busy}
