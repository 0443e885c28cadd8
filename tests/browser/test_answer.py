"""Three textbook analyses, from a loaded CSV to the published numbers, by the page's controls."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.app.uploads import PENGUINS
from tests.browser.explorer import Explorer


def load(explorer, name):
    path = PENGUINS.with_name(f"{name}.csv")
    with explorer.page.expect_file_chooser() as chooser:
        explorer.role("button", "Open a table…").click()
    chooser.value.set_files(path)
    expect(explorer.role("combobox", "Scenario").locator("option:checked")).to_have_text(path.name)
    explorer.wait().settle()
    return pd.read_csv(path)


def estimate(explorer, term):
    heading = explorer.page.get_by_role("rowheader", name=term, exact=True)
    return explorer.element.locator("#estimates tr").filter(has=heading).get_by_role("cell")


@pytest.fixture
def explorer(page, site_url):
    return Explorer.open(page, site_url)


def test_kidiq_and_electric_by_clicking_and_by_typing(explorer, axe):
    page, formula = explorer.page, explorer.role("textbox", "Formula")
    load(explorer, "kidiq")
    explorer.choose("Target", "kid_score").choose("Input", "mom_hs")
    explorer.choose("Add an input", "mom_iq").choose("Add an interaction", "mom_hs × mom_iq")
    expect(formula).to_have_value("kid_score ~ mom_hs + mom_iq + mom_hs:mom_iq")
    found = explorer.results()
    assert_allclose(found["mean"], [-11.48202, 51.26822, 0.968889, -0.484275], rtol=2e-6)
    assert found["r_squared"] == pytest.approx(0.230104, abs=1e-6)
    expect(estimate(explorer, "mom_hs:mom_iq").first).to_have_text("−0.484")
    for group, slope in enumerate((0.968889, 0.968889 - 0.484275)):
        line = explorer.drawn("data", f"mean_{group}")
        assert np.polyfit(line["xs"][0], line["ys"][0], 1)[0] == pytest.approx(slope, abs=1e-5)

    load(explorer, "electric")
    mistyped = "post_test ~ treatment + pretest + grade"
    explorer.type("Formula", mistyped).unfold("Picture")
    expect(explorer.element.locator(".pointed mark")).to_have_text("pretest")
    expect(explorer.element.locator(".pointed p")).to_contain_text('Did you mean "pre_test"?')
    expect(formula).to_have_value(mistyped)
    assert axe(page) == []
    formula.fill(mistyped.replace("pretest", "pre_test"))
    formula.press("Enter")
    explorer.choose("Form of grade", "Groups")
    expect(formula).to_have_value("post_test ~ treatment + pre_test + C(grade)")
    expect(explorer.element.locator(".pointed mark")).to_have_count(0)
    effect = explorer.results()["effect"]
    assert_allclose([effect["mean"], *effect["interval"]], [4.05175, 1.95510, 6.14840], atol=1e-5)
    expect(explorer.element.locator(".sentence")).to_contain_text(
        "by 4.1 (95% interval 2.0 to 6.1)"
    )
    expect(estimate(explorer, "treatment").nth(1)).to_have_text("1.96 to 6.15")

    explorer.type("Formula", "post_test ~ (").press("Undo")
    expect(formula).to_have_value("post_test ~ treatment + pre_test + grade")
    explorer.press("Prior × likelihood")
    assert {"likelihood", "posterior"} <= explorer.boxes().keys()


def test_hogg_by_a_condition_and_by_pointing(explorer, axe):
    page, rows = explorer.page, load(explorer, "hogg")
    explorer.choose("Target", "y").choose("Input", "x").choose("Error bars", "sigma_y")
    expect(explorer.element.locator("#goodness")).to_contain_text("χ² = 289.96 on 18 degrees")
    expect(explorer.element.locator(".sentence")).to_contain_text("contradict the error bars")
    bars = explorer.drawn("data", "error_bars")
    assert_allclose(bars["y1"] - bars["y0"], 2 * rows.sigma_y)

    def is_the_reference():
        found = explorer.results()
        assert_allclose(found["mean"], [34.0477, 2.23992], rtol=3e-6)
        assert_allclose(np.sqrt(np.diag(found["cov"])), [18.2462, 0.10778], rtol=1e-5)
        expect(explorer.element.locator("#goodness")).to_contain_text("χ² = 18.68 on 14 degrees")
        assert sorted(explorer.drawn("data", "left_out")["x"]) == sorted(rows.x[:4])

    explorer.type("Rows", "id >= 5")
    is_the_reference()
    explorer.type("Rows", "")
    page.mouse.move(*explorer.place("data", rows.x[2], rows.y[2]))
    expect(explorer.element.locator(".tip")).to_contain_text("Row 3")
    for row in (0, 1, 2):
        explorer.tap("data", rows.x[row], rows.y[row]).press("Leave it out")
    explorer.type("Row", "4").press("Leave it out")
    page.reload()
    explorer.wait()
    is_the_reference()
    assert axe(page) == []
    explorer.choose("Noise level", "Up to a factor")
    assert explorer.results()["noise_sd"] == pytest.approx(np.sqrt(18.68 / 14), rel=1e-4)
    assert explorer.tap("data", rows.x[2], rows.y[2]).press("Bring it back").results()["n"] == 17
