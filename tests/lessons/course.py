"""The built-in course, and the example in the docs, for tests to walk through."""

import re
from functools import cache
from pathlib import Path

from blr_site.course.folder import Folder
from blr_site.course.pages import COURSE, lessons_in

DOCS = Path(__file__).parents[2] / "docs" / "writing-lessons.md"


def is_numbered(lesson):
    return lesson.page != "index.html" and not lesson.homework


@cache
def lessons():
    return [lesson for lesson in lessons_in(Folder(COURSE)) if is_numbered(lesson)]


def parts(lesson, *kinds):
    found = (p for s in lesson.scenes for p in (*s.before, s.figure, *s.after))
    return [part for part in found if part and part["kind"] in kinds]


def write_example(folder):
    """Save the docs' lesson and its table, as the docs say to."""
    for language, name in (("markdown", "1-springs.md"), ("csv", "springs.csv")):
        text = re.search(rf"```{language}\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[1]
        (folder / name).write_text(text, "utf-8")
    return folder
