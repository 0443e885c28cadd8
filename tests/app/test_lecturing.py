"""What a lecturer relies on: axes that hold still, numbers that add up, and advice that settles."""

import random
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from blr_app.ui.date_ticks import date_ticks
from tests.app.driver import Driver, RefusedError
from tests.app.test_assumptions import examined
from tests.textbook import Posterior, powers


def words(driver, view):
    driver.finish()
    return " ".join(re.sub("<[^>]*>", " ", driver.figure.canvases[view].fragment.html).split())


def axes(driver, plot):
    found = driver.plots()[plot]
    return [(each.start, each.end) for each in (found.x_range, found.y_range)]


@pytest.mark.parametrize("state", ["scenario=sine&step=1", "scenario=sine&present=1", "step=1"])
def test_the_axes_hold_still_from_point_to_point(state):
    driver = Driver(f"{state}&n=0")
    start = axes(driver, "data"), axes(driver, "posterior")
    for _ in range(12):
        driver.ask("step", by="1")
        assert (axes(driver, "data"), axes(driver, "posterior")) == start


@pytest.mark.parametrize("keys", ["prior_sd=flat&noise=unknown", "prior_sd=5&noise_sd=4"])
def test_the_wide_bands_of_three_points_fit_the_plot(keys):
    driver = Driver(f"x=0,1,2&y=1,3,4&{keys}")
    band, (_, (bottom, top)) = driver.drawn("data", "predictive_band"), axes(driver, "data")
    assert bottom < band["y1"].min() < -3 and 8 < band["y2"].max() < top
    driver.set(n=2)
    assert axes(driver, "data")[1] == (bottom, top)


@pytest.mark.parametrize("step", [0, 1])
def test_the_probe_s_log_densities_add_up_with_the_evidence_named(step):
    driver = Driver(f"step={step}&n=10&probe=-0.2,0.4")
    text = words(driver, "rating")
    numbers = [float(each.replace("−", "-")) for each in re.findall(r"−?\d+\.\d+", text)]
    prior, likelihood, evidence, posterior = numbers
    assert prior + likelihood - evidence == pytest.approx(posterior, abs=0.002)
    x, y = (driver.drawn("data", "points")[axis] for axis in "xy")
    nine, ten = (Posterior.isotropic(powers(x[:n]), y[:n], 0.5**0.5, 0.2) for n in (9, 10))
    assert evidence == pytest.approx(ten.log_evidence - step * nine.log_evidence, abs=0.001)
    assert ("of point 10 given the earlier ones" in text) == step


def test_unequal_spread_is_flagged_as_that_and_not_as_heavy_tails():
    for state in ("spread=1", "scenario=unequal_spread"):
        findings = examined(state).findings
        assert findings["constant_variance"].outcome in ("broken", "doubtful")
        assert findings["normality"].outcome == "masked"


@pytest.mark.parametrize("keys", ["", "prior_sd=evidence&noise_sd=evidence"])
def test_each_model_s_score_is_what_choosing_it_gives(keys):
    driver = Driver(f"scenario=degree&{keys}")
    driver.finish()
    scores = driver.drawn("rival_evidence", "evidence")
    for degree, score in zip(scores["x"], scores["y"], strict=True):
        driver.ask("choose_rival", x=degree)
        assert_allclose(driver.results()["log_evidence"], score)
    best = int(scores["x"][np.argmax(scores["y"])])
    driver.ask("choose_rival", x=best)
    driver.finish()
    assert best in driver.drawn("rival_evidence", "best")["x"]  # So the advice, once taken, stands.


def test_ties_are_called_ties():
    assert "The evidence prefers degree 3." in words(Driver("scenario=degree"), "evidence")
    driver = Driver("scenario=degree&prior_sd=1e-9")  # Every model is then the flat line y = 0.
    text = words(driver, "evidence")
    assert "tied between degrees 0, 1, 2, 3, 4, 5, 6, 7, 8 and 9" in text and "prefers" not in text
    assert len(driver.drawn("rival_evidence", "best")["x"]) == 10


