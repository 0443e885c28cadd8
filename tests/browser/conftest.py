"""Pages on the built site. Each fails its test on an error, or on a request to another origin."""

import re
from pathlib import Path
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect, sync_playwright

from blr_site.build.output import RECORD
from tests.browser import chromium
from tests.browser.hosting import hosted

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE_MS = 60_000


class Watch:
    """What went wrong in a test's pages and their workers."""

    def __init__(self, site_url):
        self.problems = []
        self._expected = []
        self._allowed = ("data:", "blob:", urljoin(site_url, "/"))

    def expect_error(self, pattern):
        """Let errors pass whose text, or the address of whose source, holds this pattern."""
        self._expected.append(pattern)

    def allow_origin(self, url):
        """Let pages make requests to one more origin of the test's own."""
        self._allowed += (urljoin(url, "/"),)

    def unexpected(self):
        return [p for p in self.problems if not any(re.search(e, p) for e in self._expected)]

    def follow(self, context):
        context.on("console", self._console)
        context.on("weberror", lambda error: self.problems.append(f"page error: {error.error}"))
        context.on("request", self._request)

    def _console(self, message):
        if message.type == "error":
            self.problems.append(f"console error: {message.text} ({message.location['url'][:200]})")

    def _request(self, request):
        if not request.url.startswith(self._allowed):
            self.problems.append(f"request to another origin: {request.url}")


@pytest.fixture(scope="session")
def site_url(site_folder):
    with hosted(site_folder) as url:
        yield url


@pytest.fixture(scope="session")
def built(site_folder):
    """The site's files, by their paths."""
    paths = (path for path in site_folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(site_folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(scope="session")
def playwright():
    expect.set_options(timeout=PATIENCE_MS / 3)
    with sync_playwright() as session:
        yield session


@pytest.fixture(scope="session")
def browser(playwright):
    with chromium.launch(playwright) as launched:
        yield launched


@pytest.fixture
def watch(site_url):
    return Watch(site_url)


@pytest.fixture
def new_page(browser, watch):
    """Make a page with a new profile; the arguments are those of `Browser.new_context`."""
    contexts = []

    def make(**options):
        # A service worker would copy the whole site in each test, and hide requests from routes.
        options.setdefault("service_workers", "block")
        context = browser.new_context(
            **{"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"} | options
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        watch.follow(context)
        return context.new_page()

    yield make
    problems = watch.unexpected()
    for context in contexts:
        context.close()
    assert not problems, "\n".join(problems)


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def axe():
    """List axe-core's violations on a page."""

    def violations(page):
        page.evaluate(AXE.read_text("utf-8"))
        found = page.evaluate("axe.run().then((results) => results.violations)")
        return [
            f"{rule['id']} at {node['target']}: {node['failureSummary']}"
            for rule in found
            for node in rule["nodes"]
        ]

    return violations
