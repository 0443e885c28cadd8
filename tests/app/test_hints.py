"""Hints, hand rounding and the walk back. Each wrong answer is worked here, in the wrong way."""

import re

import numpy as np
import pytest
from numpy.linalg import det, inv

from blr_app.state import State
from blr_app.state.names import STEPS
from blr_app.state.transition import arrive
from blr_app.teaching.attempt import Attempt
from blr_app.teaching.checker import check
from blr_app.teaching.mistakes import STAGES, routes
from blr_app.teaching.notation import in_notation
from blr_app.teaching.problem import problem_of
from blr_app.teaching.search import Search
from blr_app.teaching.working import Working
from tests.app.driver import Driver

CASE = "x=-1,0,2,4&y=1,2,7,8&noise_sd=2&prior_mean=1,-1&at=3&probe=1,2"
NORMAL, CLASSICAL = f"{CASE}&prior_sd=0.5", f"{CASE}&prior_sd=flat&noise=unknown"
ONE_POINT = "x=2&y=3&prior_mean=1,-1&prior_sd=2&noise_sd=2"
# The kernel is 4 (1 + x x'). At the new x it is 40, with k* = 28 for the one, and (−8, 16) for two.
KERNEL_OF_ONE = "x=2&y=3&prior_sd=2&noise_sd=2&at=3"
KERNEL_OF_TWO = "x=-1,1&y=0,4&prior_sd=2&noise_sd=2&at=3"
GROUP = "x=1,2,3&y=4,5,9&basis=polynomial&degree=0&prior_mean=2&prior_sd=0.5&noise_sd=2"
TWO_GROUPS = "x=0,0,1,1,1&y=1,3,4,5,9"

DESIGN, Y = np.vander([-1, 0, 2, 4], 2, increasing=True), np.array([1, 2, 7, 8])
M, NEW = np.array([1, -1]), np.array([1, 3])
A, B = 4 * np.eye(2) + DESIGN.T @ DESIGN / 4, 4 * M + DESIGN.T @ Y / 4
COV, MEAN = inv(A), inv(A) @ B
BEST, (LEFT,) = np.linalg.lstsq(DESIGN, Y)[:2]
LOG_LIKELIHOOD = -2 * np.log(8 * np.pi) - np.sum((Y - DESIGN @ [1, 2]) ** 2) / 8


def typed(value, digits=5):
    return value if isinstance(value, str) else " ".join(f"{v:.{digits}g}" for v in np.ravel(value))


def marked(state, step, value):
    return check(arrive(State.parse(state), None), step, typed(value))


@pytest.mark.parametrize(
    ("state", "step", "value", "hint"),
    [
        (CLASSICAL, "noise_variance", LEFT / 4, "divided by N, and not by N − M"),
        (CLASSICAL, "noise_variance", LEFT / 3, "divided by N − 1,"),
        (NORMAL, "least_squares", BEST[::-1], "reverse order"),
        (NORMAL, "mean", MEAN * det(A), "division by the determinant of A is missing"),
        (NORMAL, "covariance", abs(COV), "off-diagonal signs"),
        (NORMAL, "mean", abs(COV).round(3) @ B, "off-diagonal signs"),
        (NORMAL, "information", M + DESIGN.T @ Y / 4, "m where S⁻¹m belongs"),
        (NORMAL, "predictive_mean", NEW @ COV @ (B - 3 * M), "m where S⁻¹m belongs (in finding"),
        (NORMAL, "curve_variance", NEW**2 @ COV.diagonal(), "cross terms"),
        (NORMAL, "log_likelihood", np.exp(LOG_LIKELIHOOD), "logarithm is not taken"),
        (NORMAL, "gram", DESIGN @ DESIGN.T, "ΨΨᵀ where ΨᵀΨ belongs"),
        (ONE_POINT, "log_evidence", "-2.817", "σ² is left out"),
        (ONE_POINT, "log_evidence", "-2.828", "SDs where variances belong"),
        (ONE_POINT, "log_evidence", "-2.591", "a sign is lost in y − Ψm"),  # 3 − 1 for 3 − (−1).
        (NORMAL, "mean", MEAN - M, "m is not added back"),
        (CLASSICAL, "noise_variance", sum((Y - DESIGN @ BEST)[:3] ** 2) / 2, "residual 4 is left"),
        (ONE_POINT, "log_evidence", "24", "the value of the variance of y"),
        (KERNEL_OF_ONE, "predictive_mean", 28 / 20 * 3, "σ² is not added to K"),
        (KERNEL_OF_ONE, "predictive_mean", 24 / 20 * 3, "the kernel lacks its first term"),
        (KERNEL_OF_ONE, "predictive_mean", "7.319", "From the kernel, it is"),
        (KERNEL_OF_TWO, "curve_variance", 320 / 12, "is given alone, and not taken from k(x, x)"),
        (KERNEL_OF_TWO, "curve_variance", 40 + 320 / 12, "is added to k(x, x)"),
        (GROUP, "mean", (4 * 2 + 6 / 4) / (4 + 1 / 4), "σ² stands where σ²/N belongs"),
        (GROUP, "mean", (4 * 6 + 3 / 4 * 2) / (4 + 3 / 4), "have changed places"),
        (TWO_GROUPS, "least_squares", "2 6", "not the gap between the two means"),
        (TWO_GROUPS, "least_squares", "6 -4", "the baseline is the group where x is 1"),
        (NORMAL, "precision", A + np.diag([0, 0.3]), "The entry in row 2, column 2 is wrong"),
        (NORMAL, "mean", MEAN * [1, 1.37], "Entry 2 is wrong, and the other is right"),
        (NORMAL, "mean", COV @ (B + np.array([0, 0.37])), "except in row 2"),
        (NORMAL, "covariance", inv(A + np.diag([0.37, 0])), "only in the entry in row 1, column 1"),
        (NORMAL, "covariance", 1.37 * COV, "about 1.37 times"),
        (NORMAL, "predictive_variance", "3.137", "cannot be less than the noise's own"),
        (NORMAL, "curve_variance", "-0.6137", "never be negative"),
        (f"{NORMAL}&notation=bishop", "information", M + DESIGN.T @ Y / 4, "m₀ where S₀⁻¹m₀"),
        (f"{NORMAL}&notation=bishop", "precision", "9 8 8 7", "A = S₀⁻¹ + βΦᵀΦ."),
    ],
)
def test_a_wrong_answer_gets_its_hint(state, step, value, hint):
    verdict = marked(state, step, value)
    assert verdict.text.startswith("Not right.")
    assert hint in verdict.text
    assert "round" not in verdict.text


