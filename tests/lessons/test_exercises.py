"""The exercise view, and figures cut down with `only`."""

import re

import pytest

from blr_app.state.names import STEPS
from blr_app.state.plots import PLOTS
from tests.app.driver import Driver
from tests.lessons.by_hand import solve, typed
from tests.lessons.course import lessons, parts

SHEET = "x=0,1,2&y=1,3,4&prior_sd=2&noise_sd=0.5&views=exercise&controls="


def givens(driver):
    return listed(driver.html())


def listed(html):
    items = re.findall(r'<li><span class="\w+">(.*?)</span>(.*?)</li>', html)
    return ["".join(item) for item in items]


def verdict(driver, answer):
    driver.ask("answer", value=answer)
    return re.search(r'class="verdict (\w+)">(.*?)<', driver.html()).groups()


@pytest.mark.parametrize("place", range(11))
def test_what_an_exercise_shows_is_enough_to_solve_it_and_so_are_its_fresh_numbers(place):
    for exercise in parts(lessons()[place], "exercise"):
        driver, answers = Driver(exercise["state"]), [None]
        assert givens(driver) == listed(exercise["still"]())
        for _ in range(8):
            answer = solve(driver.state.question, givens(driver))
            assert verdict(driver, typed(answer))[0] == "right"
            assert verdict(driver, typed(1.3 * answer))[0] in ("wrong", "mistaken")
            assert typed(answer) != answers[-1]
            answers.append(typed(answer))
            driver.ask("fresh_numbers")
            assert driver.state.answer is None
        assert len(set(answers)) > 3


def test_a_mistake_is_named():
    driver = Driver(f"{SHEET}&question=precision")
    kind, text = verdict(driver, "6.25 6; 6 10.25")
    assert kind == "mistaken"
    assert "σ where σ² belongs" in text
    assert verdict(driver, "49/4 12; 12 81/4")[0] == "right"


def test_the_working_appears_on_request_and_goes_with_fresh_numbers():
    driver = Driver(f"{SHEET}&question=mean")
    assert "1.1532" not in driver.html()
    driver.set(worked=True)
    assert all(number in driver.html() for number in ("12.25", "1.1532", "1.4895"))
    driver.ask("fresh_numbers")
    assert "derivation" not in driver.html()


@pytest.mark.parametrize("question", STEPS)
def test_any_step_can_be_asked_worked_and_renewed(question):
    noise = "unknown" if question == "noise_variance" else "known"
    driver = Driver(f"{SHEET}&x2=1,0,3&probe=1,1,0&at=1,2&noise={noise}&question={question}")
    before = givens(driver)
    driver.ask("fresh_numbers")
    driver.set(worked=True)
    assert givens(driver) != before
    assert f'id="exercise-{question}"' in driver.html()


def test_a_table_has_no_fresh_numbers():
    assert "Fresh numbers" in Driver(SHEET).html()
    assert "Fresh numbers" not in Driver("scenario=cubic&views=exercise").html()


@pytest.mark.parametrize("name", PLOTS)
def test_only_keeps_one_plot_of_a_view(name):
    view = PLOTS[name].view
    scenario = {"groups": "schools", "outliers": "outlier", "models": "attitude"}.get(view)
    start = f"scenario={scenario}" if scenario else "basis=polynomial&repeats=50"
    driver = Driver(f"{start}&views={view}&only={name}")
    driver.finish()
    assert list(driver.plots()) == [name]
    assert "<table" not in driver.html()


def test_the_evidence_of_one_point_is_worked_by_its_mean_and_variance():
    state = "x=2&y=3&prior_mean=1,-1&prior_sd=2&noise_sd=2&question=log_evidence&worked=1"
    html = Driver(f"{state}&views=exercise").html()
    numbers = re.findall(r"<mn[^>]*>(.*?)</mn>", html.partition("exercise-log_evidence")[2])
    assert [n for n in numbers if n not in "12"] == [
        "−1",
        "20",
        "4",
        "24",
        "−2.508",
        "0.33333",
        "−2.8413",
    ]
    assert "exercise-precision" not in html


def test_the_givens_follow_bishops_notation_and_name_groups():
    driver = Driver(f"{SHEET}&question=mean&notation=bishop")
    assert givens(driver)[1:] == ["t = (1, 3, 4)", "φ = (1, x)", "m₀ = (0, 0)", "S₀ = 4 I", "β = 4"]
    driver = Driver("scenario=penguins&n=2&views=exercise&question=gram")
    assert "species = (Adelie, Adelie)" in givens(driver)
