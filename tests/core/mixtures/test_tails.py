import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import blr_core as blr
from blr_core.inference.gibbs import Chains

from .brute_force import TailedGrid, assert_within, axis, described, fixed
from .examples import PRIORS, line

PAIRS = [(prior.mean, prior.sd) for prior in PRIORS.values()]
OUTLIER = line(12, group_sd=0, noise_sd=0.5)
OUTLIER["y"][0] += 8


def assert_matches(fit, grid, scale=True):
    for place, expected in enumerate(grid.weights):
        assert_within(described(fit.weights, place)[:2], expected, 0.05)
    if scale:
        assert_within(described(fit.noise)[:2], grid.scale()[:2], 0.05)
        assert_allclose(fit.noise.interval(), grid.scale()[2:], rtol=0.06)


@pytest.mark.parametrize(
    ("tails", "noise"),
    [(4, blr.HalfNormal(1)), (1, blr.Uniform(0.1, 0.6)), (30, blr.Exponential(1))],
)
def test_stated_priors_and_error_bars_agree_with_a_grid(tails, noise):
    data, low, high = OUTLIER, max(noise.support[0], 0.03), min(noise.support[1], 10)
    fit = blr.fit("y ~ x", data, errors="bar", priors=PRIORS, noise=noise, tails=tails, draws=8000)
    w, sds = np.linspace(-4, 7, 130), axis(noise, low, high, 50)
    grid = TailedGrid(data["x"], data["y"], tails, w, w, sds, PAIRS, data["bar"])
    assert_matches(fit, grid)
    assert fit.log_evidence == pytest.approx(grid.log_evidence, abs=0.05)
    for x in (0, 5):
        ends = fit.predict({"x": x, "bar": 1}).interval(0.9)
        assert_allclose([grid.predictive_cdf(x, end[0]) for end in ends], [0.05, 0.95], atol=0.004)
    for y in (2, 1e4) if tails < 30 else (2,):
        expected = special.logsumexp(grid.log_density(0, y), b=grid.shares)
        ours = fit.predict({"x": 0, "bar": 1}).logpdf(y)[0]
        assert ours == pytest.approx(expected, abs=0.05 if y == 2 else 0.2)
    cases = zip(data["x"], data["y"], data["bar"], strict=True)
    left_out = [-special.logsumexp(-grid.log_density(*case), b=grid.shares) for case in cases]
    assert fit.elpd == pytest.approx(sum(left_out), abs=0.3)


def test_three_rows_agree_with_a_grid():
    data, noise = line(3), blr.HalfNormal(1)
    fit = blr.fit("y ~ x", data, priors=PRIORS, noise=noise, tails=4, draws=8000)
    w = np.linspace(-11, 13, 200)
    assert_matches(fit, TailedGrid(data["x"], data["y"], 4, w, w, axis(noise, 0.02, 6, 50), PAIRS))


@pytest.mark.parametrize(("n", "degree"), [(1, 1), (2, 1), (3, 1), (4, 5), (8, 9)])
def test_light_tails_give_the_normal_answer_with_no_rows_to_spare(n, degree):
    priors = {"intercept": blr.Normal(0, 5), f"poly(x, {degree})": blr.Normal(0, 5)}
    normal = blr.fit(f"y ~ poly(x, {degree})", line(n), priors=priors, noise=blr.Exponential(1))
    fit = normal.changed(tails=1000)
    assert_allclose(normal.noise.cdf(fit.noise.interval(0.8)), [0.1, 0.9], atol=0.04)
    assert_allclose(fit.weights.sd, normal.weights.sd, rtol=0.06)
    assert n > 3 or fit.elpd == pytest.approx(normal.elpd, abs=0.2)


def test_light_tails_give_the_classical_intervals_even_with_one_row_to_spare():
    fit, classical = (blr.fit("y ~ x", line(3), **each) for each in ({"tails": 1000}, {}))
    assert_allclose(
        classical.weights.cdf(fit.weights.interval(0.9)).T, [[0.05, 0.95]] * 2, atol=0.01
    )
    assert (fit.weights.sd == np.inf).all()


