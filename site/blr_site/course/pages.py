"""A course as files of the site."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from blr_site.build import tools
from blr_site.course import syntax
from blr_site.course.figures import FOLDER
from blr_site.course.folder import Folder
from blr_site.course.handed_in import FORMAT
from blr_site.course.lesson import Lesson, check_links
from blr_site.course.maths import typeset
from blr_site.course.source import read
from blr_site.pyodide.archive import Files

COURSE = tools.HERE / "lessons"
_WEB = tools.HERE / "web" / "lessons"
TEMPLATES = Environment(
    loader=FileSystemLoader([_WEB, _WEB.parent]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def lessons_in(folder: Folder) -> list[Lesson]:
    sources = [read(path) for path in folder.pages]
    for source in sources:
        syntax.check(source)
    typeset(sources)
    lessons = [Lesson(source, folder) for source in sources]
    check_links(lessons)
    return lessons


def course_files(root: Path | None = None) -> Files:
    """The pages of the lessons in a folder, or of our own course, with all that they use."""
    folder = Folder(root or COURSE)
    found = lessons_in(folder)
    front = next((lesson for lesson in found if lesson.page == "index.html"), None)
    course = [lesson for lesson in found if lesson is not front and not lesson.homework]
    sheets = [lesson for lesson in found if lesson.homework]
    listing = TEMPLATES.get_template("front.html")
    pages = {"index.html": listing.render(front=front, course=course, sheets=sheets)}
    for sheet in sheets:
        page = TEMPLATES.get_template("homework.html")
        pages[sheet.page] = page.render(lesson=sheet, format=FORMAT)
    for place, lesson in enumerate(course):
        pages[lesson.page] = TEMPLATES.get_template("lesson.html").render(
            front=front, course=course, lesson=lesson, place=place
        )
    files = folder.used | {name: page.encode() for name, page in pages.items()}
    return {FOLDER + name: content for name, content in files.items()}
