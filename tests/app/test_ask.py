"""The questions on the page, and the curves before the data."""

import html
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from blr_app.analysis.question import Question
from tests.app.driver import Driver, RefusedError
from tests.app.uploads import PENGUINS, SMALL

KIDS = pd.read_csv(PENGUINS.with_name("kidiq.csv"))


def answer_of(state):
    driver = Driver(f"{state}&tab=ask")
    return driver, Question(driver.figure.analysis).answer


def sentence(driver):
    text = re.search(r'id="asked-answer".*?>(.*?)</p>', driver.html(), re.S)[1]
    return " ".join(html.unescape(re.sub(r"<.*?>", "", text)).split())


def shaded_area(driver):
    band = driver.drawn("asked", "shaded")
    return np.trapezoid(band["y2"], band["x"])


def test_a_slope_within_a_group():
    driver, found = answer_of("scenario=kidiq&ask=slope&at=1,100&threshold=0.5")
    wanted = (
        smf.ols("kid_score ~ mom_hs * mom_iq", KIDS).fit().t_test("mom_iq + mom_hs:mom_iq = 0.5")
    )
    assert found.interval == pytest.approx(wanted.conf_int()[0])
    above = stats.t.cdf(wanted.tvalue.item(), 430)
    assert found.probability == pytest.approx(above)
    assert shaded_area(driver) == pytest.approx(above, abs=2e-3)
    assert "along mom_iq at mom_hs = 1 is 0.485" in sentence(driver)


def test_the_chance_that_a_logged_target_is_above_a_value_in_its_own_units():
    driver, found = answer_of(
        "scenario=kidiq&formula=log(kid_score) ~ mom_iq&ask=above&at=120&threshold=100"
    )
    new = (
        smf.ols("np.log(kid_score) ~ mom_iq", KIDS)
        .fit()
        .get_prediction(pd.DataFrame({"mom_iq": [120]}))
    )
    above = stats.t.sf(np.log(100), 432, new.predicted_mean, new.se_obs).item()
    assert found.probability == pytest.approx(above)
    assert found.estimate == pytest.approx(np.exp(new.predicted_mean.item()))
    assert shaded_area(driver) == pytest.approx(above, abs=2e-3)


def test_a_calibrations_density_holds_its_interval():
    driver, found = answer_of("scenario=massart&ask=input&reading=15")
    assert (found.estimate, *found.interval) == pytest.approx(
        (6.09381, 0.96687, 10.83744), abs=1e-5
    )
    assert shaded_area(driver) == pytest.approx(0.95, abs=2e-3)


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ("scenario=kidiq&at=1,100&versus=1,100", "exactly 0"),
        ("scenario=anscombe_2&basis=polynomial&degree=2&ask=input&reading=9", "more than once"),
        ("scenario=oxygen&formula=uptake ~ program&ask=slope", "the model has none"),
    ],
)
def test_a_question_with_no_answer_says_why_and_keeps_its_menu(state, words):
    page = Driver(f"{state}&tab=ask").html()
    assert words in page and 'data-key="ask"' in page


def test_a_question_does_not_outlive_the_columns_that_it_was_about():
    driver = Driver("scenario=kidiq&at=1,100&versus=0,90&threshold=5&tab=ask")
    driver.set(formula="mom_iq ~ mom_age")
    assert driver.state.given.keys() == {"scenario", "formula", "tab"}


def test_an_absurd_prior_draws_absurd_curves():
    driver = Driver("scenario=kidiq&formula=kid_score ~ mom_iq&tab=before")
    assert "claims nothing" in driver.html()
    driver.set(priors=[["intercept", 0, 1], ["mom_iq", 50, 10]])
    curves = driver.drawn("before", "prior_curves")
    slopes = [np.polyfit(x, y, 1)[0] for x, y in zip(curves["xs"], curves["ys"], strict=True)]
    assert stats.kstest(slopes, stats.norm(50, 10).cdf).pvalue > 0.01
    assert driver.plots()["before"].y_range.end > 20 * KIDS.kid_score.max()


