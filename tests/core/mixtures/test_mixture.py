"""The mixture types against sums of SciPy's distributions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from blr_core.inference.mixture import MixedJoint

SHARES = np.array([[0.5, 0.2], [0.3, 0.0]])
MEANS = np.array([[[0, 1, 2], [1, 0, 2]], [[9, -4, 3], [50, 50, 50]]], float)
ROOTS = np.random.default_rng(0).normal(size=(2, 3, 3))
SPREADS = np.array([[[1, 1, 1], [3, 0.5, 2]], [[0.1, 0.2, 0.3], [1, 1, 1]]])
PARTS = [
    (SHARES[b, g], MEANS[b, g], (ROOTS[b] * SPREADS[b, g] ** 2) @ ROOTS[b].T)
    for b, g in zip(*SHARES.nonzero(), strict=True)
]
ROWS = np.array([[1, 0, 0], [0.5, -2, 1.0]])
either_shape = pytest.mark.parametrize("dof", [None, 5])


def mixture(dof):
    return MixedJoint(SHARES, MEANS, ROOTS, SPREADS, np.empty((3, 0)), dof)


def summed(method, row, values, dof):
    shape = stats.t(dof or np.inf)
    total = 0
    for share, mean, scale in PARTS:
        width = np.sqrt(row @ scale @ row)
        total += (
            share
            * getattr(shape, method)((values - row @ mean) / width)
            / width ** (method == "pdf")
        )
    return total


@either_shape
def test_moments_are_those_within_plus_those_between(dof):
    mean = sum(share * centre for share, centre, _ in PARTS)
    factor = dof / (dof - 2) if dof else 1
    cov = sum(s * (factor * scale + np.outer(m - mean, m - mean)) for s, m, scale in PARTS)
    joint = mixture(dof)
    assert_allclose(joint.mean, mean)
    assert_allclose(joint.cov, cov)
    assert_allclose(joint.sd**2, cov.diagonal())
    assert_allclose(joint.transform(ROWS, [1, 2]).mean, ROWS @ mean + [1, 2])
    assert_allclose(joint.marginal([2, 0]).cov, cov[np.ix_([2, 0], [2, 0])])


@either_shape
@pytest.mark.parametrize("level", [0.01, 0.41, 0.5, 0.95, 0.999999])
def test_intervals_hold_their_probability_even_across_a_gap(dof, level):
    low, high = mixture(dof).pointwise(ROWS).interval(level)
    for row, *ends in zip(ROWS, low, high, strict=True):
        below = summed("cdf", row, np.array(ends), dof)
        assert_allclose(
            [below[0], 1 - below[1]], (1 - level) / 2, rtol=2e-3 if level > 0.99 else 1e-4
        )


@either_shape
def test_densities_and_probabilities_broadcast(dof):
    values, each = np.linspace(-8, 12, 21), mixture(dof).pointwise(ROWS)
    for place, row in enumerate(ROWS):
        assert_allclose(
            each.cdf(values[:, None])[:, place], summed("cdf", row, values, dof), atol=1e-7
        )
        assert_allclose(
            np.exp(each.logpdf(values[:, None]))[:, place], summed("pdf", row, values, dof)
        )
    assert mixture(dof).marginal([1]).cdf(values).shape == values.shape


@either_shape
def test_the_joint_density_and_its_conditionals(dof):
    joint, points = mixture(dof), np.random.default_rng(1).normal(1, 2, (4, 2, 3))
    parts = [(s, stats.multivariate_t(m, c, dof or np.inf)) for s, m, c in PARTS]
    assert_allclose(np.exp(joint.logpdf(points)), sum(s * each.pdf(points) for s, each in parts))
    point = points[0, 0]
    given = joint.conditional({1: point[1]}).logpdf(point[[0, 2]])
    assert given == pytest.approx(
        joint.logpdf(point) - np.log(summed("pdf", np.eye(3)[1], point[1], dof))
    )


@either_shape
def test_draws_follow_the_mixture(dof):
    draws = mixture(dof).sample(4000, seed=2) @ ROWS[1]
    assert stats.kstest(draws, lambda values: summed("cdf", ROWS[1], values, dof)).pvalue > 0.01


def test_an_interval_can_end_on_a_value_that_has_mass_of_its_own():
    spike = MixedJoint(
        np.array([[0.7], [0.3]]),
        np.array([[[0.0]], [[5.0]]]),
        np.array([[[0.0]], [[1.0]]]),
        np.ones((2, 1, 1)),
        np.empty((1, 0)),
    )
    low, high = spike.interval(0.9)
    assert low[0] == 0 and high[0] == pytest.approx(stats.norm.isf(0.05 / 0.3, 5), abs=1e-4)
    assert_allclose(spike.cdf([[-1e-9], [0]]).ravel(), [0, 0.7], atol=1e-6)
