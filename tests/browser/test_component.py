"""The Panel component in real JupyterLab, under `panel serve`, and in a saved page."""

import json
import shutil
from base64 import b64decode
from pathlib import Path

import numpy as np
import pandas as pd
import panel as pn
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import blr_app
from blr_app.data.packed import START
from tests.app.uploads import PENGUINS
from tests.browser.explorer import Explorer
from tests.browser.pythons import ROOT, Notebook, jupyter_lab, panel_server
from tests.browser.test_own_data import LINE, TABLE, choose
from tests.textbook import Posterior, powers

APP = Path(__file__).with_name("panel_app.py")

PANELS_FILES = f"https://cdn.holoviz.org/panel/{pn.__version__}/"


@pytest.fixture
def offline_page(page, watch):
    """Panel names its own stylesheets on the web even when inlined. They come from the disk."""

    def from_disk(route):
        name = route.request.url.removeprefix(PANELS_FILES).partition("?")[0]
        route.fulfill(path=Path(pn.__file__).parent / name)

    watch.allow_origin(PANELS_FILES)
    page.context.route(f"{PANELS_FILES}**", from_disk)
    return page


def drag_slider(explorer, name):
    slider = explorer.element.get_by_role("slider", name=name)
    slider.evaluate("slider => slider.scrollIntoView({block: 'center'})")
    slider.hover()
    box, mouse = slider.bounding_box(), explorer.page.mouse
    mouse.down()
    mouse.move(box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2, steps=5)
    mouse.up()
    return explorer.settle()


def by_hand(explorer, noise_sd):
    """The posterior mean for the points that are drawn, and the prior SD that the state has."""
    points, prior_sd = explorer.drawn("data", "points"), float(explorer.state["prior_sd"])
    return Posterior.isotropic(powers(points["x"]), points["y"], prior_sd, noise_sd).mean


class Visit:
    """A visitor to panel_app.py."""

    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        self.own, self.shared = (
            Explorer(page, page.locator(f".{name} blr-figure")).wait() for name in ("own", "shared")
        )

    def in_python(self, name):
        """Press a button whose callback writes down that explorer's state and weights."""
        answers = self.page.locator(".answer pre")
        count = answers.count()
        self.page.get_by_role("button", name=f"Read {name}").click()
        expect(answers.nth(count)).to_contain_text("mean")
        return json.loads(answers.nth(count).text_content())


def test_under_panel_serve(new_page, watch, site_folder):
    with panel_server(APP) as url:
        watch.allow_origin(url)
        ann, ben = (Visit(new_page(), url) for _ in range(2))
        assert not ann.page.workers

        drag_slider(ann.shared, "Prior SD")
        assert ann.shared.state["prior_sd"] != "2"
        assert_allclose(ann.in_python("shared")["mean"], by_hand(ann.shared, 0.5))
        assert ben.shared.state["prior_sd"] == "2"

        ann.page.get_by_role("button", name="Narrow the prior").click()
        for visit in (ann, ben):
            expect(visit.shared.element.get_by_role("textbox", name="Prior SD")).to_have_value(
                "0.1"
            )
        assert_allclose(ben.shared.results()["mean"], by_hand(ben.shared, 0.5))

        # A table stays its visitor's, even in a component that all share and that Python changes.
        choose(ann.shared, "Open a table…", "prices.csv", TABLE.encode())
        expect(ann.shared.element.locator("#reading-notes")).to_contain_text("prices.csv")
        private = ann.in_python("shared")
        assert_allclose(private["mean"], LINE)
        ann.shared.unfold("Prior")
        ann.page.get_by_role("button", name="Narrow the prior").click()
        expect(ann.shared.element.get_by_role("textbox", name="Prior SD")).to_have_value("0.1")
        late = Visit(new_page(), url)
        for figure in (ben.shared, late.shared, ben.own):
            assert "prices" not in str(figure.state)
            refusal = figure.element.evaluate(
                "(f, state) => f.request({action: 'replace', state}).catch((e) => e.message)",
                private["state"],
            )
            assert "needs the file" in refusal and "is sent to the Python" in refusal

        ben.own.unfold("Export")
        with ben.page.expect_download() as waiting:
            ben.own.role("button", "Save work").click()
        assert START in Path(waiting.value.path()).read_bytes()
        assert_allclose(ben.own.results()["mean"], ben.in_python("own")["mean"], rtol=0)
        for visit in (ann, ben, late):
            visit.page.close()  # Or it would report the server's end as an error.


