"""What the lessons on inputs, kernels, a real analysis, groups and outliers say will happen."""

import numpy as np
import pytest
from scipy import stats

from blr_app.analysis.question import Question
from blr_core.inference.kernels import equivalent_kernel, prior_kernel
from blr_site.course.numbers import QUANTITIES
from blr_site.course.pages import COURSE
from blr_site.course.source import MARKDOWN
from tests.app.driver import Driver
from tests.lessons.later_worlds import opened
from tests.lessons.world import column

GRID = np.linspace(0, 1, 201)[:, None]
FAR = "scenario=sine&n=25&domain=-1,2"
SCHOOLS = "scenario=schools&priors="
ALL_ROWS = "scenario=hogg&where=id>0"


def value(name, state):
    return np.asarray(QUANTITIES[name](opened(state)))


def covariance(state, a, b):
    return prior_kernel(opened(f"scenario=sine&n=0&{state}").fit, column(a), column(b)).item()


def test_pay_rises_matter_alone_and_not_beside_complaints():
    assert opened("scenario=attitude&inputs=raises").weights.interval()[0][1] > 0
    assert np.corrcoef(opened("scenario=attitude").x.T)[0, 3] > 0.6
    usual, wide = (value("inclusion", f"scenario=attitude{r}") for r in ("", "&effect_scale=10"))
    assert (
        min(usual[0], wide[0], value("inclusion", "scenario=attitude&effect_scale=0.1")[0]) > 0.99
    )
    assert (usual[1:] < 0.5).all()
    assert (wide[1:] < usual[1:] / 5).all()


def test_wider_bumps_widen_the_kernel_and_calm_the_curves():
    ties, wiggles = [], []
    for width in (0.06, 0.1, 0.3):
        state = f"width={width}"
        ties.append(covariance(state, 0.5, 0.75) / covariance(state, 0.5, 0.5))
        fit = opened(f"scenario=sine&n=0&{state}").fit
        curves = fit.weights.sample(50) @ fit.design.features(GRID).T
        wiggles.append(np.count_nonzero(np.diff(np.sign(np.diff(curves)))))
    assert ties == sorted(ties)
    assert wiggles == sorted(wiggles, reverse=True)


def test_the_kernel_of_waves_repeats_and_that_of_a_line_opposes_its_ends():
    waves = "basis=fourier&count=2&period=1"
    assert covariance(waves, -0.7, 0.3) == pytest.approx(covariance(waves, 0.3, 0.3))
    line = "basis=linear&intercept=1"
    assert covariance(line, 3, -3) < covariance(line, 2, -2) < 0


@pytest.mark.parametrize("at", [0.5, 0.25])
def test_near_points_have_most_say_and_raising_some_others_lowers_the_mean(at):
    fit = opened("scenario=sine&n=25").fit
    says = equivalent_kernel(fit, column(at), fit.x).ravel()
    assert abs(fit.x[says.argmax(), 0] - at) < 0.1
    raised = fit.y + np.eye(25)[says.argmin()]
    after = fit.prior.belief.condition(fit.design.features(fit.x), raised)
    moved = after.curve(fit.design.features(column(at))).mean - fit.curve_at(column(at)).mean
    assert moved == pytest.approx([says.min()])
    assert says.min() < -0.01


def test_the_says_fall_short_of_one_and_more_so_under_more_noise():
    usual, noisy = (value("total_say", f"scenario=sine&n=25&at=0.5&noise_sd={s}") for s in (0.3, 2))
    assert noisy + 0.2 < usual < 1


