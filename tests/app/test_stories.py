"""What each scenario's story says will happen, happens, by the controls that it names."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from tests.app.driver import Driver
from tests.app.test_assumptions import examined, experiment


def story(name, keys=""):
    return Driver(f"scenario={name}&{keys}")


def width(driver, x, mark="curve_band"):
    band = driver.drawn("data", mark)
    return np.interp(x, band["x"], band["y2"] - band["y1"])


def points(driver):
    return driver.drawn("data", "points")["x"], driver.drawn("data", "points")["y"]


def test_line_the_prior_takes_over_as_points_go():
    shares = [np.diag(story("line", f"n={n}").results()["cov"]) / 0.5 for n in (20, 5, 1, 0)]
    assert (np.diff(shares, axis=0) > 0).all()
    assert shares[0].max() < 0.02 and shares[-1] == pytest.approx([1, 1])


def test_sine_the_band_narrows_only_near_points():
    after, before = story("sine", "n=1"), story("sine", "n=0")
    x, grid = points(after)[0][0], np.linspace(0, 1, 41)
    assert width(after, x) < 0.4 * width(before, x)
    far = grid[np.abs(grid - x) > 0.3]
    assert (width(after, far) > 0.95 * width(before, far)).all()


def test_cubic_the_mean_is_least_squares():
    driver = story("cubic")
    assert_allclose(driver.results()["mean"], np.polyfit(*points(driver), 3)[::-1])


def test_plug_in_stays_narrow_far_from_the_data():
    driver = story("plug_in")
    low, high = driver.drawn("data", "plug_in")["ys"]
    assert_allclose(high - low, 2 * 1.959964 * 5, rtol=1e-6)
    assert width(driver, 7, "predictive_band") > 4 * (high - low)[-1]


def test_overfitting_is_calmed_by_a_lower_prior_sd():
    def swing_and_miss(driver):
        curve, (x, y) = driver.drawn("data", "mean"), points(driver)
        inside = np.interp(np.linspace(0, 1, 50), curve["xs"][0], curve["ys"][0])
        fitted = np.polyval(driver.results()["mean"][::-1], x)
        return np.abs(np.diff(inside)).sum(), np.abs(fitted - y).max()

    wild, calm = (swing_and_miss(story("overfitting", keys)) for keys in ("", "prior_sd=10"))
    assert wild[1] < 0.05 < calm[1] and calm[0] < wild[0] / 1.5


def test_extrapolation_flares_with_powers_and_closes_with_bumps():
    driver = story("extrapolation")
    assert width(driver, 1.6) > 100 * width(driver, 0.5)
    driver.ask("toggle", key="basis", item="gaussian")
    driver.ask("toggle", key="basis", item="polynomial")
    driver.ask("switch", key="intercept", value=False)
    assert (width(driver, [-0.5, 1.3, 1.6]) < width(driver, 0.5) / 2).all()


def test_wrong_prior_changes_its_mind_in_the_end():
    first, last = (story("wrong_prior", keys).results() for keys in ("", "n=100"))
    assert first["intervals"][1][1] < 0 < last["intervals"][1][0]


def test_collinear_the_data_fix_the_sum_and_the_prior_the_difference():
    cov = np.array(story("collinear").results()["cov"])
    total, difference = (np.sqrt(v @ cov @ v / 2) for v in np.array([[0, 1, 1], [0, 1, -1]]))
    assert total < 0.1 and difference > 0.9  # Under the prior, both are 1.


def test_degree_higher_ones_fit_as_well_and_the_evidence_prefers_a_cubic():
    x, y = points(story("degree"))
    found = [story("degree", f"degree={d}&tab=none").results() for d in range(10)]
    errors = [np.std(np.polyval(each["mean"][::-1], x) - y) for each in found]
    assert max(errors[4:]) < 1.05 * errors[3]
    assert np.argmax([each["log_evidence"] for each in found]) == 3


def test_degree_with_free_sds_no_curve_beats_pure_noise():
    keys = "prior_sd=evidence&noise_sd=evidence&tab=none"
    found = [story("degree", f"degree={d}&{keys}").results()["log_evidence"] for d in range(10)]
    y = points(story("degree"))[1]
    noise = stats.norm(0, np.sqrt(np.mean(y**2))).logpdf(y).sum()
    assert max(found) == pytest.approx(noise, abs=0.01)


def test_bent_the_band_misses_almost_everywhere():
    driver = story("bent")
    band, truth = driver.drawn("data", "curve_band"), driver.drawn("data", "truth")["ys"][0]
    assert np.mean((truth < band["y1"]) | (truth > band["y2"])) > 0.7


def test_correlated_the_band_claims_too_much():
    assert experiment("scenario=correlated").coverage(0.95)["curve"].max() < 0.7


def test_heavy_tails_show_and_do_the_curve_s_band_little_harm():
    assert examined("scenario=heavy_tails").findings["normality"].outcome == "broken"
    assert_allclose(experiment("scenario=heavy_tails").coverage(0.95)["curve"], 0.95, atol=0.025)


def test_unequal_spread_too_wide_on_the_left_and_too_tight_on_the_right():
    for held in map(experiment("scenario=unequal_spread").coverage(0.95).get, ("curve", "new")):
        assert held[0] > 0.98 and held[-1] < 0.88


def test_anscombe_one_line_and_one_set_of_intervals_from_four_shapes():
    drivers = [story(f"anscombe_{number}") for number in range(1, 5)]
    for driver in drivers:
        assert_allclose(driver.results()["intervals"], [[0.46, 5.54], [0.233, 0.767]], atol=0.01)
    _, curve, outlier, far = map(points, drivers)
    assert_allclose(np.polyval(np.polyfit(*curve, 2), curve[0]), curve[1], atol=0.01)
    others = outlier[1] < 12
    assert stats.linregress(*np.array(outlier)[:, others]).slope == pytest.approx(0.345, abs=0.001)
    assert sorted(far[0]) == [8] * 10 + [19]


def test_engel_the_spread_grows_with_income():
    x, y = points(story("engel"))
    missed = y - np.polyval(np.polyfit(x, y, 1), x)
    assert len(x) == 235 and missed[x > np.median(x)].std() > 2 * missed[x < np.median(x)].std()


def test_galton_the_slope_is_between_0_and_1():
    low, high = story("galton").results()["intervals"][1]
    assert 0 < low < high < 1


def test_penguins_one_slope_and_a_shift_for_each_species():
    def mass(flipper, species):
        return story("penguins", f"at={flipper},{species}").results()["prediction"]["mean"]

    masses = np.array([[mass(flipper, species) for species in range(3)] for flipper in (190, 210)])
    assert np.ptp(masses[1] - masses[0]) < 1e-6 and np.diff(np.sort(masses[0])).min() > 100


def test_mauna_loa_a_quadratic_trend_and_a_yearly_cycle():
    def co2(year):
        return story("mauna_loa", f"at={year}").results()["prediction"]["mean"]

    january, may = (
        np.array([co2(year + part) for year in (1970, 1980, 1990)]) for part in (0, 0.37)
    )
    assert np.diff(january, 2) > 0 and np.diff(may, 2) == pytest.approx(np.diff(january, 2))
    assert (may > [co2(year + 0.75) + 4 for year in (1970, 1980, 1990)]).all()
