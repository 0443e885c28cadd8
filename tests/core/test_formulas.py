"""Formulas against formulaic and statsmodels, and their messages and limits."""

import random
import re
import subprocess
import sys

import formulaic
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline

import blr_core as blr

GENERATOR = np.random.default_rng(15)
ROWS = 240
FRAME = pd.DataFrame(
    {
        "a": GENERATOR.normal(50, 5, ROWS),
        "b": GENERATOR.uniform(1, 4, ROWS),
        "c": GENERATOR.normal(size=ROWS),
        "g": GENERATOR.choice(["p", "q", "r"], ROWS),
        "h": GENERATOR.choice(["u", "v"], ROWS),
        "k": GENERATOR.choice([1, 2, 10], ROWS),
        "y": GENERATOR.normal(size=ROWS),
    }
)
# Each of our factors, and how formulaic writes it.
FACTORS = {name: name for name in ("a", "g", "h", "log(b)", "C(k)", "scale(b)")}
FACTORS |= {"poly(c, 2)": "poly(c, degree=2, raw=True)", "I(a / b)": "I(a / b)"}


def random_formula(pick):
    def product():
        return pick.choice([":", " * "]).join(pick.sample(list(FACTORS), pick.randint(1, 2)))

    parts = [product() for _ in range(pick.randint(1, 3))]
    if pick.random() < 0.3:
        parts[0] = f"({' + '.join(pick.sample(list(FACTORS), 2))}){pick.choice(':*')}h"
    return "y ~ " + " + ".join(parts) + pick.choice(["", "", " - 1", " + 0"])


def design_of(formula, data=FRAME):
    fit = blr.fit(formula, data)
    return fit.design.features(fit.x, raw=True)


@pytest.mark.parametrize("seed", range(60))
def test_a_random_formula_has_formulaics_span_and_statsmodels_intervals(seed):
    formula = random_formula(random.Random(seed))
    theirs = formula
    for ours, written in FACTORS.items():
        theirs = theirs.replace(ours, written)
    wanted = np.asarray(formulaic.model_matrix(theirs, FRAME).rhs)
    fit, psi = blr.fit(formula, FRAME), design_of(formula)
    both = np.hstack([psi, wanted])
    ranks = [np.linalg.matrix_rank(m / np.linalg.norm(m, axis=0)) for m in (psi, wanted, both)]
    assert ranks == [psi.shape[1]] * 3, formula
    intervals = sm.OLS(FRAME.y, psi).fit(method="qr").conf_int()
    assert_allclose(np.transpose(fit.weights.interval()), intervals, rtol=1e-7)
    new = sm.OLS(FRAME.y, wanted).fit().get_prediction(wanted[:5]).conf_int(obs=True)
    assert_allclose(np.transpose(fit.predict(FRAME[:5]).interval()), new, rtol=1e-7)
    assert blr.fit(str(fit.model.formula), FRAME).r_squared == pytest.approx(fit.r_squared)


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("y ~ a:c + c", "intercept|c|a:c"),
        ("y ~ (a + b + c)^2 - a:b", "intercept|a|b|c|a:c|b:c"),
        ("y ~ 0 + g + h", "g: p|g: q|g: r|h: v"),
        ("y ~ h / a", "intercept|h: v|h: u × a|h: v × a"),
        ("y ~ g * h", "intercept|g: q|g: r|h: v|g: q × h: v|g: r × h: v"),
        ('y ~ C(g, "r") + C(k, 10)', "intercept|g: p|g: q|k: 1|k: 2"),
        ("y ~ . - g - h - k", "intercept|a|b|c"),
        ("y ~ 1", "intercept"),
    ],
)
def test_columns_come_in_rs_order(formula, terms):
    assert blr.fit(formula, FRAME).terms == tuple(terms.split("|"))


def test_an_interaction_keeps_its_prior_in_either_order():
    design = blr.fit("y ~ c * a + a * h", FRAME).design
    found = [
        design.terms[j] for name in ("a:c", "h: v × a", "h:a") for j in design.weights_of(name)
    ]
    assert found == ["c:a", "a × h: v", "a × h: v"]


def test_a_spline_is_natural_with_knots_at_quantiles_and_straight_beyond():
    knots = np.quantile(FRAME.a, np.linspace(0, 1, 5))
    oracle = CubicSpline(knots, np.eye(5)[:, 1:], bc_type="natural")
    assert_allclose(design_of("y ~ spline(a, 4)")[:, 1:], oracle(FRAME.a), atol=1e-12)
    beyond = blr.Spline(knots, intercept=False)([knots[0] - 3, knots[-1] + 7])
    assert_allclose(beyond, oracle(knots[[0, -1]]) + [[-3], [7]] * oracle(knots[[0, -1]], 1))


