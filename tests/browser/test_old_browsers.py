"""Browsers that cannot be run here, simulated by taking from Chromium what they lack."""

import gzip
import re

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.browser.explorer import Explorer
from tests.browser.test_startup import REFERENCE, REFERENCE_MEAN

CRASH_ON_GARBAGE_COLLECTION = b"""{
  const check = (module) => {
    const names = WebAssembly.Module.exports(module).map(({ name }) => name);
    if (names.includes("trampoline_call") || names.includes("Jsv_GetError_import"))
      postMessage({ kind: "fatal", text: "crashed as iOS 18 does" });
  };
  const { Instance, instantiate } = WebAssembly;
  WebAssembly.Instance = new Proxy(Instance, {
    construct: (_, given) => check(given[0]) ?? new Instance(...given),
  });
  WebAssembly.instantiate = (module, ...rest) =>
    (module instanceof WebAssembly.Module && check(module)) || instantiate(module, ...rest);
}"""
AS_AN_IPAD = """for (const [name, value] of [["platform", "MacIntel"], ["maxTouchPoints", 5]])
  Object.defineProperty(navigator, name, { value });"""
_COLOURS = """(figure) => [
  getComputedStyle(document.body).backgroundColor,
  getComputedStyle(figure.shadowRoot.firstElementChild).color,
  figure.plots.data.model.renderers.find(({ name }) => name === "mean").glyph.line_color.value,
]"""


def test_an_ipad_starts_without_the_modules_that_crash_it(page, site_url, site_folder):
    worker = gzip.decompress(next(site_folder.glob("assets/worker-*")).read_bytes())
    body = gzip.compress(CRASH_ON_GARBAGE_COLLECTION + worker)
    page.route("**/assets/worker-*", lambda route: route.fulfill(body=body))
    page.goto(f"{site_url}#{REFERENCE}")
    expect(Explorer(page).wait("error").element).to_contain_text("crashed as iOS 18 does")
    page.add_init_script(AS_AN_IPAD)
    page.reload()
    assert_allclose(Explorer(page).wait().results()["mean"], REFERENCE_MEAN)


def test_the_colours_are_the_same_without_light_dark(page, site_url):
    def colours():
        page.goto(site_url)
        page.wait_for_function("document.querySelector('blr-figure').plots?.data?.has_finished()")
        found = []
        for system, theme in (("dark", ""), ("light", "dark"), ("dark", "light")):
            page.emulate_media(color_scheme=system)
            figure = page.locator("blr-figure")
            figure.evaluate("(figure, theme) => figure.setAttribute('theme', theme)", theme)
            found.append(figure.evaluate(_COLOURS))
        return found

    def unknown(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace("light-dark(", "no-such("))

    page.route("**/assets/wasm-*", lambda route: None)  # The first picture needs no Python.
    native = colours()
    page.route(re.compile(r"/(blr\.js|page\.css)"), unknown)
    assert colours() == native
    assert native[1][1:] != native[2][1:]


def test_no_style_is_nested(site_folder):
    for path in (*site_folder.glob("*.css"), site_folder / "blr.js"):
        assert not re.search(r"[;{}]&[ .:>\[]", path.read_text("utf-8")), path.name


@pytest.mark.parametrize(
    ("lacking", "message"),
    [("WebAssembly", "needs WebAssembly"), ("DecompressionStream", "It needs Safari 16.4")],
)
def test_a_browser_that_cannot_run_it_is_told_so(page, site_url, watch, lacking, message):
    watch.expect_error(message)
    page.add_init_script(f"delete window.{lacking}")
    for address in ("index.html", "embed.html", "lessons/priors.html"):
        page.goto(site_url + address)
        expect(page.locator("blr-figure").first.get_by_role("alert")).to_contain_text(message)
