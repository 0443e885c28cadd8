"""A figure with the page's part played too: it holds files, and sends them when Python asks."""

import csv
import io
import json
from pathlib import Path

import numpy as np

import blr_app
from blr_app.runtime import worker
from tests.app.driver import Driver, RefusedError


def text_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in (columns, *rows))


PENGUINS = Path(blr_app.__file__).with_name("data") / "files" / "penguins.csv"
A = np.array([1.5, 2.5, 4, 4.5, 7, 8, 9.5, 12])
B = np.array([3, 1, 4, 1, 5, 9, 2, 6])
Y = np.array([2.1, 2.9, 5.2, 5.1, 8.4, 9.9, 10.2, 13.5])
SMALL = text_of(a=A, twice=2 * A, b=B, y=Y)


class Uploader(Driver):
    def __init__(self, state="", files=None):
        self.files = dict(files or {})
        super().__init__(state)

    def ask(self, action, payload=None, **request):
        message = {"figure": self.number, "action": action, **request}
        reply = json.loads(worker.handle(json.dumps(message), payload))
        source = reply.get("needs", {}).get("source")
        if source in self.files:
            again = json.dumps(message | {"table": source})
            reply = json.loads(worker.handle(again, self.files[source]))
        if "error" in reply:
            raise RefusedError(reply["error"])
        return reply

    def load(self, content, name="table.csv", **changes):
        content = content.encode() if isinstance(content, str) else content
        found = self.ask("identify", content, name=name, state=self.state.text)["value"]
        self.files[found["file"]] = content[found["start"] :]
        self.ask("replace", state=found["state"])
        if changes:
            self.set(**changes)
        return self.results()

    def notes(self):
        return " ".join(self.results()["notes"])

    def export(self, what, payload=None, **request):
        """Return the text of each file by name. `remark` is what the user was told."""
        files, self.remark = {}, ""
        piece = self.ask("export", payload, what=what, **request)["value"]
        while piece:
            files[piece["name"]] = files.get(piece["name"], "") + piece["text"]
            self.remark += piece["remark"]
            piece = self.ask("export")["value"]
        return files

    def rows(self, what, payload=None):
        (text,) = self.export(what, payload).values()
        return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))
