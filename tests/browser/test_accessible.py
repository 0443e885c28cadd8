"""Keyboards, screen readers, both themes, small screens and a worker that dies."""

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from blr_app.state.names import FOLDS, TABS
from tests.browser.explorer import Explorer
from tests.textbook import REFERENCE

FOCUSED = """() => {
  const control = document.querySelector("blr-figure").shadowRoot.activeElement;
  const name = control?.ariaLabel ?? control?.labels?.[0]?.textContent ?? control?.textContent;
  return [name?.trim(), control && getComputedStyle(control).outlineStyle];
}"""
# Whatever reaches past the page's edge, other than inside a box that scrolls.
SPILLS = """(figure) => [...figure.shadowRoot.querySelectorAll(".stage *")].filter((element) => {
  for (let box = element.parentElement; box; box = box.parentElement)
    if (getComputedStyle(box).overflowX !== "visible") return false;
  return element.getBoundingClientRect().right > document.documentElement.clientWidth + 1;
}).map((element) => element.outerHTML.slice(0, 80))"""


def test_the_reference_case_by_keyboard_alone(page, site_url):
    figure = Explorer.open(page, site_url)

    def reach(name, key="Tab"):
        for _ in range(80):
            focused, outline = page.evaluate(FOCUSED)
            if focused == name:
                assert outline != "none"
                return
            page.keyboard.press(key)
        pytest.fail(f"{key} never reached {name}")

    def enter(name, text="", key="Tab"):
        reach(name, key)
        page.keyboard.type(text)
        page.keyboard.press("Enter")
        figure.settle()

    enter("Prior SD, typed", "2")
    enter("Noise SD, typed", "0.5")
    enter("Data")
    enter("Delete all")
    for x, y in [(0, 1), (1, 3), (2, 4)]:  # The focus leads the way, so no Tab is needed.
        page.keyboard.press("Enter")
        figure.settle()
        page.keyboard.type(f"{x}\n{y}\n")
        assert page.evaluate(FOCUSED)[0] == "Add a point"
    expect(figure.element.locator("[aria-live]")).to_contain_text(
        "3 points, the slope is about 1.5"
    )
    enter("Numbers of the posterior plot", key="Shift+Tab")
    cells = figure.role("table", "MAP").get_by_role("cell")
    expect(cells).to_have_text(["1.15315", "1.48949"])

    enter("Picture", key="Shift+Tab")
    enter("Probe, w₁: x", "2")
    assert_allclose(figure.drawn("posterior", "probe")["y"], [2])


@pytest.mark.parametrize(("scheme", "width"), [("dark", 1366), ("light", 320)])
def test_every_view_passes_axe_and_fits_its_screen(new_page, site_url, axe, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 768})
    figure = Explorer.open(
        page, site_url, f"probe=0,0&step=1&tabulate=data&unfold={','.join(FOLDS)}"
    )
    paper = figure.element.evaluate("figure => figure.plots.data.model.background_fill_color")
    assert paper == page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert axe(page) == []
    figure.go("scenario=penguins")
    for tab in TABS:
        figure.set(tab=tab)
        assert axe(page) == [], tab
        assert figure.element.evaluate(SPILLS) == [], tab


def test_a_dead_worker_is_replaced_and_the_work_is_intact(page, site_url, watch):
    watch.expect_error("gone")
    figure = Explorer.open(page, site_url, REFERENCE).set(level=0.5)
    page.workers[0].evaluate("setTimeout(() => { throw new Error('gone') })")
    expect(page.get_by_role("alert")).to_contain_text("Python stopped")
    assert_allclose(figure.wait().results()["mean"], [1.153153, 1.489489], atol=1e-6)
    assert figure.state["level"] == "0.5"


def test_every_other_page_and_the_dialog_pass_axe_in_both_themes(page, site_url, axe):
    def check(name):
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert axe(page) == [], (name, scheme)

    for path in ("licences.html", "lessons/index.html"):
        page.goto(site_url + path)
        check(path)
    page.goto(f"{site_url}embed.html#views=data,posterior")
    Explorer(page).wait()
    check("embed.html")
    Explorer.open(page, site_url).role("button", "Share").click()
    expect(page.get_by_role("dialog").locator("blr-figure")).to_have_attribute(
        "data-status", "live"
    )
    check("Share")
