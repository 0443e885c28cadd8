"""docs/tutorial.md, followed from the Help link by the page's own controls."""

import csv
import re
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from scipy import stats

from tests.browser.explorer import Explorer
from tests.browser.test_own_data import choose, saved, shows


def by_quadrature(content):
    """The workshop's mean effect under N(0, 3²), with the other weights and σ integrated out."""
    rows = [row for row in csv.DictReader(content.decode().splitlines()) if row["mark"]]
    others = np.array([[1, float(row["hours"])] for row in rows])
    pair = np.array([[float(row["mark"]), row["class"] == "workshop"] for row in rows])
    y, x = (pair - others @ np.linalg.lstsq(others, pair)[0]).T
    effects = np.linspace(-20, 30, 2001)
    squares = ((y - np.outer(effects, x)) ** 2).sum(axis=1)
    density = stats.norm.pdf(effects, 0, 3) * (squares / squares.min()) ** -((len(rows) - 2) / 2)
    return np.average(effects, weights=density)


def test_the_page_says_what_the_tutorial_quotes(page, site_url):
    explorer = Explorer.open(page, site_url)
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Help", exact=True).click()
    tutorial = opened.value
    tutorial.get_by_role("link", name="the five-minute tutorial").click()
    with tutorial.expect_download() as download:
        tutorial.get_by_role("link", name="marks.csv").click()
    content = Path(download.value.path()).read_bytes()
    quotes = iter(tutorial.locator("blockquote").all_inner_texts())
    words = " ".join(tutorial.locator("article").inner_text().split())
    page.bring_to_front()

    def sees(count=1):
        quote = " ".join(next(quotes).split())
        found = explorer.element.get_by_text(quote).and_(page.locator(":not(.unseen, .unseen *)"))
        expect(found).to_have_count(count)
        return quote

    choose(explorer, "Open a table…", download.value.suggested_filename, content)
    shows(explorer, "marks.csv")
    sees()
    sees()
    explorer.choose("Add an input", "class")
    sees()
    explorer.press("Check")
    sees(4)

    explorer.press("State a prior").type("Prior mean, class: workshop", "0")
    page.keyboard.type("3\n")  # Tab has led to the SD's box.
    sees()
    assert_allclose(explorer.results()["mean"][2], by_quadrature(content), rtol=1e-4)

    explorer.press("Predict").press("Ask a question")
    explorer.choose("Question", "Will a new value be above…?")
    explorer.type("The case, hours", "10").choose("The case, class", "workshop")
    explorer.type("Shade above", "60")
    answer = sees()
    assert next(quotes, None) is None

    with page.expect_download() as report:
        explorer.unfold("Export").role("button", "Report with the rows").click()
    assert report.value.suggested_filename in words
    tutorial.set_content(Path(report.value.path()).read_text("utf-8"))
    expect(tutorial.get_by_text(answer)).to_be_visible()
    for section in ("Priors", "Estimates", "Question", "Checks", "Methods"):
        expect(tutorial.get_by_role("heading", name=re.compile(f"^{section}$"))).to_be_visible()

    before, work = explorer.results(), saved(explorer, "Save work").read_bytes()
    explorer.press("Forget it")
    choose(explorer, "Open a table…", "marks.blr", work)
    assert shows(explorer, "marks.csv").results() == before
