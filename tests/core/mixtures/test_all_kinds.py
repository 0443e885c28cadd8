"""What holds for every kind of model beyond the conjugate one, and what is refused."""

import json
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

import blr_core as blr

from .examples import KINDS, PRIORS, line, rows_of

GROUPED = KINDS["groups"][0]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("across", "up"), [(1e-12, 1e15), (1e20, 1e-20)])
def test_results_do_not_depend_on_the_units(kind, across, up):
    def results(across, up, shift):
        (formula, settings), data = KINDS[kind], line(20)
        data |= {"x": (data["x"] + shift) * across, "y": (data["y"] - shift) * up}
        priors = {"x": blr.Normal(up / across, 2 * up / across)}
        fit = blr.fit(formula, data, priors=priors, noise=blr.HalfCauchy(up), **settings)
        ends = np.ravel(fit.predict({"x": (3 + shift) * across, "g": 1}).interval()) / up + shift
        slope = np.array([fit.weights.mean[1], fit.weights.sd[1]]) * across / up
        return [*ends, *slope, *np.divide(fit.noise.interval(), up), fit.elpd + 20 * np.log(up)]

    # Rounding can tip a chain's choice, which moves the result within its Monte Carlo error.
    assert_allclose(results(across, up, 1e4), results(1, 1, 0), 3e-3 if kind == "tails" else 2e-4)


@pytest.mark.parametrize("kind", ["stated", "groups"])
@pytest.mark.parametrize("wild", [0, 40])
def test_elpd_is_that_of_fitting_without_each_row(kind, wild):
    data, formula = rows_of(line(12), np.r_[0:9]), KINDS[kind][0]
    data["y"][2] += wild
    data["g"][-1] = 9  # Without its row, this is a new group.
    settings = {"errors": "bar", "priors": PRIORS, "noise": blr.HalfCauchy(1)}
    settings |= {"group_sd": blr.HalfNormal(1)} if kind == "groups" else {}
    fit = blr.fit(formula, data, **settings)
    rest = [blr.fit(formula, rows_of(data, np.arange(9) != i), **settings) for i in range(9)]
    expected = sum(fit.log_evidence - each.log_evidence for each in rest)
    assert fit.elpd == pytest.approx(expected, abs=2e-3)
    if not wild:
        direct = [
            each.predict(rows_of(data, [i])).logpdf(data["y"][i]) for i, each in enumerate(rest)
        ]
        assert fit.elpd == pytest.approx(np.sum(direct), abs=2e-3)


def test_elpd_under_flat_priors_is_the_conjugate_one_even_with_an_outlier():
    data = line(10)
    data["y"][0] += 1000
    flat = blr.fit("y ~ x", data)
    assert flat.changed(priors=(("x", blr.Normal(0, 1e8)),)).elpd == pytest.approx(
        flat.elpd, abs=1e-3
    )


@pytest.mark.parametrize("kind", KINDS)
def test_with_no_rows_seen_the_posterior_is_the_prior(kind):
    formula, settings = KINDS[kind]
    fit = blr.fit(formula, line(8), priors=PRIORS, noise=blr.Uniform(1, 3), seen=0, **settings)
    assert_allclose([fit.weights.mean, fit.weights.sd], [[0.5, 1], [3, 2]], atol=1e-9)
    assert_allclose(fit.noise.interval(0.5), [1.5, 2.5], atol=0.08 if kind == "tails" else 1e-3)


def on_a_line(off=0):
    data = line(12)
    return data | {"y": 1 + 2 * data["x"] + 5 * (np.arange(12) < off)}


@pytest.mark.parametrize(
    ("formula", "data", "settings", "message"),
    [
        ("y ~ x", line(1), {"noise": blr.HalfNormal(1)}, "1 point cannot fix 2 weights"),
        ("y ~ x", line(2), {"priors": PRIORS}, "no point is left over"),
        ("y ~ x", on_a_line(), {"noise": blr.HalfNormal(1)}, "fits every point exactly"),
        (GROUPED, on_a_line(), {}, "fits every point exactly"),
        (GROUPED, line(9, groups=9), {}, "no group has a row to spare"),
        ("y ~ x", on_a_line(off=1), {"tails": 4}, "most points lie exactly on one curve"),
    ],
)
def test_an_improper_posterior_is_refused_and_the_way_out_works(formula, data, settings, message):
    with pytest.raises(blr.ModelError, match=message):
        blr.fit(formula, data, **settings)
    mended = settings | {"priors": PRIORS, "noise": blr.InverseGamma(2, 1)}
    assert np.isfinite(blr.fit(formula, data, **mended).weights.interval()).all()


