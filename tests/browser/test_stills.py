"""A lesson's figures before Python arrives, without JavaScript, and on paper."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.explorer import Explorer

_CENTRES = """(circles) => circles.filter((each) => each.checkVisibility()).map((each) => {
  const [own, slot] = [each, each.closest(".plot")].map((e) => e.getBoundingClientRect());
  return [own.x + own.width / 2 - slot.x, own.y + own.height / 2 - slot.y];
})"""


def test_the_picture_shows_the_live_figures_points_until_that_takes_over(page, site_url, axe):
    held = []
    page.route("**/blr.js*", lambda route: held.append(route))
    page.goto(f"{site_url}lessons/likelihood.html", wait_until="commit")
    picture = page.locator("#figure_1 .still #plot-data svg:visible")
    expect(picture).to_have_count(1)
    page.wait_for_function("document.readyState !== 'loading' && document.styleSheets.length > 1")
    centres = np.array(picture.locator("circle").evaluate_all(_CENTRES))
    assert axe(page) == []
    held[0].continue_()
    points = Explorer(page, page.locator("#figure_1 blr-figure")).wait().drawn("data", "points")
    expect(picture).to_have_count(0)
    assert np.corrcoef(centres[:, 0], points["x"])[0, 1] > 0.9999
    assert np.corrcoef(centres[:, 1], points["y"])[0, 1] < -0.9999


def test_every_figure_has_a_picture_without_javascript_and_prints_light(new_page, site_url):
    page = new_page(java_script_enabled=False, color_scheme="dark")
    page.goto(f"{site_url}lessons/evidence.html")
    ink = page.locator(".still svg:visible > g").first
    for media, colour in (("screen", "rgb(232, 230, 225)"), ("print", "rgb(31, 35, 40)")):
        page.emulate_media(media=media)
        for figure in page.locator(".live").all():
            plots = figure.locator(".plot")
            assert plots.count() == plots.locator("svg:visible").count() > 0
        expect(ink).to_have_css("fill", colour)
        expect(page.locator(".still :is(button, [type=range]):visible")).to_have_count(0)


def test_paper_gets_the_light_picture_in_place_of_a_dark_live_figure(new_page, site_url):
    page = new_page(color_scheme="dark")
    page.goto(f"{site_url}lessons/likelihood.html")
    Explorer(page, page.locator("#figure_1 blr-figure")).results()
    page.emulate_media(media="print")
    expect(page.locator("canvas:visible")).to_have_count(0)
    picture = page.locator("#figure_1 .still .plot svg:visible > g").first
    expect(picture).to_have_css("fill", "rgb(31, 35, 40)")
