"""The explorer, a lesson, a table and the exported file in a private window of WebKit."""

import pytest
from numpy.testing import assert_allclose

from blr_site.command import main
from tests.browser import webkit
from tests.browser.hosting import hosted
from tests.browser.snapshots import KEPT
from tests.browser.test_firefox import on_figure, results, visit, work_on_the_reference_case
from tests.browser.test_own_data import LINE
from tests.browser.test_startup import REFERENCE

pytestmark = pytest.mark.skipif(not webkit.find(), reason=webkit.ADVICE)

_MANY_CHANGES = """async (figure) => {
  for (let i = 1; i <= 130; i++) await figure.set({ level: 0.5 + i / 1000 });
}"""


@pytest.fixture(scope="module")
def page():
    with webkit.launch() as launched:
        yield launched


def test_a_lesson_works_and_then_the_explorer_with_the_server_stopped(page, site_folder):
    with hosted(site_folder) as url:
        visit(page, f"{url}lessons/priors.html")
        on_figure(page, "(figure) => { figure.state = 'x=0,1&y=1,3&prior_sd=1&noise_sd=1'; }")
        assert_allclose(results(page)["mean"], [1, 1])  # [[3, 1], [1, 2]] w = [4, 3]
        page(
            "waitForFunction", "document.querySelector('.offline').textContent === 'Works offline'"
        )
        assert page("evaluate", KEPT)["size"]
    visit(page, f"{url}index.html#{REFERENCE}")
    work_on_the_reference_case(page)
    assert page("evaluate", KEPT)["size"]  # It would have been emptied, had it been refused.

    # WebKit refuses more than 100 changes of address in a short time.
    on_figure(page, _MANY_CHANGES)
    page("waitForFunction", "location.hash.includes('level=0.63')")
    page("reload")
    assert_allclose(results(page)["mean"], LINE)


def test_the_exported_file_works(page, tmp_path):
    main(["export", REFERENCE, "--out", str(tmp_path / "figure.html")])
    visit(page, (tmp_path / "figure.html").as_uri())
    work_on_the_reference_case(page)