@pytest.mark.parametrize(("code", "name"), [(0, "308"), (1, "309"), (-1, "a new one")])
def test_a_question_names_the_group_that_it_is_about(code, name):
    driver, _ = answer_of(f"scenario=sleepstudy&ask=above&at=5,{code}")
    assert f"at Days = 5, Subject = {name} is" in sentence(driver)


def test_a_date_reads_as_a_date_in_each_sentence():
    driver, _ = answer_of("scenario=mauna_loa&ask=above")
    assert driver.html().count("date = 2005-01-01") == 2


BIRDS = pd.read_csv(PENGUINS)
GENTOO_LESS_CHINSTRAP = (
    "scenario=penguins&formula=body_mass_g ~ flipper_length_mm %2B species&prior_sd=flat"
    "&at=210,2&versus=195,1"
)


@pytest.mark.parametrize(
    ("changes", "formula", "rows"),
    [
        ({"where": 'species != "Adelie"'}, "body_mass_g ~ flipper_length_mm + species", "Adelie"),
        ({"target": "bill_length_mm"}, "bill_length_mm ~ flipper_length_mm + species", ""),
        *(
            ({"formula": f"body_mass_g ~ {terms}"}, f"body_mass_g ~ {terms}", "")
            for terms in (
                "bill_depth_mm + species + flipper_length_mm",
                "log(flipper_length_mm) * species",
                "species",
            )
        ),
    ],
)
def test_a_question_keeps_its_cases_when_the_model_changes(changes, formula, rows):
    driver, _ = answer_of(GENTOO_LESS_CHINSTRAP)
    driver.set(**changes)
    fit = smf.ols(formula.replace("log", "np.log"), BIRDS[BIRDS.species != rows]).fit()
    cases = {"flipper_length_mm": [210, 195], "species": ["Gentoo", "Chinstrap"]}
    first, second = fit.predict(pd.DataFrame(cases | {"bill_depth_mm": 17}))
    assert Question(driver.figure.analysis).answer.estimate == pytest.approx(first - second)


def test_a_filter_does_not_move_one_case_away_from_the_other():
    driver, _ = answer_of("scenario=electric")
    driver.ask("type", key="versus", index="0", value="1")
    driver.set(where="pre_test > 60")
    question = Question(driver.figure.analysis)
    assert (question.versus - driver.figure.analysis.at).tolist() == [1, 0, 0]


def test_a_threshold_outlasts_a_logarithm_and_a_case_that_fails_does_not_block_a_term():
    driver, _ = answer_of("scenario=kidiq&ask=above&at=1,-5&threshold=100")
    driver.set(formula="log(kid_score) ~ mom_hs + log(mom_iq)")
    assert (driver.state.threshold, driver.state.at[0]) == (100, 1) and driver.state.at[1] > 70
    driver.set(formula="kid_score ~ mom_hs + mom_iq", at=[1, -5])
    driver.set(formula="kid_score ~ mom_hs + sqrt(mom_iq)")
    assert driver.state.at is None
    driver.set(formula="mom_iq ~ mom_hs")
    assert driver.state.threshold is None


def test_a_link_with_the_rows_asks_the_same_question(app):
    app.load(SMALL, formula="y ~ a + b")
    app.set(focus="b", ask="input", about="b", reading=5, threshold=0, tab="ask")
    link = app.ask("share", views=["data"], controls=[], whole=True, rows=True)["value"]["link"]
    opened = Driver(link)
    assert sentence(opened) == sentence(app) and "reading of 5" in sentence(app)
    assert opened.results()["effect"]["input"] == "b"


def test_a_question_and_a_remedy_outlast_an_edit_of_a_point():
    driver = Driver("scenario=massart")
    driver.ask("type_cell", column=1, index=0, value="4")
    assert "reading of 15," in sentence(driver)
    driver.ask("remedy", json='{"noise_tails": 4}')
    driver.ask("type_cell", column=1, index=0, value="3")
    driver.finish()
    assert "Take it back" in driver.html()


def test_a_model_with_no_inputs_says_why_it_exports_no_predictions(app):
    app.load(SMALL, formula="y ~ 1")
    with pytest.raises(RefusedError, match="With no inputs"):
        app.export("predictions")
