"""Works through each lesson as a student does: every guess, every phrase and every exercise."""

import numpy as np
import pytest
from playwright.sync_api import expect

from blr_app.analysis.results import results
from blr_app.state import State
from blr_app.state.transition import arrive
from blr_site.build.contents import site_files
from blr_site.build.output import write
from tests.app.driver import Driver
from tests.browser.explorer import Explorer
from tests.browser.hosting import hosted
from tests.lessons.by_hand import solve, typed
from tests.lessons.course import write_example

PAGES = "likelihood priors posterior prediction two-pictures assumptions evidence"
PAGES += " kernels analysis groups outliers"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
_ALL_LIVE = "!document.querySelector('blr-figure:not([data-status=live])')"
_TOPS = "[...document.querySelectorAll('h2, .task, .turn')].map((each) => each.offsetTop)"

# Some 130 options are too many to aim the pointer at, so a click on each label stands in for it.
_REPLIES = """(task) => [...task.querySelectorAll(".option label")].map((label) => {
  label.click();
  const seen = [...task.querySelectorAll(".why")].filter((why) => why.checkVisibility());
  return seen.map((why) => (label.parentNode.contains(why) ? why.innerText.trim() : "elsewhere"));
})"""


def start(page, address):
    """Open a lesson, and check that nothing in it moves as its figures arrive."""
    held = []
    page.route("**/blr.js*", lambda route: held.append(route))
    page.goto(address, wait_until="commit")
    page.wait_for_function("document.readyState !== 'loading' && document.styleSheets.length > 1")
    page.evaluate("document.fonts.load('1em STIX2')")
    before = page.evaluate(_TOPS)
    (script,) = held
    script.continue_()
    page.unroute("**/blr.js*")
    page.wait_for_function(_ALL_LIVE)
    page.locator("blr-figure [aria-busy=true]").first.wait_for(state="detached")
    np.testing.assert_allclose(page.evaluate(_TOPS), before, atol=3)
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def choose_each_option(page):
    for task in page.get_by_role("radiogroup").all():
        expect(task.locator(".why:visible, .reveal:visible")).to_have_count(0)
        replies = task.evaluate(_REPLIES)
        assert all(len(seen) == 1 for seen in replies)
        verdicts = sorted(seen[0].split(".")[0] for seen in replies)
        assert verdicts == ["Not so"] * (len(replies) - 1) + ["Right"]


def follow(page, phrase):
    figure = Explorer(page, page.locator(f"{phrase.get_attribute('href')} blr-figure"))
    wanted = arrive(State.parse(phrase.get_attribute("data-state")), None)
    phrase.click()
    found, expected = figure.results(), results(wanted)
    assert figure.element.evaluate("figure => figure.state") == wanted.state.text
    np.testing.assert_allclose(found["mean"], expected["mean"], rtol=1e-4, atol=1e-9)
    expect(figure.element).to_be_in_viewport(ratio=0.5)
    if "data" not in wanted.state.views or "mean" in wanted.state.hide:
        return
    if wanted.data.inputs[1:]:  # Each group may have a curve. They must be those drawn natively.
        marks = Driver(wanted.state.text).figure.canvases["data"].charts["data"].marks
        curves = [mark for mark in marks if mark.kind == "lines"]
        assert curves
        for mark in curves:
            drawn = figure.drawn("data", mark.renderer.name)
            np.testing.assert_allclose(drawn["ys"][0], mark.columns["ys"][0], rtol=1e-3)
    else:
        curve = figure.drawn("data", "mean")
        heights = wanted.curve(curve["xs"][0][:, None]).mean
        size = max(1, np.abs(wanted.data.ranges[-1]).max() / 10)
        near = np.abs(heights) < 10 * size  # A curve that leaves the plot is clipped.
        np.testing.assert_allclose(curve["ys"][0][near], heights[near], atol=2e-3 * size)


