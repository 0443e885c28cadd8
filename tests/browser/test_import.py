"""The import preview and the reader's questions, by their own controls."""

import csv
import io
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.browser.explorer import Explorer
from tests.browser.test_own_data import LINE, TABLE, choose, shows
from tests.tables.test_files import xlsx


def test_from_a_failed_reading_through_a_question_to_a_second_table(page, site_url, axe):
    explorer = Explorer.open(page, site_url)
    before = explorer.results()
    choose(explorer, "Open a table…", "README", b"We met 3 times.\nSee page 2 of it.")
    expect(explorer.element.get_by_role("alert")).to_contain_text("not a table")
    explorer.role("button", "Show its lines…").click()
    dialog = explorer.element.get_by_role("dialog")
    expect(dialog).to_contain_text("See page 2 of it.")
    dialog.get_by_role("button", name="Cancel").click()
    assert explorer.results() == before

    text = "rychlosť;olovo\n1;<2\n2;<2\n3;3,5\n4;4\n5;5,5\n6;6\n"
    choose(explorer, "Open a table…", "voda.csv", text.encode("cp1250"))
    expect(dialog).to_contain_text("not text in UTF-8")
    assert axe(page) == []
    dialog.get_by_role("button", name="Central European").click()
    dialog.get_by_role("button", name="Open", exact=True).click()
    assert shows(explorer, "voda.csv").results()["mean"] is None
    assert axe(page) == []
    explorer.element.get_by_role("button", name="Use half the limit").first.click()
    y = [1, 1, 3.5, 4, 5.5, 6]
    line = np.polyfit(range(1, 7), y, 1)
    assert_allclose(explorer.settle().results()["mean"], line[::-1])
    assert_allclose(explorer.drawn("data", "points")["y"], y)

    book = xlsx({"May": [["rychlosť"], [1]], "June": [["id", "rychlosť"], ["007", 10]]})
    choose(explorer.unfold("Export"), "Predict for another table…", "more.xlsx", book)
    dialog.get_by_label("Sheet").select_option("June")
    with page.expect_download() as download:
        dialog.get_by_role("button", name="Predict", exact=True).click()
    (row,) = csv.DictReader(io.StringIO(Path(download.value.path()).read_text("utf-8-sig")))
    assert row["id"] == "007"
    assert_allclose(float(row["predicted olovo"]), np.polyval(line, 10))


def test_forgetting_a_table_in_a_copy_of_the_tab_leaves_it_to_the_first(page, site_url):
    explorer = Explorer.open(page, site_url)
    choose(explorer, "Open a table…", "prices.csv", TABLE.encode())
    page.wait_for_function("sessionStorage.length === 2")
    with page.expect_popup() as opened:
        page.evaluate("void open(location.href)")  # It gets a copy of sessionStorage.
    copy = shows(Explorer(opened.value).wait(), "prices.csv")
    copy.role("button", "Forget it").click()
    shows(copy, "A straight line")
    copy.page.wait_for_function("sessionStorage.length === 0")
    page.reload()
    assert_allclose(explorer.wait().results()["mean"], LINE)
