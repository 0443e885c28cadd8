"""The Share dialog, and what its links, snippets and file give to whoever gets them."""

import json
import re

import numpy as np
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.browser.explorer import Explorer
from tests.textbook import REFERENCE, Posterior, powers

MEAN = Posterior.isotropic(powers([0, 1, 2]), [1, 3, 4], 2, 0.5).mean
DOSE, GAIN = [1.5, 2.5, 4, 7, 9.5], [2.125, 2.875, 5.25, 8.375, 10.625]
TABLE = "dose,patient,gain\n" + "".join(
    f"{dose},Name{i},{gain}\n" for i, (dose, gain) in enumerate(zip(DOSE, GAIN, strict=True))
)


class Dialog:
    def __init__(self, page):
        self.page = page
        page.get_by_role("button", name="Share").click()
        self.box = page.get_by_role("dialog", name="Share this figure")

    def text(self, name):
        expect(self.box).to_have_attribute("aria-busy", "false")
        return self.box.get_by_role("textbox", name=name).input_value()

    def tick(self, *names):
        for name in names:
            self.box.get_by_role("checkbox", name=name, exact=True).click()

    def download(self, path):
        with self.page.expect_download() as waiting:
            self.box.get_by_role("button", name="Download", exact=True).click()
        waiting.value.save_as(path)
        return json.loads(re.search(r'\{"state":.*?\}\}', path.read_text("utf-8"))[0])

    def close(self):
        self.page.keyboard.press("Escape")
        expect(self.page.locator("dialog")).to_have_count(0)


def test_the_dialog_gives_a_link_and_snippets_that_show_the_figure(new_page, site_url, axe):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    figure = Explorer.open(page, site_url, REFERENCE)
    dialog = Dialog(page)
    assert dialog.text("Link") == f"{site_url}index.html#{REFERENCE}&v=1"
    assert axe(page) == []
    dialog.tick("Prior", "Likelihood", "Points seen")
    chosen = f"{REFERENCE}&views=data,posterior&controls=prior_sd,noise_sd&v=1"
    assert dialog.text("Link") == f"{site_url}embed.html#{chosen}"
    preview = Explorer(page, dialog.box.locator("blr-figure"))
    assert preview.drawn("prior", "contours") is None
    assert_allclose(np.ravel(list(preview.drawn("posterior", "map").values())), MEAN)
    iframe, element = dialog.text("Iframe"), dialog.text("Element")
    dialog.box.get_by_role("button", name="Copy the iframe").click()
    expect(dialog.box).to_contain_text("The iframe is copied.")
    assert page.evaluate("navigator.clipboard.readText()") == iframe
    dialog.tick("Data plot", "Posterior")
    expect(dialog.box.get_by_role("alert")).to_have_text("Tick at least one view.")
    dialog.close()
    expect(figure.role("button", "Share")).to_be_focused()
    assert "views" not in figure.state

    figure.set(x=np.linspace(0, 1, 200).tolist(), y=[1] * 200)
    dialog = Dialog(page)
    expect(dialog.box).to_contain_text(f"This link has {len(dialog.text('Link')):,} characters")
    expect(dialog.box.get_by_role("button", name="Download the file instead")).to_be_visible()
    dialog.close()

    # Both snippets, pasted into this page in place of the explorer.
    page.evaluate("(html) => { document.body.innerHTML = html; }", iframe + element)
    frame = page.frame_locator('iframe[title="Bayesian linear regression: your data"]')
    for shown in (Explorer(page), Explorer(page, frame.locator("blr-figure"))):
        assert_allclose(shown.wait().results()["mean"], MEAN)
        expect(shown.element.get_by_role("slider")).to_have_count(2)
    for width in (1300, 600, 380):
        page.set_viewport_size({"width": width, "height": 768})
        page.frames[1].wait_for_function(
            """(width) => {
              const main = document.querySelector("main");
              const spare = main.clientHeight - main.lastElementChild.offsetHeight;
              return innerWidth === width && spare >= 0 && spare < 4;
            }""",
            arg=width,
        )


def test_a_loaded_table_is_shared_only_when_ticked(page, site_url, tmp_path, watch):
    figure = Explorer.open(page, site_url)
    figure.element.evaluate("(el, text) => el.load(new File([text], '<i>trial.csv'))", TABLE)
    dialog = Dialog(page)
    texts = [dialog.text(name) for name in ("Link", "Iframe", "Element")]
    assert all("file=%3Ci%3Etrial.csv:" in text and "10.625" not in text for text in texts)
    assert dialog.download(tmp_path / "without.html")["table"] is None

    dialog.tick("Include the rows of <i>trial.csv")
    link = dialog.text("Link")
    assert not re.search("Name|patient|file=", link)
    assert dialog.download(tmp_path / "with.html")["table"]
    dialog.close()
    assert "10.625" not in Dialog(page).text("Link")
    fit = np.polyfit(DOSE, GAIN, 1)[::-1]
    page.goto(link)
    expect(page.locator("dialog")).to_have_count(0)
    assert figure.state["y"] == ",".join(map(str, GAIN))
    assert_allclose(figure.results()["mean"], fit)

    # In a file there is no site to link to, and the dialog gives the state instead.
    watch.allow_origin(tmp_path.as_uri())
    page.goto((tmp_path / "with.html").as_uri())
    assert_allclose(figure.wait().results()["mean"], fit)
    dialog = Dialog(page)
    assert "target=gain" in dialog.text("State")
    expect(dialog.box.locator("textarea:visible")).to_have_count(1)
