"""The dialog's snippets, pasted into ordinary pages, in a browser that shows its scrollbars."""

import threading

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from blr_site.server import listen
from tests.browser import chromium
from tests.browser.explorer import Explorer
from tests.browser.hosting import hosted
from tests.browser.test_share import MEAN, Dialog
from tests.textbook import REFERENCE

WORDS = "<p>" + "Words beside the figure. " * 12 + "</p>"
LAYOUTS = [
    '<div style="display: flex">{}</div>',
    f'<div style="display: flex">{WORDS}{{}}</div>',
    '<div style="display: flex; flex-direction: column; align-items: center">{}</div>',
    '<div style="display: grid; place-items: center">{}</div>',
    '<div style="float: left">{}</div>',
    "<table><tr><td>{}</td></tr></table>",
]
_SPARE = """() => new Promise((resolve) => {
  const main = document.querySelector("main");
  const measure = () => resolve([
    main.scrollHeight - main.clientHeight,
    main.offsetWidth - main.clientWidth,
    document.documentElement.scrollHeight - innerHeight,
  ]);
  const after = (frames) => (frames ? requestAnimationFrame(() => after(frames - 1)) : measure());
  after(3);
})"""


@pytest.fixture(scope="module")
def browser(playwright):
    with chromium.launch(playwright, ignore_default_args=["--hide-scrollbars"]) as launched:
        yield launched


@pytest.fixture
def served(site_folder, watch):
    """The site as `blr-explorer serve` gives it."""
    with listen(site_folder, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        watch.allow_origin(url := f"http://127.0.0.1:{server.server_port}/")
        yield url
        server.shutdown()


@pytest.fixture
def paste(page, tmp_path, watch):
    """Show some HTML as a page on another port."""
    with hosted(tmp_path) as url:
        watch.allow_origin(url)

        def show(html):
            head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
            (tmp_path / f"{len(html)}.html").write_text(f'{head}<body style="margin: 0">{html}')
            page.goto(f"{url}{len(html)}.html")

        yield show


def test_the_element_works_from_our_server_in_any_layout(page, served, site_url, paste, watch):
    Explorer.open(page, served, REFERENCE)
    element = Dialog(page).text("Element")
    paste("".join(layout.format(element) for layout in LAYOUTS))
    assert_allclose(Explorer(page, page.locator("blr-figure").first).wait().results()["mean"], MEAN)
    expect(page.get_by_role("link", name="Open the figure")).to_have_count(0)
    for width, least in ((1366, 280), (360, 220)):
        page.set_viewport_size({"width": width, "height": 768})
        for layout, figure in zip(LAYOUTS, page.locator("blr-figure").all(), strict=True):
            box = figure.bounding_box()
            assert least <= box["width"] <= width - box["x"], layout

    watch.expect_error("CORS|blr.js")
    paste(element.replace(served, site_url))  # This host sends no CORS header.
    expect(page.locator("blr-figure")).to_contain_text("Access-Control-Allow-Origin")
    link = page.get_by_role("link", name="Open the figure").get_attribute("href")
    assert link.startswith(f"{site_url}embed.html#{REFERENCE}")


def test_the_iframe_does_not_scroll_at_any_width(page, site_url, paste):
    Explorer.open(page, site_url)
    dialog = Dialog(page)
    usual = dialog.text("Iframe")
    dialog.tick("Working", "Prediction")
    expect(dialog.box.locator("blr-figure [aria-busy=true]")).to_have_count(0)
    large = dialog.text("Iframe")
    window = dialog.box.get_by_role("img", name="The figure as it will be shared")
    window.press("End")
    expect(dialog.box.get_by_role("slider", include_hidden=True).last).to_be_in_viewport(ratio=0.9)

    paste(usual)
    frame, tag = page.frames[1], page.locator("iframe")
    figure = Explorer(frame, frame.locator("blr-figure")).wait()

    def assert_fits(width):
        page.set_viewport_size({"width": width, "height": 3000})
        frame.wait_for_function("(width) => Math.abs(innerWidth - width) < 20", arg=width)
        assert frame.evaluate(_SPARE) == [0, 0, 0], width

    for snippet in (usual, large):
        address, height = snippet.split('"')[1], snippet.split('height="')[1].partition('"')[0]
        tag.evaluate("(frame, height) => { frame.height = height; }", height)
        figure.go(address.partition("#")[2].replace("&amp;", "&"))
        for width in (1300, 861, 716, 641, 559, 412, 360, 320):
            assert_fits(width)

    # Jupyter Book 2 ignores the height, and makes a frame 60% as high as it is wide.
    figure.go("n=2&views=data,posterior")
    tag.evaluate("(frame) => { frame.height = 0.6 * 716; }")
    assert_fits(716)
    figure.page = page  # The frame is at the page's corner, so their coordinates are the same.
    points = figure.tap("data", 0.5, 0.25).drawn("data", "points")
    assert_allclose([points["x"][2], points["y"][2]], [0.5, 0.25], atol=0.05)


def test_the_file_has_the_chosen_colours_or_says_that_it_failed(page, site_url, tmp_path, watch):
    Explorer.open(page, site_url)
    dialog = Dialog(page)
    dialog.box.get_by_label("Colours").select_option("dark")
    link = dialog.text("Link")
    watch.expect_error("Failed to load resource.*/assets/template-")
    page.route("**/assets/template-*", lambda route: route.abort(), times=1)
    dialog.box.get_by_role("button", name="Download", exact=True).click()
    expect(dialog.box.get_by_text("No file was written")).to_have_css("color", "rgb(168, 42, 30)")
    dialog.download(tmp_path / "dark.html")
    watch.allow_origin(tmp_path.as_uri())
    for address in (link, (tmp_path / "dark.html").as_uri()):
        page.goto(address)
        for part in ("body", "blr-figure .figure"):
            expect(page.locator(part)).to_have_css("background-color", "rgb(22, 24, 29)")
