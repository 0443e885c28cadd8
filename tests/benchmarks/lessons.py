"""A first visit to a lesson, until every figure in it is live: five figures, against one."""

import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from blr_site.build.contents import site_files
from blr_site.build.output import write
from tests.benchmarks.network import serve
from tests.benchmarks.visits import App, medians

_SECTION = "## Figure\n\n::: figure n={}&views=data,posterior&controls=n,prior_sd\n:::\n"
_ALL_LIVE = """(count) =>
  document.querySelectorAll("blr-figure[data-status=live]").length === count && performance.now()"""


def _until_live(app, count):
    with app.visit(path=f"lessons/of{count}.html") as page:
        live = page.wait_for_function(_ALL_LIVE, arg=count, polling=10, timeout=120_000)
        return {"live": live.json_value() / 1000}


def rows():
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
