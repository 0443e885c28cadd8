"""The numbers that the app reports and draws, against formulas written out independently."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import integrate, stats

import blr_app
import blr_core as blr
from blr_app.analysis.forecast import Forecast, shades
from tests.app.driver import Driver
from tests.textbook import SDS, Posterior, distances, powers, vertices

DATA = Path(blr_app.__file__).with_name("data") / "files"
X, Y = np.array([-1, 0.5, 1, 2, 4, 5]), np.array([2, 0.5, 1, 3, 9, 11])
POINTS = "x=-1,0.5,1,2,4,5&y=2,0.5,1,3,9,11"
M, S = np.array([1, -0.5, 0.25]), np.array([[4, 1, 0.2], [1, 2, -0.3], [0.2, -0.3, 0.5]])
QUADRATIC = f"{POINTS}&basis=polynomial&degree=2&noise_sd=0.7&prior_mean=1,-0.5,0.25"
QUADRATIC += "&prior_cov=4,1,0.2,1,2,-0.3,0.2,-0.3,0.5"


def test_results_for_a_general_prior():
    found = Driver(f"{QUADRATIC}&at=3&level=0.8&probe=1,0,0.5").results()
    truth, w = Posterior(powers(X, 2), Y, M, S, 0.7), [1, 0, 0.5]
    assert_allclose(found["mean"], truth.mean)
    assert_allclose(found["cov"], truth.cov)
    assert_allclose(found["log_evidence"], truth.log_evidence)
    assert_allclose(found["least_squares"], np.polyfit(X, Y, 2)[::-1])
    wanted = np.ravel(truth.predict(powers(3, 2)).interval(0.8))
    assert_allclose(found["prediction"]["predictive_interval"], wanted)
    assert_allclose(
        [found["probe"][f"log_{name}"] for name in ("prior", "likelihood", "posterior")],
        [
            stats.multivariate_normal(M, S).logpdf(w),
            truth.log_likelihood(w),
            stats.multivariate_normal(truth.mean, truth.cov).logpdf(w),
        ],
    )


def test_a_prior_in_standard_units_gives_results_in_the_datas_own():
    state = f"{POINTS}&basis=polynomial&degree=2&scale=standard&prior_mean=0.3&prior_sd=0.5"
    found = Driver(f"{state}&noise_sd=0.7&at=3&probe=1,0,0.5").results()
    sx, sy = X.std(ddof=1), Y.std(ddof=1)
    z, t = (X - X.mean()) / sx, (Y - Y.mean()) / sy
    truth = Posterior(powers(z, 2), t, np.full(3, 0.3), 0.25 * np.eye(3), 0.7 / sy)
    grid = np.array([-2, 3, 7])
    curve = truth.curve(powers((grid - X.mean()) / sx, 2))
    assert_allclose(powers(grid, 2) @ found["mean"], Y.mean() + sy * curve.mean())
    assert_allclose(
        np.diag(powers(grid, 2) @ found["cov"] @ powers(grid, 2).T), sy**2 * curve.var()
    )
    assert_allclose(found["log_evidence"], truth.log_evidence - len(Y) * np.log(sy))
    density = stats.multivariate_normal(found["mean"], found["cov"]).logpdf([1, 0, 0.5])
    assert_allclose(found["probe"]["log_posterior"], density)


def test_a_flat_prior_with_unknown_noise_is_the_classical_fit():
    found = Driver("scenario=penguins&prior_sd=flat&at=210,2").results()
    fit = smf.ols(
        "body_mass_g ~ flipper_length_mm + species", pd.read_csv(DATA / "penguins.csv")
    ).fit()
    order = ["Intercept", "flipper_length_mm", "species[T.Chinstrap]", "species[T.Gentoo]"]
    assert (found["n"], found["dof"], found["log_evidence"]) == (342, 338, None)
    assert_allclose(found["intervals"], fit.conf_int().loc[order])
    new = fit.get_prediction(pd.DataFrame({"flipper_length_mm": [210], "species": ["Gentoo"]}))
    assert_allclose(found["prediction"]["predictive_interval"], new.conf_int(obs=True)[0])


def test_an_improper_posterior_is_null_with_a_note_whose_offer_mends_it():
    driver = Driver("x=1&y=2&prior_sd=flat")
    assert driver.results()["mean"] is None
    assert "1 point cannot fix 2 weights" in driver.results()["notes"][0]
    driver.set(**driver.figure.analysis.trouble.changes)
    assert_allclose(driver.results()["prediction"]["mean"], 2)


def test_high_powers_of_calendar_years_are_refused_until_standardised():
    driver = Driver("scenario=mauna_loa&basis=polynomial&degree=12&scale=raw")
    assert driver.results()["mean"] is None
    assert "cannot be trusted" in driver.results()["notes"][-1]
    driver.set(**driver.figure.analysis.trouble.changes, at=1980)
    assert 337 < driver.results()["prediction"]["mean"] < 339  # The record's mean about then.


@pytest.mark.parametrize(
    ("scenario", "weights"),
    [
        ("engel", [147.475, 0.485178]),
        ("galton", [23.9415, 0.646291]),
        ("cubic", [0.3137, 7.9854, -25.4261, 17.3741]),
    ],
)
def test_a_scenario_gives_its_published_fit(scenario, weights):
    assert_allclose(Driver(f"scenario={scenario}").results()["least_squares"], weights, rtol=2e-4)


def test_the_likelihood_of_a_pair_is_its_posterior_over_its_prior():
    driver, pair = Driver(f"{QUADRATIC}&pair=2,0"), [2, 0]
    truth, block = Posterior(powers(X, 2), Y, M, S, 0.7), np.ix_(pair, pair)
    before = stats.multivariate_normal(M[pair], S[block])
    after = stats.multivariate_normal(truth.mean[pair], truth.cov[block])
    assert_allclose(distances(driver.drawn("prior", "contours"), before.mean, before.cov) / SDS, 1)
    assert_allclose(
        distances(driver.drawn("posterior", "contours"), after.mean, after.cov) / SDS, 1
    )
    w = vertices(driver.drawn("likelihood", "contours"))
    peak = after.logpdf(w) - before.logpdf(w) + SDS**2 / 2
    assert_allclose(peak, peak[0, 0])


def test_under_unknown_noise_the_likelihood_has_sigma_integrated_out():
    driver = Driver(f"{POINTS}&noise=unknown&noise_sd=2&noise_dof=4&prior_sd=3&probe=1,1.5")

    def log_likelihood(w):
        """∫ p(y | w, σ²) p(σ² | w) dσ², for w | σ² ~ N(0, 9σ²/4) and σ² ~ inverse-Γ(2, 8)."""
        variance = np.geomspace(1e-2, 1e5, 1500)[:, None]
        weight = stats.invgamma(2, scale=8).pdf(variance[:, 0])
        weight *= stats.norm(0, 1.5 * np.sqrt(variance)).pdf(w).prod(axis=1)
        data = stats.norm(powers(X) @ w, np.sqrt(variance)).pdf(Y).prod(axis=1)
        areas = [integrate.simpson(f, x=variance[:, 0]) for f in (weight * data, weight)]
        return np.log(areas[0] / areas[1])

    assert_allclose(
        driver.results()["probe"]["log_likelihood"], log_likelihood([1, 1.5]), rtol=1e-6
    )
    drawn = driver.drawn("likelihood", "contours")
    peaks = [
        log_likelihood([xs[i], ys[i]]) + sds**2 / 2
        for xs, ys, sds in zip(drawn["xs"], drawn["ys"], SDS[:, 0], strict=True)
        for i in (0, len(xs) // 3)
    ]
    assert np.ptp(peaks[2:]) < 0.05


def test_one_point_gives_a_ridge_that_runs_right_across_the_plot():
    driver = Driver("x=0.5&y=0.2&noise_sd=0.1")
    w = vertices(driver.drawn("likelihood", "contours"))
    misses = np.abs(w @ [1, 0.5] - 0.2)
    assert_allclose(misses.max(axis=1), 0.1 * SDS[:, 0])
    assert np.ptp(w[-1, :, 1]) > 100 * driver.plots()["likelihood"].y_range.end


def test_a_posterior_far_narrower_than_the_prior_fills_a_visible_part_of_its_plot():
    driver = Driver("n=100&prior_sd=1000&noise_sd=0.0001")
    axis = driver.plots()["posterior"].x_range
    width = np.ptp(driver.drawn("posterior", "contours")["xs"][0])
    assert 0.1 < width / (axis.end - axis.start) < 1


def test_axes_hold_still_under_a_drag_and_follow_on_release():
    driver = Driver(f"{POINTS}&noise_sd=1")
    axis = driver.plots()["posterior"].x_range
    before = axis.end - axis.start
    driver.ask("slide", key="noise_sd", value="-2", log="", gesture=1)
    assert axis.end - axis.start == before
    driver.ask("release")
    assert axis.end - axis.start < before / 10


def test_moving_a_point_leaves_the_bumps_where_they_were():
    driver = Driver(f"{POINTS}&basis=gaussian&count=3")
    driver.ask("move_point", index=0, x=-3, y=1, x_span=[-4, 6], y_span=[0, 12])
    assert (driver.state.domain, driver.state.x[0]) == ((-1, 5), -3)


def test_only_the_views_on_screen_are_drawn():
    driver = Driver("tab=predict")
    hidden = driver.figure.canvases["predict"].fragment
    driver.set(tab="none")
    html = hidden.html
    driver.set(noise_sd=3)
    assert hidden.html == html and "weights" not in driver.figure.canvases


def test_a_name_in_a_link_stays_text():
    driver = Driver("x=1,2&y=1,2&target=%3Cimg%20src=x%3E&inputs=%22%24%24a%24%24&tab=table")
    assert "<img" not in driver.html() and "&lt;img src=x&gt;" in driver.html()
    assert "$$" not in driver.plots()["data"].below[0].axis_label


def test_a_covariance_in_standard_units_is_the_square_of_its_sds():
    state = f"{POINTS}&scale=standard&noise_sd=0.7"
    by_cov, by_sd = Driver(f"{state}&prior_cov=0.04,0,0,0.09"), Driver(f"{state}&prior_sd=0.2,0.3")
    assert_allclose(by_cov.results()["cov"], by_sd.results()["cov"], atol=1e-12)


def test_the_weights_share_is_of_the_predictive_variance():
    truth, psi = Posterior(powers(X, 2), Y, M, S, 0.7), powers(3, 2)
    share = Forecast(Driver(f"{QUADRATIC}&at=3").figure.analysis).share_of_weights
    assert_allclose(share, truth.curve(psi).var() / truth.predict(psi).var())


def test_a_shade_of_the_predictive_density_ends_at_one_height_for_every_x():
    mean, scale = np.array([1.0, -2.0]), np.array([0.5, 0.51])
    heights = stats.t(4, mean, scale).pdf(shades(blr.Pointwise(mean, scale, 4))[1])
    assert_allclose(heights[:, 0], heights[:, 1])
    assert_allclose(np.diff(heights[:, 0]), stats.t(4, scale=0.5).pdf(0) / 10)


def test_student_t_contours_lie_at_the_heights_of_normal_ones():
    app = Driver(f"{POINTS}&prior_sd=flat&noise=unknown")
    fit = smf.ols("y ~ x", pd.DataFrame({"x": X, "y": Y})).fit()
    density = stats.multivariate_t(fit.params, fit.cov_params(), df=4).logpdf
    drops = density(fit.params) - density(vertices(app.drawn("posterior", "contours")))
    assert_allclose(drops / SDS**2, 0.5, rtol=1e-3)
