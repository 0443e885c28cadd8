"""Slopes, calibration and draws from the prior, against closed forms."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import blr_core as blr
from blr_core.inference.prior_draws import prior_draws

from .test_fit import FRAME


@pytest.mark.parametrize(
    ("ours", "theirs", "at", "combination"),
    [
        ("y ~ a * g", "y ~ a * g", {"g": "q"}, [0, 0, 0, 1, 1, 0]),
        ("y ~ poly(a, 3)", "y ~ a + I(a**2) + I(a**3)", {"a": 8}, [0, 1, 16, 192]),
        ("y ~ log(a)", "y ~ np.log(a)", {"a": 8}, [0, 1 / 8]),
    ],
)
def test_a_slope_is_a_combination_of_the_weights(ours, theirs, at, combination):
    wanted = smf.ols(theirs, FRAME).fit().t_test(np.array(combination)).conf_int()
    assert_allclose(np.transpose(blr.fit(ours, FRAME).slope("a", at).interval()), wanted, rtol=1e-7)


@pytest.mark.parametrize(("sign", "unit"), [(1, 1), (-1, 1e-9), (1, 1e12)])
def test_calibration_solves_fiellers_quadratic(sign, unit):
    x, y, reading = FRAME.a * unit, FRAME.y * sign, 21 * sign
    line = stats.linregress(x, y)
    s2 = ((y - line.intercept - line.slope * x) ** 2).sum() / 28 * stats.t.ppf(0.975, 28) ** 2
    gap, spread = reading - y.mean(), ((x - x.mean()) ** 2).sum()
    ends = np.roots(
        [line.slope**2 - s2 / spread, -2 * line.slope * gap, gap**2 - s2 * (1 + 1 / 30)]
    )
    found = blr.fit("y ~ x", {"x": x, "y": y}).invert(reading)
    assert found.estimate == pytest.approx((reading - line.intercept) / line.slope, rel=1e-9)
    assert_allclose(found.interval(), x.mean() + np.sort(ends), rtol=1e-9)
    assert_allclose(found.cdf(found.interval()), [0.025, 0.975])


def test_calibration_of_a_logged_input_is_in_its_own_units():
    plain = blr.fit("y ~ u + g", FRAME.assign(u=np.log(FRAME.a))).invert(21, "u", {"g": "q"})
    logged = blr.fit("y ~ log(a) + g", FRAME).invert(21, "a", {"g": "q"})
    assert_allclose(logged.interval(), np.exp(plain.interval()))


def test_a_curve_that_cannot_be_inverted_says_so():
    assert blr.fit("y ~ e", FRAME).invert(18).interval() == (-np.inf, np.inf)
    with pytest.raises(blr.ModelError, match=r"more than once, at -2, 2"):
        _ = (
            blr.fit("y ~ poly(x, 2)", {"x": np.arange(-3, 4), "y": np.arange(-3, 4) ** 2})
            .invert(4)
            .estimate
        )
    with pytest.raises(blr.ModelError, match="never reaches"):
        _ = blr.fit("y ~ 0 + exp(b)", FRAME).invert(-1).estimate


def test_prior_draws_have_the_stated_spread_and_flat_weights_follow_the_data():
    fit = blr.fit("y ~ a", FRAME, priors={"a": blr.Normal(1, 10)})
    intercepts, slopes = fit.design.to_data @ prior_draws(fit, 2000, 0).T
    assert stats.kstest(slopes, stats.norm(1, 10).cdf).pvalue > 0.01
    assert_allclose(intercepts + slopes * FRAME.a.mean(), FRAME.y.mean())
