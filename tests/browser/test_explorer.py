"""The explorer's first screen: points, sliders, the address and the element's members."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import Error, expect

from tests.browser.explorer import Explorer
from tests.textbook import REFERENCE, SDS, Posterior, distances, powers


def numbers(text):
    return np.array(text.split(","), dtype=float) if text else np.array([])


def assert_draws(figure, x, y, prior_sd, noise_sd):
    """The four plots, and results(), hold the textbook's answer for these points."""
    truth = Posterior.isotropic(powers(x), y, prior_sd, noise_sd)
    assert_allclose(figure.results()["mean"], truth.mean)
    points, mean = figure.drawn("data", "points"), figure.drawn("data", "mean")
    assert_allclose([points["x"], points["y"]], [x, y])
    psi = powers(mean["xs"][0])
    assert_allclose(mean["ys"][0], psi @ truth.mean, atol=1e-12)
    for mark, spread in (("curve_band", truth.curve), ("predictive_band", truth.predict)):
        band = figure.drawn("data", mark)
        assert_allclose([band["y1"], band["y2"]], spread(psi).interval(0.95))
    fit, error = np.polyfit(x, y, 1)[::-1], noise_sd**2 * np.linalg.inv(truth.psi.T @ truth.psi)
    surfaces = {
        "prior": (truth.m, truth.s),
        "likelihood": (fit, error),
        "posterior": (truth.mean, truth.cov),
    }
    for plot, (centre, cov) in surfaces.items():
        assert_allclose(distances(figure.drawn(plot, "contours"), centre, cov) / SDS, 1)
        assert figure.spans(plot) == figure.spans("posterior")
    for mark, weights in (("map", truth.mean), ("maximum_likelihood", fit)):
        assert_allclose(np.ravel(list(figure.drawn("posterior", mark).values())), weights)


def test_the_reference_case_and_the_three_sliders(page, site_url, axe):
    figure = Explorer.open(page, site_url, REFERENCE)
    found = figure.results()
    assert_allclose(found["mean"], [1.153153, 1.489489], atol=1e-6)
    assert_allclose(found["log_evidence"], -5.166945, atol=1e-6)
    low, high = found["prediction"]["predictive_interval"]
    assert_allclose(((high - low) / 2 / 1.959964) ** 2, 0.812162, atol=1e-6)
    assert_draws(figure, [0, 1, 2], [1, 3, 4], 2, 0.5)
    expect(figure.element.get_by_role("row", name="w₁: x")).to_contain_text("1.49")
    assert axe(page) == []

    figure.type("Noise SD, typed", "1")
    assert_allclose(figure.results()["mean"], np.array([144, 188]) / 129)
    for name, key in (("Prior SD", "prior_sd"), ("Noise SD", "noise_sd")):
        before, box = float(figure.state[key]), figure.role("slider", name).bounding_box()
        page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + box["height"] / 2)
        page.mouse.down()
        page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2, steps=8)
        page.mouse.up()
        assert float(figure.state[key]) < before / 2
        expect(figure.role("textbox", f"{name}, typed")).to_have_value(figure.state[key])
    sds = float(figure.state["prior_sd"]), float(figure.state["noise_sd"])
    figure.role("slider", "Points seen").press("ArrowLeft")
    assert_draws(figure, [0, 1], [1, 3], *sds)

    text = figure.element.evaluate("figure => figure.state")
    assert page.url.endswith(f"#{text}")
    page.reload()
    assert_draws(figure.wait(), [0, 1], [1, 3], *sds)


def test_the_mouse_adds_drags_and_deletes_points(page, site_url):
    figure = Explorer.open(page, site_url, "x=0,1,2&y=1,3,4&prior_sd=2&noise_sd=0.5")
    axes = figure.spans("data")
    figure.tap("data", 1.5, 1)
    x, y = numbers(figure.state["x"]), numbers(figure.state["y"])
    assert_allclose([x[3], y[3]], [1.5, 1], atol=0.03)
    assert_draws(figure, x, y, 2, 0.5)

    page.mouse.move(*figure.place("data", 1, 3))
    page.mouse.down()
    page.mouse.move(*figure.place("data", 0.7, 2.5), steps=4)
    assert_allclose(figure.drawn("data", "points")["y"][1], 2.5, atol=0.03)  # Before the release.
    page.mouse.move(*figure.place("data", 0.5, 4.5), steps=4)
    page.mouse.up()
    moved = numbers(figure.state["x"]), numbers(figure.state["y"])
    assert_allclose([moved[0][1], moved[1][1]], [0.5, 4.5], atol=0.03)
    assert_draws(figure, *moved, 2, 0.5)
    assert figure.spans("data") == axes

    page.mouse.dblclick(*figure.place("data", 0, 1))
    assert_draws(figure, moved[0][1:], moved[1][1:], 2, 0.5)
    figure.press("Undo").press("Undo")
    assert_draws(figure, x, y, 2, 0.5)
    page.keyboard.press("Control+Shift+Z")
    assert_draws(figure, *moved, 2, 0.5)
    assert figure.press("Reset").results()["n"] == 20
    truth = figure.drawn("posterior", "truth")
    assert (truth["x"][0], truth["y"][0]) == (-0.3, 0.5)