def test_awkward_names_need_no_more_than_backticks():
    data = {"yield": FRAME.y, "Sepal.Length": FRAME.a, "a `b` + c": FRAME.b, "größe": FRAME.c}
    fit = blr.fit("yield ~ Sepal.Length + log(`a ``b`` + c`) + größe", data)
    assert fit.terms[1:] == ("Sepal.Length", "log(a `b` + c)", "größe")
    assert blr.Formula.parse(str(fit.model.formula)) == fit.model.formula


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("a >= 50 and g != 'p'", "a >= 50 and g != 'p'"),
        ('not (h = "u" | c < -0.5)', "not (h == 'u' or c < -0.5)"),
        ("45 <= a < 55", "45 <= a < 55"),
        ('g in ("p", "r") & k %in% c(1, 10)', "g in ('p', 'r') and k in (1, 10)"),
        ("a / b^2 > 2 * 4 or -c > 1", "a / b**2 > 8 or -c > 1"),
    ],
)
def test_a_condition_keeps_the_rows_that_pandas_keeps(ours, theirs):
    assert blr.fit("y ~ a", FRAME, where=ours).rows.index.tolist() == list(
        FRAME.query(theirs).index
    )


def test_a_missing_value_loses_a_row_only_where_it_leaves_the_condition_open():
    data = {"y": [1, 2, 4, 3, 5], "u": [1, None, 1, None, 0], "v": [0, 1, 1, 0, 0]}
    rows = blr.fit("y ~ 1", data, where="u == 1 or v == 1").rows
    assert rows.index.tolist() == [0, 1, 2]
    assert [(each.reason, *each.rows) for each in rows.left_out] == [
        ("undecided", 3),
        ("condition", 4),
    ]


@pytest.mark.parametrize(
    ("formula", "where", "words", "position"),
    [
        ("y ~ a + G", None, 'no column "G". Did you mean "g"?', 8),
        ("y ~ a +", None, "the text ends there", 7),
        ("y ~ a b", None, "backticks", 6),
        ("y ~ lg(a)", None, 'Did you mean "log"?', 4),
        ("y ~ a^2", None, "I(a^2)", 5),
        ("y ~ poly(a, 1.5)", None, "whole number", 12),
        ("y ~ poly(g, 2)", None, "is text", 9),
        ("y ~ C(g, 'Q')", None, 'Did you mean "q"?', 6),
        ("y ~ (a | g)", None, "Slopes that vary", 5),
        ("y ~ (1 | g) + (1 | h)", None, "one grouping", 19),
        ("g ~ a", None, "must be a number", 0),
        ("y ~ __import__('os')", None, "names no column", 4),
        ("y ~ a", "g == 'P'", 'Did you mean "p"?', 5),
        ("y ~ a", "g > 1", "is text", 4),
        ("y ~ a", "a + 1", "comparison", 2),
    ],
)
def test_a_mistake_is_pointed_at(formula, where, words, position):
    with pytest.raises(blr.ModelError, match=re.escape(words)) as caught:
        blr.fit(formula, FRAME, where=where)
    assert caught.value.position == position


def test_an_empty_cell_and_an_unseen_level_are_named():
    fit = blr.fit("y ~ g * h", FRAME, where="not (g == 'p' and h == 'u')")
    assert "no row has g: p with h: u" in str(fit.problems[-1])
    wanted = FRAME.query("g == 'r' and h == 'v'").y.mean()
    assert fit.curve({"g": "r", "h": "v"}).mean == pytest.approx(wanted)
    with pytest.raises(blr.ModelError, match="no row has g: p with h: u"):
        fit.predict({"g": "p", "h": "u"})
    with pytest.raises(blr.ModelError, match='no row with "s" in "g"'):
        fit.predict({"g": "s", "h": "v"})


@pytest.mark.skipif(sys.platform == "win32", reason="The caps are POSIX resource limits.")
def test_any_text_is_fitted_or_refused_within_a_cap_on_time_and_memory():
    done = subprocess.run([sys.executable, "-m", "tests.core.fuzz_formulas"], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    fitted, refused = map(int, done.stdout.split())
    assert fitted > 100 and refused > 1000
