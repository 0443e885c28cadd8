"""Figures on other people's pages: as elements, in frames, and opened by bad links."""

from urllib.parse import quote

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from blr_app.state.names import VIEWS
from tests.browser.explorer import Explorer
from tests.browser.hosting import hosted
from tests.textbook import Posterior, powers

POINTS = "x=0,1,2&y=1,3,4&noise_sd=0.5"
HOSTILE = """<style>
  html { font-size: 40px; --accent: red; --ink: red; --plot-height: 9px; --bk-line-color: red }
  * { color: red !important; font: italic 30px/3 cursive !important; letter-spacing: 4px;
      direction: rtl; text-transform: uppercase; box-sizing: content-box }
  div, canvas, input, label, .plot, .figure { display: none !important }
</style>"""
LISTENER = """<script>
  const heard = [];
  addEventListener("message", ({ data }) => heard.push(data));
  const ask = (message) => new Promise((resolve) => {
    const id = Math.random();
    addEventListener("message", ({ data }) => data.id === id && resolve(data));
    frames[0].postMessage({ ...message, id }, "*");
  });
</script>"""


def textbook(prior_sd, x=(0, 1, 2), y=(1, 3, 4)):
    return Posterior.isotropic(powers(x), y, prior_sd, 0.5).mean


def assert_line(figure, weights):
    line = figure.drawn("data", "mean")
    assert_allclose(line["ys"][0], powers(line["xs"][0]) @ weights, atol=1e-9)


def assert_tap_lands(figure, x, y, scale, corner=(0, 0)):
    """Aim by the plot's frame and axes alone. `corner` is that of a scaled iframe."""
    box = figure.element.evaluate("""(el) => {
      const { frame, el: plot } = el.plots.data;
      const { left, top } = plot.getBoundingClientRect();
      return { left, top, width: plot.offsetWidth, frame: frame.bbox.box };
    }""")
    frame, ((x0, x1), (y0, y1)) = box["frame"], figure.spans("data")
    assert frame["x"] + frame["width"] > box["width"] - 30  # The plot fills its place.
    across = frame["x"] + frame["width"] * (x - x0) / (x1 - x0)
    down = frame["y"] + frame["height"] * (y1 - y) / (y1 - y0)
    start = np.array([box["left"], box["top"]]) * (scale if any(corner) else 1) + corner
    figure.page.mouse.click(*(start + scale * np.array([across, down])))
    expect(figure.role("textbox", "Points seen, typed")).to_have_value("4")
    points = figure.drawn("data", "points")
    assert_allclose([points["x"][3], points["y"][3]], [x, y], atol=0.05)
    return points


@pytest.fixture
def open_url(site_folder, watch):
    """The site on a server that sends CORS headers."""
    with hosted(site_folder, cors=True) as url:
        watch.allow_origin(url)
        yield url


@pytest.fixture
def course(page, tmp_path, watch):
    """Show some HTML as a page of another origin."""
    with hosted(tmp_path) as url:
        watch.allow_origin(url)

        def show(html):
            head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
            (tmp_path / "index.html").write_text(head + html, "utf-8")
            page.goto(url)

        yield show


