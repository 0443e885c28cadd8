"""Somewhere that a component is shown: a cell's output, a server's page or a saved file."""

import json
import logging
from functools import partial
from typing import Any

from bokeh.document import Document
from bokeh.model import Model
from panel.io.notebook import push
from panel.io.state import set_curdoc
from panel.models.esm import ESMEvent

from blr_app.analysis import Analysis
from blr_site.component.link import Link, Visitor
from blr_site.component.picture import NotebookPicture

_MOST_LINKS = 8
"""A notebook that is reloaded leaves its link behind, so the least recently used are closed."""


class Place:
    def __init__(self, visitor: Visitor, model: Model, doc: Document, comm: Any) -> None:
        self.visitor = visitor
        self.picture: NotebookPicture | None = None
        self._model, self._doc, self._comm = model, doc, comm
        self._links: dict[str, Link] = {}

    def answer(self, message: dict[str, Any]) -> Analysis | None:
        """Answer a view. If that changed its state, return what it now shows."""
        name = message["link"]
        link = self._links.pop(name) if name in self._links else Link(self.visitor)
        if message["ask"] == "leave":
            link.close()
            return None
        self._links[name] = link
        if len(self._links) > _MOST_LINKS:
            self._links.pop(next(iter(self._links))).close()
        try:
            with set_curdoc(None):  # A figure's own document is no part of the server's.
                reply = link.answer(message)
        except Exception as error:
            logging.getLogger(__name__).exception("The explorer could not answer its page.")
            reply = {"failure": f"The explorer met an error of its own: {type(error).__name__}"}
        self._send(reply | {"link": name, "id": message["id"]})
        shown = link.analysis
        return shown if shown and not link.behind and shown.state != self.visitor.state else None

    def follow(self) -> None:
        """Tell each view that does not show the visitor's state to catch up."""
        for name, link in self._links.items():
            shown = link.analysis and link.analysis.state
            if not link.behind and shown != self.visitor.state:
                link.behind = True
                self._send({"link": name, "follow": True})

    def close(self) -> None:
        for link in self._links.values():
            link.close()

    def _send(self, message: dict[str, Any]) -> None:
        """Panel's own `_send_msg` goes to every page that shows a component. This goes to one."""
        send = partial(self._doc.callbacks.send_event, ESMEvent(self._model, json.dumps(message)))
        if self._doc.session_context:
            self._doc.add_next_tick_callback(send)
            return
        send()
        if self._comm:
            push(self._doc, self._comm)
