import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import linalg, stats
from statsmodels.stats.diagnostic import linear_reset
from statsmodels.stats.stattools import durbin_watson

import blr_core as blr

LINE = blr.Linear()


def sound(generator, n, basis=LINE, inputs=1):
    x = generator.random((n, inputs))
    design = basis(x)
    return x, design @ generator.normal(size=design.shape[1]) + 0.3 * generator.normal(size=n)


def rejected(basis, data_sets):
    """Return, for each check, the share of the data sets with p < 0.05."""
    results = [blr.diagnose(basis, x, y).checks for x, y in data_sets]
    return {key: np.mean([each[key].p_value < 0.05 for each in results]) for key in results[0]}


@pytest.mark.parametrize("n", [30, 9_000])
def test_the_diagnosis_agrees_with_statsmodels_and_scipy(n):
    x, y = sound(np.random.default_rng(0), n)
    diagnosis, fit = blr.diagnose(LINE, x, y), sm.OLS(y, LINE(x)).fit()
    standardized = fit.get_influence().resid_studentized_internal
    assert_allclose(diagnosis.fitted, fit.fittedvalues)
    assert_allclose(diagnosis.residuals, fit.resid, atol=1e-12)
    assert_allclose(diagnosis.leverage, fit.get_influence().hat_matrix_diag)
    assert_allclose(diagnosis.standardized, standardized, atol=1e-11)
    linearity, independence, normality, _ = diagnosis.checks.values()
    reset = linear_reset(fit, power=3, use_f=True)
    assert_allclose([linearity.statistic, linearity.p_value], [reset.fvalue, reset.pvalue], 1e-6)
    assert_allclose(independence.statistic, durbin_watson(fit.resid))
    assert_allclose([normality.statistic, normality.p_value], stats.normaltest(standardized))


def test_the_durbin_watson_p_value_matches_its_simulated_distribution():
    generator, basis = np.random.default_rng(1), blr.Polynomial(3)
    x = np.linspace(0, 1, 25)
    check = blr.diagnose(basis, x, generator.normal(size=25)).checks["independence"]
    null = linalg.null_space(basis(x).T) @ generator.normal(size=(21, 100_000))
    below = np.mean(durbin_watson(null) < check.statistic)
    assert_allclose(check.p_value, 2 * min(below, 1 - below), atol=0.02)


def test_the_size_of_the_blocks_changes_nothing(monkeypatch):
    x, y = sound(np.random.default_rng(2), 61, inputs=2)
    whole = blr.diagnose(LINE, x, y).checks
    monkeypatch.setattr("blr_core.arguments.LONGEST_BLOCK", 6)
    for key, check in blr.diagnose(LINE, x, y).checks.items():
        assert_allclose(check.p_value, whole[key].p_value)


@pytest.mark.parametrize(
    ("n", "basis", "inputs"), [(20, LINE, 1), (30, blr.Gaussian(7), 1), (100, LINE, 4)]
)
def test_each_check_rejects_about_5_percent_of_sound_data(n, basis, inputs):
    generator = np.random.default_rng(n)
    rates = rejected(basis, (sound(generator, n, basis, inputs) for _ in range(1000)))
    assert_allclose(list(rates.values()), 0.05, atol=0.022)


@pytest.mark.parametrize("inputs", [1, 3])
@pytest.mark.parametrize(
    ("key", "spoil"),
    [
        ("linearity", lambda x, noise: noise + 12 * (x - 0.5) ** 2),
        ("linearity", lambda x, noise: noise + 3 * np.sin(8 * x)),
        ("independence", lambda x, noise: noise + 0.7 * np.roll(noise, 1)),
        ("independence", lambda x, noise: noise - 0.7 * np.roll(noise, 1)),
        ("normality", lambda x, noise: np.exp(noise)),
        ("normality", lambda x, noise: noise * np.abs(noise)),
        ("constant_variance", lambda x, noise: noise * (0.1 + x)),
    ],
)
def test_each_check_rejects_most_data_that_break_its_assumption(key, spoil, inputs):
    generator = np.random.default_rng(0)
    xs = generator.random((40, 100, inputs))
    data_sets = ((x, 3 * x.sum(axis=1) + spoil(x[:, 0], generator.normal(size=100))) for x in xs)
    assert rejected(LINE, data_sets)[key] > 0.8


def test_heavy_tails_are_not_taken_for_a_changing_variance():
    generator = np.random.default_rng(0)
    data_sets = ((x, x + generator.standard_t(4, 100)) for x in generator.random((400, 100)))
    assert rejected(LINE, data_sets)["constant_variance"] < 0.08


def test_lopsided_noise_is_not_taken_for_a_changing_variance():
    generator = np.random.default_rng(0)
    data_sets = ((x, x + generator.exponential(size=100)) for x in generator.random((400, 100)))
    assert rejected(LINE, data_sets)["constant_variance"] < 0.09


def test_twenty_points_show_a_spread_that_grows_a_hundredfold():
    generator = np.random.default_rng(0)
    data_sets = ((x, x + 100**x * generator.normal(size=20)) for x in generator.random((200, 20)))
    assert rejected(LINE, data_sets)["constant_variance"] > 0.85


def test_repeated_columns_and_units_change_nothing():
    x, y = sound(np.random.default_rng(0), 40)
    plain, other = blr.diagnose(LINE, x, y), blr.diagnose(LINE + LINE, 1e9 * x + 1e12, 1e-9 * y)
    assert_allclose(other.standardized, plain.standardized, atol=1e-9)
    for key, check in other.checks.items():
        assert_allclose(check.p_value, plain.checks[key].p_value, rtol=1e-6)


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ([], [], "too few"),
        ([1], [2], "too few"),
        ([1, 2, 3, 4], [1, 3, 2, 5], "too few"),
        (np.arange(20), np.zeros(20), "exact"),
        (np.arange(2000, 2020), 0.1 * np.arange(20), "exact"),
    ],
)
def test_a_check_that_cannot_be_made_says_why(x, y, words):
    diagnosis = blr.diagnose(LINE, x, y)
    assert np.isfinite(diagnosis.standardized).all()
    for check in diagnosis.checks.values():
        assert check.p_value is None and words in check.reason


@pytest.mark.parametrize("basis", [LINE, blr.Linear(False), blr.Polynomial(0), blr.Polynomial(4)])
def test_degenerate_designs_give_a_p_value_or_a_reason(basis):
    ramp = np.arange(12.0)
    for x in (
        0 * ramp,
        0 * ramp + 0.1,
        ramp % 2,
        np.ones((12, 0 if basis.intercept else 2)),
        ramp // 11,
        ramp,
        np.c_[ramp, ramp],
        np.eye(12)[:, :7],
    ):
        for y in (ramp**2, (-1) ** ramp, ramp // 6, 0 * ramp + 1):
            for check in blr.diagnose(basis, x, y).checks.values():
                assert check.reason if check.p_value is None else 0 <= check.p_value <= 1