def test_five_figures_on_a_hostile_page_of_another_origin(page, course, open_url):
    fetched = []
    page.on("request", lambda request: "/assets/" in request.url and fetched.append(request.url))
    tags = [f'<blr-figure state="{POINTS}&prior_sd={sd}&views=data">' for sd in range(1, 6)]
    course(f"""{HOSTILE}<button class="prior">Theirs</button>
      <blr-figure id="broken" state="prior=1"></blr-figure>
      {"</blr-figure>".join(tags)}</blr-figure>
      <script>document.querySelectorAll("blr-figure")[1].state = "{POINTS}&prior_sd=9&views=data"
      </script><script type="module" src="{open_url}blr.js"></script>""")
    broken, *figures = (Explorer(page, each) for each in page.locator("blr-figure").all())
    expect(broken.wait("error").element).to_contain_text('"prior" is not a known key')
    assert_line(figures[0].wait(), textbook(9))
    assert figures[4].element.get_attribute("data-status") == "loading"  # It is out of sight.
    for sd, figure in enumerate(figures, 1):
        figure.element.scroll_into_view_if_needed()
        assert_line(figure.wait(), textbook(9 if sd == 1 else sd))
        figure.type("Prior SD, typed", str(sd / 10))
    for sd, figure in enumerate(figures, 1):
        assert_line(figure, textbook(sd / 10))
    assert any("wasm" in url for url in fetched)
    assert len(fetched) == len(set(fetched))
    assert len(page.workers) == 1

    last = figures[4]
    legend = last.element.locator(".legend li").first
    plain = {"color": "rgb(31, 35, 40)", "font-size": "12.5px", "font-style": "normal"}
    plain |= {"letter-spacing": "normal", "direction": "ltr", "text-transform": "none"}
    for name, value in plain.items():
        expect(legend).to_have_css(name, value)
    expect(last.role("slider", "Points seen")).to_have_css("accent-color", "rgb(91, 97, 107)")
    expect(last.element.locator(".plot")).to_have_css("height", "260px")
    expect(page.get_by_role("button", name="Theirs")).to_have_css("border-radius", "0px")
    leaked = "[document.styleSheets.length, document.adoptedStyleSheets.length, typeof Bokeh]"
    assert page.evaluate(leaked) == [1, 0, "undefined"]

    # A slide deck scales its elements, and they are drawn while scaled.
    last.element.evaluate("el => { el.style.cssText = 'scale: 0.6; width: 900px' }")
    page.wait_for_function("document.body.querySelector('[style]').plots.data.bbox.width < 900")
    last.element.scroll_into_view_if_needed()
    assert_tap_lands(last, 1.5, 1, 0.6)

    page.evaluate("""() => {
      const leaving = [...document.querySelectorAll("blr-figure")].slice(2);
      window.gone = leaving.map((figure) => new WeakRef(figure.plots.data.model));
      for (const figure of leaving) figure.remove();
    }""")
    assert_line(figures[0].type("Prior SD, typed", "2"), textbook(2))
    page.request_gc()
    # A leak would keep all four. V8 itself may keep the odd one, as the model of a hidden class.
    assert page.evaluate("gone.filter((plot) => plot.deref()).length") <= 2


def test_a_sandboxed_frame_on_a_slide_answers_its_parent_alone(page, course, open_url, watch, axe):
    course(f"""{LISTENER}<body style="margin: 40px">
      <iframe sandbox="allow-scripts" title="Figure" width="900" height="600"
        style="border: 0; scale: 0.6; transform-origin: 0 0"
        src="{open_url}embed.html#{POINTS}&prior_sd=2&views=data"></iframe>
      <iframe title="Neighbour" srcdoc="Another frame"></iframe>""")
    frame, neighbour = page.frames[1:]
    figure = Explorer(page, frame.locator("blr-figure")).wait()
    assert_line(figure, textbook(2))
    assert page.evaluate("heard") == [{"blr": "ready"}]
    assert axe(frame) == []

    def ask(blr, **message):
        return page.evaluate("(message) => ask(message)", {"blr": blr, **message})

    neighbour.evaluate("parent.frames[0].postMessage({blr: 'set', changes: {n: 1}}, '*')")
    assert_allclose(ask("set", changes={"prior_sd": 1})["results"]["mean"], textbook(1))
    assert "prior_sd needs" in ask("set", changes={"prior_sd": -1})["error"]
    assert "not a known key" in ask("replace", state="prior=1")["error"]
    points = assert_tap_lands(figure, 1.5, 1, 0.6, corner=(40, 40))
    reply = ask("get")
    assert_allclose(reply["results"]["mean"], textbook(1, points["x"], points["y"]))
    assert {"blr": "change", "state": reply["state"], "dragging": False} in page.evaluate("heard")

    # This sandbox allows no new tab, so the link gives its address to copy.
    watch.expect_error("allow-popups")
    frame.get_by_role("link", name="Open in the full explorer").press("Enter")
    whole = f"{open_url}index.html#{reply['state'].removesuffix('&views=data')}"
    expect(frame.get_by_label("Copy this into a new tab")).to_have_value(whole)

    assert ask("replace", state="n=3")["results"]["n"] == 3
    watch.expect_error("[Cc]lipboard")
    for name in ("Share", "Copy the link"):
        figure.role("button", name).press("Enter")
    expect(figure.role("dialog", "Share this figure")).to_contain_text("The link is selected")
    selected = figure.role("textbox", "Link").evaluate(
        "box => box.value.slice(box.selectionStart, box.selectionEnd)"
    )
    assert selected == f"{open_url}index.html#n=3&v=1"
    figure.role("button", "Close").press("Enter")
    page.evaluate("heard.length = 0")
    table = b"dose,secret\n1,2.5\n2,3.5\n4,7.25\n5,8\n7,12"
    upload = {"name": "secret.csv", "mimeType": "text/csv", "buffer": table}
    frame.locator("input[type=file]").set_input_files(upload)
    expect(figure.element).to_contain_text("secret.csv")
    replies = [ask("get"), ask("set", changes={"target": "?"}), ask("set", changes={"file": None})]
    figure.set(file=None)  # The guess at σ is still the table's.
    replies.append(ask("get"))
    assert page.evaluate("heard") == replies
    frame.evaluate("location.reload()")
    page.wait_for_function("heard.at(-1).blr === 'ready'")
    for reply in (*replies, ask("get")):
        assert reply.keys() == {"blr", "id", "error"}
        assert "no longer answers" in reply["error"]


