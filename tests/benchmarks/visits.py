"""Cold visits to our site and to the stock app, measured in the same way."""

import statistics
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

from blr_site.build.contents import site_files
from blr_site.build.output import write
from tests.benchmarks.network import Server, serve
from tests.benchmarks.stock import mirror
from tests.browser import chromium

RUNS = 5
PROBES = Path(__file__).with_name("probes.js")


@dataclass(frozen=True)
class App:
    name: str
    """Its probe in probes.js."""
    server: Server
    playwright: object

    @contextmanager
    def visit(self, mbit=None, path="", service_workers="block", profile=None):
        """A page in a new browser, whose navigation has just begun, with `probe` defined.

        Unless allowed, no copy is made for use offline, which would overlap what is timed next.
        With a `profile` folder, the browser finds what an earlier one kept there.
        """
        self.server.mbit, self.server.bytes_sent = mbit, 0
        options = {"viewport": {"width": 1366, "height": 900}, "service_workers": service_workers}
        with ExitStack() as stack:
            if profile:
                context = chromium.launch_with_profile(self.playwright, profile, **options)
                page = stack.enter_context(context).pages[0]
            else:
                page = stack.enter_context(chromium.launch(self.playwright)).new_page(**options)
            page.add_init_script(f"{PROBES.read_text('utf-8')}\nwindow.probe = probes.{self.name};")
            page.goto(self.server.url + path, wait_until="commit")
            yield page


@contextmanager
def ours():
    """Our site, freshly built, on a server of its own."""
    with tempfile.TemporaryDirectory() as folder:
        write(site_files(), Path(folder))
        with serve(Path(folder)) as server, sync_playwright() as run:
            yield App("ours", server, run)


@contextmanager
def apps():
    """Ours and the stock app."""
    with serve(mirror.site()) as stock, ours() as app:
        yield app, App("stock", stock, app.playwright)


def medians(measure, *subjects):
    """For each subject, the median of each number that `measure` returns, over alternating runs."""
    runs = [[measure(subject) for subject in subjects] for _ in range(RUNS)]
    return [
        {key: statistics.median(run[key] for run in results) for key in results[0]}
        for results in zip(*runs, strict=True)
    ]