@pytest.mark.parametrize(
    ("formula", "data", "settings", "message"),
    [
        (GROUPED, line(20), {"tails": 4}, "not built. Keep .* with normal noise"),
        (GROUPED, line(20), {"group_sd": -1}, "group_sd must be a prior"),
        (GROUPED, line(20), {"group_sd": "wide"}, "group_sd must be a prior"),
        (
            GROUPED,
            line(20),
            {"priors": blr.Conjugate(sd=(1,))},
            "State the weights' priors by name",
        ),
        (GROUPED, line(20), {"noise": blr.BestNoise()}, "Only a conjugate model"),
        (GROUPED, line(20_002, groups=10_001), {}, "10,001 groups, and the limit is 10,000"),
        ("y ~ x", line(20), {"group_sd": 1}, "group_sd needs groups"),
        ("y ~ x", line(20), {"noise": 3}, "noise must be KnownNoise"),
        ("y ~ x", line(20), {"tails": 0}, "from 1 to 1,000"),
        ("y ~ x", line(10_001), {"tails": 4}, "up to 10,000 rows"),
        ("y ~ C(g)", line(200, groups=51), {"tails": 4}, "50 weights"),
    ],
)
def test_a_model_that_is_not_built_says_what_is(formula, data, settings, message):
    with pytest.raises(blr.ModelError, match=message):
        blr.fit(formula, data, **settings)


@pytest.mark.parametrize(
    ("formula", "data", "settings", "message"),
    [
        (GROUPED, line(20), {}, "group effects are not built.*elpd"),
        ("y ~ x", line(20), {"tails": 4}, "heavy tails are not built"),
        ("y ~ x", line(20), {"priors": PRIORS}, "stated priors are not built"),
        ("y ~ x", line(20), {"errors": "bar"}, "known up to a factor"),
        ("y ~ 0 + x", line(20), {}, "needs an intercept"),
        ("y ~ 1", line(20), {}, "at least one term"),
        ("y ~ x", on_a_line(), {}, "Bayes factors are infinite"),
        ("y ~ x", line(20), {"scale": 0}, "scale must be from"),
        (
            "y ~ .",
            {"y": line(40)["y"]} | {f"x{i}": line(40, seed=i)["x"] for i in range(21)},
            {},
            "limit is 20",
        ),
    ],
)
def test_a_comparison_that_is_not_built_says_what_is(formula, data, settings, message):
    with pytest.raises(blr.ModelError, match=message):
        blr.compare(formula, data, **settings)


def test_a_conjugate_fit_imports_none_of_it():
    script = (
        "import sys, blr_core as blr\n"
        "def mine(): return {name.split('.')[-1] for name in sys.modules if 'blr_core' in name}\n"
        "fit = blr.fit('y ~ x', {'x': [0, 1, 2, 3], 'y': [1, 3, 2, 5]})\n"
        "repr(fit), fit.elpd, fit.predict({'x': 1}).interval(), print(*mine())\n"
        "repr(fit.changed(noise=blr.HalfNormal(1))), print(*mine())\n"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    conjugate, stated = (set(each.split()) for each in printed.stdout.splitlines())
    shared = {"scale_priors", "engines", "mixture", "quadrature", "tabulated", "batched", "scale"}
    assert shared <= stated - conjugate
    assert not {"groups", "pooling", "tails", "gibbs", "bulk_draws", "comparison"} & stated


SCRIPT = """
import json, warnings
import numpy as np
import blr_core as blr

with warnings.catch_warnings(action="error"):
    x, noise = blr.normal_draws(0, (2, 24))
    data = {"x": x, "g": np.arange(24) % 5, "y": x + noise**3}
    stated = {"priors": {"x": blr.Normal(0, 2)}, "noise": blr.InverseGamma(2, 2)}
    fits = [blr.fit("y ~ x", data, **stated), blr.fit("y ~ x", data, tails=4, **stated)]
    fits += [blr.fit("y ~ x + (1 | g)", data)]
    ranking = blr.compare("y ~ x * C(g)", data)
    answers = [[each.elpd, *each.noise.interval(), len(repr(each))] for each in fits]
    for each in (*fits, ranking):
        answers += [each.weights.sd, *each.predict(data).interval(), each.weights.sample(2).ravel()]
    answers += [list(ranking.inclusion.values()), fits[2].groups.pooling().none.mean]
    print(json.dumps(np.concatenate(answers).tolist()))
"""


def test_pyodide_gives_the_same_numbers_from_the_same_draws(run_in_pyodide, capsys):
    exec(SCRIPT, {})
    native = json.loads(capsys.readouterr().out)
    assert_allclose(json.loads(run_in_pyodide(SCRIPT)), native, rtol=1e-5, atol=1e-8)