def test_an_axis_of_dates_is_marked_with_a_few_dates():
    driver = Driver("scenario=mauna_loa&x_range=2000.1,2000.9")
    labels = driver.plots()["data"].below[0].major_label_overrides
    assert list(labels.values()) == ["Apr 2000", "Jul 2000", "Oct 2000"]
    assert_allclose(list(labels), 2000 + np.array([91, 182, 274]) / 366, rtol=1e-12)
    for length in np.geomspace(1e-7, 5.9, 200):
        ticks = date_ticks((2023.93, 2023.93 + length))
        assert 1 <= len(ticks) == len(set(ticks.values())) <= 4, length


def point(driver, action, x, y, **request):
    across, up = axes(driver, "data")
    driver.ask(action, x=x, y=y, x_span=across, y_span=up, **request)


def rows(driver):
    return list(zip(*(driver.drawn("data", "points")[axis] for axis in "xy"), strict=True))


@pytest.mark.parametrize("scenario", ["line", "sine", "cubic"])
def test_editing_keeps_the_points_still_to_come(scenario):
    driver, chance = Driver(f"scenario={scenario}&views=data"), random.Random(0)
    driver.set(n=len(driver.figure.analysis.data))
    wanted, seen = rows(driver), 5
    driver.set(n=seen)
    for _ in range(30):
        place, index = (
            (round(chance.random(), 2), round(chance.random(), 2)),
            chance.randrange(seen),
        )
        action = chance.choice(["add_point", "move_point", "delete_point"][: 2 + (seen > 1)])
        point(driver, action, *place, index=index)
        if action == "add_point":
            wanted.insert(seen, place)
        else:
            wanted[index : index + 1] = [place] * (action == "move_point")
        seen += {"add_point": 1, "delete_point": -1}.get(action, 0)
        if chance.random() < 0.2 and seen < len(wanted):
            driver.ask("step", by="1")
            seen += 1
        assert rows(driver) == wanted[:seen]
    assert rows(Driver(driver.set(n=len(wanted)))) == wanted


def test_after_a_stray_click_the_dials_still_move_the_other_points():
    state = "scenario=bent&bend=0&views=data,assumptions&only=coverage&repeats=50"
    clicked, untouched = Driver(state), Driver(state)
    point(clicked, "add_point", 0.5, 0.5)
    for driver in (clicked, untouched):
        driver.set(bend=0.8)
        driver.finish()
    assert rows(clicked) == [*rows(untouched), (0.5, 0.5)]
    assert clicked.drawn("coverage", "curve_coverage")["ys"][0].min() < 10


def test_points_typed_far_from_generated_ones_get_a_table_s_defaults():
    driver = Driver("n=0")
    for index, row in enumerate([(2019, 120), (2020, 135), (2021, 149), (2022, 166)]):
        driver.ask("add_row", page="1")
        for column, value in enumerate(row):
            driver.ask("type_cell", index=index, column=column, value=str(value))
    assert driver.results()["mean"][1] == pytest.approx(15.2)
    driver = Driver("scenario=wrong_prior")
    point(driver, "add_point", 1, 0.9)
    assert driver.results()["mean"][1] < 0  # Inside the frame, the prior still resists.


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ("placed=1,2", "three numbers for each point"),
        ("placed=102,0,0", "rows from 1 to 101"),
        ("placed=1.5,0,0", "rows from 1 to 101"),
        ("placed=2,0,0,2,1,1", "each once and in order"),
        ("removed=101", "from 1 to 100"),
        ("scenario=cubic&removed=1", "apply to generated points"),
    ],
)
def test_edits_that_fit_no_points_are_refused(state, message):
    with pytest.raises(RefusedError, match=message):
        Driver(state)


@pytest.mark.parametrize("state", ["", "x=-1,0,1&y=0,0.1,0.5"])
def test_predicting_beyond_the_axis_brings_that_place_into_view(state):
    driver = Driver(state)
    point(driver, "add_point", 0.5, 0.2)
    before = axes(driver, "data")
    driver.ask("type", key="at", index=0, value="0.7")
    assert axes(driver, "data") == before
    driver.ask("type", key="at", index=0, value="3")
    (_, right), (bottom, top) = axes(driver, "data")
    assert right > 3 and bottom < driver.results()["prediction"]["mean"] < top


def test_present_outlasts_a_change_of_scenario():
    assert Driver("present=1&n=3").set(scenario="sine") == "scenario=sine&present=1"
