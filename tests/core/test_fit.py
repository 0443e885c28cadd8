"""A fit's members against statsmodels and SciPy, and how it reads and prints."""

import datetime

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import blr_core as blr
from blr_core.numerics.special import chi_squared_quantile

GENERATOR = np.random.default_rng(3)
FRAME = pd.DataFrame({"a": GENERATOR.normal(9, 2, 30), "b": GENERATOR.normal(size=30)})
FRAME["g"], FRAME["e"] = list("pqr") * 10, GENERATOR.uniform(0.5, 3, 30)
FRAME["y"] = 2 * FRAME.a - FRAME.b + GENERATOR.normal(0, FRAME.e)


@pytest.mark.parametrize("formula", ["y ~ a + b", "y ~ 0 + a + b"])
def test_the_defaults_are_the_classical_answers(formula):
    fit, wanted = blr.fit(formula, FRAME), smf.ols(formula, FRAME).fit()
    assert fit.r_squared == pytest.approx(wanted.rsquared)
    assert_allclose(fit.weights.cdf(0), stats.t.cdf(-wanted.tvalues, wanted.df_resid))
    variance = stats.invgamma(wanted.df_resid / 2, scale=wanted.ssr / 2)
    assert_allclose(fit.noise.interval(0.9), np.sqrt(variance.interval(0.9)))
    assert fit.noise.mean == pytest.approx(variance.expect(np.sqrt))
    assert fit.noise.sd**2 == pytest.approx(variance.mean() - variance.expect(np.sqrt) ** 2, 1e-5)
    assert_allclose(fit.noise.cdf([1.5, 2]), variance.cdf([2.25, 4]))
    assert_allclose(fit.noise.logpdf(2), variance.logpdf(4) + np.log(4))


@pytest.mark.parametrize("dof", [0.2, 1, 3, 50, 1e6])
@pytest.mark.parametrize("p", [1e-9, 0.025, 0.5, 0.975, 1 - 1e-9])
def test_chi_squared_quantiles(p, dof):
    assert chi_squared_quantile(p, dof) == pytest.approx(stats.chi2.ppf(p, dof), rel=1e-7)


def test_elpd_is_each_rows_density_under_a_fit_to_the_others():
    total = 0
    for row in FRAME.index:
        rest = smf.wls("y ~ a", FRAME.drop(row), weights=FRAME.e.drop(row) ** -2).fit()
        new = rest.get_prediction(FRAME.loc[[row]], weights=FRAME.e[row] ** -2)
        total += stats.t.logpdf(FRAME.y[row], rest.df_resid, new.predicted_mean, new.se_obs)[0]
    assert blr.fit("y ~ a", FRAME, errors="e", noise=blr.UnknownNoise()).elpd == pytest.approx(
        total
    )


def test_error_bars_stand_as_given_or_are_known_up_to_a_factor():
    wanted = smf.wls("y ~ a", FRAME, weights=FRAME.e**-2).fit()
    given = blr.fit("y ~ a", FRAME, errors="e")
    assert_allclose(given.weights.cov, wanted.normalized_cov_params)
    assert (given.chi_squared, given.r_squared) == pytest.approx((wanted.ssr, wanted.rsquared))
    new = given.predict({"a": 9, "e": [1, 5]}).sd
    assert_allclose(new**2 - given.curve({"a": 9}).sd ** 2, [1, 25])
    scaled = blr.fit("y ~ a", FRAME, errors="e", noise=blr.UnknownNoise())
    assert_allclose(np.transpose(scaled.weights.interval()), wanted.conf_int())


def test_the_evidence_with_error_bars_is_the_density_of_y():
    psi = np.column_stack([np.ones(30), FRAME.a])
    wanted = stats.multivariate_normal(cov=9 * psi @ psi.T + np.diag(FRAME.e**2)).logpdf(FRAME.y)
    fit = blr.fit("y ~ a", FRAME, errors="e", priors=blr.Conjugate(sd=(3,)))
    assert fit.log_evidence == pytest.approx(wanted)


