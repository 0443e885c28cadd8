import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import blr_core as blr

from .brute_force import FLAT, Grid, assert_within, axis, described, fixed
from .examples import PRIORS, design, line, published, rows_of

FORMULA = "y ~ x + (1 | g)"
PAIRS = [(prior.mean, prior.sd) for prior in PRIORS.values()]
NORMAL, CAUCHY = blr.HalfNormal(2), blr.HalfStudent(3, 1)
UNEVEN = rows_of(line(24), np.r_[0:13, 16, 17, 20])
UNEVEN["g"][-1] = 4  # A group of one row.


def along(assumed, count):
    if isinstance(assumed, float):
        return fixed(assumed)
    return axis(assumed, 3e-5 if count > 100 else 0.05, min(assumed.support[1], 100), count)


@pytest.mark.parametrize(
    ("data", "noise", "spread", "counts"),
    [
        (UNEVEN, NORMAL, CAUCHY, (80, 200)),
        (UNEVEN, 0.8, CAUCHY, (1, 4000)),
        (UNEVEN, NORMAL, 0.7, (4000, 1)),
        (UNEVEN, 0.8, 0.7, (1, 1)),
        (UNEVEN, NORMAL, blr.Uniform(0, 0.6), (60, 800)),
        (line(40, group_sd=0), NORMAL, CAUCHY, (100, 150)),
        (line(3, groups=2), NORMAL, NORMAL, (150, 150)),
        (line(6, groups=6), NORMAL, NORMAL, (150, 150)),
    ],
    ids=["uneven", "σ fixed", "τ fixed", "both fixed", "bounded", "τ near 0", "3 rows", "singles"],
)
def test_the_posterior_agrees_with_a_dense_fine_grid(data, noise, spread, counts):
    given = blr.KnownNoise(noise) if isinstance(noise, float) else noise
    fit = blr.fit(FORMULA, data, errors="bar", priors=PRIORS, noise=given, group_sd=spread)
    sds, taus = along(noise, counts[0]), along(spread, counts[1])
    grid = Grid(design(data), data["y"], PAIRS, sds, data["bar"], data["g"], taus)
    new = [0] * (data["g"].max() + 1) + [1]
    for ours, row, error in [
        (fit.weights, [1], 0),
        (fit.curve({"x": 2, "g": 1}), [1, 2, 0, 1], 0),
        (fit.curve({"x": 2}), [1, 2, *new], 0),
        (fit.predict({"x": 2, "g": 0, "bar": 1.5}), [1, 2, 1], 1.5),
        (fit.predict({"x": 2, "g": "unseen", "bar": 1}), [1, 2, *new], 1),
        (fit.contrast({"x": 1, "g": 0}, {"x": 0, "g": 1}), [0, 1, 1, -1], 0),
        (fit.contrast({"x": 1, "g": 0}, {"x": 0, "g": 0}), [0, 1], 0),
        (fit.groups.effects, [0, 0, 1], 0),
    ]:
        assert_within(described(ours, 0), grid.of(row, error), 0.001)
    for of_groups, ours in enumerate([fit.noise, fit.group_sd]):
        if counts[of_groups] > 1:
            assert_within(described(ours)[:2], grid.scale(of_groups)[:2], 0.001)
            assert_within(described(ours), grid.scale(of_groups), 0.005)
    assert fit.log_evidence == pytest.approx(grid.log_evidence, abs=1e-4)


@pytest.mark.parametrize("spread", [CAUCHY, 0.7])
@pytest.mark.parametrize("seen", [16, 9])
def test_r_squared_and_chi_squared_count_each_groups_effect(spread, seen):
    noise = blr.KnownNoise(0.8)
    given = {"errors": "bar", "priors": PRIORS, "noise": noise, "group_sd": spread}
    fit, data = blr.fit(FORMULA, UNEVEN, seen=seen, **given), rows_of(UNEVEN, slice(seen))
    y, bars, codes = data["y"], data["bar"], data["g"]
    grid = Grid(design(data), y, PAIRS, fixed(0.8), bars, codes, along(spread, 2000))
    rows = np.column_stack([design(data), np.eye(codes.max() + 1)[codes]])
    misses = (y - [grid.of(row)[0] for row in rows]) / bars
    total = np.sum(((y - np.average(y, weights=bars**-2)) / bars) ** 2)
    assert fit.chi_squared == pytest.approx(misses @ misses, rel=1e-4)
    assert fit.r_squared == pytest.approx(1 - misses @ misses / total, rel=1e-4)


def test_r_squared_is_that_of_a_mixed_models_fitted_values():
    data = published("sleepstudy")
    y, psi = np.array(data["Reaction"]), sm.add_constant(np.array(data["Days"]))
    theirs = sm.MixedLM(y, psi, data["Subject"]).fit()
    noise, spread = blr.KnownNoise(theirs.scale**0.5), theirs.cov_re.item() ** 0.5
    ours = blr.fit("Reaction ~ Days + (1 | Subject)", data, noise=noise, group_sd=spread)
    assert ours.r_squared == pytest.approx(1 - np.mean((y - theirs.fittedvalues) ** 2) / y.var())


def test_the_density_of_the_group_sd_is_level_down_to_zero():
    data = line(40, group_sd=0)
    fit = blr.fit(FORMULA, data, group_sd=CAUCHY)
    taus = axis(CAUCHY, 1e-6, 100, 200)
    grid = Grid(
        design(data), data["y"], [FLAT, FLAT], axis(None, 0.3, 3, 40), None, data["g"], taus
    )
    density = grid.shares.reshape(40, -1).sum(0) / (taus[0] * np.log(taus[0][1] / taus[0][0]))
    ours = np.exp(fit.group_sd.logpdf([0, *taus[0]]))
    assert_allclose(ours, [density[0], *density], atol=0.02 * density.max())


