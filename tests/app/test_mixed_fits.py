"""Every view, query and export of a fit that is not conjugate is right, or says that it is not."""

import json
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from blr_app.analysis.plane import plane_of
from blr_app.state.names import TABS
from tests.app import by_brute_force as brute
from tests.app.driver import Driver, RefusedError, elements
from tests.app.uploads import Uploader, text_of
from tests.app.walk import assert_sound

RADII = np.array([3, 2.5, 2, 1.5, 1, 0.5])
X = np.array([0.0, 1, 2, 3, 4, 5, 6, 7])
Y = np.array([0.4, 1.1, 2.9, 2.7, 4.6, 4.8, 6.9, 6.6])
POINTS = f"x={','.join(map(str, X))}&y={','.join(map(str, Y))}&defaults=table"


def depths(driver, plot, log_density, top):
    """Return how far down the density is along each contour, in the SDs of a normal."""
    drawn = driver.drawn(plot, "contours")
    curves = [np.column_stack(pair) for pair in zip(drawn["xs"], drawn["ys"], strict=True)]
    return [np.sqrt(2 * (top - log_density(curve))) for curve in curves]


def assert_contours(driver, plot, log_density, grid):
    found = depths(driver, plot, log_density, log_density(grid).max())
    nearest = [RADII[np.abs(RADII - np.median(each)).argmin()] for each in found]
    assert set(nearest) == set(RADII)
    assert max(np.abs(each - r).max() for each, r in zip(found, nearest, strict=True)) < 0.12
    return nearest


def mark(driver, plot, name):
    return np.ravel([driver.drawn(plot, name)[axis] for axis in "xy"])


def log_likelihood(w):
    """That of a line through X and Y, with σ integrated out under 1/σ."""
    return -len(X) / 2 * np.log(((Y - w[..., :1] - w[..., 1:] * X) ** 2).sum(axis=-1))


def press(driver, label):
    """Press the button with this text, as the page would."""
    before, _, _ = driver.html().partition(f">{label}</button>")
    attributes = elements(before[before.rindex("<button") :] + ">")[0][1]
    driver.ask(**{k[5:]: v for k, v in attributes.items() if k.startswith("data-")})
    driver.finish()


@pytest.mark.parametrize("mean", [0, 2])
def test_a_stated_sd_is_drawn_as_stated_and_leaves_the_likelihood_alone(mean):
    driver = Driver(f"{POINTS}&tab=weights")
    driver.ask("state_prior")
    driver.ask("type_prior", index=3, value="0.05")
    driver.ask("type_prior", index=2, value=str(mean))
    ridge = driver.drawn("prior", "contours")["ys"]
    assert_allclose([np.ptp(each) / 2 for each in ridge], 0.05 * RADII, rtol=1e-6)
    stated = driver.drawn("weights", "prior_interval")
    assert_allclose([stated["x0"], stated["x1"]], [[mean - 0.098], [mean + 0.098]], atol=1e-4)
    assert '<td class="muted">flat</td>' in driver.html()

    best = np.polyfit(X, Y, 1)[::-1]
    assert_allclose(mark(driver, "likelihood", "maximum_likelihood"), best)
    assert_contours(driver, "likelihood", log_likelihood, best[None])


def test_the_posterior_of_a_prior_that_fights_the_data_has_its_true_contours_and_peak():
    driver, grid = (
        Driver(f"{POINTS}&priors=intercept:0:3,x:0.2:0.15"),
        brute.lines(-2, 6, -0.5, 1.5),
    )

    def log_posterior(w):
        return log_likelihood(w) - (w[..., 0] / 3) ** 2 / 2 - ((w[..., 1] - 0.2) / 0.15) ** 2 / 2

    assert_contours(driver, "posterior", log_posterior, grid)
    assert log_posterior(grid).max() - log_posterior(mark(driver, "posterior", "map")) < 0.01


def test_heavy_tails_give_the_true_likelihood_with_its_two_peaks():
    x, y = [-1, -0.5, 0, 0.5, 1, 4], [0, 0.05, -0.05, 0, 0.05, 4]
    driver = Driver("scenario=outlier")
    driver.set(x=x, y=y, noise_tails=1, noise_sd=0.3, prior_sd=5)

    def log_density(w):
        return brute.student_line(x, y, w, 0.3, 1)

    grid = brute.lines(-1, 1, -0.5, 1.2)
    assert len(assert_contours(driver, "likelihood", log_density, grid)) > len(RADII)
    top = log_density(mark(driver, "likelihood", "maximum_likelihood"))
    assert top == pytest.approx(log_density(grid).max(), abs=0.01)


