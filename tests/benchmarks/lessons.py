"""Lessons: the way from each to the next, and a first visit to five figures against one."""

import statistics
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from blr_site.build.contents import site_files
from blr_site.build.output import write
from tests.benchmarks.network import serve
from tests.benchmarks.visits import App, medians, ours

_SECTION = "## Figure\n\n::: figure n={}&views=data,posterior&controls=n,prior_sd\n:::\n"
_ALL_LIVE = """(count) =>
  document.querySelectorAll("blr-figure[data-status=live]").length === count && performance.now()"""


def _until_live(app, count):
    with app.visit(path=f"lessons/of{count}.html") as page:
        live = page.wait_for_function(_ALL_LIVE, arg=count, polling=10, timeout=120_000)
        return {"live": live.json_value() / 1000}


def _through_the_course(app):
    """A cold start of the explorer, and then, in another browser, each press on Next."""
    with app.visit() as page:
        cold = page.evaluate("probe.start()")["live"]
    turns = []
    with app.visit(path="lessons/index.html") as page:
        page.locator(".contents a").first.click()
        onward = page.locator("a[rel=next]:not([href^='..'])")
        page.locator("a[rel=next]").wait_for()
        while onward.count():
            page.evaluate("probe.settled()")
            turns.append(onward.evaluate("(link) => probe.turn(link)"))
    return {"cold": cold, "median": statistics.median(turns), "slowest": max(turns)}


def rows():
    with ours() as app:
        (found,) = medians(_through_the_course, app)
    for which in ("median", "slowest"):
        yield (
            f"from one lesson to the next, {which}",
            f"{found[which] / 1000:.2f} s",
            f"our cold start, {found['cold'] / 1000:.2f} s",
            f"{found[which] / found['cold']:.2f}× as long (target 0.25×)",
        )
    with tempfile.TemporaryDirectory() as work:
        for count in (1, 5):
            sections = "".join(_SECTION.format(4 * (i + 1)) for i in range(count))
            Path(work, f"of{count}.md").write_text(f"# Lesson\n\n{sections}")
        write(site_files(Path(work)), Path(work, "site"))
        with serve(Path(work, "site")) as server, sync_playwright() as run:
            five, one = medians(partial(_until_live, App("ours", server, run)), 5, 1)
    yield (
        "a lesson with five figures, all live",
        f"{five['live']:.2f} s",
        f"one figure {one['live']:.2f} s",
        f"{five['live'] / one['live']:.2f}× (target within 1.6×)",
    )
