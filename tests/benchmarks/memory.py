"""Memory after 5,000 changes, and after 50 figures have come and gone.

The page's heap is read from the browser. Python's is read in the same Pyodide under Node.
"""

import json
import tempfile
from pathlib import Path

from blr_site.build import tools
from blr_site.build.bundles import app_sources
from blr_site.build.library import library
from tests.benchmarks.visits import ours

_PYTHON = """
import gc, json
import pyodide_js
from blr_app.runtime.worker import handle

def ask(figure, action, **request):
    handle(json.dumps({"figure": figure, "action": action, **request}))

def changes(count):
    for i in range(count):
        ask(1, "set", changes={"noise_sd": 0.1 + i % 97 / 100, "n": i % 89})

def figures(count):
    for i in range(count):
        ask(i + 2, "open", state=f"n={i}")
        ask(i + 2, "close")

def size():
    gc.collect()
    return len(gc.get_objects()), pyodide_js._module.HEAPU8.length

ask(1, "open", state="")
changes(300), figures(3)
print(json.dumps([size(), changes(5000) or size(), figures(50) or size()]))
"""
_CHANGES = """async (count) => {
  const figure = document.querySelector("blr-figure");
  for (let i = 0; i < count; i++) await figure.set({ noise_sd: 0.1 + (i % 97) / 100, n: i % 89 });
}"""
_FIGURES = """async (count) => {
  for (let i = 0; i < count; i++) {
    const figure = document.body.appendChild(document.createElement("blr-figure"));
    figure.state = `n=${i}`;
    await figure.results();
    figure.remove();
  }
}"""


def _page_sizes():
    with ours() as app, app.visit() as page:
        page.evaluate("probe.start()")
        session = page.context.new_cdp_session(page)
        for changes, figures in ((300, 3), (5000, 0), (0, 50)):
            page.evaluate(_CHANGES, changes)
            page.evaluate(_FIGURES, figures)
            page.wait_for_timeout(1000)
            session.send("HeapProfiler.collectGarbage")
            heap = session.send("Runtime.getHeapUsage")
            yield heap["usedSize"] + heap["embedderHeapUsedSize"]


def rows():
    with tempfile.TemporaryDirectory() as folder:
        printed = tools.run_python("measure", _PYTHON, Path(folder), library(), app_sources())
    objects, heap = zip(*json.loads(printed), strict=True)
    measures = (
        ("the page's heap", list(_page_sizes()), "MB"),
        ("the worker's heap", heap, "MB"),
        ("Python's objects", objects, "million"),
    )
    for what, (warm, *later), unit in measures:
        for when, size in zip(("5,000 changes", "50 more figures"), later, strict=True):
            yield (
                f"{what} after {when}",
                f"{size / 1e6:.4g} {unit}",
                f"warmed up {warm / 1e6:.4g} {unit}",
                f"{size / warm - 1:+.1%} (target 10%)",
            )
