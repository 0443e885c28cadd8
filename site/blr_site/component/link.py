"""Python's end of the conversation with one view of a component. web/component has the page's."""

import json
from base64 import b64decode, b64encode
from functools import cache
from typing import Any

from blr_app.analysis import Analysis
from blr_app.data.store import Tables
from blr_app.runtime.worker import Worker, as_json
from blr_app.state import State
from blr_site.build.contents import site_files
from blr_tables.limits import check_bytes

NO_SITE = (
    "data names a table on a site, and this figure is on none. "
    "Give the table to explore(), or open it from the figure."
)
_PIECE = 3_000_000
_MOST_FIGURES = 4

built_site = cache(site_files)


class Visitor:
    """One person's state and tables. All their views of a component show the same."""

    def __init__(self, state: State, files: dict[str, bytes]) -> None:
        self.state = state
        self.files = dict(files)
        self.tables = Tables(self.files, on_device=False)
        self._upload: str | None = None

    def keep_upload(self, source: str | None, content: bytes = b"") -> None:
        """Hold the latest file that they opened, for Python's changes and their other views."""
        if source not in self.files:
            self.files.pop(self._upload or "", None)
            self._upload = source
            self.files.update({source: content} if source else {})


class Link:
    def __init__(self, visitor: Visitor) -> None:
        self.visitor = visitor
        self.behind = True
        """Whether the visitor's state has changed elsewhere, and this view has yet to show it."""
        self.analysis: Analysis | None = None
        """What the view has on screen."""
        self._worker = Worker(visitor.tables)
        self._arriving = bytearray()

    def answer(self, message: dict[str, Any]) -> dict[str, Any]:
        """Nothing that the page says is used as a path. Files are looked up in memory."""
        match message["ask"]:
            case "state":
                return {"state": self.visitor.state.text}
            case "site":
                return _piece(built_site()[message["name"]], message["start"])
            case "table":
                return _piece(self.visitor.files.get(message["name"], b""), message["start"])
            case "piece":
                del self._arriving[message["start"] :]
                self._arriving += b64decode(message["bytes"])
                return self._admitted()
            case "call":
                return {"reply": as_json(self._call(message))}
        return {}

    def close(self) -> None:
        for number in list(self._worker.open):
            self._worker.answer({"action": "close", "figure": number})

    def _admitted(self) -> dict[str, Any]:
        try:
            check_bytes(len(self._arriving))
        except ValueError as error:
            self._arriving.clear()
            return {"failure": str(error)}
        return {}

    def _call(self, message: dict[str, Any]) -> dict[str, Any]:
        request = json.loads(message["request"])
        payload = bytes(self._arriving) if message["payload"] else None
        self._arriving.clear()
        action, leads = request["action"], not message["aside"]
        if action == "open" and len(self._worker.open) >= _MOST_FIGURES:
            return {"error": f"A view can hold {_MOST_FIGURES} figures at most."}
        # The state is filled in as late as this, so that an older one can never overtake a newer.
        if leads and (action == "follow" or (action == "open" and self.behind)):
            request |= {"action": "open" if action == "open" else "replace"}
            request |= {"state": self.visitor.state.text}
            self.behind = False
        elif leads and action == "open" and not request["state"]:
            self.visitor.keep_upload(None)  # "Forget it" opens the figure anew.
        reply = self._worker.answer(request, payload)
        if reply.get("needs", {}).get("key") == "data":
            return {"error": NO_SITE}
        if leads and "state" in reply:
            if request.get("table"):
                self.visitor.keep_upload(request["table"], payload or b"")
            self.analysis = self._worker.open[request["figure"]][0].analysis
        return reply


def _piece(content: bytes, start: int) -> dict[str, Any]:
    return {"bytes": b64encode(content[start : start + _PIECE]).decode(), "size": len(content)}
