"""The Working, Ridge and Evidence views, against SciPy, scikit-learn and plain formulas."""

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from blr_app.analysis import Analysis, model_sizes
from blr_app.state import State
from blr_app.state.names import STEPS
from blr_app.teaching.attempt import Attempt
from blr_app.teaching.checker import check
from blr_app.teaching.mistakes import STAGES
from blr_app.teaching.problem import problem_of
from blr_app.teaching.working import Working
from tests.app.driver import Driver, RefusedError

X, Y = np.array([10, 11, 12, 14, 17, 18, 20.0]), np.array([1, 3, 4, 4.5, 9, 8, 12])
POINTS = f"x={','.join(map(str, X))}&y={','.join(map(str, Y))}&noise_sd=0.5"
RAW, STANDARD = (np.vander(x, 2, increasing=True) for x in (X, stats.zscore(X, ddof=1)))
SD = Y.std(ddof=1)
PRIORS = {
    "prior_sd=2&prior_mean=1,-1": (RAW, [1, -1], 4 * np.eye(2)),
    "prior_cov=4,1,1,2": (RAW, [0, 0], np.array([[4, 1], [1, 2]])),
    "scale=standard&prior_sd=2&prior_mean=0.5": (
        STANDARD,
        [Y.mean() + SD / 2, SD / 2],
        4 * SD**2 * np.eye(2),
    ),
}


def working(more):
    return Working(Analysis(State.parse(f"{POINTS}&at=20&probe=-9,1&{more}")))


def finished(state):
    driver = Driver(state)
    driver.finish()
    return driver


@pytest.mark.parametrize("prior", PRIORS)
def test_the_working_is_the_textbook_s_in_the_units_that_it_shows(prior):
    psi, m, cov = PRIORS[prior]
    precision = np.linalg.inv(cov) + psi.T @ psi / 0.25
    linear = np.linalg.solve(cov, m) + psi.T @ Y / 0.25
    mean, spread = np.linalg.solve(precision, linear), np.linalg.inv(precision)
    expected = {
        "gram": psi.T @ psi,
        "moment": psi.T @ Y,
        "squared_error": np.sum((Y + 9 - X) ** 2),
        "log_likelihood": stats.norm.logpdf(Y, X - 9, 0.5).sum(),
        "least_squares": np.linalg.lstsq(psi, Y)[0],
        "precision": precision,
        "information": linear,
        "mean": mean,
        "covariance": spread,
        "predictive_mean": psi[-1] @ mean,
        "predictive_variance": psi[-1] @ spread @ psi[-1] + 0.25,
        "log_evidence": stats.multivariate_normal.logpdf(
            Y, psi @ m, psi @ cov @ psi.T + 0.25 * np.eye(7)
        ),
    }
    found = working(prior)
    for step, value in expected.items():
        np.testing.assert_allclose(found.value(step), value, 1e-9, 1e-12, err_msg=step)
    np.testing.assert_allclose(found.some_rows(7), psi)


@pytest.mark.parametrize("noise", ["known", "unknown"])
@pytest.mark.parametrize("prior", [*PRIORS, "prior_sd=flat", "prior_sd=flat&scale=standard"])
def test_the_formulas_shown_give_the_results_shown(prior, noise):
    found = working(f"{prior}&noise={noise}")
    for step in (step for step in STEPS if not found.lacking(step)):
        np.testing.assert_allclose(
            Attempt(problem_of(found)).result(STAGES[step]), found.value(step), 1e-8, 1e-12
        )
    if not found.flat:
        volume = -np.linalg.slogdet(found.prior_cov @ found.precision)[1] / 2
        assert found.evidence_terms[2] == pytest.approx(volume)
    if not found.flat and noise == "unknown":
        total = 3 * 0.25 + found.residual + 0.25 * found.distance
        assert found.noise_variance == pytest.approx(total / 10)


def test_a_flat_prior_is_worked_in_the_data_s_own_units():
    found = working("prior_sd=flat&noise=unknown")
    weights, (error,), *_ = np.linalg.lstsq(RAW, Y)
    np.testing.assert_allclose(found.precision, RAW.T @ RAW / (error / 5))
    np.testing.assert_allclose(found.mean, weights)


def test_under_a_standard_prior_the_weights_are_right_in_either_units():
    analysis = working("scale=standard").analysis
    for psi in (RAW, STANDARD):
        typed = ", ".join(f"{w:.4g}" for w in np.linalg.lstsq(psi, Y)[0])
        assert check(analysis, "least_squares", typed).kind == "right"


def test_a_long_matrix_is_elided_and_typed_text_stays_text():
    html = Driver("scenario=sine&tab=working&answer=<b>1,2").html()
    assert "⋱" in html
    assert "&lt;b&gt;1,2" in html
    assert "<b>1" not in html


@pytest.mark.parametrize("start", ["prior_sd=2", "prior_sd=flat", "noise=unknown"])
@pytest.mark.parametrize("scale", ["raw", "standard"])
def test_the_path_and_a_typed_penalty_are_scikit_learn_s_ridge(start, scale):
    psi, y = (RAW, Y) if scale == "raw" else (STANDARD, stats.zscore(Y, ddof=1))

    def ridge(penalty):
        return 0.5 + Ridge(penalty, fit_intercept=False).fit(psi, y - psi @ [0.5, 0.5]).coef_

    driver = Driver(f"{POINTS}&tab=ridge&prior_mean=0.5&scale={scale}&{start}")
    paths = driver.drawn("ridge_path", "paths")
    for place in (10, 40, 70):
        drawn = [curve[place] for curve in paths["ys"]]
        np.testing.assert_allclose(drawn, ridge(10 ** paths["xs"][0][place]), 1e-5)
    driver.ask("type_penalty", value="3/2")
    np.testing.assert_allclose(driver.drawn("ridge_path", "now")["y"], ridge(1.5), 1e-5)


