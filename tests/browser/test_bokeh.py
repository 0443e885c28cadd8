"""Each workaround in web/figure/bokeh.js is still needed, and still works."""

from pathlib import Path

from blr_site.build import tools
from tests.browser.explorer import Explorer
from tests.site.test_bundles import asset

PROBE = Path(__file__).with_name("bokeh_probe.js")


def test_bokehjs_has_each_habit_and_our_plots_have_none(page, site_url, site_folder):
    adapters = tools.esbuild(tools.HERE / "web" / "figure" / "bokeh.js", format="esm")
    page.route(
        "**/adapters.js", lambda route: route.fulfill(body=adapters, content_type="text/javascript")
    )
    page.goto(f"{site_url}licences.html")
    probe, source = PROBE.read_text("utf-8"), asset(site_folder, "bokeh").decode()
    stock, ours = (page.evaluate(probe, [source, adapted]) for adapted in (False, True))
    assert stock == dict.fromkeys(stock, True), "A workaround is no longer needed."
    assert ours == dict.fromkeys(stock, False), "A workaround no longer works."


def test_a_change_is_painted_once_and_a_removed_figure_is_freed(page, site_url):
    figure = Explorer.open(page, site_url)
    painted = figure.element.evaluate("""async (figure) => {
      const view = figure.plots.data;
      const before = view._render_count;
      await figure.set({ noise_sd: 0.4 });
      window.plot = new WeakRef(view);
      return view._render_count - before;
    }""")
    assert painted == 1
    figure.element.evaluate("figure => figure.remove()")
    page.wait_for_timeout(100)
    page.request_gc()
    assert page.evaluate("plot.deref() === undefined")
