"""Starting Python: what is shown meanwhile, what can go wrong, and where it must work."""

import gzip
import json
import re

import pytest
from playwright.sync_api import expect

from blr_site.build import tools
from blr_site.build.assets import RUNTIME
from blr_site.pyodide.archive import pack
from blr_site.pyodide.paths import PACKAGES
from tests.browser.explorer import Explorer
from tests.browser.hosting import hosted

REFERENCE = "x=0,1,2&y=1,3,4&prior_sd=2&noise_sd=1"
REFERENCE_MEAN = [144 / 129, 188 / 129]
DECODER = b"""
import json
def handle(request, payload, progress):
    return json.dumps(payload.decode(json.loads(request)["codec"]))
"""


def figure_when(page, status):
    figure = page.locator("blr-figure")
    expect(figure).to_have_attribute("data-status", status, timeout=60_000)
    return figure


def mean(figure):
    return figure.evaluate("(el) => el.results()")["mean"]


def test_the_figure_is_drawn_before_python_and_early_input_is_kept(page, site_url):
    held, fetched = [], []
    page.route("**/assets/wasm-*", lambda route: held.append(route))
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(site_url)
    page.wait_for_function("document.querySelector('blr-figure').plots?.data?.has_finished()")
    expect(page.get_by_text(re.compile(r"Downloading Python: [\d.]+ of [\d.]+ MB"))).to_be_visible()
    figure = figure_when(page, "loading")
    page.get_by_role("slider", name="Points seen").fill("3")
    held[0].continue_()
    figure_when(page, "live")
    assert figure.evaluate("(el) => el.results()")["n"] == 3
    assert not [url for url in fetched if "/later-" in url]


def flipped(body):
    return body[:1000] + bytes([body[1000] ^ 1]) + body[1001:]


FAULTS = {
    "missing": ("standard", lambda route, body: route.fulfill(status=404), "the server said 404"),
    "unreachable": ("worker", lambda route, body: route.abort(), "could not be reached"),
    "cut short": ("wasm", lambda route, body: route.fulfill(body=body[:9999]), "cut short"),
    "one bit wrong": ("app", lambda route, body: route.fulfill(body=flipped(body)), "damaged"),
    "not WebAssembly": (
        "wasm",
        lambda route, body: route.fulfill(body=gzip.compress(b"text")),
        "Python stopped",
    ),
}


def test_each_failed_download_gives_a_message_and_retry_recovers(
    page, site_url, site_folder, watch
):
    watch.expect_error(r"Failed to load resource.*/assets/")
    for number, (name, fault, message) in enumerate(FAULTS.values()):
        body = next(site_folder.glob(f"assets/{name}-*")).read_bytes()
        page.route(f"**/assets/{name}-*", lambda route, _, f=fault, b=body: f(route, b))
        if number:
            page.get_by_role("button", name="Retry").click()
        else:
            page.goto(f"{site_url}#{REFERENCE}")
        expect(figure_when(page, "error")).to_contain_text(message)
        page.unroute_all()
    page.get_by_role("button", name="Retry").click()
    assert mean(figure_when(page, "live")) == pytest.approx(REFERENCE_MEAN)


def test_a_stalled_download_gives_a_message(page, site_url):
    page.clock.install()
    page.route("**/assets/wasm-*", lambda route: None)
    with page.expect_request("**/assets/wasm-*"):
        page.goto(f"{site_url}#{REFERENCE}")
    page.clock.fast_forward(31_000)
    expect(figure_when(page, "error")).to_contain_text("nothing arrived for 30 seconds")


def test_a_figure_survives_the_death_of_its_worker(page, site_url):
    page.goto(f"{site_url}#{REFERENCE}")
    figure = Explorer(page).wait().set(prior_sd=3).set(prior_sd=4).set(prior_sd=5).press("Undo")
    with page.expect_worker():
        page.workers[0].evaluate("setTimeout(() => { throw new Error('out of memory') })")
    assert figure.wait().state["prior_sd"] == "4"
    expect(page.get_by_text("Python stopped")).to_be_hidden()
    steps = [figure.press(name).state["prior_sd"] for name in ("Redo", "Undo", "Undo", "Undo")]
    assert steps == ["5", "4", "3", "2"]
    assert figure.results()["mean"] == pytest.approx(REFERENCE_MEAN)


def test_the_second_bundle_is_fetched_on_demand_and_losing_it_loses_one_call(
    page, site_url, site_folder, watch
):
    """The runtime alone, with an app that decodes its payload with a codec that has to wait."""
    watch.expect_error(r"Failed to load resource.*/assets/later-")
    page.goto(f"{site_url}licences.html")
    app = {f"{PACKAGES}blr_app/runtime/worker.py": DECODER}
    page.route("**/assets/app-*", lambda route: route.fulfill(body=gzip.compress(pack(app))))
    paths = {path.name.partition("-")[0]: path for path in site_folder.glob("assets/*")}
    listing = {n: {"path": f"assets/{p.name}", "size": p.stat().st_size} for n, p in paths.items()}
    script = tools.esbuild(
        RUNTIME / "index.js", format="esm", define={"BLR_ASSETS": json.dumps(listing)}
    )
    page.route(
        "**/runtime.js", lambda route: route.fulfill(body=script, content_type="text/javascript")
    )
    decode = """async (codec) => {
        const { call } = (await import("./runtime.js")).pyodide;
        return call({ codec }, Uint8Array.of(0xd0, 0xb0).buffer).catch((error) => error.message);
    }"""
    assert page.evaluate(decode, "utf-8") == "а"
    page.route("**/assets/later-*", lambda route: route.abort(), times=1)
    assert "Could not download assets/later-" in page.evaluate(decode, "koi8_r")
    assert page.evaluate(decode, "koi8_r") == b"\xd0\xb0".decode("koi8_r")
    assert len(page.workers) == 1


def test_it_runs_in_a_sandboxed_frame_and_leaves_a_pages_own_bokeh_alone(page, site_folder, watch):
    with hosted(site_folder, cors=True) as url:
        watch.allow_origin(url)
        page.add_init_script("window.Bokeh = { __bokeh__: true }")
        page.goto(f"{url}licences.html")
        page.set_content(f'<iframe sandbox="allow-scripts" src="{url}embed.html#{REFERENCE}">')
        figure = figure_when(page.frame_locator("iframe"), "live")
        assert mean(figure) == pytest.approx(REFERENCE_MEAN)
        assert figure.evaluate("() => Object.keys(window.Bokeh)") == ["__bokeh__"]
