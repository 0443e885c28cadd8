"""The manual on the site."""

from playwright.sync_api import expect

from blr_site.build.output import write
from tests.browser.explorer import Explorer
from tests.browser.hosting import hosted


def test_every_page_fits_a_phone_and_the_densest_pass_axe(new_page, site_url, built, axe):
    page = new_page(viewport={"width": 320, "height": 640})
    page.goto(f"{site_url}lessons/index.html")
    assert page.locator(".masthead").bounding_box()["height"] < 50  # One row.
    page.get_by_role("link", name="Help", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Help")
    for name in (name for name in built if name.startswith("help/") and name.endswith(".html")):
        page.goto(site_url + name)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, name
    for name, theme in (("index", "light"), ("embedding", "dark"), ("formulas", "light")):
        page.emulate_media(color_scheme=theme)
        page.goto(f"{site_url}help/{name}.html")
        assert axe(page) == []


def test_help_opens_beside_the_explorer_with_the_server_stopped(new_page, built, tmp_path, watch):
    page = new_page(service_workers="allow")
    write(built, tmp_path)
    with hosted(tmp_path) as url:
        watch.allow_origin(url)
        Explorer.open(page, url)
        expect(page.locator(".masthead .offline")).to_have_text("Works offline")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Help", exact=True).click()
    opened.value.get_by_role("link", name="Formulas", exact=True).click()
    expect(opened.value.get_by_role("heading", level=1)).to_have_text("Formulas")
    expect(opened.value.locator("main")).to_have_css("max-width", "720px")