@pytest.mark.parametrize("decimals", [3, 4])
def test_the_right_method_is_right_with_a_rounded_covariance(decimals):
    design, y, new = np.vander([3, 4, 6], 2, increasing=True), np.array([5, 9, 12]), np.r_[1, 8]
    cov = inv(np.eye(2) / 4 + 4 * design.T @ design).round(decimals)
    mean = cov @ (4 * design.T @ y)
    answers = {"mean": mean, "predictive_mean": new @ mean, "curve_variance": new @ cov @ new}
    for step, value in answers.items():
        assert marked("x=3,4,6&y=5,9,12&prior_sd=2&noise_sd=0.5&at=8", step, value).kind == "right"


def test_the_right_method_is_right_with_the_pages_own_numbers():
    state = "x=20,21,23&y=5,9,12&prior_sd=50&noise_sd=0.5&at=21"
    design, new = np.vander([20, 21, 23], 2, increasing=True), np.array([1, 21])
    cov = inv(np.eye(2) / 2500 + 4 * design.T @ design)
    printed = np.array(typed(cov).split(), dtype=float).reshape(2, 2)
    assert abs(new @ printed @ new / (new @ cov @ new) - 1) > 0.002
    assert marked(state, "curve_variance", new @ printed @ new).kind == "right"


@pytest.mark.parametrize(
    ("prior", "step", "text"),
    [
        ("flat", "least_squares", "1.42 1.71"),  # 10/7 and 12/7, cut off.
        ("flat", "covariance", "1.44 -0.28 -0.28 0.84"),  # 4 (ΨᵀΨ)⁻¹, with that to two decimals.
        ("2", "mean", typed(inv([[4, 1], [1, 6]]).round(3) @ [6, 10])),  # As ridge, with λ = 1.
    ],
)
def test_other_right_methods_are_right_with_rounding(prior, step, text):
    assert marked(f"x=-1,0,2&y=0,1,5&noise_sd=2&prior_sd={prior}", step, text).kind == "right"


def test_a_simple_number_is_not_put_down_to_a_rare_mistake_long_before():
    verdict = marked("x=-1,0,1&y=0,1,5&prior_sd=2&noise_sd=2&at=3", "predictive_mean", "16.5")
    assert (verdict.kind, verdict.mistakes) == ("wrong", ())


def test_a_rounded_simple_fraction_is_given_its_cause_as_doubtfully_as_the_fraction():
    for text in ("80/3", "26.67"):
        assert "possible cause" in marked(KERNEL_OF_TWO, "curve_variance", text).text


def test_two_common_mistakes_in_the_last_step_are_found_from_three_digits():
    design, new = np.vander([0, 2], 2, increasing=True), np.array([1, 4])
    sd = np.sqrt(new @ inv(4 * np.eye(2) + 4 * design.T @ design) @ new)
    state = "x=0,2&y=1,4&prior_sd=0.5&noise_sd=0.5&at=4"
    verdict = marked(state, "predictive_variance", typed(sd, 3))
    assert "the noise term is missing, and the square root is taken" in verdict.text


