"""The published values of the models past the conjugate prior, reached by the page's controls."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.browser.explorer import Explorer


def test_the_references_by_the_controls_and_only_once_they_are_used(page, site_url):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    figure = Explorer.open(page, site_url).settle()
    figure.unfold("Noise")
    assert not [url for url in fetched if "/extras-" in url]

    figure.go("scenario=heights&priors=&noise_prior=default&unfold=prior,noise")
    for name, text in (("SD, intercept", "20"), ("mean, intercept", "178"), ("SD, weight", "10")):
        figure.type(f"Prior {name}", text)
    noise = figure.element.locator("#fold-noise")
    noise.get_by_role("combobox", name="Prior on σ").select_option(label="Uniform")
    noise.get_by_role("textbox", name="Prior on σ, To").fill("50")
    page.keyboard.press("Enter")
    found = figure.settle().results()
    assert_allclose(found["mean"], [114.465, 0.89227], rtol=1e-5)
    assert_allclose([found["noise"]["mean"], found["noise"]["sd"]], [5.1052, 0.1939], atol=1e-4)
    assert figure.drawn("sensitivity", "stated")["y"] == pytest.approx(0.89227, abs=1e-5)

    figure.choose("Scenario", "Which inputs matter")
    published = [0.99924, 0.15006, 0.28758, 0.14635, 0.13822, 0.17411]
    assert_allclose(figure.drawn("inclusion", "inclusion")["right"], published, atol=1e-4)
    assert figure.press("Adopt model 1").results()["formula"] == "rating ~ complaints"
    assert len(figure.press("Undo").results()["terms"]) == 7

    figure.choose("Scenario", "Groups: eight schools")
    assert figure.drawn("pooling", "partial")["x"][0] == pytest.approx(6.2, abs=0.05)
    figure.role("slider", "Group SD").focus()
    page.keyboard.press("Home")
    assert np.ptp(figure.drawn("pooling", "partial")["x"]) < 1e-9
    assert figure.press("Estimate it").results()["mean"] == pytest.approx([4.397], abs=1e-3)

    figure.choose("Scenario", "Groups: repeated measures")
    found = figure.choose("Predict at, Subject", "a new one").results()
    assert_allclose([found["noise"]["mean"], found["group_sd"]["mean"]], [31.16, 38.15], atol=0.1)
    assert found["prediction"]["mean"] == pytest.approx(np.polyval([10.467, 251.405], 4.5), abs=0.1)

    figure.go("scenario=stackloss&noise_tails=normal").press("Use heavy tails")
    misses = figure.results()["mean"] - np.array([-40.19, 0.834, 0.861, -0.126])
    assert (np.abs(misses) < 0.05 * np.array([9.89, 0.142, 0.379, 0.131])).all()
    expect(figure.element.locator("#outliers-least")).to_contain_text("row 21")

    figure.choose("Scenario", "Heavy tails: drag an outlier")
    before = [figure.drawn("data", name)["ys"][0][-1] for name in ("normal_mean", "mean")]
    figure.drag("data", (0.8, 2), (0.8, -2))
    after = [figure.drawn("data", name)["ys"][0][-1] for name in ("normal_mean", "mean")]
    assert before[0] - after[0] > 2 and abs(before[1] - after[1]) < 0.15
    settled = figure.results()
    assert max(settled["monte_carlo_error"]) < 0.002
    page.reload()
    assert figure.wait().results() == settled
    assert not [url for url in fetched if "/later-" in url]


def test_a_remedy_in_one_press_and_each_view_by_axe(page, site_url, axe):
    figure = Explorer.open(page, site_url, "scenario=bent").settle()
    figure.press("Bend x with a spline")
    expect(figure.role("heading", "Before: broken")).to_be_visible()
    expect(figure.role("heading", "After: no sign of trouble")).to_be_visible()
    assert axe(page) == []
    for scenario in ("heights", "attitude", "sleepstudy", "stackloss"):
        figure.go(f"scenario={scenario}")
        assert axe(page) == [], scenario
