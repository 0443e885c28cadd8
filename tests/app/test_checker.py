"""The checker, on x = (0, 1, 2), y = (1, 3, 4) and S = 4I, with answers worked by hand."""

import pytest

from blr_app.analysis import Analysis, Undefined
from blr_app.errors import InputError
from blr_app.state import State
from blr_app.state.names import STEPS
from blr_app.teaching.checker import check
from blr_app.teaching.mistakes import POSSIBLE, SLIPS

CASE = "x=0,1,2&y=1,3,4&prior_sd=2&at=3&probe=1,1"


def marked(step, text, more="noise_sd=1"):
    return check(Analysis(State.parse(f"{CASE}&{more}")), step, text)


@pytest.mark.parametrize(
    ("step", "text"),
    [
        *[("predictive_variance", t) for t in ("393/129", "3.05", "3,05", "3.0", " 131 / 43 ")],
        ("predictive_variance", "3.047"),
        ("predictive_variance", "3.0461"),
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
    ("step", "text", "more", "slips"),
    [
        ("predictive_variance", "2.0465", "noise_sd=1", ["no_noise_term"]),
        ("predictive_variance", "2", "noise_sd=1", ["prior_not_inverted"]),
        ("predictive_variance", "2.0", "noise_sd=1", ["prior_not_inverted", "no_noise_term"]),
        ("predictive_variance", "1.745", "noise_sd=1", ["root"]),
        ("predictive_variance", "1.062", "noise_sd=0.5", ["noise_term_sd"]),
        ("curve_variance", "393/129", "noise_sd=1", ["noise_term"]),
        ("precision", "7 3 3 9", "noise_sd=1", ["prior_not_inverted"]),
        ("precision", "3.5 3 3 5.5", "noise_sd=1", ["prior_sd"]),
        ("precision", "6.25 6 6 10.25", "noise_sd=0.5", ["noise_sd"]),
        ("precision", "1 0.75 0.75 1.5", "noise_sd=0.5", ["noise_not_inverted"]),
        ("precision", "3.25 3 3 5.25", "noise_sd=0.5", ["not_divided"]),
        ("covariance", "3.25 3 3 5.25", "noise_sd=1", ["not_inverted"]),
        ("mean", "(144, 188)/129", "noise_sd=1&prior_mean=1", ["no_prior_mean"]),
        ("mean", "7/6 3/2", "noise_sd=1", ["no_prior"]),
        ("information", "8 11", "noise_sd=1&prior_mean=1", ["no_prior", "no_prior_mean"]),
        ("squared_error", "2/3", "noise_sd=1", ["averaged"]),
        ("log_likelihood", "-1", "noise_sd=1", ["no_constant"]),
        ("log_likelihood", "-4.757", "noise_sd=1", ["no_half"]),
        ("log_evidence", "-2.478", "noise_sd=1", ["base_ten"]),
        ("penalty", "16", "noise_sd=0.5", ["upside_down"]),
        ("penalty", "1/8", "noise_sd=0.5", ["noise_sd", "prior_sd"]),
    ],
)
def test_every_slip_that_gives_the_answer_is_named(step, text, more, slips):
    verdict = marked(step, text, more)
    assert (verdict.kind, verdict.slips) == ("slip", tuple(SLIPS[slip] for slip in slips))
    assert all(name in verdict.text for name in verdict.slips)


def test_two_slips_at_once_are_named():
    verdict = marked("precision", "10 6 6 14", "noise_sd=0.5")
    assert verdict.slips == ("S where S⁻¹ belongs, and σ where σ² belongs",)


@pytest.mark.parametrize("text", ["3", "3.1", "3.04", "17", "-3.05", "0", "1e308", "0e999999"])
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


def test_each_step_has_slips_and_each_slip_a_step():
    assert list(POSSIBLE) == list(STEPS)
    assert {slip for slips in POSSIBLE.values() for slip in slips} == set(SLIPS)
