import tracemalloc

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import blr_core as blr
from blr_core.numerics.gram import quick_triangle

from .cases import BISHOP

CUBIC = blr.Polynomial(3)


def test_summaries_add_up_to_the_triangular_factor_of_all_the_data():
    x, y = BISHOP
    parts = [blr.summarize(CUBIC, x[rows], y[rows]) for rows in np.split(np.arange(10), [0, 1, 3])]
    summary = sum(parts[1:], parts[0])
    both = np.c_[CUBIC(x), y]
    assert summary.n == 10
    assert not np.tril(summary.factor, -1).any()
    assert_allclose(summary.factor.T @ summary.factor, both.T @ both)


@pytest.mark.parametrize("x", [BISHOP[0], BISHOP[0][:2], np.ones(6)])
def test_the_log_likelihood_is_a_sum_of_normal_densities(x):
    y, w = BISHOP[1][: len(x)], blr.normal_draws(0, (2, 3, 4))
    expected = stats.norm(w @ CUBIC(x).T, 0.3).logpdf(y).sum(axis=-1)
    assert_allclose(blr.summarize(CUBIC, x, y).log_likelihood(w, 0.3), expected)


def test_rank_and_condition_number_ignore_units():
    x, y = BISHOP
    summary = blr.summarize(CUBIC, 1e9 * x, y)
    assert summary.rank == 4
    assert_allclose(
        summary.condition_number, np.linalg.cond(CUBIC(x) / np.linalg.norm(CUBIC(x), axis=0))
    )
    assert_allclose(summary.least_squares() * 1e9 ** np.arange(4), np.polyfit(x, y, 3)[::-1])


def test_repeated_points_do_not_determine_a_cubic():
    summary = blr.summarize(CUBIC, [1, 2, 3] * 4, np.arange(12))
    assert (summary.rank, summary.condition_number, summary.least_squares()) == (3, np.inf, None)


@pytest.mark.parametrize("offset", [0, 50, 200, 1e4])
@pytest.mark.parametrize("noise_sd", [1, 1e-4])
def test_large_data_keep_ten_digits_however_they_are_conditioned(offset, noise_sd):
    generator = np.random.default_rng(0)
    x = offset + generator.normal(size=(40_000, 2))
    y = 3 * offset + 1 + x @ [2, -2] + generator.normal(0, noise_sd, len(x))
    summary = blr.summarize(blr.Linear(), x, y)
    centred = np.linalg.lstsq(blr.Linear()(x - offset), y - 3 * offset)
    assert_allclose(summary.least_squares()[1:], centred[0][1:], rtol=1e-10)
    assert_allclose(summary.squared_error(summary.least_squares()), centred[1], rtol=1e-8)


def test_a_late_remote_point_is_not_lost_to_the_first_blocks_conditioning():
    x = blr.normal_draws(0, (30_000, 2))
    x[-1] = 1e8
    y = x @ [2, -1] + blr.normal_draws(1, len(x))
    expected = np.linalg.lstsq(blr.Linear()(x), y)[0]
    assert_allclose(blr.summarize(blr.Linear(), x, y).least_squares(), expected, atol=1e-7)


def test_many_weights_agree_with_the_direct_formula():
    generator = np.random.default_rng(0)
    x, y = generator.normal(size=(150, 110)), generator.normal(size=150)
    prior = blr.prior(blr.Linear(False), weight_sd=2, noise=blr.KnownNoise(0.5))
    cov = np.linalg.inv(np.eye(110) / 4 + 4 * x.T @ x)
    assert_allclose(prior.condition(x, y).weights.cov, cov, atol=1e-12)
    assert_allclose(prior.condition(x, y).weights.mean, 4 * cov @ x.T @ y, atol=1e-10)


@pytest.mark.parametrize("degree", [3, 9])
def test_memory_does_not_grow_with_n(degree):
    def peak(n):
        x = np.linspace(0, 1, n)
        y = np.cos(40 * x)
        tracemalloc.start()
        blr.summarize(blr.Polynomial(degree), x, y)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert peak(2_000_000) < 1.5 * peak(50_000)


def test_many_rows_far_from_the_origin_keep_their_digits():
    generator = np.random.default_rng(0)
    offsets = generator.integers(-50, 50, (20_000, 2)).astype(float)
    y = offsets @ [2, -3] + generator.integers(-20, 20, 20_000)
    near = np.linalg.lstsq(np.column_stack([np.ones(len(y)), offsets]), y)[0]
    far = blr.summarize(blr.Linear(), offsets + 1e9, y).least_squares()
    assert_allclose(far, [near[0] - 1e9 * near[1:].sum(), *near[1:]], rtol=1e-12)


def badly_conditioned(kind, n=20_000):
    """Return rows [Ψ y] of whole numbers, whose sums of products Python can add up exactly."""
    a, b, c, noise = np.random.default_rng(0).integers(-1000, 1000, (4, n))
    rising = np.arange(n)
    columns = {
        "collinear": [10**5 * a, 10**5 * a + b, c],
        "collinear and far": [10**9 + 10**4 * a, 10**9 + 10**4 * a + b, c],
        "sorted and far": [10**9 + rising, a],
        "sorted powers": [(n + rising) ** power for power in (1, 2, 3)],
        "little noise": [10**5 * a, 10**5 * b],
    }[kind]
    return np.column_stack([np.ones(n, np.int64), *columns, columns[0] + noise])


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    "kind", ["collinear", "collinear and far", "sorted and far", "sorted powers", "little noise"]
)
def test_long_badly_conditioned_tables_take_the_quick_route_and_keep_their_digits(kind, intercept):
    rows = badly_conditioned(kind)[:, int(not intercept) :]
    factor = quick_triangle(lambda some: rows[some].astype(float), *rows.shape, intercept)
    gram = rows.astype(object).T @ rows.astype(object)
    with mpmath.workdps(60):
        lower = np.array(mpmath.cholesky(mpmath.matrix(gram.tolist())).tolist(), dtype=float)
    lengths = np.linalg.norm(lower, axis=1)
    assert not np.tril(factor, -1).any()
    assert (np.abs(factor.T @ factor - gram) <= 1e-14 * np.outer(lengths, lengths)).all()
    assert_allclose(factor.diagonal(), lower.diagonal(), rtol=1e-9)


@pytest.mark.parametrize("bad", [[np.nan, 0], [np.inf, -np.inf]])
def test_a_value_that_is_not_finite_is_found_among_many(bad):
    x = np.full((20_000, 2), 1e308)
    x[17_000] = bad
    with pytest.raises(ValueError, match=r"x\[17000, 0\] is"):
        blr.summarize(blr.Linear(), x, np.zeros(len(x)))
