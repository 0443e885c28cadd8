import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import blr_core as blr

from .examples import published, rows_of


def inputs(n, count, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(count, n)) + random.normal(size=n) / 2
    return {f"x{i}": x[i] for i in range(count)} | {"y": x[0] + 0.3 * x[1] + random.normal(size=n)}


def over_g(unexplained, width, n, scale=2**0.5 / 4):
    """Return a fine grid of g, and the log of the Bayes factor's integrand on it."""
    g = np.exp(np.arange(-25, 70, 0.05))
    logs = (n - 1 - width) / 2 * np.log1p(g) - (n - 1) / 2 * np.log1p(g * unexplained)
    return g, logs + stats.invgamma.logpdf(g, 0.5, scale=scale**2 * n / 2) + np.log(0.05 * g)


def least_squares(data, names):
    x = np.column_stack([np.empty((len(data["y"]), 0)), *(data[name] for name in names)])
    centred, y = x - x.mean(axis=0), data["y"] - data["y"].mean()
    slopes = np.linalg.lstsq(centred, y)[0]
    return x.mean(axis=0), centred, slopes, ((y - centred @ slopes) ** 2).sum() / (y @ y)


def log_factor(data, names, scale=2**0.5 / 4):
    unexplained = least_squares(data, names)[-1]
    return special.logsumexp(over_g(unexplained, len(names), len(data["y"]), scale)[1])


@pytest.mark.parametrize(("n", "count"), [(3, 1), (6, 4), (40, 4), (1_000_000, 2)])
def test_every_bayes_factor_agrees_with_a_fine_grid(n, count):
    data = inputs(n, 4)
    ranking = blr.compare("y ~ " + " + ".join(list(data)[:count]), data)
    assert len(ranking.models) == 2**count
    for model in ranking.models:
        assert model.log_bayes_factor == pytest.approx(log_factor(data, model.terms), abs=1e-5)
    assert sum(model.probability for model in ranking.models) == pytest.approx(1)


def test_a_nearly_exact_fit_keeps_its_digits():
    data = inputs(20, 3)
    data["y"] = data["x0"] - data["x2"] + 1e-8 * data["y"] ** 2
    best = blr.compare("y ~ .", data).models[0]
    assert best.log_bayes_factor == pytest.approx(log_factor(data, best.terms), abs=1e-4)


def test_the_bayes_factor_follows_the_priors_scale():
    data, scales = inputs(30, 3), [1e-3, 0.1, 1, 100]
    best = blr.compare("y ~ .", data).models[0]
    expected = [log_factor(data, best.terms, scale) for scale in scales]
    assert_allclose(best.log_bayes_factors(scales), expected, atol=1e-5)
    wide = {each.terms: each for each in blr.compare("y ~ .", data, scale=1).models}
    assert wide[best.terms].log_bayes_factor == pytest.approx(expected[2], abs=1e-5)


def test_averaged_weights_and_predictions_agree_with_a_sum_over_models_and_g():
    data, names, new = inputs(15, 3), ["x0", "x1", "x2"], np.array([2.0, -1.0, 0.5])
    ranking = blr.compare("y ~ .", data)
    predicted = ranking.predict(dict(zip(names, new, strict=True)))
    ends, total = np.ravel(predicted.interval()), 15 * data["y"].var()
    mean, second, below = np.zeros(3), np.zeros(3), np.zeros(2)
    for model in ranking.models:
        places = [names.index(name) for name in model.terms]
        centres, x, slopes, unexplained = least_squares(data, model.terms)
        g, logs = over_g(unexplained, len(places), 15)
        shares, shrink = model.probability * special.softmax(logs), g / (1 + g)
        variance, inverse = total * (1 - shrink * (1 - unexplained)) / 14, np.linalg.inv(x.T @ x)
        mean[places] += shares @ shrink * slopes
        second[places] += shares @ shrink**2 * slopes**2
        second[places] += shares @ (shrink * variance) * inverse.diagonal() * 14 / 12
        offset = new[places] - centres
        widths = np.sqrt(variance * (1 + 1 / 15 + shrink * (offset @ inverse @ offset)))
        below += (
            stats.t.cdf(ends[:, None], 14, data["y"].mean() + shrink * (offset @ slopes), widths)
            @ shares
        )
    assert_allclose(ranking.weights.mean[1:], mean, rtol=1e-5)
    assert_allclose(ranking.weights.sd[1:], np.sqrt(second - mean**2), rtol=1e-5)
    assert_allclose(below, [0.025, 0.975], atol=2e-5)


