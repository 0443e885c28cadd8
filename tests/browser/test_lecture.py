"""A lecture: the clicker, the keyboard, stray clicks, and a projector of 1280 × 720."""

from itertools import pairwise

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.browser.explorer import Explorer

PROJECTOR = {"width": 1280, "height": 720}
COVERING = """(figure, [x, y]) =>
  figure.shadowRoot.elementFromPoint(x, y).closest(".plot") === null"""


def seen(figure):
    return figure.settle().results()["n"]


def test_a_clicker_works_from_the_first_press_wherever_the_focus_is(new_page, site_url, axe):
    page = new_page(viewport=PROJECTOR)
    figure, press = Explorer.open(page, site_url, "n=3"), page.keyboard.press
    figure.unfold("Points").tick("One point at a time")
    for key, n in (("ArrowRight", 4), ("PageDown", 5), ("PageUp", 4), ("ArrowLeft", 3)):
        press(key)
        assert seen(figure) == n, key

    figure.go("n=3").press("Present")
    press("Space")
    expect(figure.role("button", "Pause")).to_be_visible()
    press("Space")
    assert figure.state["present"] == "1" and seen(figure) > 3

    figure.go("n=3&step=1&present=1")
    places = figure.boxes()
    assert page.evaluate("document.documentElement.scrollHeight") <= PROJECTOR["height"]
    slider, menu = figure.role("slider", "Noise SD"), figure.role("combobox", "Scenario")
    for focus, key in (
        (lambda: None, "PageDown"),
        (slider.click, "ArrowRight"),
        (slider.click, "PageDown"),
        (menu.focus, "PageDown"),
        (figure.role("textbox", "Prior SD, typed").click, "PageDown"),
    ):
        focus()
        before = figure.state
        press(key)
        assert figure.state == before | {"n": str(int(before["n"]) + 1)}, key
        assert figure.boxes() == places
    assert axe(page) == []

    press("Tab")  # A slider that was reached by keyboard keeps its arrows.
    press("ArrowLeft")
    assert seen(figure) == 8 and "prior_sd" in figure.state

    ninth = figure.set(n=9).drawn("data", "points")["y"][-1]
    figure.set(n=8).tap("data", 0.9, -1.2)  # A stray click.
    press("PageDown")
    assert_allclose(figure.drawn("data", "points")["y"][-2:], [-1.2, ninth], atol=0.02)
    assert figure.boxes() == places
    assert figure.press("Reset").state == {"scenario": "line", "present": "1"}


def test_a_held_key_a_double_click_and_the_top_of_a_plot(page, site_url):
    figure = Explorer.open(page, site_url, "x=0,1,2&y=1,3,4&prior_sd=2&noise_sd=0.02&probe=1,1")
    figure.role("slider", "Noise SD").focus()
    for _ in range(100):
        page.keyboard.down("ArrowRight")
    page.keyboard.up("ArrowRight")
    assert figure.state["noise_sd"] == "0.2"  # Each step is a hundredth of a power of ten.
    assert figure.press("Undo").state["noise_sd"] == "0.02"
    for _ in range(20):
        figure.role("slider", "Noise SD").press("ArrowRight")
    assert_allclose(float(figure.state["noise_sd"]), 0.02 * 10**0.2, rtol=0.01)

    page.mouse.dblclick(*figure.place("data", 1.5, 1))
    assert seen(figure) == 4

    for plot in ("data", "posterior"):
        (left, right), (low, high) = figure.spans(plot)
        for share in (0.02, 0.7, 0.85, 0.98):
            place = figure.place(plot, left + share * (right - left), high - (high - low) / 50)
            page.mouse.move(*place)
            assert not figure.element.evaluate(COVERING, place), (plot, share)

    figure.tab("Table")
    for row in (4, 3, 2, 1):
        figure.role("button", f"Delete point {row}").press("Enter")
        next_focus = f"Delete point {row - 1}" if row > 1 else "Delete all"
        expect(figure.role("button", next_focus)).to_be_focused()


def test_an_embedded_figure_can_be_put_back(page, site_url):
    page.goto(f"{site_url}embed.html#n=3&noise_sd=0.5&views=data&controls=n")
    figure = Explorer(page).wait()
    start, mean = figure.state, figure.results()["mean"]
    assert seen(figure.tap("data", 0.5, -1)) == 4
    assert figure.press("Undo").state == start
    figure.tap("data", -0.5, 0.8)
    page.reload()
    assert seen(figure.wait()) == 4
    assert figure.press("Reset").state == start
    assert figure.results()["mean"] == mean
    expect(figure.go("views=numbers&controls=").role("button", "Reset")).to_be_hidden()


def test_present_holds_its_plots_still_and_owns_up_to_weights_left_out(new_page, site_url):
    page = new_page(viewport=PROJECTOR)
    figure = Explorer.open(page, site_url, "scenario=wrong_prior&n=0&present=1")
    before = figure.boxes()["data"]
    page.keyboard.press("PageDown")
    expect(figure.element.locator(".headline")).to_contain_text("contradict the prior")
    assert figure.settle().boxes()["data"] == pytest.approx(before, abs=1)
    figure.go("scenario=sine&present=1")  # Nine bumps, of which the table lists four.
    expect(figure.element.get_by_text("The Weights view has 5 more")).to_be_visible()


def test_large_tick_labels_do_not_run_together(new_page, site_url):
    page = new_page(viewport=PROJECTOR)
    figure = Explorer.open(page, site_url, "scenario=bent&present=1&n=39")
    labels = figure.element.evaluate("""(figure) => {
      const { prototype } = CanvasRenderingContext2D;
      const [write, found] = [prototype.fillText, []];
      prototype.fillText = function (text, x, y) {
        found.push({ left: x, right: x + this.measureText(text).width, y });
      };
      const view = figure.plots.posterior;
      view.force_paint(() => view._paint_overlays(view.canvas_view.overlays.ctx));
      prototype.fillText = write;
      return found;
    }""")
    rows = [label["y"] for label in labels]
    across = [label for label in labels if label["y"] == max(rows, key=rows.count)]
    assert len(across) >= 3
    assert all(a["right"] + 2 < b["left"] for a, b in pairwise(across))
