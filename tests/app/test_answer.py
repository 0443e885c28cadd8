"""A table's answer, the menus that build its model, and its rows, against statsmodels."""

import html
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

from tests.app.driver import Driver, RefusedError
from tests.app.uploads import PENGUINS, Uploader


def table(name):
    return pd.read_csv(PENGUINS.with_name(f"{name}.csv"))


def said(driver, view):
    markup = re.sub("<[^>]*>", "", driver.figure.canvases[view].fragment.html)
    return " ".join(html.unescape(markup).split())


def test_a_trial_opens_on_its_effect_and_its_raw_rows():
    driver, rows = Driver("scenario=electric"), table("electric")
    fit = smf.ols("post_test ~ treatment + pre_test + C(grade)", rows).fit()
    assert said(driver, "headline") == (
        "With treatment = 1 rather than 0, post_test is higher by 4.1 (95% interval 2.0 to 6.1),"
        " with pre_test and grade held fixed. P(higher) = 99.99%."
    )
    found = driver.results()
    assert_allclose(found["effect"]["interval"], fit.conf_int().loc["treatment"])
    assert_allclose(found["above_zero"][1], stats.t.cdf(fit.tvalues["treatment"], 186))
    assert_allclose(found["noise_interval"], np.sqrt(fit.ssr / stats.chi2.ppf([0.975, 0.025], 186)))
    assert_allclose(driver.drawn("data", "points_1")["y"], rows.post_test[rows.treatment == 1])
    curves = driver.drawn("data", "mean_1")
    for grade, (x, y) in enumerate(zip(curves["xs"], curves["ys"], strict=True), 1):
        assert_allclose(
            y, fit.predict(pd.DataFrame({"pre_test": x, "grade": grade, "treatment": 1}))
        )
    assert "controls-prior_sd" not in driver.html()
    driver.set(adjusted=True, tab="predict")
    assert driver.html().count("Adjusted points</li>") == 2


def test_standardised_effects_are_the_weights_of_standardised_columns():
    driver, rows = Driver("scenario=kidiq&standardised=1"), table("kidiq")
    rows["both"] = rows.mom_hs * rows.mom_iq
    fit = smf.ols("kid_score ~ mom_hs + mom_iq + both", (rows - rows.mean()) / rows.std()).fit()
    assert_allclose(driver.results()["standardised"]["intervals"][1:], fit.conf_int()[1:])


@pytest.mark.parametrize(
    ("formula", "words", "contrast"),
    [
        ("kid_score ~ mom_hs * mom_iq", "at mom_iq = 100, kid_score is higher by", [0, 1, 0, 100]),
        ("log(kid_score) ~ mom_hs + mom_iq", "the median kid_score is multiplied by", [0, 1, 0]),
        ("kid_score ~ log(mom_iq) + mom_age", "For each doubling of mom_iq", [0, np.log(2), 0]),
        ("kid_score ~ I(mom_age^2) + mom_iq", "mom_age = 25 rather than 21", [0, 25**2 - 21**2, 0]),
    ],
)
def test_the_headline_is_true_of_the_model(formula, words, contrast):
    driver = Driver("scenario=kidiq")
    driver.set(formula=formula, at=[1, 100] if "hs" in formula else None)
    theirs = formula.replace("log", "np.log").replace("^", "**")
    test = smf.ols(theirs, table("kidiq")).fit().t_test(contrast)
    assert_allclose(driver.results()["effect"]["interval"], test.conf_int()[0])
    shown = float(re.search(r" by (\d[\d.]*)", said(driver, "headline"))[1])
    wanted = np.exp(test.effect[0]) if formula.startswith("log") else test.effect[0]
    assert words in said(driver, "headline") and shown == pytest.approx(wanted, rel=0.02)


def test_the_stories_of_the_worked_analyses():
    slopes = Driver("scenario=kidiq").results()["mean"][2:]
    assert 0 < sum(slopes) < slopes[0]
    assert_allclose(
        Driver("scenario=oxygen").results()["effect"]["interval"], [0.60897, 9.69302], 1e-5
    )
    hogg = Driver("scenario=hogg")
    hogg.ask("type", key="where", value="")
    assert hogg.results()["chi_squared"] == pytest.approx(289.96, abs=0.005)
    assert "contradict the error bars" in said(hogg, "headline")
    assert "interval" not in said(hogg, "headline")


def test_menus_write_the_formula():
    driver = Driver("scenario=penguins&lead=answer")
    steps = [
        ("choose_form", {"factor": "flipper_length_mm", "value": "poly"}),
        ("set_option", {"factor": "poly(flipper_length_mm, 2)", "option": "degree", "value": "3"}),
        ("add_interaction", {"value": "poly(flipper_length_mm, 3):species"}),
        ("set_option", {"factor": "species", "option": "reference", "value": "Gentoo"}),
        ("add_input", {"value": "sex"}),
        ("choose_target_form", {"value": "log"}),
        ("switch", {"key": "intercept", "value": False}),
        ("remove_input", {"factor": "poly(flipper_length_mm, 3)"}),
    ]
    for action, request in steps:
        driver.ask(action, **request)
    assert driver.state.formula == 'log(body_mass_g) ~ 0 + C(species, "Gentoo") + sex'
    with pytest.raises(RefusedError, match="not in the model any more"):
        driver.ask("remove_input", factor="species")


