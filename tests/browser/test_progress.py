"""What a student has done lasts on the device, and homework goes from the page to a gradebook."""

import csv

import pytest
from playwright.sync_api import expect

from blr_site.command import main
from blr_site.course.pages import course_files
from tests.browser.explorer import Explorer
from tests.lessons.by_hand import solve, typed

EXERCISE = "::: exercise question=mean&x=0,1,2&y=1,3,4&prior_sd=2&noise_sd=0.5\n{}\n:::\n\n"
CHOICE = "::: choice\n{}\n\n- [{}] {}\n- [{}] {}\n:::\n\n"
LESSON = EXERCISE.format("Find it.") + CHOICE.format("Wich?", " ", "This", "x", "That")
EDITED = (
    CHOICE.format("A new question?", "x", "Yes", " ", "No")
    + CHOICE.format("Which?", " ", "This", "x", "That")
    + EXERCISE.format("Find the mean.")
)
REFUSE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Refused", "SecurityError"); },
})"""


@pytest.fixture
def publish(page, tmp_path):
    """Put a course of one lesson in the place of the site's own."""

    def build(text):
        (tmp_path / "one.md").write_text(f"# One\n\n## Tasks\n\n{text}", "utf-8")
        files = course_files(tmp_path)

        def serve(route):
            name = "lessons/" + route.request.url.rpartition("/")[2]
            route.fulfill(body=files[name], content_type="text/html")

        page.context.route("**/lessons/*.html", serve)

    return build


def exercises(page):
    return [Explorer(page, each) for each in page.locator(".exercise blr-figure").all()]


def givens(exercise):
    exercise.results()
    return exercise.element.locator(".givens li").all_inner_texts()


def answer(exercise, factor=1):
    text = typed(factor * solve(exercise.state["question"], givens(exercise)))
    exercise.element.locator("#exercise-answer").fill(text)
    exercise.element.locator("#exercise-answer").press("Enter")
    expect(exercise.element.locator(".verdict")).to_contain_text("Right" if factor == 1 else "Not")
    return text


def test_work_outlasts_a_reload_and_an_edit_until_one_press_clears_it(page, site_url, publish, axe):
    publish(LESSON)
    page.goto(f"{site_url}lessons/one.html")
    (exercise,) = exercises(page)
    written = givens(exercise)
    exercise.press("Fresh numbers")
    fresh, text = givens(exercise), answer(exercise)
    assert fresh != written
    page.get_by_role("radio", name="That").check()
    front = page.context.new_page()
    front.goto(f"{site_url}lessons/index.html")
    expect(front.locator(".tally")).to_have_text("Done")

    publish(EDITED)
    front.reload()
    expect(front.locator(".tally")).to_have_text("2 of 3 right")
    assert axe(front) == []
    page.reload()
    expect(exercise.element.locator(".verdict")).to_have_text("Right.")
    expect(exercise.element.get_by_role("textbox")).to_have_value(text)
    assert givens(exercise) == fresh
    expect(page.get_by_role("radio", checked=True)).to_have_accessible_name("That")

    front.get_by_role("button", name="Clear all my answers").click()
    expect(front.locator(".tally")).to_have_text("")
    expect(page.get_by_role("radio", checked=True)).to_have_count(0)
    expect(exercise.element.get_by_role("textbox")).to_have_value("")
    assert givens(exercise) == written
    assert front.evaluate("localStorage.length") == 0
    front.get_by_role("button", name="Undo").click()
    expect(front.locator(".tally")).to_have_text("2 of 3 right")
    expect(exercise.element.get_by_role("textbox")).to_have_value(text)


def test_a_lesson_works_where_storage_is_refused(page, site_url, publish):
    publish(LESSON)
    page.add_init_script(REFUSE)
    page.goto(f"{site_url}lessons/one.html")
    answer(*exercises(page))
    page.get_by_role("radio", name="That").check()
    expect(page.locator(".why:visible")).to_have_text("Right.")
    expect(page.locator(".text.progress")).to_contain_text("This browser keeps nothing")


def test_homework_goes_from_a_name_to_a_gradebook(page, site_url, tmp_path, axe):
    def start(name):
        page.get_by_label("Your name or student number").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator(".student")).to_contain_text(f"the problems for {name}.")
        return [givens(exercise) for exercise in exercises(page)]

    def hand_in():
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save the file to hand in").click()
        saved.value.save_as(tmp_path / "in" / saved.value.suggested_filename)

    page.goto(f"{site_url}lessons/index.html")
    page.get_by_role("link", name="Practice homework").click()
    expect(page.locator(".givens:visible")).to_have_count(0)
    expect(page.locator("main")).to_contain_text("suits practice, and not examination")
    first = start("Zoë 0123")
    expect(page.get_by_role("button", name="Show the working")).to_have_count(0)
    *most, last = exercises(page)
    for place, exercise in enumerate(most):
        answer(exercise, 1.3 if place == 1 else 1)
    page.get_by_role("radio", name="The variance of the noise").check()
    assert axe(page) == []
    assert start("=1+1") != first
    hand_in()
    assert start("Zoë 0123") == first
    page.reload()
    expect(most[0].element.locator(".verdict")).to_have_text("Right.")
    last.element.get_by_role("textbox").fill(typed(solve("log_evidence", first[-1])))
    hand_in()  # With the last answer typed, and not yet checked.

    main(["mark", str(tmp_path / "in"), "--out", str(tmp_path / "grades.csv")])
    rows = list(csv.reader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines()))
    assert [row[:9] for row in rows[1:]] == [["'=1+1", *"06000000"], ["Zoë 0123", *"56101111"]]


def test_the_walk_back_by_keyboard_outlasts_a_reload(page, site_url, publish, axe):
    publish(LESSON)
    page.goto(f"{site_url}lessons/one.html")
    answer(*exercises(page), factor=1.37)
    for step, text in (("the precision A", "12.25 12; 12 20.25"), ("the linear term b", "32 45")):
        expect(page.get_by_label(f"What did you get for {step}?")).to_be_visible()
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")
        page.keyboard.type(f"{text}\n")
    page.get_by_label("What did you get for Ψᵀy?").fill("8 11")
    page.keyboard.press("Enter")
    expect(page.locator(".finding")).to_contain_text("went wrong is the linear term b")
    assert axe(page) == []
    page.reload()
    expect(page.locator(".finding")).to_contain_text("went wrong is the linear term b")
