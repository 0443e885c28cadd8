"""The checker, on x = (0, 1, 2), y = (1, 3, 4) and S = 4I, with answers worked by hand."""

import pytest

from blr_app.analysis import Analysis, Undefined
from blr_app.errors import InputError
from blr_app.state import State
from blr_app.teaching.checker import check

CASE = "x=0,1,2&y=1,3,4&prior_sd=2&at=3&probe=1,1"


def marked(step, text, more="noise_sd=1"):
    return check(Analysis(State.parse(f"{CASE}&{more}")), step, text)


@pytest.mark.parametrize(
    ("step", "text"),
    [
        *[("predictive_variance", t) for t in ("393/129", "3.05", "3,05", "3.0", " 131 / 43 ")],
        ("predictive_variance", "3.047"),
        ("predictive_variance", "3.0461"),
        ("predictive_variance", "3.04"),  # 0.651 − 2 × 1.12 + 3.63 + 1, each to three digits.
        ("curve_variance", "264/129"),
        ("predictive_mean", "708/129"),
        ("gram", "3 3; 3 5"),
        ("gram", "[[3, 3], [3, 5]]"),
        ("gram", "(3,3)(3,5)"),
        ("moment", "8,11"),
        ("moment", "(8, 11)ᵀ"),
        ("precision", "13/4 3\n3 21/4"),
        ("information", "8 11"),
        ("covariance", "4/129 [21 −12; −12 13]"),
        ("covariance", "0.65 -0.37 -0.37 0.40"),
        *[("mean", t) for t in ("(144, 188)/129", "(1/129)(144, 188)", "1,12; 1,46", "1.1,1.5")],
        ("least_squares", "7/6, 3/2"),
        ("squared_error", "2"),
        ("log_likelihood", "-3.757"),
        ("penalty", "1/4"),
        ("log_evidence", "−5.706"),
    ],
)
def test_right_answers_in_the_forms_that_people_write(step, text):
    assert marked(step, text).kind == "right"


@pytest.mark.parametrize(
    ("step", "text", "more", "mistakes"),
    [
        ("predictive_variance", "2.0465", "noise_sd=1", ["noise term is missing"]),
        ("predictive_variance", "2", "noise_sd=1", ["S where S⁻¹ belongs"]),
        (
            "predictive_variance",
            "2.0",
            "noise_sd=1",
            ["S where S⁻¹ belongs", "noise term is missing"],
        ),
        ("predictive_variance", "1.745", "noise_sd=1", ["the square root is taken"]),
        ("predictive_variance", "1.062", "noise_sd=0.5", ["σ is added where σ² belongs"]),
        ("curve_variance", "393/129", "noise_sd=1", ["the noise term is added"]),
        ("precision", "7 3 3 9", "noise_sd=1", ["S where S⁻¹ belongs"]),
        ("precision", "3.5 3 3 5.5", "noise_sd=1", ["the prior SD where"]),
        ("precision", "6.25 6 6 10.25", "noise_sd=0.5", ["σ where σ² belongs"]),
        ("precision", "1 0.75 0.75 1.5", "noise_sd=0.5", ["σ² is on the wrong side of a fraction"]),
        ("precision", "3.25 3 3 5.25", "noise_sd=0.5", ["the scaling by σ² is missing"]),
        ("covariance", "3.25 3 3 5.25", "noise_sd=1", ["A where A⁻¹ belongs"]),
        ("mean", "(144, 188)/129", "noise_sd=1&prior_mean=1", ["the prior mean is left out"]),
        ("mean", "7/6 3/2", "noise_sd=1", ["the prior is left out"]),
        (
            "information",
            "8 11",
            "noise_sd=1&prior_mean=1",
            ["the prior is left out", "the prior mean is left out"],
        ),
        ("squared_error", "2/3", "noise_sd=1", ["divided by N"]),
        ("log_likelihood", "-1", "noise_sd=1", ["the constant term is missing"]),
        ("log_likelihood", "-4.757", "noise_sd=1", ["the ½ before the squares"]),
        ("log_evidence", "-2.478", "noise_sd=1", ["base 10"]),
        ("penalty", "16", "noise_sd=0.5", ["upside down"]),
        ("penalty", "1/8", "noise_sd=0.5", ["σ where σ² belongs", "the prior SD where"]),
    ],
)
def test_every_mistake_that_gives_the_answer_is_named(step, text, more, mistakes):
    verdict = marked(step, text, more)
    assert verdict.kind == "mistaken"
    assert all(any(words in name for name in verdict.mistakes) for words in mistakes)
    assert all(name in verdict.text for name in verdict.mistakes)


def test_two_mistakes_at_once_are_named():
    verdict = marked("precision", "10 6 6 14", "noise_sd=0.5")
    assert verdict.mistakes == ("S where S⁻¹ belongs, and σ where σ² belongs",)


@pytest.mark.parametrize("text", ["3", "3.1", "3.02", "17", "-3.05", "0", "1e308", "0e999999"])
def test_other_numbers_are_wrong(text):
    assert marked("predictive_variance", text).kind == "wrong"


@pytest.mark.parametrize(
    ("step", "text", "cause"),
    [
        ("mean", "", "Type a number"),
        ("mean", "1.1", "needs 2 numbers, and you typed 1"),
        ("gram", "3 3 5", "4 numbers, row by row"),
        ("mean", "1, two", '"two" is not a number'),
        ("penalty", "1/0", "divides by zero"),
        ("mean", "(1, 2)/0", "divides by zero"),
        ("penalty", "1,234", "could be 1.234 or 1234"),
        ("penalty", "1" * 3000, "at most 2,000"),
    ],
)
def test_an_unreadable_answer_is_told_why(step, text, cause):
    verdict = marked(step, text)
    assert verdict.kind == "unreadable"
    assert cause in verdict.text


def test_a_step_without_a_value_or_a_name_is_refused():
    with pytest.raises(Undefined, match="no evidence"):
        check(Analysis(State.parse("prior_sd=flat")), "log_evidence", "1")
    with pytest.raises(InputError, match="not a step"):
        marked("analysis", "1")
