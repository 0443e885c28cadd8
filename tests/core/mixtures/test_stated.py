import numpy as np
import pytest
from numpy.testing import assert_allclose

import blr_core as blr

from .brute_force import FLAT, Grid, assert_within, axis, described
from .examples import PRIORS, design, line

PAIRS = [(prior.mean, prior.sd) for prior in PRIORS.values()]
NOISES = [
    blr.HalfNormal(2),
    blr.HalfCauchy(1),
    blr.HalfStudent(3, 1),
    blr.Exponential(0.5),
    blr.Uniform(0.2, 1.1),
    blr.InverseGamma(2, 3),
]


def assert_matches(fit, grid):
    assert_within(described(fit.weights, 0), grid.of([1, 0]), 0.001)
    assert_within(described(fit.weights, 1), grid.of([0, 1]), 0.001)
    assert_within(described(fit.predict({"x": 4, "bar": 1}), 0), grid.of([1, 4], 1), 0.001)
    assert_within(described(fit.noise), grid.scale(), 0.001)


@pytest.mark.parametrize("n", [3, 25])
@pytest.mark.parametrize("noise", NOISES, ids=repr)
def test_each_prior_on_the_noise_agrees_with_a_fine_grid(noise, n):
    data = line(n)
    fit = blr.fit("y ~ x", data, errors="bar", priors=PRIORS, noise=noise)
    sds = axis(noise, max(noise.support[0], 1e-3), min(noise.support[1], 1e4), 8000)
    grid = Grid(design(data), data["y"], PAIRS, sds, data["bar"])
    assert_matches(fit, grid)
    assert fit.log_evidence == pytest.approx(grid.log_evidence, abs=1e-5)
    density = grid.shares / (sds[0] * np.log(sds[0][1] / sds[0][0]))
    assert_allclose(np.exp(fit.noise.logpdf(sds[0])), density, atol=2e-3 * density.max())


@pytest.mark.parametrize("n", [1, 2])
def test_proper_priors_need_no_more_rows_than_weights(n):
    data, noise = line(n), blr.Exponential(1)
    grid = Grid(design(data), data["y"], PAIRS, axis(noise, 1e-5, 50, 8000))
    assert_matches(blr.fit("y ~ x", data, priors=PRIORS, noise=noise), grid)


@pytest.mark.parametrize(("mean", "peaks"), [(7.6, 2), (200, 1)])
def test_a_prior_that_contradicts_the_data_is_followed_to_every_peak(mean, peaks):
    data = line(12, group_sd=0, noise_sd=0.1)
    fit = blr.fit("y ~ x", data, priors={"x": blr.Normal(mean, 0.6)})
    grid = Grid(design(data), data["y"], [FLAT, (mean, 0.6)], axis(None, 1e-2, 1e4, 8000))
    rises = np.diff(grid.shares) > 0
    assert np.count_nonzero(rises[:-1] & ~rises[1:] & (grid.shares[1:-1] > 1e-5)) == peaks
    assert_matches(fit, grid)
    assert [each.subject for each in fit.contradictions] == ["prior"]


def test_data_that_contradict_the_prior_on_the_noise_say_so():
    fit = blr.fit("y ~ x", line(50), noise=blr.Uniform(0, 0.1))
    assert 0.0999 < fit.noise.interval()[0] < fit.noise.interval()[1] <= 0.1
    assert [each.subject for each in fit.contradictions] == ["noise"]
    assert not blr.fit("y ~ x", line(50), noise=blr.Uniform(0, 50)).problems


@pytest.mark.parametrize("n", [3, 4, 5, 1_000_000])
def test_a_very_wide_prior_gives_the_classical_answer_from_three_rows_to_a_million(n):
    classical = blr.fit("y ~ x", line(n))
    fit = classical.changed(priors=(("x", blr.Normal(0, 1e9)),))
    scale = classical.weights.scale
    assert_allclose(fit.weights.interval() / scale, classical.weights.interval() / scale, atol=2e-3)
    assert_allclose(fit.noise.interval(), classical.noise.interval(), rtol=min(5e-4, 1 / n))
    if n > 4:
        assert_allclose(fit.weights.sd, classical.weights.sd, rtol=1e-3)


def test_an_sd_that_does_not_exist_is_infinite():
    fit = blr.fit("y ~ x", line(3), priors={"x": blr.Normal(0, 1)})
    assert fit.weights.sd[0] == fit.noise.sd == fit.predict({"x": 0}).sd[0] == np.inf
    assert fit.weights.sd[1] < 2 and np.isfinite(fit.weights.scale).all()


def test_priors_of_wildly_different_widths_lose_no_digits():
    data = line(30)
    data["z"] = data["x"] ** 2
    widths = {"intercept": 1e10, "x": 1e-10, "z": 1}
    priors = {name: blr.Normal(2, width) for name, width in widths.items()}
    fit = blr.fit("y ~ x + z", data, priors=priors, noise=blr.KnownNoise(1))
    exact = blr.prior(blr.Linear(), 2, list(widths.values()), noise=blr.KnownNoise(1))
    exact = exact.condition(np.column_stack([data["x"], data["z"]]), data["y"]).weights
    assert_allclose(fit.weights.mean, exact.mean, rtol=1e-9)
    assert_allclose(fit.weights.sd, exact.sd, rtol=1e-5)


def test_a_stated_prior_settles_what_collinear_terms_cannot():
    data = line(20)
    data["copy"] = data["x"]
    fit = blr.fit("y ~ x + copy", data, priors={"copy": blr.Normal(3, 0.5)})
    assert_allclose(described(fit.weights, 2)[:2], [3, 0.5])
    assert fit.weights.mean[1:].sum() == pytest.approx(blr.fit("y ~ x", data).weights.mean[1])


def test_widening_stretches_every_stated_prior():
    data, formula = line(20), "y ~ x + (1 | g)"
    narrow = {
        "priors": {"x": blr.Normal(1, 2)},
        "noise": blr.HalfNormal(1),
        "group_sd": blr.Exponential(2),
    }
    wide = {
        "priors": {"x": blr.Normal(1, 8)},
        "noise": blr.HalfNormal(4),
        "group_sd": blr.Exponential(0.5),
    }
    assert blr.fit(formula, data, **narrow).widened(4).model == blr.fit(formula, data, **wide).model
