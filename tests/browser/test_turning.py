"""From one lesson to another in one document, which must be as good as an ordinary visit."""

import re

import pytest
from playwright.sync_api import expect

from blr_site.course.pages import course_files
from tests.browser.explorer import Explorer

FILLER = "".join(f"Paragraph {number}.\n\n" for number in range(60))
CHOICE = "::: choice\nWhich?\n\n- [ ] This\n- [x] That\n:::\n\n"
FIGURE = "::: figure x=0,1&y=1,{}&prior_sd=1&noise_sd=1&views=data\n:::\n\n"
LESSONS = {
    "1-one.md": f"# One\n\n## Start\n\n{FIGURE.format(3)}## Words\n\n{FILLER}{CHOICE}"
    "[To the end](2-two.md#end)\n",
    "2-two.md": f"# Two\n\n## Start\n\n[Wider](set:prior_sd=2)\n\n{FIGURE.format(8)}"
    f"## Words\n\n{FILLER}## End\n\n{FILLER}",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for name, text in LESSONS.items():
        (folder / name).write_text(text, "utf-8")
    return course_files(folder)


@pytest.fixture
def pages(page, site_url, course):
    """The course's pages by name, which a test may change. The first lesson is open."""
    served = {name.removeprefix("lessons/"): content for name, content in course.items()}

    def serve(route):
        name = route.request.url.rpartition("/")[2].partition("#")[0]
        route.fulfill(body=served[name], content_type="text/html")

    page.context.route("**/lessons/*.html", serve)
    page.goto(f"{site_url}lessons/one.html")
    page.evaluate("window.sameDocument = true")
    return served


def is_at(page, title):
    expect(page).to_have_title(f"{title} · BLR Explorer")
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    assert re.search(rf"/{title.lower()}\.html", page.evaluate("location.href"))
    page.wait_for_function("!navigation.transition")


def mean(page):
    return Explorer(page).results()["mean"]


def test_python_stays_and_so_do_history_scrolling_focus_and_answers(page, pages, axe):
    assert mean(page) == pytest.approx([1, 1])  # [[3, 1], [1, 2]] w = [y0 + y1, y1]
    (worker,) = page.workers
    page.get_by_label("That").check()
    onward = page.get_by_role("link", name="Next Two")
    onward.focus()
    left_at = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    is_at(page, "Two")
    assert page.evaluate("[scrollY, document.activeElement === document.body]") == [0, True]
    assert mean(page) == pytest.approx([2, 3])
    page.get_by_role("link", name="Wider").click()
    expect(page.get_by_role("link", name="Wider")).to_have_attribute("aria-current", "true")
    assert not axe(page)

    page.go_back()
    is_at(page, "One")
    assert page.evaluate("scrollY") == pytest.approx(left_at, abs=2)
    assert left_at > 1000
    expect(page.get_by_label("That")).to_be_checked()
    page.go_forward()
    is_at(page, "Two")
    page.go_back()
    is_at(page, "One")
    page.get_by_role("link", name="To the end").click()
    is_at(page, "Two")
    expect(page.get_by_role("heading", name="End")).to_be_in_viewport()
    page.get_by_role("link", name="Lessons").click()
    expect(page.locator(".tally")).to_have_text("Done")
    assert page.workers == [worker]

    page.reload()
    page.go_back()
    is_at(page, "Two")


@pytest.mark.parametrize(
    "change",
    [(b"../lesson.js", b"../lesson.js?v=new"), (b'class="lesson"', b'class="other"')],
    ids=["a new build", "not a lesson"],
)
def test_a_page_that_does_not_fit_gets_a_document_of_its_own(page, pages, change):
    pages["two.html"] = pages["two.html"].replace(*change)
    page.get_by_role("link", name="Next Two").click()
    is_at(page, "Two")
    assert page.evaluate("window.sameDocument") is None
    page.go_back()
    is_at(page, "One")


def test_a_lesson_that_was_turned_to_prints_as_it_does_on_a_visit(page, pages):
    def on_paper():
        mean(page)
        page.emulate_media(media="print")
        expect(page.locator(".still .plot svg:visible")).to_have_count(1)
        picture = page.screenshot()
        page.emulate_media(media="screen")
        return picture

    page.emulate_media(color_scheme="dark")
    page.get_by_role("link", name="Next Two").click()
    is_at(page, "Two")
    turned = on_paper()
    assert page.evaluate("window.sameDocument")
    page.reload()
    assert turned == on_paper()