def test_a_finger_adds_drags_and_deletes_points_and_still_scrolls(new_page, site_url, axe):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    figure = Explorer.open(page, site_url, "x=0,1,2&y=1,3,4&prior_sd=2&noise_sd=0.5")
    page.touchscreen.tap(*figure.place("data", 1.5, 1))
    assert_allclose(numbers(figure.state["y"]), [1, 3, 4, 1], atol=0.04)
    start, end = figure.place("data", 1, 3), figure.place("data", 0.5, 4.5)
    box = figure.boxes()["data"]
    figure.swipe(start, end)
    assert_allclose(numbers(figure.state["y"]), [1, 4.5, 4, 1], atol=0.04)
    assert_allclose(figure.boxes()["data"], box, atol=1)
    place = figure.place("data", 2, 4)
    page.touchscreen.tap(*place)
    page.touchscreen.tap(*place)
    x, y = numbers(figure.state["x"]), numbers(figure.state["y"])
    assert_allclose(x, [0, 0.5, 1.5], atol=0.04)
    assert_draws(figure, x, y, 2, 0.5)
    expect(figure.role("slider", "Noise SD")).to_be_in_viewport()
    assert axe(page) == []

    left, top = figure.place("data", 0.7, 0.5)
    scrolled = page.evaluate("scrollY")
    figure.swipe((left, top), (left, top - 150))
    page.wait_for_function(f"scrollY > {scrolled} + 50")
    assert figure.results()["n"] == 3


def test_mistakes_are_named_and_lose_nothing(page, site_url):
    page.goto(f"{site_url}#noise_sdd=1")
    figure = Explorer(page).wait("error")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean noise_sd?")
    figure.role("button", "Show the default figure").click()
    assert figure.wait().results()["n"] == 20
    assert page.url.endswith("#")

    figure.go("scenario=engel")
    assert_allclose(figure.results()["least_squares"], [147.475, 0.485178], rtol=1e-5)
    for changes in ({"noise_sd": -1}, {"noise_sd": float("nan")}):
        with pytest.raises(Error, match="noise_sd needs a number"):
            figure.set(**changes)
    figure.type("Noise SD, typed", "lots")
    expect(page.get_by_role("alert")).to_contain_text('"lots" is not a number')
    expect(figure.role("textbox", "Noise SD, typed")).to_have_value("115")
    assert figure.state == {"scenario": "engel"}

    page.evaluate("location.hash = 'x=1,2&y=1'")
    figure.wait("error")
    expect(figure.element.locator("#plot-data")).to_be_hidden()
    assert figure.go(REFERENCE).results()["n"] == 3


def test_the_default_figure_is_drawn_before_python_and_keeps_what_is_done_to_it(page, site_url):
    held = []
    page.context.route("**/assets/wasm-*", lambda route: held.append(route))
    page.goto(site_url)
    figure = Explorer(page)
    page.wait_for_function("Object.keys(document.querySelector('blr-figure').plots).length == 4")
    expect(figure.element).to_have_attribute("data-status", "loading")
    expect(figure.element.get_by_role("progressbar")).to_be_visible()
    page.evaluate("""() => {
      const figure = document.querySelector("blr-figure");
      window.early = figure.plots.data;
      window.changes = 0;
      figure.addEventListener("change", () => window.changes++);
    }""")
    for _ in range(3):
        figure.role("slider", "Points seen").press("ArrowLeft")
    page.mouse.click(*figure.place("data", -0.8, 0.8))
    held[0].continue_()
    assert figure.wait().results()["n"] == 18
    assert_allclose(figure.drawn("data", "points")["y"][-1], 0.8, atol=0.02)
    assert page.evaluate("early === document.querySelector('blr-figure').plots.data && changes > 1")
    bottom = figure.element.locator(".tabs").bounding_box()
    assert bottom["y"] + bottom["height"] <= 768