def test_heavy_tails_with_an_unknown_scale_integrate_it_out():
    def log_density(w):
        each = [brute.student_line(X, Y, w, sd, 3) for sd in np.geomspace(0.03, 10, 60)]
        return np.logaddexp.reduce(each)

    driver = Driver(f"{POINTS}&noise_tails=3")
    assert_contours(driver, "likelihood", log_density, brute.lines(-0.5, 1, 0.7, 1.2, 61))


def test_the_probe_rates_each_factor():
    driver = Driver(f"{POINTS}&priors=intercept:0:3,x:1:2&noise_prior=half_normal:2&probe=2,0.3")

    def joint(sd):
        return stats.norm.pdf(Y, 2 + 0.3 * X, sd).prod() * stats.halfnorm.pdf(sd, scale=2)

    def evidence(sd):
        cov = sd**2 * np.eye(8) + 9 + 4 * np.outer(X, X)
        return stats.multivariate_normal.pdf(Y, X, cov) * stats.halfnorm.pdf(sd, scale=2)

    prior = stats.norm.logpdf([2, 0.3], [0, 1], [3, 2]).sum()
    data, total = (np.log(integrate.quad(f, 0.05, 12, epsabs=0)[0]) for f in (joint, evidence))
    found = driver.results()["probe"]
    logs = [found[f"log_{name}"] for name in ("prior", "likelihood", "posterior")]
    assert_allclose(logs, [prior, data, prior + data - total], atol=1e-4)


def test_one_point_at_a_time_rates_the_latest_point_alone():
    driver = Driver("scenario=outlier&step=1&n=10&probe=-0.3,0.5")
    found = plane_of(driver.figure.analysis).rating.log_likelihood
    assert found == pytest.approx(stats.t.logpdf(2, 4, -0.3 + 0.5 * 0.8, 0.15), abs=1e-3)


def test_predict_draws_from_the_density_that_it_shades():
    driver = Driver("scenario=schools&tab=predict&at=-1&draws=5000")
    exact, pile = driver.drawn("cross_section", "exact"), driver.drawn("cross_section", "pile")
    heights = np.interp((pile["left"] + pile["right"]) / 2, exact["xs"][0], exact["ys"][0])
    assert np.abs(pile["top"] - heights).max() < 0.15 * heights.max()

    driver = Driver("scenario=outlier&tab=predict")
    new = driver.figure.analysis.predict
    shades = driver.drawn("predictive_surface", "density")
    x = shades["xs"][0][:, None]
    levels = np.exp([new(x).logpdf(edge) for edge in shades["ys"][:3]])
    assert_allclose(levels / levels[0].mean(), np.outer([1, 1.3 / 0.3, 2.3 / 0.3], x**0), rtol=0.12)


@pytest.mark.parametrize(
    "state",
    [
        "scenario=heights",
        "scenario=schools&at=-1",
        "scenario=sleepstudy&group_sd=20",
        "scenario=stackloss&seed=3",
        "scenario=outlier",
    ],
)
def test_the_script_and_the_weights_file_repeat_the_page(state, tmp_path):
    driver = Uploader(state)
    found, (text,) = driver.results(), driver.export("script").values()
    (tmp_path / "fit.py").write_text(text, "utf-8")
    lines = subprocess.check_output([sys.executable, tmp_path / "fit.py"], text=True).splitlines()
    numbers = [
        json.loads(f"[{s.rpartition(': ')[2].replace(' (', ',').strip(')')}]") for s in lines
    ]
    size = len(found["mean"])
    assert_allclose(numbers[:size], np.column_stack([found["mean"], found["intervals"]]), 1e-7)
    assert_allclose(numbers[-1][1:], found["prediction"]["predictive_interval"], 1e-7)
    effects = found.get("groups", {"mean": []})["mean"]
    assert_allclose([float(r["mean"]) for r in driver.rows("weights")], found["mean"] + effects)


