"""On a phone, nothing shifts under a finger, and a control is on screen with what it moves."""

import numpy as np
import pytest

from blr_app.state.names import FOLDS
from tests.browser.explorer import Explorer

# The share of an element's height at which a finger would meet it, and nothing that lies over it.
IN_SIGHT = """(element) => {
  const { left, width, top, height } = element.getBoundingClientRect();
  const root = element.getRootNode();
  const met = (share) => root.elementFromPoint(left + width / 2, top + share * height);
  return [0.1, 0.3, 0.5, 0.7, 0.9].filter((share) => element.contains(met(share))).length / 5;
}"""


def in_sight(locator):
    return locator.evaluate(IN_SIGHT)


@pytest.fixture
def phone(new_page):
    return new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)


def test_no_plot_moves_after_a_drag(phone, site_url):
    figure = Explorer.open(phone, site_url)
    for state in ("n=5", "scenario=cubic", "scenario=plug_in", "scenario=sine&present=1"):
        points = figure.go(state).drawn("data", "points")
        phone.evaluate("scrollTo(0, 0)")  # Where no scrolling can make up for a story that goes.
        box, axes = figure.boxes()["data"], figure.spans("data")
        start = np.array(figure.place("data", points["x"][1], points["y"][1], scroll=False))
        figure.swipe(start, start + np.array([10, -40]))
        assert figure.drawn("data", "points")["y"][1] > points["y"][1], state
        assert figure.boxes()["data"] == pytest.approx(box, abs=1), state
        assert figure.spans("data") == axes, state


def test_a_control_is_on_screen_with_its_plot(phone, site_url, axe):
    figure = Explorer.open(phone, site_url, "scenario=cubic")
    curve, folds = figure.element.locator("#plot-data"), figure.element.locator(".folds")
    for name in FOLDS.values():
        button = folds.get_by_role("button", name=name, exact=True)
        place = button.bounding_box()
        button.tap()
        figure.settle()
        assert button.bounding_box() == place and in_sight(curve) == 1, name
        if name == "Basis":
            degree = figure.role("slider", "Degree")
            degree.scroll_into_view_if_needed()
            box = degree.bounding_box()
            track = [(box["x"] + share * box["width"], box["y"] + 18) for share in (0.23, 0.45)]
            figure.swipe(*track)
            assert len(figure.results()["mean"]) > 5
            assert degree.bounding_box() == box and in_sight(degree) == in_sight(curve) == 1
            assert axe(phone) == []
        button.tap()
        figure.settle()

    figure.go("").element.locator(".tabs").get_by_role("button", name="Check").tap()
    assert in_sight(figure.settle().element.locator("#plot-diagnostic")) == 1
    for tab, slider, plot in (
        ("Assumptions", "Bend", "diagnostic"),
        ("Ridge", "Penalty", "ridge_path"),
    ):
        figure.tab(tab).element.locator(f"#plot-{plot}").evaluate(
            "plot => scrollBy(0, plot.getBoundingClientRect().top - 200)"
        )
        assert in_sight(figure.role("slider", slider)) == 1, tab

    figure.go("views=data,prior,likelihood,posterior")
    phone.evaluate("scrollTo(0, 0)")
    assert in_sight(figure.role("slider", "Noise SD")) == in_sight(curve) == 1

    phone.set_viewport_size({"width": 844, "height": 390})
    degree = figure.go("scenario=cubic").unfold("Basis").role("slider", "Degree")
    degree.scroll_into_view_if_needed()
    assert in_sight(degree) == 1 and in_sight(curve) >= 0.8


@pytest.mark.parametrize("width", [360, 390])
def test_a_lessons_table_of_estimates_shows_its_densities(phone, site_url, width):
    phone.set_viewport_size({"width": width, "height": 844})
    phone.goto(f"{site_url}lessons/analysis.html")
    figure = phone.locator("#figure_3 blr-figure")
    Explorer(phone, figure).results()
    room, densities = figure.locator(".scroll").bounding_box(), figure.locator("td.density")
    assert densities.count() == 4
    for box in (each.bounding_box() for each in densities.all()):
        assert box["x"] + box["width"] <= room["x"] + room["width"] + 0.5


def test_a_lessons_sliders_leave_its_three_surfaces_in_sight(phone, site_url):
    phone.goto(f"{site_url}lessons/priors.html")
    figure = phone.locator("#figure_2 blr-figure")
    Explorer(phone, figure).results()
    phone.set_viewport_size({"width": 390, "height": 790})  # Less the browser's own bar.
    figure.evaluate("figure => figure.scrollIntoView({ behavior: 'instant' })")
    parts = figure.locator(".plot, [type=range]").all()
    assert [in_sight(each) for each in parts] == [1] * 5


@pytest.mark.parametrize("address", ["lessons/homework.html", "index.html#scenario=kidiq"])
def test_no_box_has_text_so_small_that_an_iphone_would_zoom_in(phone, site_url, address):
    phone.goto(site_url + address)
    Explorer(phone, phone.locator("blr-figure").first).results()
    boxes = phone.locator("select, textarea, input[type=text], input:not([type])")
    sizes = boxes.evaluate_all("all => all.map((e) => parseFloat(getComputedStyle(e).fontSize))")
    assert len(sizes) > 2 and min(sizes) >= 16


def test_a_table_that_scrolls_sideways_does_not_widen_the_page(phone, site_url):
    figure = Explorer.open(phone, site_url, "x=0,1,2&y=1,3,4&tab=table")
    assert figure.element.locator(".points").bounding_box()["width"] > 390
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