def test_a_terms_columns_enter_together_and_an_interaction_only_with_its_parts():
    data = inputs(60, 2) | {"kind": list("abc") * 20}
    ranking = blr.compare("y ~ x0 * kind", data)
    models = {each.terms: each for each in ranking.models}
    sizes = {(): 4, ("x0",): 8, ("kind",): 8, ("x0", "kind"): 4, ("x0", "kind", "x0:kind"): 4}
    assert {terms: round(1 / each.prior_probability) for terms, each in models.items()} == sizes
    dummies = data | {level: np.array(data["kind"]) == level for level in "bc"}
    assert models["x0", "kind"].log_bayes_factor == pytest.approx(
        log_factor(dummies, ["x0", "b", "c"])
    )
    odds = ranking.inclusion["x0:kind"] / (1 - ranking.inclusion["x0:kind"])
    assert ranking.log_inclusion_factors["x0:kind"] == pytest.approx(np.log(3 * odds))
    uniform = blr.compare("y ~ x0 * kind", data, model_prior="uniform").models
    assert_allclose(
        [m.probability for m in uniform], special.softmax([m.log_bayes_factor for m in uniform])
    )


def test_all_models_are_fitted_and_scored_on_the_same_rows():
    data = inputs(40, 3)
    data["x2"][:5] = np.nan
    ranking = blr.compare("y ~ .", data, where="x1 < 1.5")
    rest = rows_of(data, (np.arange(40) >= 5) & (data["x1"] < 1.5))
    model = next(each for each in ranking.models if each.terms == ("x0",))
    assert model.log_bayes_factor == pytest.approx(log_factor(rest, ["x0"]))
    assert model.elpd == pytest.approx(blr.fit("y ~ x0", rest).elpd)
    assert len(model.fit.model.selection.rows(data)) == ranking.n == len(rest["y"])
    assert np.isfinite([each.elpd for each in ranking.models]).all()


def test_error_bars_known_up_to_a_factor_weigh_the_rows():
    data = inputs(30, 2) | {"bar": np.linspace(0.3, 3, 30)}
    ranking = blr.compare("y ~ x0", data, errors="bar", noise=blr.UnknownNoise())
    cov = np.cov(data["x0"], data["y"], aweights=data["bar"] ** -2)
    expected = special.logsumexp(over_g(1 - cov[0, 1] ** 2 / cov[0, 0] / cov[1, 1], 1, 30)[1])
    assert ranking.models[0].log_bayes_factor == pytest.approx(expected)


def test_the_ranking_does_not_depend_on_units():
    data = published("attitude")
    moved = (data + 1000) * np.logspace(-12, 12, 7)
    plain, other = blr.compare("rating ~ .", data), blr.compare("rating ~ .", moved)
    assert other.inclusion == pytest.approx(plain.inclusion, abs=1e-9)


def test_twenty_terms_are_all_listed_in_steps_that_show_progress():
    data = inputs(200, 20)
    steps, done = blr.ranking_steps(blr.fit("y ~ .", data)), []
    with pytest.raises(StopIteration) as end:
        while True:
            done.append(next(steps))
    ranking = end.value.value
    assert len(ranking.models) == 2**20 and done[-1] == pytest.approx(1)
    assert all(0 < after - before <= 0.01 for before, after in itertools.pairwise([0, *done]))
    for model in (ranking.models[0], ranking.models[500_000], ranking.models[-1]):
        assert model.log_bayes_factor == pytest.approx(log_factor(data, model.terms), abs=1e-5)


def test_a_sample_of_the_improbable_models_stands_for_them_all():
    ranking = blr.compare("y ~ .", inputs(25, 11))
    exact, sampled = ranking.average, ranking.averaged(256)
    assert exact.exact_share == 1 and 0.5 < sampled.exact_share < 0.95
    assert_allclose(
        sampled.weights.mean / exact.weights.sd, exact.weights.mean / exact.weights.sd, atol=0.04
    )
