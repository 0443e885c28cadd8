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
from blr_app.runtime import pace
from blr_app.runtime import progress as progress_report
from blr_app.runtime.wire import Wire
from blr_app.state import State
from blr_app.state.history import History
from blr_app.state.transition import advance, arrive
from blr_app.ui.figure import Figure
from blr_tables.limits import MAX_BYTES


class Worker:
    """The figures of one page, with their tables and the exports that are under way."""

    def __init__(self, tables: store.Tables) -> None:
        self.tables = tables
        self.open: dict[int, tuple[Figure, Wire]] = {}
        self._exports: dict[int, object] = {}

    def answer(self, request: dict[str, Any], payload: bytes | None = None) -> dict[str, Any]:
        """Carry out one request for one figure.

        A mistake in the input comes back as `error` and leaves the figure as it was. An ImportError
        passes through, so that the runtime can fetch more of the library and ask again. If the
        error `needs` a table, the page asks again with that as `table`, and its bytes as payload.
        """
        # Overflow on the way to a plot is clipped there, and is no news for the console.
        with store.using(self.tables), validate(False), np.errstate(all="ignore"):
            try:
                with store.supplied(request.get("table"), payload):
                    reply = self._reply(request | {"payload": payload, "exports": self._exports})
            except store.Missing as missing:
                needs = {"key": missing.key, "source": missing.source, "most_bytes": MAX_BYTES}
                reply = {"error": str(missing), "needs": needs}
            except REFUSALS as error:
                reply = {"error": str(error), "position": getattr(error, "position", None)}
            store.keep_only(figure.analysis.state for figure, _ in self.open.values())
        return reply

    def _reply(self, request: dict[str, Any]) -> dict[str, Any]:
        if request["action"] in WITHOUT_FIGURE:
            return {"value": WITHOUT_FIGURE[request["action"]](request)}
        number, action = request["figure"], request["action"]
        if action in ("open", "close") and number in self.open:
            self.open.pop(number)[1].close()
            self._exports.pop(number, None)
        if action == "close":
            return {}
        if action == "open":
            figure = Figure(arrive(State.parse(request["state"]), None), _history(request))
            self.open[number] = figure, (wire := Wire(figure.__panel__()))
            return _status(figure) | {"document": wire.whole()}
        figure, wire = self.open[number]
        if action in QUERIES:
            return {"value": QUERIES[action](figure.analysis, request)}
        _act(figure, request)
        return _status(figure) | {"patch": wire.patch()}


_worker = Worker(store.IN_THE_BROWSER)
_open = _worker.open


def handle(
    request: str,
    payload: bytes | None = None,
    progress: Callable[[str, float], None] | None = None,
) -> str:
    """Answer the one page that a Python in the browser has."""
    with progress_report.sent_to(progress):
        return as_json(_worker.answer(json.loads(request), payload))


def as_json(reply: dict[str, Any]) -> str:
    return json.dumps(reply, allow_nan=False, ensure_ascii=True, separators=(",", ":"))


def _history(request: dict[str, Any]) -> History:
    """The steps that the page kept from a Python that has stopped."""
    past, future = (tuple(map(State.parse, request.get(side, ()))) for side in ("past", "future"))
    return History(past, future[::-1])


def _act(figure: Figure, request: dict[str, Any]) -> None:
    now: Analysis = figure.analysis
    match request["action"]:
        case "work":
            figure.work()
        case "release":
            figure.settle()
        case "undo" | "redo":
            figure.travel(back=request["action"] == "undo")
        case "replace":
            figure.advance(arrive(State.parse(request["state"]), now))
        case action:
            with pace.hurried(request.get("gesture") is not None):
                after = advance(now, ACTIONS[action](now, request))
            figure.advance(after, request.get("gesture"))


def _status(figure: Figure) -> dict[str, Any]:
    state, steps = figure.analysis.state.text, figure.history.numbers
    return {"state": state, "busy": figure.busy, "steps": steps}