def test_a_second_table_gets_predictions_for_known_and_new_groups():
    driver = Uploader("scenario=sleepstudy&at=3,1")
    new = text_of(Days=[3, 3, 3], Subject=[309, 999, ""]).encode()
    known, unseen, blank = driver.rows("new_predictions", new)
    assert float(known["predicted Reaction"]) == pytest.approx(
        driver.results()["prediction"]["mean"]
    )
    assert float(unseen["predicted Reaction"]) == pytest.approx(251.405 + 3 * 10.467, abs=0.01)
    assert (known["note"], unseen["note"], blank["predicted Reaction"]) == ("", "a new group", "")
    fitted = float(driver.rows("predictions")[13]["predicted Reaction"])
    assert fitted == pytest.approx(float(known["predicted Reaction"]))


@pytest.mark.parametrize("scenario", ["heights", "schools", "sleepstudy", "outlier"])
@pytest.mark.parametrize("tab", ["working", "evidence", "ridge"])
def test_a_conjugate_view_declines_with_an_offer_that_works(scenario, tab):
    driver = Driver(f"scenario={scenario}&tab={tab}")
    label = "Go without" + driver.html().partition(">Go without")[2].partition("<")[0]
    press(driver, label)
    assert driver.figure.analysis.model.is_conjugate and driver.results()["mean"]


@pytest.mark.parametrize(
    ("state", "offer"),
    [
        ("scenario=sleepstudy&noise_tails=4", "Go without heavy tails"),
        ("scenario=sleepstudy&noise_tails=4", "Go without the group effect"),
        ("scenario=penguins&noise_tails=4&probe=0,0,0,0", "Go without the conjugate prior"),
        ("scenario=outlier&prior_sd=evidence", "Go without heavy tails"),
        ("x=1,2,3,4&y=2,4,6,8&defaults=table&priors=x:0:1", "Give σ a value"),
        ("scenario=sleepstudy&n=0", "Give &#34;intercept&#34; and &#34;Days&#34; a wide prior"),
    ],
)
def test_a_model_that_cannot_be_fitted_says_so_and_offers_the_nearest(state, offer):
    driver = Driver(state + "&unfold=prior,noise,picture")
    assert driver.results()["mean"] is None
    for tab in TABS:
        driver.set(tab=tab)
        driver.finish()
        assert_sound(driver)
    driver.set(tab="none")
    press(driver, offer)
    if driver.state.n == 0:  # With no rows, σ needs more than its default prior too.
        press(driver, "Give σ a value")
    assert driver.results()["mean"]


def test_a_prior_on_sigma_stays_with_its_target_and_is_refused_by_name():
    driver = Driver("scenario=heights")
    driver.ask("choose", key="noise_prior", value="2")
    driver.ask("type_family", key="noise_prior", index="0", value="2.5")
    with pytest.raises(RefusedError, match="Prior on σ: Scale must be above 0"):
        driver.ask("type_family", key="noise_prior", index="0", value="-1")
    driver.set(target="age")
    assert driver.figure.analysis.model.is_conjugate
    driver.set(target="height")
    assert repr(driver.figure.analysis.model.noise) == "HalfCauchy(2.5)"
    for text in ("uniform:5:1", "half_normal", "gamma:1", "half_t:1:2:3", "exponential:nan"):
        with pytest.raises(RefusedError, match="noise_prior needs"):
            driver.set(noise_prior=text)


def test_the_prior_slider_scales_stated_priors_and_keeps_their_means():
    driver = Driver("scenario=heights")
    driver.ask("slide", key="prior_sd", value=np.log10(200**0.5 / 10), log="", gesture=1)
    assert_allclose([each[1:] for each in driver.state.priors], [(178, 2), (0, 1)], rtol=0.005)


def test_a_drag_makes_few_draws_and_its_release_gives_what_the_link_gives():
    driver, spans = Driver("scenario=outlier"), {"x_span": [-1, 2], "y_span": [-3, 3]}
    link = driver.ask("move_point", index=9, x=0.8, y=-2, gesture=1, **spans)["state"]
    rough = driver.results()
    driver.ask("release")
    assert driver.results() == Driver(link).results()
    assert rough["monte_carlo_error"][1] > 2 * driver.results()["monte_carlo_error"][1]
    assert_allclose(rough["mean"], driver.results()["mean"], atol=0.1 * rough["cov"][0][0] ** 0.5)