@pytest.mark.parametrize("sandbox", ["allow-scripts", ""])
def test_a_frame_that_cannot_load_says_so(page, course, site_url, watch, sandbox):
    watch.expect_error("CORS|blr.js|Blocked script execution")
    course(f'<iframe sandbox="{sandbox}" src="{site_url}embed.html#n=2&views=data"></iframe>')
    frame = page.frame_locator("iframe")
    expect(frame.get_by_role("alert")).to_contain_text("Access-Control-Allow-Origin")
    link = frame.get_by_role("link", name="Open it in BLR Explorer")
    address = f"{site_url}index.html{'#n=2' if sandbox else ''}"
    expect(link).to_have_js_property("href", address)


def test_bad_links_are_named_and_do_no_harm(page, site_url):
    page.goto(f"{site_url}embed.html#x=0,1,2&y=1,3")
    figure = Explorer(page).wait("error")
    expect(figure.element.get_by_role("alert")).to_contain_text("was the link cut off?")
    figure.role("button", "Show the default figure").click()
    assert figure.wait().results()["n"] == 20

    # The watch fails this test on any request to another origin, such as for MathJax.
    markup = "<img src=x onerror=\"document.title='ran'\">"
    names = f"target={quote(markup)}&inputs={quote('$$x$$')}&answer={quote(markup)}"
    figure.go(f"{POINTS}&{names}&views=data,posterior,weights,table,exercise")
    expect(figure.element.get_by_role("columnheader", name=markup)).to_be_visible()
    expect(figure.element.locator("img")).to_have_count(0)
    for link, message in {
        f"{quote(markup)}=1": "<img src=x",
        "data=//example.invalid/a.csv": "inside this site",
        "file=%": "file needs",
        "repeats=1e9": "repeats needs",
    }.items():
        page.evaluate("(link) => { location.hash = link; }", link)
        expect(figure.element.get_by_role("alert")).to_contain_text(message)
        figure.wait("error")
    assert page.title() == "A figure from BLR Explorer"

    # The most that a short link can ask for, and axes at the ends of floating point, all finish.
    most = "basis=polynomial,gaussian,sigmoid,fourier&degree=15&count=50&draws=5000&repeats=10000"
    page.evaluate("(link) => { location.hash = link; }", f"{most}&views={','.join(VIEWS)}")
    assert len(figure.wait().results()["mean"]) == 216
    for axis in ("-1e50,1e50", "1e15,1.00000000000002e15", "0,2e-50"):
        figure.go(f"{POINTS}&prior_sd=2&x_range={axis}&y_range={axis}&views=data")
        assert_allclose(figure.results()["mean"], textbook(2))