@pytest.mark.parametrize("noise", [blr.KnownNoise(0.25), blr.UnknownNoise()], ids=repr)
def test_two_peaks_get_their_true_shares(noise):
    known = isinstance(noise, blr.KnownNoise)
    x = np.append(np.linspace(-1, 1, 10), 12 if known else 6)
    y = np.append(x[:10] + 0.25 * blr.normal_draws(0, 10), -1)
    fit = blr.fit("y ~ x", {"x": x, "y": y}, tails=4, noise=noise, draws=8000)
    sds = fixed(0.25) if known else axis(None, 0.03, 5, 40)
    slopes = np.linspace(-1.5, 3, 300)
    grid = TailedGrid(x, y, 4, np.linspace(-2, 2, 80), slopes, sds)
    shares = grid.shares.sum(axis=(0, 2))
    valley = np.flatnonzero((shares[1:-1] < shares[2:]) & (shares[1:-1] < shares[:-2]))[0] + 1
    lower = shares[:valley].sum()
    assert 0.05 < lower < 0.95
    assert fit.weights.cdf(slopes[valley])[1] == pytest.approx(lower, abs=0.025)
    assert not any(isinstance(each, blr.Disagreement) for each in fit.problems)


@pytest.mark.parametrize("column", ["x", "y"])
@pytest.mark.parametrize("distance", [1e3, 1e9])
def test_the_fit_stays_however_far_an_outlier_is_dragged(column, distance):
    data = line(100, group_sd=0, noise_sd=0.3)
    data[column][0] += distance
    fit = blr.fit("y ~ x", data, tails=4, draws=400)
    assert_allclose(fit.weights.mean, [1, 2], atol=0.1)
    assert fit.row_weights[0] < 1e-5 and fit.row_weights[1:].mean() == pytest.approx(1, abs=0.05)


def test_the_monte_carlo_error_is_the_spread_between_seeds_and_a_seed_repeats():
    fit = blr.fit("y ~ x", OUTLIER, tails=4, draws=400)
    others = [fit.changed(seed=seed) for seed in range(40)]
    spread = np.std([each.weights.mean for each in others], axis=0, ddof=1)
    assert_allclose(np.mean([each.monte_carlo_error for each in others], axis=0), spread, rtol=0.3)
    assert (others[0].weights.mean == fit.weights.mean).all()
    assert not any(each.problems for each in others)
    assert "Monte Carlo" in repr(fit) and blr.fit("y ~ x", OUTLIER).monte_carlo_error is None


def test_chains_that_stay_apart_are_said_to_disagree(monkeypatch):
    values = np.random.default_rng(0).normal(size=(20, 50, 2))
    apart = values + 10 * (np.arange(50) % 2)[:, None]
    mixed, stuck = (Chains(each, values[..., 0], None, None, None) for each in (values, apart))
    assert mixed.disagreement() < 0.15 and stuck.disagreement() > 0.7
    monkeypatch.setattr(Chains, "disagreement", lambda _: 0.7)
    fit = blr.fit("y ~ x", OUTLIER, tails=4, draws=200)
    assert fit.problems == (blr.Disagreement(0.7),) and "chains of draws disagree" in repr(fit)


def test_the_likelihood_surface_is_students():
    fit = blr.fit("y ~ x", OUTLIER, tails=3, draws=200)
    w = np.array([[1.0, 2.0], [0.0, -1.0]])
    expected = stats.t.logpdf(OUTLIER["y"], 3, w[:, :1] + w[:, 1:] * OUTLIER["x"], 0.7).sum(axis=1)
    assert_allclose(fit.posterior.log_likelihood(fit.design.to_working(w.T).T, 0.7), expected)


def test_the_most_rows_agree_with_maximum_likelihood():
    y = 5 + 2 * np.random.default_rng(0).standard_t(4, 10_000)
    fit = blr.fit("y ~ 1", {"y": y}, tails=4, draws=1000)
    _, centre, scale = stats.t.fit(y, f0=4)
    # The SDs are those of Fisher's information.
    assert_within(described(fit.weights, 0)[:2], (centre, scale * np.sqrt(7 / 5e4)), 0.1)
    assert_within(described(fit.noise)[:2], (scale, scale * np.sqrt(7 / 8e4)), 0.15)