def test_a_contrast_is_statsmodels_test_of_that_combination():
    fit = blr.fit("y ~ a * g", FRAME)
    wanted = smf.ols("y ~ a * g", FRAME).fit().t_test("g[T.r] + 10 * a:g[T.r] = 0")
    found = fit.contrast({"a": 10, "g": "r"}, {"a": 10, "g": "p"})
    assert_allclose(np.transpose(found.interval()), wanted.conf_int())


def test_new_columns_are_matched_by_name_in_any_order():
    fit, wanted = blr.fit("y ~ a + b", FRAME), smf.ols("y ~ a + b", FRAME).fit().fittedvalues
    assert_allclose(fit.predict(FRAME[["g", "b", "a"]]).mean, wanted)
    with pytest.raises(blr.ModelError, match='no column "b"'):
        fit.predict(FRAME[["a"]])


def test_columns_of_every_type_are_read_and_missing_values_counted():
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["S", "L", "M", "L", None, "S", "M", "S"], ["S", "M", "L"]),
            "on": pd.array([True, False, None, True, True, False, True, True], "boolean"),
            "day": pd.date_range("2020-01-01", periods=8, freq="183D"),
            "y": pd.array([1, 4, 2, 8, 5, 7, 3, 6], "Int64"),
        }
    )
    fit = blr.fit("y ~ size + on + day", frame)
    assert (fit.n, fit.terms[1:3]) == (6, ("size: M", "size: L"))
    assert [(each.subject, *each.rows) for each in fit.rows.left_out] == [("size", 4), ("on", 2)]
    assert fit.x[1].tolist() == [2, 0, 2020.5]
    plain = {"day": [datetime.date(2020, 7, 2), None, datetime.date(2021, 1, 1)], "y": [1, 2, 3]}
    assert blr.fit("y ~ 0 + day", plain).x[:, 0].tolist() == [2020.5, 2021]
    texts = {"g": ["b", np.nan, "a", "a", "b"], "y": [1, 2, 3, 4, 5]}
    assert blr.fit("y ~ g", texts).terms == ("intercept", "g: b")


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ({"x": [1, 2], "y": [1, 2]}, {}, "no point is left over"),
        ({"x": [1, 2, 3], "y": [1, 2]}, {}, "differ in length"),
        ({"x": [1, "n/a", 3], "y": [1, 2, 3]}, {}, 'text such as "n/a"'),
        ({"x": [1, np.inf, 3], "y": [1, 2, 3]}, {}, "1e50"),
        ({"x": [1, 2, 3], "y": [1, 2, 4], "e": [1, 0, 1]}, {"errors": "e"}, "row 2"),
        ({"x": [1, 2, 3], "y": [1, 2, 4]}, {"priors": {"X": blr.Normal(0, 1)}}, 'mean "x"'),
        ({"x": [1, 2, 3], "y": [1, 2, 4]}, {"where": "x > 5"}, "No row can be used"),
        (np.eye(3), {}, "dict of columns"),
    ],
)
def test_what_cannot_be_fitted_says_why(data, options, words):
    with pytest.raises(blr.ModelError, match=words):
        blr.fit("y ~ x", data, **options)


def test_a_fit_prints_as_a_named_table_whose_names_stay_text():
    fit = blr.fit("y ~ `<b>`", FRAME.rename(columns={"a": "<b>"}))
    wanted = smf.ols("y ~ a", FRAME).fit()
    (line,) = (line for line in repr(fit).splitlines() if line.startswith("<b>"))
    mean, _, low, high, above = map(float, line.split()[1:])
    assert [mean, low, high] == pytest.approx([wanted.params.a, *wanted.conf_int().loc["a"]], 2e-3)
    assert above == 1 and "<th>&lt;b&gt;</th>" in fit._repr_html_()
    belief = blr.prior(blr.Polynomial(2), noise=blr.KnownNoise(1)).condition([1], [3])
    assert repr(belief).splitlines()[4].split()[:2] == ["x²", "0.750"]
