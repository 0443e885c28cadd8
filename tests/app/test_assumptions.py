"""The verdicts and the repeated experiment."""

import numpy as np
import pytest
from scipy import stats

from blr_app.analysis import Analysis
from blr_app.analysis.experiment import repeat
from blr_app.data.sources import generator
from blr_app.state import State
from blr_core.diagnostics.residuals import examine, examined_rows
from tests.app.driver import Driver


def examined(state):
    return list(examine(Analysis(State.parse(state)).fit))[-1]


def experiment(state):
    analysis = Analysis(State.parse(state))
    return list(repeat(analysis, generator(analysis.state)))[-1]


@pytest.mark.parametrize("level", [0.5, 0.95])
@pytest.mark.parametrize(
    "state",
    ["n=4", "scenario=wrong_prior&noise_sd=9", "scenario=bent&bend=0", "basis=polynomial&degree=9"],
)
def test_with_the_dials_at_rest_intervals_cover_at_the_stated_level(state, level):
    result = experiment(f"{state}&repeats=4000")
    shares = np.concatenate(list(result.coverage(level).values()))
    assert not result.biased
    np.testing.assert_allclose(shares, level, atol=3.5 * np.sqrt(level * (1 - level) / 4000))


@pytest.mark.parametrize("scenario", ["correlated", "unequal_spread"])
def test_a_dial_moves_the_coverage_as_the_true_covariance_predicts(scenario):
    x = Analysis(State.parse(f"scenario={scenario}")).x[:, 0]
    lags = np.abs(np.subtract.outer(range(100), range(100)))
    cov = 0.8**lags if scenario == "correlated" else np.diag(np.exp(3 * x))
    psi = np.vander(x, 2, increasing=True)
    ends = psi[[0, -1]] @ np.linalg.pinv(psi)
    mean_square = np.trace(cov - psi @ np.linalg.pinv(psi) @ cov) / 98
    claimed = stats.t.ppf(0.975, 98) * np.sqrt(mean_square * (ends @ ends.T).diagonal())
    expected = 2 * stats.norm.cdf(claimed / np.sqrt((ends @ cov @ ends.T).diagonal())) - 1
    found = experiment(f"scenario={scenario}&repeats=4000").coverage(0.95)["curve"][[0, -1]]
    np.testing.assert_allclose(found, expected, atol=0.03)
    assert found[-1] < 0.88


def test_a_basis_that_cannot_follow_the_truth_is_named_as_the_cause():
    assert experiment("scenario=sine&n=50&basis=linear&repeats=50").biased


@pytest.mark.parametrize("scenario", ["bent", "correlated", "heavy_tails", "unequal_spread"])
def test_each_scenario_breaks_its_assumption_until_its_dial_is_at_rest(scenario):
    name = State.parse(f"scenario={scenario}").assumption
    assert examined(f"scenario={scenario}").findings[name].outcome == "broken"
    at_rest = examined(f"scenario={scenario}&bend=0&correlation=0&tails=0&spread=0")
    assert {finding.outcome for finding in at_rest.findings.values()} == {"holds"}


@pytest.mark.parametrize("n", [1, 2, 5, 20])
def test_few_points_are_never_said_to_be_sound(n):
    outcomes = {finding.outcome for finding in examined(f"n={n}&seed=0").findings.values()}
    assert "few" in outcomes
    assert "holds" not in outcomes


def test_anscombe_s_sets_share_a_line_and_differ_in_their_checks():
    for number in range(1, 5):
        assert Driver(f"scenario=anscombe_{number}").results()["mean"] == pytest.approx(
            [3, 0.5], abs=0.005
        )
    assert examined("scenario=anscombe_1").findings["linearity"].outcome == "few"
    assert examined("scenario=anscombe_2").findings["linearity"].outcome == "broken"
    assert examined("scenario=anscombe_3").findings["normality"].outcome == "broken"
    assert examined("scenario=anscombe_4").decisive == 1


def test_a_long_table_is_examined_in_runs_from_end_to_end():
    rows = examined_rows(1_000_000, 3)
    assert (len(set(rows)), rows[0], rows[-1]) == (5000, 0, 999_999)
    assert (np.diff(rows) == 1).mean() > 0.97


def test_only_the_data_and_the_basis_start_the_experiment_again():
    driver = Driver("tab=assumptions&repeats=100")
    driver.finish()
    unrelated = {"prior_sd": 3, "noise_sd": 1, "level": 0.5, "assumption": "normality"}
    assert not driver.ask("set", changes=unrelated)["busy"]
    assert driver.ask("set", changes={"correlation": 0.5})["busy"]