def test_one_mistake_is_not_named_as_the_cause_if_two_others_give_the_same():
    # With σ = ½, to divide the squares by σ and forget the ½ is to divide them by 2σ².
    value = -1.5 * np.log(2 * np.pi * 0.5) - 9 / 0.5
    text = marked("x=0,1,2&y=1,2,6&probe=1,1&noise_sd=0.5", "log_likelihood", value).text
    assert "Some possible causes: the SD where the variance belongs, in the constant term;" in text
    assert "σ where σ² belongs, and the ½ before the squares is missing" in text


@pytest.mark.parametrize(("state", "step"), [(NORMAL, "mean"), (ONE_POINT, "log_evidence")])
def test_reusing_untouched_stages_changes_no_value(state, step, monkeypatch):
    working = Working(arrive(State.parse(state), None))
    given = problem_of(working)

    def values():
        search = Search(given, routes(step, given), working.value(step))
        pairs = search.pairs(common=2) + search.pairs(common=1)
        return [pair.value for pair in pairs] + search.rounded(roughly=False)

    reused = values()
    monkeypatch.setattr(Attempt, "untouched_by", lambda *_: {})
    assert len(reused) > 500
    np.testing.assert_equal(reused, values())


def test_an_unrelated_answer_is_seldom_given_a_cause_and_never_accepted():
    analysis, draws = arrive(State.parse(NORMAL), None), np.random.default_rng(0)
    kinds = []
    for step in ("mean", "predictive_mean", "predictive_variance", "log_likelihood"):
        right = Working(analysis).value(step)
        for factor in draws.uniform(1.06, 2, (10, *right.shape)):
            kinds.append(check(analysis, step, typed(right * factor)).kind)
    assert kinds.count("wrong") >= len(kinds) - 1
    assert "right" not in kinds


@pytest.mark.parametrize("noise", ["known", "unknown"])
@pytest.mark.parametrize("prior", ["prior_sd=0.5", "prior_sd=flat", "prior_cov=2,1,1,1"])
@pytest.mark.parametrize("data", ["n=1", "n=6", "n=40&scale=standard"])
def test_every_route_by_hand_reaches_the_cores_value_in_either_notation(data, prior, noise):
    state = f"{data}&{prior}&noise={noise}&prior_mean=1,-1&probe=1,2"
    working = Working(arrive(State.parse(state), None))
    for step in (step for step in STEPS if not working.lacking(step)):
        careful = Attempt(given := problem_of(working))
        for route in routes(step, given):
            np.testing.assert_allclose(careful.result(route), working.value(step), 1e-8, 1e-12)
        words = [m.text for m in careful.offered] + [s.recipe(given) for s in STAGES.values()]
        assert not re.search(r"[σηΨψμΣ]|S(?![₀ₙ\w])", in_notation(" ".join(words), "bishop"))


def walk(driver, answers):
    """Answer what is asked from a student's own working, and return what was asked and found."""
    asked = []
    while "finding" not in re.findall(r'class="(\w+)"', driver.html()):
        asked.append(step := re.findall(r'data-step="(\w+)"', driver.html())[-1])
        driver.ask("answer_earlier", step=step, value=typed(answers[step]))
    return asked, re.search(r'class="finding">(.*?)<', driver.html())[1]


def test_an_answer_is_searched_once_until_the_problem_changes(monkeypatch):
    searches = []

    def search(*arguments):
        searches.append(arguments)
        return Search(*arguments)

    monkeypatch.setattr("blr_app.teaching.checker.Search", search)
    # Both have ΨᵀΨ = [[3, 1], [1, 5]]. Without point 1, only the first has [[2, 2], [2, 4]].
    driver = Driver("x=-1,0,2&y=0,1,4&views=exercise&question=gram")
    driver.ask("answer", value="2.0 2.0 2.0 4.0")
    driver.set(worked=True)
    assert "point 1 is left out" in driver.html() and len(searches) == 1
    assert "point 3 is left out" in marked("x=2,0,-1&y=0,1,4", "gram", "2.0 2.0 2.0 4.0").text


@pytest.mark.parametrize("view", ["exercise", "working"])
def test_the_walk_back_finds_the_first_wrong_step(view):
    driver, moment = Driver(f"{NORMAL}&views={view}&question=predictive_mean"), np.array([18, 43.0])
    own = {"precision": A, "moment": moment, "information": 4 * M + moment / 4}
    own["mean"] = COV @ own["information"]
    driver.ask("answer", value=typed(NEW @ own["mean"]))
    asked, finding = walk(driver, own)
    assert asked == ["mean", "precision", "information", "moment"]
    assert finding.startswith("The first step that went wrong is Ψᵀy. Your answer follows")
    assert "Entry 2 is wrong" in driver.html()

    driver.ask("answer", value="12.345")
    asked, finding = walk(driver, {"mean": MEAN})
    assert finding.startswith("The earlier steps are right")
    driver.ask("answer", value=typed(NEW @ MEAN))
    assert "data-step" not in driver.html()