@pytest.fixture
def example(tmp_path):
    path = Path(shutil.copy(ROOT / "examples" / "penguins.ipynb", tmp_path))
    notebook = json.loads(path.read_text("utf-8"))
    read = {
        "cell_type": "code",
        "id": "read",
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    notebook["cells"].append(read | {"source": "print(lesson.fit.weights.mean.tolist())"})
    path.write_text(json.dumps(notebook), "utf-8")
    return path


def test_the_example_in_jupyterlab(offline_page, watch, site_folder, example):
    page = offline_page
    with jupyter_lab(example.parent) as address_of:
        watch.allow_origin(address_of(""))
        notebook = Notebook(page, address_of(example.name))
        notebook.run(0)
        output = notebook.run(1)
        lesson = Explorer(page, output.locator("blr-figure")).wait()
        expect(output.locator("img").first).to_be_hidden()
        first_picture = output.locator("img").first.get_attribute("src")
        assert not page.workers

        drag_slider(lesson, "Prior SD")
        expected = by_hand(lesson, 0.2)
        assert_allclose(json.loads(notebook.run(7).inner_text()), expected)
        expect(notebook.run(2)).to_contain_text("intercept")
        expect(notebook.run(3)).to_contain_text("n=10")
        box = lesson.element.get_by_role("textbox", name="Points seen")
        expect(box).to_have_value("10")
        box.fill("")
        box.press_sequentially("12\n")  # Each of these keys is also a shortcut of JupyterLab's.
        assert lesson.state["n"] == "12"
        expected = by_hand(lesson, 0.3)
        assert_allclose(json.loads(notebook.run(7).inner_text()), expected)

        table = Explorer(page, notebook.run(4).locator("blr-figure"))
        table.element.scroll_into_view_if_needed()
        rows = pd.read_csv(PENGUINS).dropna(subset="body_mass_g")
        species = pd.get_dummies(rows.species, drop_first=True)
        design = np.column_stack([np.ones(len(rows)), rows.flipper_length_mm, species])
        assert_allclose(
            table.wait().results()["mean"], np.linalg.lstsq(design, rows.body_mass_g)[0]
        )
        expect(notebook.run(5)).to_contain_text("array")
        app = notebook.run(6)
        expect(app).to_contain_text("342 penguins")
        app.get_by_role("combobox", name="Model").first.select_option(index=1)
        expect(app).to_contain_text("333 penguins")

        expect(output.locator("img").first).not_to_have_attribute("src", first_picture)
        notebook.command("docmanager:save")
        saved = json.loads(example.read_text("utf-8"))
        outputs = [each.get("data", {}) for each in saved["cells"][3]["outputs"]]
        (picture,) = ("".join(each["image/svg+xml"]) for each in outputs if "image/svg+xml" in each)
        assert "12 points" in picture

        # Another's notebook is not trusted, so that none of its scripts run.
        saved["cells"][0]["source"] = "Changed"
        example.with_name("sent.ipynb").write_text(json.dumps(saved), "utf-8")
        page.goto(address_of("sent.ipynb"))
        image = page.locator(".jp-OutputArea img").first
        expect(image).to_be_visible(timeout=90_000)
        assert b64decode(image.get_attribute("src").partition(",")[2]).decode() == picture
        page.close()


def test_a_saved_layout_shows_the_picture(offline_page, watch, tmp_path):
    page = offline_page
    explorer = blr_app.explore(state="n=7&views=data")
    pn.Column(explorer).save(path := tmp_path / "saved.html", resources="inline")
    watch.allow_origin(path.as_uri())
    page.goto(path.as_uri())
    image = page.get_by_role("img", name="7 points")
    expect(image).to_be_visible()
    expect(image).to_have_js_property("naturalWidth", 640)
