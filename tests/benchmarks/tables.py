"""A large CSV file, from the file to the drawn fit, and the sliders afterwards.

numpy.loadtxt reads the same file in the same Pyodide, under Node. Memory is read from /proc.
"""

import re
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import openpyxl
from playwright.sync_api import sync_playwright

from blr_site.build import tools
from blr_site.build.contents import site_files
from blr_site.build.library import library
from blr_site.build.output import write
from tests.benchmarks.network import serve
from tests.benchmarks.visits import App, medians

COLUMNS = 10
SLIDERS = ("Noise SD", "Prior SD")
SMALL, LARGE = 100_000, 1_000_000

_LOADTXT = """
import time, numpy
def once():
    start = time.perf_counter()
    numpy.loadtxt("/work/table.csv", delimiter=",", skiprows=1)
    return time.perf_counter() - start
print(sorted(once() for _ in range(3))[1])
"""

_LOAD = """async (chooser) => {
  const figure = document.querySelector("blr-figure");
  const start = performance.now();
  await figure.load(chooser.files[0]);
  await new Promise(requestAnimationFrame);
  return { seconds: (performance.now() - start) / 1000, n: (await figure.results()).n };
}"""


def write_table(path, rows):
    generator = np.random.default_rng(0)
    x = generator.normal(size=(rows, COLUMNS - 1))
    y = x.sum(axis=1) + generator.normal(size=rows)
    header = ",".join([*(f"x{i}" for i in range(1, COLUMNS)), "y"])
    np.savetxt(path, np.column_stack([x, y]), "%.6f", ",", header=header, comments="")


def write_workbook(path, csv):
    book = openpyxl.Workbook(write_only=True)
    sheet, (header, *lines) = book.create_sheet(), csv.read_text().split()
    sheet.append(header.split(","))
    for line in lines:
        sheet.append([float(cell) for cell in line.split(",")])
    book.save(path)


def peak_gigabytes(page):
    """The most that any page's process, with its worker, has held."""
    session = page.context.browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    paths = (Path(f"/proc/{p['id']}/status") for p in processes if p["type"] == "renderer")
    peaks = (re.search(r"VmHWM:\s*(\d+)", path.read_text()) for path in paths if path.exists())
    return max((int(peak[1]) * 1024 / 1e9 for peak in peaks), default=float("nan"))


def frames(page):
    page.evaluate(
        "document.querySelector('blr-figure').set({noise: 'known', prior_sd: 1, lead: 'picture'})"
    )
    page.wait_for_timeout(1000)
    drag = "(name) => drag(probe.plots(), probe.slider(name))"
    drags = {name: [page.evaluate(drag, name) for _ in range(3)] for name in SLIDERS}
    page.locator("blr-figure .stage").dispatch_event("pointercancel")
    return {name: median(one["frames"] for one in drags[name]) for name in SLIDERS}


def load_file(page, path):
    page.evaluate("document.body.insertAdjacentHTML('beforeend', '<input id=pick type=file>')")
    page.locator("#pick").set_input_files(path)
    return page.locator("#pick").evaluate(_LOAD)


def load(app, path, rows):
    with app.visit() as page:
        page.evaluate("probe.start()")
        few = frames(page) if rows == LARGE else {}
        found = load_file(page, path)
        assert found["n"] == rows
        if rows == SMALL:  # Only a visit's first file waits for the readers to be fetched.
            page.evaluate("document.querySelector('blr-figure').set({scenario: 'line'})")
            found["again"] = page.locator("#pick").evaluate(_LOAD)["seconds"]
        else:
            found |= {f"few {name}": count for name, count in few.items()} | frames(page)
        return found | {"memory": peak_gigabytes(page)}


def rows():
    with tempfile.TemporaryDirectory() as temporary:
        folder, found = Path(temporary), {}
        write(site_files(), folder / "site")
        with serve(folder / "site") as server, sync_playwright() as run:
            for count in (SMALL, LARGE):
                write_table(folder / "table.csv", count)
                measure = partial(load, path=folder / "table.csv", rows=count)
                (found[count],) = medians(measure, App("ours", server, run))
                if count == SMALL:
                    write_workbook(folder / "table.xlsx", folder / "table.csv")
                    measure = partial(load, path=folder / "table.xlsx", rows=count)
                    (workbook,) = medians(measure, App("ours", server, run))
                    loadtxt = float(
                        tools.run_python("time loadtxt", _LOADTXT, folder, library(), {})
                    )
    small, large = found[SMALL], found[LARGE]
    allowed = 3 * loadtxt + 1
    for key, when in (("again", "readers fetched already"), ("seconds", "a visit's first file")):
        yield (
            f"{SMALL:,} rows × {COLUMNS}, from file to drawn fit: {when}",
            f"{small[key]:.2f} s",
            f"numpy.loadtxt {loadtxt:.2f} s",
            f"{small[key] / allowed:.0%} of 3 × loadtxt + 1 s (target 100%)",
        )
        yield (
            "the same from xlsx",
            f"{workbook[key]:.2f} s",
            f"CSV {small[key]:.2f} s",
            f"{workbook[key] / small[key]:.1f}× as long (target 3×)",
        )
    yield (
        f"the same with {LARGE:,} rows",
        f"{large['seconds']:.2f} s",
        f"{SMALL:,} rows {small['seconds']:.2f} s",
        f"{large['seconds'] / small['seconds']:.1f}× as long (target 12×)",
    )
    yield ("its peak memory", f"{large['memory']:.2f} GB", "", "(target 1.5 GB)")
    for name in SLIDERS:
        few, many = large[f"few {name}"], large[name]
        yield (
            f"dragging {name} after it: frames for 60 events",
            f"{many:.0f}",
            f"20 points {few:.0f}",
            f"{few / many:.2f}× as slow (target 1.3×)",
        )
