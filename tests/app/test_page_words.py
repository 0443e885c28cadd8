"""What the page says where a box is mistyped, or a number does not exist."""

import re

import pytest

from blr_app.state.names import FOLDS, GROUPS, VIEWS
from tests.app.driver import Driver, RefusedError


@pytest.mark.parametrize(
    ("key", "text", "index", "message"),
    [
        ("prior_sd", "0", None, "Prior SD must be above 0."),
        ("prior_sd", "-1", 1, "Prior SD must be above 0."),
        ("noise_sd", "flat", None, "Noise SD must be a number."),
        ("noise_dof", "0", None, "Weight of the guess must be at least 0.1."),
        ("degree", "2.5", None, "Degree must be a whole number."),
        ("draws", "9999", None, "Draws must be at most 5,000."),
        ("x_range", "7", 0, "x axis must run from low to high."),
        (
            "level",
            "95",
            None,
            "Interval level must be a probability between 0 and 1, such as 0.95.",
        ),
    ],
)
def test_a_mistyped_box_is_named_by_its_label(app, key, text, index, message):
    with pytest.raises(RefusedError) as refusal:
        app.ask("type", key=key, value=text, **({} if index is None else {"index": index}))
    assert str(refusal.value) == message


def test_with_one_degree_of_freedom_scales_stand_in_for_infinite_variances():
    html = Driver("x=0,1,2&y=1,3,4&prior_sd=flat&noise=unknown&tab=predict").html()
    text = " ".join(re.sub("<[^>]*>", " ", html).split())
    assert "∞" not in text and "1 degree of freedom" in text
    # s² = 1/6, and at the mean of x the curve's squared scale is s²/3.
    assert "The weights 0.05556 25% The noise 0.1667 75% Together 0.2222 100%" in text


@pytest.mark.parametrize(
    ("state", "request_", "changes", "message"),
    [
        ("n=3", {"action": "type", "key": "n", "value": "5000"}, {"n": 5000}, "Points seen must"),
        (
            "scenario=engel&logs=income",
            {"action": "type", "key": "at", "index": 0, "value": "0"},
            {"at": 0},
            '"income" must be above 0',
        ),
        (
            "prior_cov=1,0,0,1",
            {"action": "type_matrix", "key": "prior_cov", "value": "1 2 2 1"},
            {"prior_cov": [1, 2, 2, 1]},
            "Prior covariance must be positive definite",
        ),
    ],
)
def test_a_box_is_refused_in_the_pages_words_and_a_script_in_its_own(
    state, request_, changes, message
):
    driver = Driver(state)
    with pytest.raises(RefusedError, match=f"^{message}"):
        driver.ask(**request_)
    with pytest.raises(RefusedError, match=f"^{next(iter(changes))} "):
        driver.set(**changes)


def test_no_tab_shares_its_name_with_a_view_or_a_group_of_controls():
    views = [label for each in GROUPS.values() if len(each) > 1 for label in each.values()]
    assert not GROUPS.keys() & {*views, *FOLDS.values(), VIEWS["data"]}