def answer(exercise):
    box, verdict = (
        exercise.element.locator("#exercise-answer"),
        exercise.element.locator(".verdict"),
    )
    right = solve(exercise.state["question"], exercise.element.locator("li").all_inner_texts())
    box.fill(typed(1.3 * right))
    box.press("Enter")
    expect(verdict).to_contain_text("Not right")
    box.fill(typed(right))
    exercise.element.get_by_role("button", name="Check", exact=True).click()
    expect(verdict).to_have_text("Right.")
    return right


@pytest.mark.parametrize("name", PAGES.split())
def test_a_student_works_through_a_lesson(new_page, site_url, axe, name):
    options = {"priors": PHONE, "prediction": PHONE, "evidence": {"color_scheme": "dark"}}
    page = new_page(**options.get(name, {}))
    start(page, f"{site_url}lessons/{name}.html")
    choose_each_option(page)
    phrases = page.locator(".text .phrase").all()
    assert len(phrases) >= 5
    for phrase in phrases:
        follow(page, phrase)
    if options.get(name) is PHONE:
        page.get_by_role("button", name="Back to the text").click()
        expect(phrases[-1]).to_be_in_viewport()
    exercises = [Explorer(page, each) for each in page.locator(".exercise blr-figure").all()]
    answers = [answer(exercise) for exercise in exercises]
    if exercises:
        exercises[0].press("Fresh numbers")
        before, answers[0] = answers[0], answer(exercises[0])
        assert typed(answers[0]) != typed(before)
        exercises[-1].press("Show the working")
        worked = exercises[-1].element.locator(".asked").text_content().replace("−", "-")
        assert f"{np.ravel(answers[-1])[-1]:.5g}" in worked
    assert axe(page) == []


def test_lesson_six_says_where_each_assumption_is_used_without_javascript(new_page, site_url):
    page = new_page(java_script_enabled=False)
    page.goto(f"{site_url}index.html")
    page.get_by_role("link", name="Lessons").click()
    page.get_by_role("link", name="The four assumptions").click()
    lines = {"independence": 1, "normality": 2, "linearity": 3, "constant variance": 4}
    for assumption, line in lines.items():
        task = page.get_by_role("radiogroup", name=f"line at which {assumption}")
        task.get_by_role("radio").nth(4).check()
        expect(task.locator(".why:visible")).to_contain_text("Not so.")
        task.get_by_role("radio").nth(line - 1).check()
        expect(task.locator(".why:visible")).to_contain_text("Right.")
    page.get_by_role("link", name="When σ and η").click()
    expect(page.locator(".exercise").first.locator(".givens")).to_contain_text("σ = 2")
    expect(page.locator(".reveal:visible")).to_have_count(0)
    page.emulate_media(media="print")
    expect(page.locator(".reveal:visible")).to_have_count(4)
    expect(page.locator(".masthead")).to_be_hidden()


def test_brackets_stretch_around_a_matrix_and_the_front_page_is_accessible(page, site_url, axe):
    page.goto(f"{site_url}lessons/index.html")
    assert axe(page) == []
    page.route("**/blr.js*", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.get_by_role("link", name="Noisy data").click()
    page.wait_for_url("**/likelihood.html")
    assert page.evaluate("document.fonts.load('1em STIX2').then((faces) => faces.length)") == 1
    matrix = page.locator("mtable").first
    bracket = matrix.locator("xpath=preceding-sibling::*[1]")
    assert bracket.bounding_box()["height"] > 0.9 * matrix.bounding_box()["height"] > 60


def test_the_lesson_in_the_docs_runs_from_an_authors_own_folder(page, watch, tmp_path):
    write(site_files(write_example(tmp_path)), tmp_path / "public")
    with hosted(tmp_path / "public") as url:
        watch.allow_origin(url)
        start(page, f"{url}lessons/springs.html")
        figure = Explorer(page, page.locator(".live blr-figure"))
        np.testing.assert_allclose(figure.drawn("data", "points")["y"], [2.1, 3.8, 6.3, 7.9], 1e-6)
        page.get_by_role("link", name="two weighings").click()
        assert f"it is {figure.results()['mean'][1]:.2f}." in page.locator("main").inner_text()
        page.get_by_role("link", name="Reset figure 1").click()
        assert figure.results()["n"] == 4
        answer(Explorer(page, page.locator(".exercise blr-figure")))
