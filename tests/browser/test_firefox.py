"""The explorer and the exported file in an ordinary Firefox."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from blr_site.command import main
from tests.browser import firefox
from tests.browser.explorer import _DRAWN, _PLACE
from tests.browser.hosting import hosted
from tests.browser.snapshots import KEPT, NOTE_PLANS
from tests.browser.test_own_data import LINE, TABLE
from tests.browser.test_startup import REFERENCE, REFERENCE_MEAN

pytestmark = pytest.mark.skipif(not firefox.find(), reason=firefox.ADVICE)

_SLIDER = """(figure) => {
  const sliders = [...figure.shadowRoot.querySelectorAll("input[type=range]")];
  const named = (each) => (each.ariaLabel ?? each.labels[0].textContent).includes("Noise SD");
  const { left, top, width, height } = sliders.find(named).getBoundingClientRect();
  return [0.6, 0.4].map((share) => [left + share * width, top + height / 2]);
}"""


@pytest.fixture(scope="module")
def page():
    with firefox.launch() as launched:
        yield launched


def on_figure(page, function, argument=None):
    """Call a function with the figure, once all that was asked of it is drawn."""
    call = f"({function})(figure, {json.dumps(argument)})"
    figure = "document.querySelector('blr-figure')"
    return page("evaluate", f"((figure) => figure.results().then(() => {call}))({figure})")


def results(page):
    return on_figure(page, "(figure) => figure.results()")


def visit(page, address):
    page("goto", address)
    page("waitForSelector", "blr-figure[data-status=live], blr-figure[data-status=error]")


def drag(page, start, end):
    page("mouse.move", *start)
    page("mouse.down")
    page("mouse.move", *end, {"steps": 6})
    page("mouse.up")


def work_on_the_reference_case(page):
    assert_allclose(results(page)["mean"], REFERENCE_MEAN)
    drag(page, *(on_figure(page, _PLACE, ["data", *place]) for place in ((1, 3), (1.5, 2))))
    drag(page, *on_figure(page, _SLIDER))
    points, found = on_figure(page, _DRAWN, ["data", "points"]), results(page)
    assert_allclose([points["x"], points["y"]], [[0, 1.5, 2], [1, 2, 4]], atol=0.05)
    assert found["noise_sd"] < 0.9
    design = np.vander(points["x"], 2, increasing=True)
    ridge = design.T @ design + np.eye(2) * found["noise_sd"] ** 2 / 4
    assert_allclose(found["mean"], np.linalg.solve(ridge, design.T @ points["y"]), rtol=1e-5)

    on_figure(page, "(figure, text) => figure.load(new File([text], 'prices.csv'))", TABLE)
    assert_allclose(results(page)["mean"], LINE)


def test_the_explorer_works_and_goes_on_with_the_server_stopped(page, site_folder):
    with hosted(site_folder) as url:
        visit(page, url)
        assert results(page)["n"] == 20
        page("waitForSelector", "::-p-text(Works offline)")
        assert page("evaluate", KEPT)["size"]
    page("evaluateOnNewDocument", NOTE_PLANS)
    visit(page, f"{url}index.html#{REFERENCE}")
    assert page("evaluate", "plans") == ["resume"]
    work_on_the_reference_case(page)


def test_the_exported_file_works(page, tmp_path):
    main(["export", REFERENCE, "--out", str(tmp_path / "figure.html")])
    visit(page, (tmp_path / "figure.html").as_uri())
    work_on_the_reference_case(page)
