"""Published analyses: to 0.001 posterior SD against grids, and to 0.05 SD against samplers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import blr_core as blr

from .brute_force import FLAT, Grid, assert_within, axis, described, fixed
from .examples import published


def assert_weights(fit, expected, share):
    for place, pair in enumerate(expected):
        assert_within(described(fit.weights, place)[:2], pair, share)


def test_kidiq_agrees_with_posteriordb():
    fit = blr.fit("kid_score ~ mom_hs * mom_iq", published("kidiq"), noise=blr.HalfCauchy(2.5))
    assert_within(described(fit.noise)[:2], (17.98, 0.614), 0.05)
    assert_allclose(fit.weights.mean, [-11.48202, 51.26822, 0.968889, -0.484275], rtol=1e-6)
    assert fit.elpd == pytest.approx(-1872.6, abs=0.1)


def test_howells_adults_agree_with_a_fine_grid():
    data, noise = published("Howell1"), blr.Uniform(0, 50)
    priors = {"intercept": blr.Normal(178, 20), "weight": blr.Normal(0, 10)}
    fit = blr.fit("height ~ weight", data, where="age >= 18", priors=priors, noise=noise)
    assert_weights(fit, [(114.465, 1.911), (0.89227, 0.04205)], 0.001)
    assert_within(described(fit.noise)[:2], (5.1052, 0.1939), 0.001)
    adults = data[data.age >= 18]
    psi = np.column_stack([np.ones(len(adults)), adults.weight])
    grid = Grid(psi, adults.height.to_numpy(), [(178, 20), (0, 10)], axis(noise, 3, 9, 4000))
    assert_within(described(fit.noise), grid.scale(), 0.001)
    assert_within(described(fit.weights, 1), grid.of([0, 1]), 0.001)
    assert_within(described(fit.predict({"weight": 70}), 0), grid.of([1, 70], 1), 0.001)


def test_the_eight_schools_agree_with_a_fine_grid_and_posteriordb():
    data, spread = published("schools"), blr.HalfCauchy(5)
    priors = {"intercept": blr.Normal(0, 5)}
    fit = blr.fit("effect ~ 1 + (1 | school)", data, errors="se", priors=priors, group_sd=spread)
    first = described(fit.curve({"school": "A"}), 0)
    assert_weights(fit, [(4.397, 3.318)], 0.001)
    assert_within(described(fit.group_sd)[:2], (3.598, 3.220), 0.001)
    assert_within(first[:2], (6.15, 5.6), 0.05)
    y, errors, taus = data.effect.to_numpy(), data.se.to_numpy(), axis(spread, 1e-6, 1e3, 8000)
    grid = Grid(np.ones((8, 1)), y, [(0, 5)], fixed(1), errors, np.arange(8), taus)
    assert_within(first, grid.of([1, 1]), 0.001)
    assert_within(described(fit.groups["A"]), grid.of([0, 1]), 0.001)
    assert_within(described(fit.group_sd), grid.scale(of_groups=True), 0.001)
    assert fit.log_evidence == pytest.approx(grid.log_evidence, abs=1e-5)


def test_the_sleep_study_agrees_with_jags_and_a_fine_grid():
    data, spread = published("sleepstudy"), blr.HalfCauchy(25)
    fit = blr.fit("Reaction ~ Days + (1 | Subject)", data, group_sd=spread)
    assert_weights(fit, [(251.4, 10.1), (10.47, 0.809)], 0.05)
    assert_within(described(fit.noise)[:2], (31.16, 1.75), 0.05)
    assert_within(described(fit.group_sd)[:2], (38.15, 7.26), 0.05)
    psi, codes = np.column_stack([np.ones(180), data.Days]), np.arange(180) // 10
    sds, taus = axis(None, 22, 46, 30), axis(spread, 10, 200, 400)
    grid = Grid(psi, data.Reaction.to_numpy(), [FLAT, FLAT], sds, None, codes, taus)
    assert_within(described(fit.weights, 0), grid.of([1]), 0.001)
    assert_within(described(fit.groups[308]), grid.of([0, 0, 1]), 0.001)
    assert_within(described(fit.noise)[:2], grid.scale()[:2], 0.001)
    assert_within(described(fit.group_sd)[:2], grid.scale(of_groups=True)[:2], 0.001)
    assert_within(described(fit.group_sd), grid.scale(of_groups=True), 0.005)


@pytest.mark.parametrize("seed", range(3))
def test_stack_loss_agrees_with_jags(seed):
    fit = blr.fit("stack.loss ~ .", published("stackloss"), tails=4, seed=seed)
    assert_weights(fit, [(-40.19, 9.89), (0.834, 0.142), (0.861, 0.379), (-0.126, 0.131)], 0.05)
    assert_within(described(fit.noise)[:2], (2.477, 0.611), 0.05)
    assert set(fit.row_weights.argsort()[:3] + 1) == {3, 4, 21}  # Outliers in every analysis.
    assert not fit.problems


def test_attitude_agrees_with_bayesfactor():
    ranking = blr.compare("rating ~ .", published("attitude"))
    expected = [0.99924, 0.15006, 0.28758, 0.14635, 0.13822, 0.17411]
    assert_allclose(list(ranking.inclusion.values()), expected, atol=1e-5)
    assert ranking.models[0].terms == ("complaints",)
    assert ranking.models[0].log_bayes_factor == pytest.approx(12.94309, abs=1e-5)
