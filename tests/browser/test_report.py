"""A report, SVG pictures and LaTeX, each saved by the page's own buttons."""

from xml.etree.ElementTree import parse

from playwright.sync_api import expect

from tests.app.test_report import HOSTILE, assert_rounds
from tests.browser.explorer import Explorer
from tests.browser.test_own_data import LINE, X, Y, choose, saved, shows

SVG = "{http://www.w3.org/2000/svg}"


def texts(path):
    return {node.text for node in parse(path).iter(f"{SVG}text")}


def test_results_are_taken_away_by_the_pages_buttons(page, site_url, axe):
    explorer = Explorer.open(page, site_url).unfold("Export")
    surfaces = texts(saved(explorer, "Surfaces side by side as SVG"))
    assert {"Prior", "×", "Likelihood", "∝", "Posterior"} <= surfaces
    assert {"Prior", "Posterior"} & texts(saved(explorer, "Prior as SVG")) == {"Prior"}

    table = f"x{HOSTILE},y\n" + "\n".join(f"{x},{y}" for x, y in zip(X, Y, strict=True))
    choose(explorer, "Open a table…", "mine.csv", table.encode())
    shows(explorer, "mine.csv")
    if not explorer.role("button", "Report").is_visible():
        explorer.unfold("Export")
    assert f"x{HOSTILE}" in texts(saved(explorer, "Data as SVG"))
    assert f"& {LINE[1]:.2f} &" in saved(explorer, "Tables (LaTeX)").read_text("utf-8")
    assert f"6 & {sum(X):g} " in saved(explorer, "Working (LaTeX)").read_text("utf-8")

    names = []
    page.on("download", lambda download: names.append(download.suggested_filename))
    with page.expect_download(lambda download: download.suggested_filename.endswith(".csv")):
        explorer.role("button", "Report").click()
    assert names == ["mine-report.html", "mine-rows.csv"]
    expect(explorer.element.get_by_text("The report lists no rows")).to_be_visible()
    report = saved(explorer, "Report with the rows").read_text("utf-8")
    assert axe(page) == []

    page.goto("about:blank")
    page.set_content(report)
    row = page.locator("#estimates").get_by_role("row").filter(has_text=HOSTILE)
    assert_rounds(row.get_by_role("cell").first.inner_text(), LINE[1])
    expect(page.locator("#figure-data svg")).to_be_visible()
    assert page.locator("script").count() == 0
    assert axe(page) == []
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