def test_influence_and_leaving_out_with_error_bars():
    driver, rows = Driver("scenario=hogg"), table("hogg")[4:]
    scaled = pd.DataFrame({"one": 1, "x": rows.x, "y": rows.y}).div(rows.sigma_y, axis=0)
    sway = smf.ols("y ~ 0 + one + x", scaled).fit().get_influence()
    worst = sway.cooks_distance[0].argmax()
    driver.ask("most_influential")
    assert driver.state.row == worst + 5
    leverage, cook = sway.hat_matrix_diag[worst], sway.cooks_distance[0][worst]
    assert f"Leverage {leverage:.2g}, Cook's distance {cook:.2g}." in said(driver, "row")
    driver.ask("switch_row", row=str(worst + 5))
    rest = smf.ols("y ~ 0 + one + x", scaled.drop(index=worst + 4)).fit()
    assert_allclose(driver.results()["mean"], rest.params)
    assert rows.y[worst + 4] in driver.drawn("data", "left_out")["y"]


def test_points_are_edited_under_a_formula_a_condition_and_error_bars():
    driver, rows = Driver("scenario=hogg&without=9&tab=table"), table("hogg").astype(float)
    driver.ask("type_cell", index="5", column="3", value="60")
    driver.ask("delete_point", index="6")
    rows.loc[5, "sigma_y"] = 60
    rows = rows[4:].drop(index=[6, 8])
    fit = smf.wls("y ~ x", rows, weights=rows.sigma_y**-2.0).fit()
    assert_allclose(driver.results()["mean"], fit.params)
    assert_allclose(driver.results()["cov"], fit.normalized_cov_params)


def test_typed_error_bars_enter_the_evidence():
    driver = Driver("x=0,1,2,3&y=1,3,4,8&prior_sd=2&noise_sd=0.5&tab=table")
    before = driver.results()["mean"]
    driver.ask("switch_bars")
    assert_allclose(driver.results()["mean"], before)
    driver.ask("type_cell", index="3", column="2", value="3")
    driver.set(tab="evidence", formula="y ~ x")
    driver.finish()
    for degree in (1, 2):
        psi = np.vander([0, 1, 2, 3], degree + 1)
        cov = 4 * psi @ psi.T + np.diag([0.25, 0.25, 0.25, 9])
        wanted = stats.multivariate_normal(cov=cov).logpdf([1, 3, 4, 8])
        assert driver.drawn("rival_evidence", "evidence")["y"][degree - 1] == pytest.approx(wanted)
        assert degree == 2 or f"Log evidence−{-wanted:.2f}" in said(driver, "evidence")


def test_leaving_out_a_generated_point_reveals_no_other():
    driver = Driver("n=5")
    x = driver.drawn("data", "points")["x"]
    driver.ask("switch_row", row="2")
    driver.ask("delete_point", index="0")
    assert_allclose(driver.drawn("data", "points")["x"], x[2:])
    driver.ask("restore_rows")
    assert_allclose(driver.drawn("data", "points")["x"], x[1:])


def test_exported_predictions_use_each_rows_own_error_bar():
    rows = table("hogg")
    found = Uploader("scenario=hogg&where=&noise=unknown").rows("predictions")
    fit = smf.wls("y ~ x", rows, weights=rows.sigma_y**-2.0).fit()
    wanted = fit.get_prediction(rows, weights=rows.sigma_y.to_numpy() ** -2.0).conf_int(obs=True)
    assert_allclose([float(row["new observation 95% low"]) for row in found], wanted[:, 0])


def test_a_row_is_also_named_as_the_file_numbers_it(app):
    app.load("A title\n\nx,y\n1,2\n2,\n3,5\n4,9\n5,9\n", row=2)
    assert 'no "y" (row 5)' in app.notes() and "Row 2 (row 5 of the file)" in app.html()


@pytest.mark.parametrize(("scenario", "bands"), [("sleepstudy", False), ("electric", True)])
def test_the_plots_description_speaks_of_bands_only_where_they_are_drawn(scenario, bands):
    driver = Driver(f"scenario={scenario}&tab=none")
    assert (driver.drawn("data", "curve_band_0") is not None) == bands
    assert ("and its bands" in driver.html()) == bands
    assert ("Each Subject has a curve. For bands" in driver.html()) != bands


def test_the_weights_view_names_the_reference_level_that_was_chosen():
    driver = Driver("scenario=oxygen&tab=weights")
    assert "differences from running." in said(driver, "weights")
    driver.set(formula="uptake ~ 0 + program")
    assert "differences from" not in said(driver, "weights")


def test_the_page_and_its_report_give_the_same_group_sd():
    driver = Uploader("scenario=schools")  # A fine grid gives a mean of 3.598.
    assert "τ 3.60 " in said(driver, "estimates")
    assert r"\ensuremath{\tau} & 3.60 &" in next(iter(driver.export("latex_tables").values()))
    assert "Most influential" not in driver.html()


def test_a_group_effect_is_among_the_terms_and_can_be_removed():
    driver = Driver("scenario=sleepstudy")
    assert "Subject, as a group effect" in said(driver, "fold_basis")
    driver.ask("remove_group")
    wanted = smf.ols("Reaction ~ Days", table("sleepstudy")).fit().conf_int()
    assert_allclose(driver.results()["intervals"], wanted)


def test_the_effect_of_a_date_is_said_to_be_for_a_year(app):
    app.load("day,y\n2020-01-01,1\n2021-01-01,3.1\n2022-01-01,4.9\n2023-01-01,7")
    assert said(app, "headline").startswith("For each year more of day, y is higher by 1.98")
    assert "Dates count in years." in said(app, "estimates")


def test_r_squared_counts_the_group_effects_in_the_report():
    driver = Uploader("scenario=sleepstudy&group_sd=1e6")  # So wide that nothing is pooled.
    wanted = smf.ols("Reaction ~ Days + C(Subject)", table("sleepstudy")).fit().rsquared
    text = f"R² = {wanted:.3f}, with the group effects."
    assert text in next(iter(driver.export("report").values()))
