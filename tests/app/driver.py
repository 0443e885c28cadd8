"""Drives a figure through the worker's entry, without a browser."""

import itertools
import json
from html.parser import HTMLParser

from blr_app.runtime import worker

_numbers = itertools.count(1000)


class RefusedError(Exception):
    pass


class Driver:
    def __init__(self, state=""):
        self.number = next(_numbers)
        self.ask("open", state=state)

    def ask(self, action, payload=None, **request):
        text = json.dumps({"figure": self.number, "action": action, **request})
        reply = json.loads(worker.handle(text, payload))
        if "error" in reply:
            raise RefusedError(reply["error"])
        return reply

    def set(self, **changes):
        return self.ask("set", changes=changes)["state"]

    def results(self):
        return self.ask("results")["value"]

    def finish(self):
        while self.figure.busy:
            self.ask("work")

    @property
    def figure(self):
        return worker._open[self.number][0]

    @property
    def state(self):
        return self.figure.analysis.state

    def html(self):
        page = self.figure.__panel__()
        slots = [a["data-slot"] for _, a in elements(page.html) if "data-slot" in a]
        return page.html + "".join(page.children[name].html for name in slots)

    def plots(self):
        """The plots on screen, by name."""
        shown = {a["data-slot"] for _, a in elements(self.html()) if a.get("class") == "plot"}
        charts = (
            chart for canvas in self.figure.canvases.values() for chart in canvas.charts.values()
        )
        return {chart.name: chart.plot for chart in charts if chart.name in shown}

    def drawn(self, plot, mark):
        marks = (r for r in self.plots()[plot].renderers if r.visible and r.name == mark)
        return next((r.data_source.data for r in marks), None)


def elements(html):
    """Return (tag, attributes) for each element. A select's attributes list its `options`."""
    found = []

    class Parser(HTMLParser):
        def handle_starttag(self, tag, attributes):
            attributes = {name: value or "" for name, value in attributes}
            if tag == "option":
                menu = next(a for t, a in reversed(found) if t == "select")
                menu.setdefault("options", []).append(attributes.get("value", ""))
            found.append((tag, attributes))

    Parser().feed(html)
    return found