def test_far_bumps_keep_the_band_open_and_twice_as_many_change_little():
    some, more = f"{FAR}&count=25&prior_sd=0.57", f"{FAR}&count=50&prior_sd=0.4"
    before = value("curve_sd", f"{some.replace('n=25', 'n=0')}&at=1.6")
    assert value("curve_sd", f"{some}&at=1.6") == pytest.approx(before, rel=1e-3)
    assert value("curve_sd", "scenario=sine&n=25&at=1.6") < 1e-4
    a, b = opened(some).fit, opened(more).fit
    np.testing.assert_allclose(a.curve_at(GRID).mean, b.curve_at(GRID).mean, atol=0.03)
    np.testing.assert_allclose(prior_kernel(a, GRID, GRID), prior_kernel(b, GRID, GRID), atol=0.01)


def test_the_file_to_work_along_with_gives_the_lessons_numbers():
    score, group, iq = np.loadtxt(COURSE / "kidiq.csv", delimiter=",", skiprows=1).T
    weights = np.linalg.lstsq(np.column_stack([0 * iq + 1, group, iq, group * iq]), score)[0]
    np.testing.assert_allclose(opened("scenario=kidiq").weights.mean, weights)
    assert iq.mean() == pytest.approx(100)
    assert iq[group == 1].mean() > iq[group == 0].mean()
    assert (group[iq > 115] == 0).mean() < 0.1


def test_iq_takes_half_the_gap_and_centring_moves_a_weight_but_no_line():
    raw, added, crossed, centred = (
        opened(f"scenario=kidiq&formula=kid_score~mom_hs{rest}")
        for rest in ("&at=1", "+mom_iq", "*mom_iq", "*I(mom_iq-100)")
    )
    assert added.weights.mean[1] / raw.weights.mean[1] == pytest.approx(0.5, abs=0.02)
    assert crossed.weights.interval()[1][3] < 0
    np.testing.assert_allclose(centred.curve(crossed.x).mean, crossed.curve(crossed.x).mean)
    assert crossed.weights.cov[1, 3] / crossed.weights.sd[[1, 3]].prod() < -0.95
    assert 0 < crossed.fit.elpd - added.fit.elpd < 4


def test_the_gap_is_clear_at_a_low_iq_and_of_unknown_sign_at_a_high_one():
    low, high = (
        Question(opened(f"scenario=kidiq&at=1,{iq}&versus=0,{iq}")).answer for iq in (80, 120)
    )
    assert low.interval[0] > 0
    assert high.interval[0] < 0 < high.interval[1]


def test_the_childrens_residuals_are_as_described():
    fit = opened("scenario=kidiq")
    residuals = fit.y - fit.curve(fit.x).mean
    assert -0.5 < stats.skew(residuals) < -0.2
    assert np.convolve(residuals, np.ones(60) / 60, "valid").min() < -10
    page = Driver("scenario=kidiq&effect=1&views=assumptions")
    page.finish()
    words = " ".join(page.html().split())
    assert "Nothing in these 434 points speaks against it" in words
    page.set(assumption="constant_variance")
    page.finish()
    assert "There is some sign that the spread" in " ".join(page.html().split())


def test_the_vaguer_school_moves_farther_and_passes_the_other():
    found = opened(f"{SCHOOLS}&group_sd=10")
    own, pooled, centre = found.y, value("group_mean", f"{SCHOOLS}&group_sd=10"), found.weights.mean
    assert (own[[0, 2, 4]].tolist(), found.data.errors[[0, 2, 4]].tolist()) == (
        [28, -3, -1],
        [15, 16, 9],
    )
    shares = (pooled - own) / (centre - own)
    assert shares[2] > shares[4]
    assert pooled[2] > pooled[4]
    np.testing.assert_allclose(value("group_mean", f"{SCHOOLS}&group_sd=100"), own, atol=0.5)


def test_the_schools_prefer_no_spread_only_slightly_and_the_prior_on_it_matters():
    fit = opened(SCHOOLS).fit
    evidences = [
        stats.norm.pdf(fit.y, np.average(fit.y, weights=sds**-2), sds).prod()
        for sds in np.hypot(np.arange(11)[:, None], fit.rows.errors)
    ]
    assert evidences[0] == max(evidences) < 4 * evidences[10]
    wide, narrow = (f"{SCHOOLS}&group_prior=half_cauchy:{scale}" for scale in (25, 1))
    assert value("group_mean", narrow)[0] + 2 < value("group_mean", wide)[0] < 14
    assert value("group_mean_sd", wide)[0] > 1.5 * value("group_mean_sd", f"{wide}&group_sd=0")[0]