def test_a_penalty_holds_when_the_evidence_had_chosen_the_noise():
    driver = Driver("tab=ridge&prior_sd=evidence&noise_sd=evidence")
    driver.ask("type_penalty", value="30")
    assert driver.results()["noise_sd"] ** 2 / driver.state.prior_sd[0] ** 2 == pytest.approx(30)
    with pytest.raises(RefusedError, match="λ needs 0 or a number"):
        driver.ask("type_penalty", value="-1")


@pytest.mark.parametrize("noise", ["known", "unknown"])
def test_at_no_penalty_credible_and_confidence_intervals_meet(noise):
    driver = Driver(f"{POINTS}&tab=ridge&noise={noise}")
    driver.ask("type_penalty", value="0")
    weights, (error,), *_ = np.linalg.lstsq(RAW, Y)
    reach = stats.norm.ppf(0.975, scale=0.5)
    reach = reach if noise == "known" else stats.t.ppf(0.975, 5, scale=np.sqrt(error / 5))
    high = weights + reach * np.sqrt(np.linalg.inv(RAW.T @ RAW).diagonal())
    for kind in ("credible", "confidence"):
        drawn = driver.drawn("ridge_intervals", f"{kind}_interval")
        np.testing.assert_allclose(drawn["x1"], high, 1e-6)


@pytest.mark.parametrize("more", ["", "prior_sd=flat", "scale=standard", "noise=unknown"])
def test_the_innermost_contour_lies_one_below_the_highest_evidence(more):
    psi, y, unit = (STANDARD, Y - Y.mean(), SD) if "standard" in more else (RAW, Y, 1)

    def log_evidence(across, up):
        cov = (unit * 10**across) ** 2 * psi @ psi.T + 100**up * np.eye(7)
        if "unknown" in more:
            return stats.multivariate_t.logpdf(y, shape=cov, df=3)
        return stats.multivariate_normal.logpdf(y, cov=cov)

    driver = finished(f"{POINTS}&tab=evidence&{more}")
    peak, contours = (driver.drawn("evidence_surface", mark) for mark in ("peaks", "contours"))
    heights = list(map(log_evidence, contours["xs"][-1], contours["ys"][-1]))
    np.testing.assert_allclose(heights, log_evidence(peak["x"][0], peak["y"][0]) - 1, atol=0.05)


def test_bishop_s_points_prefer_a_cubic():
    driver = finished("scenario=degree")
    x, y = driver.figure.analysis.x[:, 0], driver.figure.analysis.y
    evidence = driver.drawn("rival_evidence", "evidence")["y"]
    left_out = driver.drawn("rival_errors", "left_out")["y"]
    for degree in range(10):
        psi = np.vander(x, degree + 1)
        cov = 1000 * psi @ psi.T + 0.09 * np.eye(10)
        assert evidence[degree] == pytest.approx(stats.multivariate_normal.logpdf(y, cov=cov), 1e-6)
        guess = cross_val_predict(Ridge(0.09 / 1000, fit_intercept=False), psi, y, cv=LeaveOneOut())
        assert left_out[degree] == pytest.approx(np.sqrt(np.mean((y - guess) ** 2)), 1e-6)
    assert driver.drawn("rival_evidence", "best")["x"] == [3]


def test_a_table_read_in_blocks_has_the_leave_one_out_error_of_the_whole():
    analysis = Analysis(State.parse("scenario=mauna_loa&compare=count&prior_sd=flat"))
    *steps, scores = model_sizes.score(analysis, models := {})
    q, _ = np.linalg.qr(models[12].design.features(analysis.x))
    missed = (analysis.y - q @ (q.T @ analysis.y)) / (1 - (q**2).sum(axis=1))
    assert len(steps) > len(scores)
    assert scores[-1].left_out == pytest.approx(np.sqrt(np.mean(missed**2)))


def test_a_slider_starts_only_the_work_that_depends_on_it(monkeypatch):
    driver = finished("tab=evidence")
    monkeypatch.setattr("blr_app.analysis.evidence_surface.survey", None)
    monkeypatch.setattr("blr_core.inference.regression.Regression.between", None)
    assert not driver.ask("set", changes={"level": 0.5, "at": 0.3})["busy"]
    before = driver.drawn("rival_evidence", "evidence")["y"].copy()
    assert driver.ask("set", changes={"prior_sd": 0.3, "noise_sd": 0.25})["busy"]
    driver.finish()
    after = driver.drawn("rival_evidence", "evidence")["y"]
    assert after[1] == pytest.approx(driver.results()["log_evidence"], 1e-6)
    assert after[1] != before[1]


@pytest.mark.parametrize(
    ("state", "offer"),
    [
        ("tab=ridge&prior_sd=1,2", "Use one SD"),
        ("tab=evidence&prior_cov=1,0,0,2", "Use one SD"),
        ("tab=evidence&n=0", "See all points"),
        ("tab=evidence&prior_sd=flat", "Use a normal prior"),
        ("tab=working", "Place the probe"),
        ("tab=assumptions&scenario=engel", "Use generated data"),
        ("tab=assumptions&n=2", "See all points"),
    ],
)
def test_a_view_that_cannot_work_offers_a_setting_that_does(state, offer):
    driver = finished(state)
    html = driver.figure.canvases[driver.state.tab].fragment.html
    before, found, _ = html.partition(f"'>{offer}</button>")
    assert found
    driver.ask("set", json=before.rpartition("data-json='")[2])
    driver.finish()
    assert offer not in driver.figure.canvases[driver.state.tab].fragment.html
