"""One analysis, of few and of many rows, through the element, the component and the library.

Each is timed from the rows to the answer, and then for a change of formula. The command exports it.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

import blr_core as blr
from tests.benchmarks.tables import load_file, write_table
from tests.benchmarks.visits import ours
from tests.browser.pythons import panel_server

SIZES = (300, 30_000)
FIRST, CHANGES = "y ~ x1", ("y ~ x1 * x2", "y ~ x1 + x2 + x3", "y ~ poly(x1, 3) + x4")
_APP = """import blr_app, pandas, panel
data = panel.state.as_cached("data", lambda: pandas.read_csv("table.csv"))
blr_app.explore(data, {!r}).servable()
"""


def seconds(job, *arguments):
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def changing(page):
    figure = page.locator("blr-figure")
    change = "(figure, formula) => figure.set({formula})"
    return median(seconds(figure.evaluate, change, formula) for formula in 3 * CHANGES)


def element(app, path):
    with app.visit(path="embed.html") as page:
        page.wait_for_selector("blr-figure[data-status=live]")
        return load_file(page, path)["seconds"], changing(page)


def component(app, path):
    (script := path.with_name("app.py")).write_text(_APP.format(FIRST))
    with panel_server(script) as url, app.visit(path="icon.svg") as page:

        def visit():
            page.goto(url, wait_until="commit")
            page.wait_for_selector("blr-figure[data-status=live]")

        return median(seconds(visit) for _ in range(3)), changing(page)


def library(_, path):
    data = np.genfromtxt(path, delimiter=",", names=True)
    data = {name: data[name].copy() for name in data.dtype.names}

    def answer(formula):
        return str(blr.fit(formula, data))

    first = median(seconds(answer, FIRST) for _ in range(3))
    return first, median(seconds(answer, formula) for formula in 3 * CHANGES)


def export(path):
    state = f"data={path.name}&formula={FIRST}"
    command = [sys.executable, "-m", "blr_site", "export", state, "--out", "figure.html"]
    subprocess.run(command, cwd=path.parent, check=True, capture_output=True)
    path.with_name("figure.html").unlink()


def rows():
    with tempfile.TemporaryDirectory() as folder, ours() as app:
        for size in SIZES:
            write_table(path := Path(folder, "table.csv"), size)
            for way in (element, component, library):
                first, change = way(app, path)
                what = f"{size:,} rows through the {way.__name__}: the answer, then a new formula"
                yield what, f"{first:.3f} s, then {change:.3f} s", "", ""
            exported = median(seconds(export, path) for _ in range(3))
            yield f"{size:,} rows through the command: export", f"{exported:.2f} s", "", ""