def test_a_group_effect_widens_the_level_narrows_the_slope_and_knows_strangers_less():
    grouped = "scenario=sleepstudy"
    before, after = value("sd", f"{grouped}&formula=Reaction~Days"), value("sd", grouped)
    assert after[0] > before[0]
    assert after[1] < before[1]
    known, new = (value("predictive_sd", f"{grouped}&at=5,{who}") for who in (0, -1))
    assert new**2 - known**2 == pytest.approx(value("group_sd", grouped) ** 2, rel=0.2)
    slopes = np.polyfit(np.arange(10), opened(grouped).y.reshape(18, 10).T, 1)[0]
    assert stats.sem(slopes) > 1.5 * after[1]


def test_wild_rows_move_the_line_and_narrow_its_interval_until_the_bars_stretch():
    good, every = opened("scenario=hogg"), opened(ALL_ROWS)
    stretched = opened(f"{ALL_ROWS}&noise=unknown")
    assert (good.n, every.n) == (16, 20)
    assert stats.chi2.sf(good.fit.chi_squared, 14) > 0.1
    assert good.weights.sd[1] < value("sd", "scenario=hogg&errors=&noise=unknown")[1]
    misses = abs(every.y - good.curve(every.x).mean) / every.data.errors
    assert np.flatnonzero(misses > 3).tolist() == [1, 2, 3]
    assert every.weights.mean[1] < good.weights.mean[1] / 2
    assert every.weights.sd[1] < good.weights.sd[1] < stretched.weights.sd[1]
    np.testing.assert_allclose(stretched.weights.mean, every.weights.mean)


def test_a_heavy_tailed_line_follows_a_stray_point_and_then_goes_back():
    start = opened("scenario=outlier")
    x, y = (",".join(map(str, values)) for values in (start.x[:, 0], start.y))

    def slopes(tails):
        moved = (y.replace("2.0", str(height)) for height in (0.1, 0.6, 3))
        states = (f"scenario=outlier&x={x}&y={each}&noise_tails={tails}" for each in moved)
        return [opened(state).weights.mean[1] for state in states]

    (among, near, far), normal = slopes(4), slopes("normal")
    assert near > far > among
    assert far - among < (near - among) / 2
    assert normal[2] - normal[0] > 0.5
    assert among == pytest.approx(normal[0], abs=0.02)


@pytest.mark.parametrize("tails", [2, 4, 6])
def test_heavy_tails_find_the_three_wild_rows_by_themselves(tails):
    fit = opened(f"{ALL_ROWS}&noise_tails={tails}").fit
    assert fit.weights.mean[1] == pytest.approx(2.24, abs=fit.weights.sd[1])
    assert np.flatnonzero(fit.row_weights < 0.2).tolist() == [1, 2, 3]
    assert fit.row_weights[0] > 0.5


def test_the_sums_in_the_choices():
    two = opened("x=0,1&y=10,20&y_sd=1,2&basis=polynomial&degree=0&prior_sd=flat")
    assert (two.weights.mean[0], two.fit.chi_squared) == pytest.approx((12, 20))
    pulls = -np.gradient(stats.t.logpdf(residuals := np.linspace(0, 8, 801), 4), residuals)
    assert pulls[600] / 6 == pytest.approx(1 / 8, rel=1e-4)
    assert pulls[600] < pulls[200]


def test_a_phrase_may_end_in_a_colon_and_a_number():
    words = MARKDOWN.parseInline("[narrow](set:group_prior=half_cauchy:1)")[0].children
    assert words[0].attrs["href"] == "set:group_prior=half_cauchy:1"
