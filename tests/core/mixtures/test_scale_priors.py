import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

import blr_core as blr
from blr_core.numerics.bulk_draws import gamma_draws

from .brute_force import log_prior

PRIORS = [
    blr.HalfNormal(2),
    blr.HalfCauchy(0.5),
    blr.HalfStudent(3, 2.5),
    blr.Exponential(4),
    blr.Uniform(0.25, 6),
    blr.InverseGamma(3, 2),
    blr.InverseGamma(0.4, 0.1),
    blr.InverseGamma(500, 500),
]


@pytest.mark.parametrize("prior", PRIORS, ids=repr)
def test_the_density_is_scipys_and_the_quantiles_are_its_integral(prior):
    sds = np.array([0.1, 0.3, 1, 5, 7])
    assert_allclose(prior.logpdf(sds), log_prior(prior, sds), rtol=1e-10)
    assert prior.logpdf(-1) == -np.inf
    ends = prior.interval(0.9)
    inside = integrate.quad(lambda sd: np.exp(log_prior(prior, sd)), *ends)[0]
    below = integrate.quad(lambda sd: np.exp(log_prior(prior, sd)), prior.support[0], ends[0])[0]
    assert_allclose([below, inside], [0.05, 0.9], atol=2e-5)


@pytest.mark.parametrize("prior", PRIORS, ids=repr)
def test_a_prior_is_a_value_that_prints_as_it_is_written_and_can_be_stretched(prior):
    again = eval(repr(prior), {name: getattr(blr, name) for name in blr.__all__})
    assert again == prior and hash(again) == hash(prior) and prior.widened(3) != prior
    least = prior.support[0]
    assert prior.widened(3).quantile(0.7) - least == pytest.approx(
        3 * (prior.quantile(0.7) - least)
    )


def test_priors_of_different_kinds_differ():
    assert blr.HalfNormal(1) != blr.HalfCauchy(1)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: blr.HalfNormal(0), "HalfNormal's sd must be above zero"),
        (lambda: blr.Exponential(float("nan")), "Exponential's rate must be finite"),
        (lambda: blr.Uniform(-1, 1), "0 ≤ low < high"),
        (lambda: blr.Uniform(2, 2), "0 ≤ low < high"),
    ],
)
def test_impossible_numbers_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize("shape", [1, 2.5, 500])
def test_gamma_draws_have_their_distribution_and_are_independent(shape):
    draws = np.array([gamma_draws(3, turn, 100, 101, shape) for turn in range(10)])
    assert stats.kstest(draws.ravel(), stats.gamma(shape).cdf).pvalue > 0.01
    for along in range(3):
        assert abs(np.corrcoef(draws.ravel(), np.roll(draws, 1, along).ravel())[0, 1]) < 0.012
    assert (gamma_draws(3, 0, 7, 9, shape) == draws[0, :7, :9]).all()


def test_gamma_draws_are_splitmix64_in_every_release():
    def bits(place):
        z = place * 0x9E3779B97F4A7C15 % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    word = bits(int(blr.uniform_draws(5, 1)[0] * 2**62) + (2 << 40) + (1 << 20))
    chances = [((word >> shift & 65535) + 0.5) / 65536 for shift in (0, 16, 32, 48)]
    assert_allclose(gamma_draws(5, 2, 2, 4, 2.5)[1], stats.gamma(2.5).ppf(chances), rtol=1e-5)
