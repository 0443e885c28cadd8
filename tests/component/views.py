"""The browser's part in a component, played without one."""

import json
from base64 import b64decode, b64encode
from itertools import count

from bokeh.document import Document
from bokeh.document.events import MessageSentEvent
from panel.models.esm import DataEvent

_names = count()


class View:
    """Opens a component in a document of its own, and sends what web/component would."""

    def __init__(self, explorer):
        self.explorer, self.name, self.heard = explorer, f"view {next(_names)}", []
        doc = Document()
        doc.add_root(root := explorer.get_root(doc))
        doc.on_change(self._hear)
        self.model = root
        self.call("open", state=self.ask("state")["state"])

    def _hear(self, event):
        if isinstance(event, MessageSentEvent):
            self.heard.append(json.loads(event.msg_data.data))

    def ask(self, ask, **details):
        message = json.dumps({"ask": ask, "link": self.name, "id": len(self.heard)} | details)
        before = len(self.heard)
        self.model._trigger_event(DataEvent(self.model, message))
        return self.heard[before]

    def call(self, action, payload=None, figure=1, aside=False, **request):
        if payload:
            self.ask("piece", start=0, bytes=b64encode(payload).decode())
        text = json.dumps({"action": action, "figure": figure} | request)
        return json.loads(
            self.ask("call", request=text, payload=bool(payload), aside=aside)["reply"]
        )

    def table(self, source):
        return b64decode(self.ask("table", name=source, start=0)["bytes"])

    def upload(self, content):
        found = self.call("identify", content, name="mine.csv", state="")["value"]
        self.call("replace", content, state=found["state"], table=found["file"])
        return found["file"]

    @property
    def nudges(self):
        return sum("follow" in message for message in self.heard)
