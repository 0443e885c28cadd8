"""The stories of the scenarios past the conjugate prior, and the views that tell them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from tests.app import by_brute_force as brute
from tests.app.driver import Driver, RefusedError
from tests.app.test_mixed_fits import press
from tests.app.uploads import Uploader, text_of
from tests.app.walk import assert_sound


def story(name, keys=""):
    driver = Driver(f"scenario={name}&{keys}")
    driver.finish()
    return driver


def test_heights_wider_priors_barely_move_the_slope_and_narrower_ones_do():
    driver = story("heights")
    path, analysis = driver.drawn("sensitivity", "estimate")["ys"][0], driver.figure.analysis
    psi = np.column_stack([np.ones(352), analysis.x])
    for factor, drawn in ((0.1, path[0]), (10, path[-1])):
        top = min(50 * factor, 7)
        nodes = [(sd, 0, 0) for sd in top - (np.arange(1500) + 0.5) * (top - 4) / 1500]
        mean, _ = brute.over_sds(psi, analysis.y, [(178, 20 * factor), (0, 10 * factor)], nodes)
        assert drawn == pytest.approx(mean[1], abs=1e-4)
    assert abs(path[-1] - 0.89227) < 0.35 * 0.04205 and abs(path[0] - 0.89227) > 10 * 0.04205
    press(driver, "Twice as wide")
    assert driver.results()["mean"][1] == pytest.approx(path[-3])


def test_heights_the_prior_on_sigma_is_drawn_beside_its_posterior():
    driver = story("heights", "noise_prior=half_normal:4")
    prior = driver.drawn("noise_density", "prior_density")
    assert_allclose(prior["ys"][0], np.exp(-(prior["xs"][0] ** 2) / 32), atol=1e-4)
    drawn = story("heights").drawn("noise_density", "posterior_density")
    x, heights = drawn["xs"][0], drawn["ys"][0]
    assert np.trapezoid(x * heights, x) / np.trapezoid(heights, x) == pytest.approx(
        5.1052, abs=2e-3
    )


def test_attitude_only_complaints_is_sure_and_its_model_is_adopted_in_one_press():
    driver, published = story("attitude"), [0.99924, 0.15006, 0.28758, 0.14635, 0.13822, 0.17411]
    assert_allclose(driver.drawn("inclusion", "inclusion")["right"], published, atol=1e-4)
    assert "<td>4.18e5</td>" in driver.html()
    press(driver, "Adopt")
    assert driver.results()["formula"] == "rating ~ complaints" and "In use" in driver.html()
    assert_allclose(driver.drawn("inclusion", "inclusion")["right"], published, atol=1e-4)
    press(driver, "Use all the terms")
    assert len(driver.results()["terms"]) == 7


def test_a_bayes_factor_is_drawn_against_the_scale_of_its_prior():
    line = story("attitude").drawn("bayes_factors", "model_1")
    g, unexplained = np.geomspace(1e-6, 1e9, 4000), 1 - 0.8254176**2
    for place in (5, 20, 30):
        prior = stats.invgamma.pdf(g, 0.5, scale=10 ** (2 * line["xs"][0][place]) * 15)
        factor = np.trapezoid(prior * (1 + g) ** 14 * (1 + g * unexplained) ** -14.5, g)
        assert line["ys"][0][place] == pytest.approx(np.log10(factor), abs=1e-4)


def wide_table(terms, rows=60):
    x = np.random.default_rng(0).normal(size=(terms + 1, rows)).round(3)
    driver = Uploader()
    driver.load(text_of(**{f"c{j}": x[j] for j in range(terms)}, y=x[-1] + 3 * x[2]))
    driver.set(inputs=[f"c{j}" for j in range(terms)], target="y", tab="models")
    return driver


def test_a_long_comparison_shows_progress_and_can_be_stopped_and_taken_up():
    driver = wide_table(16)
    while 'id="models-done" value="0.0"' in driver.html():
        driver.ask("work")
    assert driver.figure.busy and "<progress" in driver.html()
    press(driver, "Stop")
    assert "is stopped" in driver.html() and not driver.figure.busy
    press(driver, "Carry on")
    assert "65,536 models" in driver.html()
    assert driver.drawn("inclusion", "inclusion")["right"].argmax() == 2


def test_a_comparison_refuses_21_terms_and_other_priors_with_a_reason():
    driver = wide_table(21)
    driver.finish()
    assert "the limit is 20" in driver.html()
    driver = story("line", "tab=models")
    press(driver, "Go without the conjugate prior and a known σ")
    assert driver.drawn("inclusion", "inclusion")["right"] > 0.99


def test_schools_partial_pooling_draws_a_down_and_the_slider_undoes_it():
    effects, errors = np.array([[28, 8, -3, 7, -1, 1, 18, 12], [15, 10, 16, 11, 9, 11, 10, 18]])
    driver, order = story("schools"), np.argsort(-effects)
    assert_allclose(driver.drawn("pooling", "none")["x"], effects[order])
    assert driver.drawn("pooling", "partial")["x"][0] == pytest.approx(6.2, abs=0.05)
    pooled = (effects / errors**2).sum() / ((errors**-2.0).sum() + 1 / 25)
    assert_allclose(driver.drawn("pooling", "complete")["x0"], pooled)
    for tau in (0, 10, 37):
        driver.ask("slide", key="group_sd", value=str(tau), gesture=1)
        totals = errors**2 + tau**2
        middle = (effects / totals).sum() / ((1 / totals).sum() + 1 / 25)
        expected = middle + tau**2 / totals * (effects - middle)
        assert_allclose(driver.drawn("pooling", "partial")["x"], expected[order])
    assert expected[0] > 24
    driver.ask("release")
    press(driver, "Estimate it")
    assert driver.results()["group_sd"]["mean"] == pytest.approx(3.598, abs=0.003)


def test_sleepstudy_ten_ms_a_night_and_someone_new_is_harder_to_predict():
    driver = story("sleepstudy")
    known = driver.results()
    driver.ask("type", key="at", index="1", value="-1")
    widths = [np.ptp(r["prediction"]["predictive_interval"]) for r in (known, driver.results())]
    assert known["mean"][1] == pytest.approx(10.47, abs=0.01) and widths[1] > 1.4 * widths[0]
    assert widths[1] == pytest.approx(2 * 1.96 * np.hypot(31.2, 38.8 * (19 / 18) ** 0.5), rel=0.03)
    assert '<option value="-1" selected>a new one' in driver.html()


@pytest.mark.parametrize("formula", ["y ~ x + (1 | site)", "y ~ 1 + (1 | site)"])
def test_ten_thousand_groups_leave_menus_and_plots_small(formula):
    chance, driver = np.random.default_rng(1), Uploader()
    sites, x = np.arange(20_000) // 2, chance.normal(size=20_000).round(2)
    y = (chance.normal(size=10_000)[sites] + x + chance.normal(size=20_000)).round(2)
    driver.load(text_of(site=[f"s{i:04}" for i in sites], x=x, y=y), tab="groups")
    press(driver, "Group by site")
    driver.set(formula=formula)
    assert driver.results()["group_sd"]["mean"] == pytest.approx(1, abs=0.05)
    place = str(formula.count("x"))
    driver.ask("type", key="at", index=place, value="s7777")
    assert "s7777" in driver.plots()["pooling"].left[0].major_label_overrides.values()
    with pytest.raises(RefusedError, match='no group "s77777"'):
        driver.ask("type", key="at", index=place, value="s77777")
    for changes in ({}, {"tab": "predict", "effect": int(place)}, {"adjusted": True}):
        driver.set(**changes)
        assert_sound(driver)
        assert len(driver.html()) < 60_000
        assert all(len(plot.below[0].ticker.ticks) <= 30 for plot in driver.plots().values())


def test_outlier_the_normal_fit_follows_it_and_the_student_fit_stays():
    driver, spans, ends = story("outlier"), {"x_span": [-1.2, 2.6], "y_span": [-3, 3]}, []
    for y in (2.5, -2.5):
        driver.ask("move_point", index=9, x=0.8, y=y, **spans)
        lines = (driver.drawn("data", name) for name in ("normal_mean", "mean"))
        ends.append([np.interp(1, line["xs"][0], line["ys"][0]) for line in lines])
        points = driver.drawn("data", "points")
        assert ends[-1][0] == pytest.approx(np.polyfit(points["x"], points["y"], 1).sum(), abs=0.01)
    normal, student = np.subtract(*ends)
    assert normal > 1.2 and abs(student) < normal / 20


def test_stackloss_days_4_and_21_count_least_and_temperature_falls_by_a_third():
    driver = story("stackloss")
    assert set(driver.drawn("row_weights", "least")["x"][:2]) == {4, 21}
    assert driver.results()["mean"][2] / 1.29529 == pytest.approx(2 / 3, abs=0.03)
    assert "Monte Carlo error" in driver.html() and max(driver.results()["monte_carlo_error"]) < 0.3


def verdicts(driver):
    html = driver.html()
    return [html.partition(f"<h2>{side}: ")[2].partition("<")[0] for side in ("Before", "After")]


@pytest.mark.parametrize(
    ("state", "remedy", "after"),
    [
        ("scenario=bent", "Bend x with a spline", "no sign of trouble"),
        ("scenario=heavy_tails", "Use heavy tails", "no sign of trouble"),
        ("scenario=engel&assumption=constant_variance", "Take the log of both", None),
        (
            "scenario=sleepstudy&formula=Reaction~Days&assumption=independence",
            "Group by Subject",
            None,
        ),
    ],
)
def test_a_broken_assumption_has_its_remedy_with_before_and_after(state, remedy, after):
    driver = Driver(f"{state}&tab=assumptions")
    driver.finish()
    before = driver.results()
    press(driver, remedy)
    driver = Driver(driver.state.text)  # The link holds both fits.
    driver.finish()
    assert verdicts(driver)[0] == "broken" and after in (None, verdicts(driver)[1])
    old, new = driver.html().partition("Leave-one-out score</th>")[2].split("<td>")[1:3]
    old, new = (float(cell.partition("<")[0].replace("−", "-")) for cell in (old, new))
    assert new > old + 4
    press(driver, "Take it back")
    assert driver.results() == before


def test_a_group_effect_mends_repeated_measures_and_error_bars_a_known_spread():
    chance, people = np.random.default_rng(2), np.arange(120) // 3
    x, bars = chance.normal(size=120), np.exp(np.linspace(-2, 1, 120))
    repeated = x + 3 * chance.normal(size=40)[people] + chance.normal(size=120)
    uneven = bars + bars * chance.normal(size=120)
    for table, assumption, remedy in (
        (text_of(x=x, who=[f"p{i}" for i in people], y=repeated), "independence", "Group by who"),
        (text_of(x=bars, y=uneven, sd=bars), "constant_variance", "Use sd as error bars"),
    ):
        driver = Uploader()
        driver.load(table, tab="assumptions", assumption=assumption)
        driver.finish()
        press(driver, remedy)
        assert verdicts(driver) == ["broken", "no sign of trouble"]


@pytest.mark.parametrize("scenario", ["correlated", "unequal_spread"])
def test_where_there_is_no_remedy_it_says_so(scenario):
    note = story(scenario).html().partition('id="assumptions-remedy"')[2].partition("</p>")[0]
    assert "no remedy" in note and "<button" not in note


def test_a_remedy_is_not_offered_back_once_other_terms_have_changed():
    driver = story("kidiq", "formula=kid_score ~ mom_iq")
    driver.ask("remedy", json='{"formula": "kid_score ~ spline(mom_iq, 4)"}')
    driver.finish()
    assert "Take it back" in driver.html()
    driver.ask("add_input", value="mom_hs")
    driver.finish()
    assert "Take it back" not in driver.html()