def test_partial_pooling_runs_from_complete_pooling_to_none():
    fit = blr.fit(FORMULA, UNEVEN)
    x, codes = fit.rows.encode({"x": [-1, 0, 1, 2, 3], "g": range(5)}), UNEVEN["g"]
    separate = sm.OLS(UNEVEN["y"], np.column_stack([np.eye(5)[codes], UNEVEN["x"]])).fit()
    none = separate.get_prediction(np.column_stack([np.eye(5), [-1, 0, 1, 2, 3]]))
    complete = blr.fit("y ~ x", UNEVEN).curve({"x": [-1, 0, 1, 2, 3]})
    pooling = fit.groups.pooling(x)
    assert_allclose(pooling.none.mean, none.predicted_mean)
    assert_allclose(pooling.none.sd / fit.noise_sd, none.se_mean / np.sqrt(separate.scale))
    assert_allclose(pooling.complete.interval(), complete.interval(), atol=1e-4)
    assert_allclose(fit.changed(group_sd=0).curve_at(x).interval(), complete.interval(), atol=1e-4)
    assert_allclose(fit.changed(group_sd=1e-7).curve_at(x).sd, complete.sd, rtol=1e-4)
    assert_allclose(fit.changed(group_sd=1e7).curve_at(x).mean, none.predicted_mean, rtol=1e-6)
    means = [UNEVEN["y"][codes == code].mean() for code in range(5)]
    assert_allclose(fit.groups.pooling().none.mean, means)


def test_groups_are_found_by_level_and_the_default_prior_is_half_t():
    fit = blr.fit(FORMULA, UNEVEN)
    assert list(fit.groups) == ["0", "1", "2", "3", "4"] and list(fit.groups.counts) == [
        5,
        4,
        3,
        3,
        1,
    ]
    assert fit.groups[2].mean == pytest.approx(fit.groups.effects.mean[2])
    assert fit.groups.prior == blr.HalfStudent(3, UNEVEN["y"].std(ddof=1))
    assert "5" not in fit.groups and "SD of g" in repr(fit)


def test_a_million_rows_in_ten_thousand_groups_agree_with_the_analysis_of_variance():
    data = line(1_000_000, groups=10_000, group_sd=0.5)
    fit = blr.fit("y ~ 1 + (1 | g)", data)
    table = data["y"].reshape(100, 10_000)
    within, between = table.var(axis=0, ddof=1).mean(), table.mean(axis=0).var(ddof=1)
    tau = np.sqrt(between - within / 100)
    assert_within(described(fit.weights, 0)[:2], (table.mean(), np.sqrt(between / 1e4)), 0.001)
    assert_within(described(fit.noise)[:2], (np.sqrt(within), np.sqrt(within / 1.98e6)), 0.005)
    assert_within(described(fit.group_sd)[:2], (tau, between / tau / np.sqrt(2e4)), 0.03)
    shrunk = (table.mean(axis=0) - table.mean()) * tau**2 / between
    assert_allclose(fit.groups.effects.mean, shrunk, atol=1e-3)


def test_many_groups_of_one_row_fix_only_the_total_variance():
    data = line(5000, groups=5000)
    fit = blr.fit(FORMULA, data, noise=NORMAL, group_sd=NORMAL)
    # With equal half-normal priors the angle of (σ, τ) is uniform, and its length is s.
    s = blr.fit("y ~ x", data).noise_sd
    for scale in (fit.noise, fit.group_sd):
        assert scale.mean == pytest.approx(2 * s / np.pi, rel=1e-3)
        assert scale.interval(0.5) == pytest.approx(
            s * np.sin([np.pi / 8, 3 * np.pi / 8]), rel=3e-3
        )


def test_a_group_sd_that_dwarfs_the_noise_keeps_its_digits():
    data = line(60, groups=10, group_sd=1e5, noise_sd=1e-3)
    fit, separate = blr.fit(FORMULA, data), blr.fit("y ~ x + C(g)", data)
    assert_within(described(fit.weights, 1), described(separate.weights, 1), 0.001)


def test_with_no_row_to_spare_in_any_group_the_noise_may_be_near_zero():
    data = line(4, groups=3)
    fit = blr.fit(FORMULA, data, priors=PRIORS, noise=NORMAL, group_sd=NORMAL)
    grid = Grid(
        design(data), data["y"], PAIRS, along(NORMAL, 150), None, data["g"], along(NORMAL, 150)
    )
    assert_within(described(fit.noise), grid.scale(), 0.005)
    # One row in one group says nothing of either SD, so both keep their priors.
    alone = blr.fit("y ~ 1 + (1 | g)", line(1), noise=blr.HalfCauchy(2), group_sd=NORMAL)
    assert alone.noise.interval(0.5) == pytest.approx(
        2 * np.tan([np.pi / 8, 3 * np.pi / 8]), rel=3e-3
    )
    assert alone.group_sd.mean == pytest.approx(2 * np.sqrt(2 / np.pi), rel=1e-4)


def test_two_groups_leave_a_half_cauchy_sd_without_a_variance():
    fit = blr.fit(FORMULA, line(30, groups=2), group_sd=blr.HalfCauchy(1))
    assert fit.group_sd.sd == fit.weights.sd[0] == fit.curve({"x": 0}).sd[0] == np.inf
    assert fit.weights.sd[1] < 1 and fit.curve({"x": 0, "g": 1}).sd[0] < 1
