"""Simulation-based calibration (Talts and others, 2018).

If the truth is drawn from the prior and the data from the truth, then the posterior's cdf at the
truth is uniform.
"""

import numpy as np
import pytest
from scipy import stats

import blr_core as blr

from .brute_force import scipy_prior
from .examples import KINDS, PRIORS

NOISE, SPREAD = blr.Exponential(1), blr.HalfNormal(1)
X, GROUPS = np.linspace(-1, 2, 11), np.array([0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 0])


def ranks(kind, random):
    """The last row is held back, to be predicted."""
    formula, settings = KINDS[kind]
    w = [random.normal(prior.mean, prior.sd) for prior in PRIORS.values()]
    sd, tau = (scipy_prior(prior).rvs(random_state=random) for prior in (NOISE, SPREAD))
    effects = tau * random.normal(size=4) * (kind == "groups")
    noise = random.standard_t(4, 11) if kind == "tails" else random.normal(size=11)
    y = w[0] + w[1] * X + effects[GROUPS] + sd * noise
    settings = {"groups": {"group_sd": SPREAD}, "tails": settings | {"draws": 200}}.get(kind, {})
    data = {"x": X, "g": GROUPS, "y": y}
    fit = blr.fit(
        formula, data, priors=PRIORS, noise=NOISE, seen=10, seed=random.integers(999), **settings
    )
    found = [*fit.weights.cdf(w), fit.noise.cdf(sd), *fit.predict({"x": 2, "g": 0}).cdf(y[-1])]
    if kind == "groups":
        found += [fit.group_sd.cdf(tau), fit.groups[3].cdf(effects[3])]
    return found


@pytest.mark.parametrize(("kind", "runs"), [("stated", 400), ("groups", 150), ("tails", 250)])
def test_the_truth_falls_uniformly_within_the_posterior(kind, runs):
    random = np.random.default_rng(0)
    for column in np.transpose([ranks(kind, random) for _ in range(runs)]):
        assert stats.kstest(column, "uniform").pvalue > 0.005
        # The second test sees intervals that are too wide or too narrow on both sides.
        assert stats.kstest(np.abs(2 * column - 1), "uniform").pvalue > 0.005
