"""What the course's prose claims, against the core."""

import re

import numpy as np
import pytest
from scipy import stats

from blr_app.data.sources import generator
from blr_app.state import State
from blr_app.state.transition import arrive
from blr_site.course.pages import COURSE
from tests.lessons.course import lessons, parts

PATHS = sorted(COURSE.glob("[0-9]*.md"))
QUANTILES = {
    "1.96": stats.norm.ppf(0.975),
    "4.30": stats.t.ppf(0.975, 2),
    "2.10": stats.t.ppf(0.975, 18),
}
IN_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "twenty": 20, "hundred": 100}
IN_WORDS |= {"twenty-five": 25, "second": 2, "third": 3, "twentieth": 20, "first": 1, "single": 1}


def opened(state):
    return arrive(State.parse(state), None)


def test_each_of_eleven_lessons_has_figures_guesses_and_three_exercises():
    assert len(lessons()) == 11
    for lesson in lessons():
        assert len(parts(lesson, "figure")) >= 3
        assert parts(lesson, "guess")
        assert len(parts(lesson, "exercise", "choice")) >= 3
        for question in parts(lesson, "choice", "guess"):
            assert all(option["why"] for option in question["options"])


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_decimal_in_the_prose_is_computed_or_is_a_setting_or_a_quantile(path):
    for section in path.read_text("utf-8").split("\n## "):
        settings = re.findall(r"[\d.]+", " ".join(re.findall(r"set:[^)]*|::: \w+ .*", section)))
        prose = re.sub(r"(?s)\$\$.*?\$\$|\{\{.*?\}\}|set:[^)]*|::: \w+ [^\n]*", "", section)
        prose = re.sub(r"Figures? 3\.\d+( and 3\.\d+)?", "", prose)
        settings += re.findall(r"at=([\d.]+)", section)
        for number in set(re.findall(r"\d+\.\d+", prose)) - set(settings):
            assert f"{QUANTILES[number]:.2f}" == number


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_phrase_that_names_a_number_sets_that_number(path):
    for words, changes in re.findall(r"\[([^\]]*)\]\(set:([^)]*)\)", path.read_text("utf-8")):
        values = dict(change.split("=") for change in changes.split("&"))
        for number in re.findall(r"(?<![\^\d.])[\d.]+%?", words):
            value = float(number[:-1]) / 100 if "%" in number else float(number)
            assert f"{value:g}" in [*re.split("[=&,:]", changes), "0.95"], words
        for word in IN_WORDS.keys() & words.lower().split() if "n" in values else ():
            assert int(values["n"]) == IN_WORDS[word], words


def test_the_prior_sd_does_to_the_polynomial_what_lesson_two_says():
    wide, middling = (opened(f"scenario=overfitting&prior_sd={sd}") for sd in (1e6, 10))
    grid = np.linspace(0, 1, 101)[:, None]

    def errors(fit):
        truth = np.sin(2 * np.pi * grid[:, 0])
        return np.std(fit.curve(fit.x).mean - fit.y), np.std(fit.curve(grid).mean - truth)

    assert (wide.n, wide.design.size) == (10, 10)
    assert errors(wide)[0] < errors(middling)[0]
    assert errors(wide)[1] > errors(middling)[1]


def test_with_one_point_the_mean_settles_on_the_smallest_weights_and_the_variance_does_not():
    wide, wider = (opened(f"n=1&prior_sd={sd}") for sd in (1e3, 1e5))
    smallest = np.linalg.pinv([[1, wide.x[0, 0]]]) @ wide.y
    np.testing.assert_allclose([wide.weights.mean, wider.weights.mean], [smallest] * 2, rtol=1e-5)
    np.testing.assert_allclose(wider.weights.sd, 100 * wide.weights.sd, rtol=1e-4)


def test_a_confident_wrong_prior_almost_never_catches_the_slope():
    fit = opened("n=20&prior_sd=0.05")
    assert fit.true_weights[1] / fit.prior.sd == pytest.approx(10)
    noises = 0.2 * np.random.default_rng(0).standard_normal((200, 20))
    rows, curve = fit.design.features(fit.x), generator(fit.state).curve(fit.x[:, 0])
    highs = [fit.prior.belief.condition(rows, curve + e).weights.interval()[1][1] for e in noises]
    assert max(highs) < fit.true_weights[1]


@pytest.mark.parametrize(("prior", "cubic_wins"), [("", True), ("&prior_sd=1", False)])
def test_the_cubic_has_the_most_evidence_only_under_the_wide_prior(prior, cubic_wins):
    scores = [opened(f"scenario=degree&degree={d}{prior}").log_evidence for d in range(10)]
    assert (np.argmax(scores) == 3) == cubic_wins


def test_the_figure_of_unknown_noise_takes_its_noise_sd_from_its_four_points():
    figure = opened(parts(lessons()[6], "figure")[-2]["state"])
    residuals = figure.y - np.polyval(np.polyfit(figure.x[:, 0], figure.y, 1), figure.x[:, 0])
    assert figure.noise_sd == pytest.approx(np.sqrt(residuals @ residuals / 2), abs=5e-4)


def test_lesson_six_repeats_a_hundred_points_a_thousand_times():
    for figure in parts(lessons()[5], "figure"):
        fit = opened(figure["state"])
        assert (fit.n, fit.state.repeats, fit.state.level) == (100, 1000, 0.95)
