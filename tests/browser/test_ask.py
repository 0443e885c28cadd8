"""Two textbook questions, asked through the page's own controls from a loaded table."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.app.uploads import PENGUINS
from tests.browser.explorer import Explorer
from tests.browser.test_own_data import choose, shows


def load(explorer, name):
    choose(explorer, "Open a table…", name, PENGUINS.with_name(name).read_bytes())
    return shows(explorer, name)


def test_hoffs_contrast_and_massarts_calibration(page, site_url, axe):
    explorer = load(Explorer.open(page, site_url), "oxygen.csv")
    explorer.type("Formula", "uptake ~ program * age").tab("Ask a question")
    explorer.choose("The case, program", "aerobic").type("The case, age", "25")
    explorer.choose("Compared with, program", "running").type("Compared with, age", "25")
    page.reload()  # The question lives in the link.
    explorer.wait()
    interval = explorer.drawn("asked", "interval")
    assert explorer.drawn("asked", "estimate")["x"] == pytest.approx([5.15100], abs=1e-5)
    assert [*interval["x0"], *interval["x1"]] == pytest.approx([0.60897, 9.69302], abs=1e-5)
    expect(page.locator("#asked-answer")).to_contain_text("5.15 (0.609 to 9.69)")
    assert axe(page) == []

    load(explorer, "massart.csv").tab("Ask a question")
    explorer.choose("Question", "What input gave a reading?").type("Reading", "15")
    assert explorer.drawn("asked", "estimate")["x"] == pytest.approx([6.09381], abs=1e-5)
    shaded = explorer.drawn("asked", "shaded")
    assert shaded["x"][[0, -1]] == pytest.approx([0.96687, 10.83744], abs=1e-5)
    assert np.trapezoid(shaded["y2"], shaded["x"]) == pytest.approx(0.95, abs=2e-3)
