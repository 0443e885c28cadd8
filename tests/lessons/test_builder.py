"""An author's own folder: what is built from it, and how mistakes in it are reported."""

import re
import threading
from html import unescape
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest

from blr_app.state.names import STEPS
from blr_app.state.plots import PLOTS
from blr_site.build.output import write
from blr_site.command import main
from blr_site.course.numbers import QUANTITIES
from blr_site.course.pages import course_files
from blr_site.course.watch import Watch
from blr_site.errors import BuildError
from blr_site.server import listen
from tests.app.driver import elements
from tests.lessons.course import DOCS, write_example

FIGURE = "::: figure n=5\nA caption.\n:::\n"


def page(folder, text):
    (folder / "a.md").write_text(f"# Title\n\n## Section\n\n{text}", "utf-8")
    return course_files(folder)["lessons/a.html"].decode()


def test_the_example_in_the_docs_builds_with_numbers_from_its_table(tmp_path):
    files = course_files(write_example(tmp_path))
    design, y = np.vander([1, 2, 3, 4], 2, increasing=True), np.array([2.1, 3.8, 6.3, 7.9])
    slopes = [
        np.linalg.solve(design[:n].T @ design[:n] + np.eye(2) / 400, design[:n].T @ y[:n])[1]
        for n in (4, 2)
    ]
    html = files["lessons/springs.html"].decode()
    assert f"The slope is {slopes[0]:.2f}." in html
    assert f"it is {slopes[1]:.2f}." in html
    assert "data=lessons/springs.csv" in html
    assert {name for name in files if name.startswith("lessons/")} == {
        f"lessons/{name}" for name in ("index.html", "springs.html", "springs.csv")
    }


def test_the_docs_list_every_name_that_an_author_can_use():
    for page, names in (
        (DOCS, {*QUANTITIES} - {*STEPS}),
        (DOCS.with_name("embedding.md"), {*PLOTS}),
        (DOCS.with_name("working.md"), {*STEPS}),
    ):
        assert names <= set(re.findall(r"`(\w+)", page.read_text("utf-8")))


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("::: figure prior_sdd=1\n:::", 5, "Did you mean prior_sd"),
        ("::: figure n=500\n:::", 5, "the data have 100 rows"),
        ("::: figure prior_cov=1,2,2,1\n:::", 5, "prior_cov"),
        ("::: figure only=ladder\n:::", 5, "needs assumptions among the views"),
        ("::: figure data=gone.csv\n:::", 5, 'no file "gone.csv"'),
        ("::: figure data=../secret.csv\n:::", 5, "outside the folder"),
        ("::: figure data=t.csv&target=z\n:::", 5, '"z"'),
        ("::: figur n=1\n:::", 5, "not a kind of block"),
        (f"::: figure n=1\n\n{FIGURE}", 7, "starts inside another"),
        (f"{FIGURE}\nOne\ntwo [three](set:noise_sd=-1)", 10, "noise_sd needs"),
        (f"{FIGURE}\n[three](set:n=1 & seed=2)", 9, "no spaces"),
        (f"{FIGURE}\n{{{{ mean[2] }}}}", 9, "not one number"),
        (f"{FIGURE}\n{{{{ maen }}}}", 9, "the names are"),
        (f"{FIGURE}\n{{{{ log_evidence @ prior_sd=flat }}}}", 9, "no evidence"),
        ("[three](set:n=3)", 5, "needs a ::: figure"),
        ("One\ntwo $\\frac{a}$", 6, "formula cannot be read"),
        ("| a |\n| - |\n| b |\n| $\\alpa$ |", 8, "alpa"),
        ("$$ \\begin{foo} a \\end{foo} $$", 5, "foo"),
        ("$\\href{https://example.org}{a}$", 5, "href"),
        ("$$ a = b\n\nMore.", 5, "not closed"),
        ("::: exercise x=0&y=1\n:::", 5, "needs the step"),
        ("::: exercise question=median\n:::", 5, "question needs one of"),
        ("::: exercise question=least_squares&x=0&y=1\n:::", 5, "no single answer"),
        ("::: choice\nWhich?\n\n- [ ] a\n- [ ] b\n:::", 5, "a right one"),
        ("::: choice\nWhich?\n\n- [x] a\n- b\n:::", 9, "An option starts with"),
        ("::: guess\nWhich?\n:::", 5, "list of options"),
        ("![A spring](spring.png)", 5, 'no file "spring.png"'),
        ("[Next](b.md)", 5, 'no file "b.md"'),
        ("::: figure n=5\nA caption.\n\n## Next\n\nWords.", 5, "not closed"),
        ("::: guess\nWhich?\n\n- [x] a\n- [ ] b\n\nWords. :::\n", 5, "not closed"),
        ("Words.\n\n```\ncode\n\n## Next\n", 7, "not closed"),
        (f"{FIGURE}\n$w = {{{{ mean[1]:.2f }}}}$", 9, "inside a formula"),
        (f"{FIGURE}\n$$ N = {{{{ n }}}} $$", 9, "inside a formula"),
        (f"{FIGURE}\nIt is {{{{ mean[1] }}.", 9, "not closed"),
        (f"{FIGURE}\n![{{{{ n }}}} points](t.csv)", 9, "image's description"),
        ("It is $ \\sigma $.", 5, "no space just inside"),
        ("| a | b |\n| - | - |\n| $p(y|w)$ | c |", 7, "more cells"),
        ("Words.\n[Up](#sectoin)", 6, "no heading #sectoin. It has #section."),
        ("[Up](a.md#gone)", 5, "no heading #gone"),
        ("".join(f"{'  ' * i}- a\n" for i in range(10)), 14, "nested too deeply"),
        ("::: choice\nWhich?\n\n- [x] a\n- [ ] a\n:::", 8, "are the same"),
        ("::: exercise question=mean&n=13\n:::", 5, "has 13 rows"),
        ("::: exercise question=mean&n=3&basis=gaussian&count=2\n:::", 5, "not its formula"),
        ("::: exercise question=mean&x=0,1,5&y=1,3,4&scale=standard\n:::", 5, "standard units"),
        ("::: exercise question=least_squares&x=7000001,7000002&y=1,3\n:::", 5, "six digits"),
        ("::: exercise question=mean&x=0,1&y=1,3&y_sd=1,2\n:::", 5, "error bars"),
        ("::: homework\n:::\n::: exercise question=mean&n=3\n:::", 7, "needs x and y"),
        ("::: homework\n:::", 5, "needs an exercise"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(tmp_path, text, line, message):
    (tmp_path / "t.csv").write_text("x,y\n1,2\n2,3\n3,5\n")
    with pytest.raises(BuildError) as raised:
        page(tmp_path, text)
    assert str(raised.value).startswith(f"{tmp_path / 'a.md'}:{line}: ")
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "a.md:1: A lesson starts"), (b"# A\n\ncaf\xe9", "a.md:3: This is not UTF-8")],
)
def test_the_command_stops_at_a_mistake_and_writes_nothing(tmp_path, content, message):
    (tmp_path / "a.md").write_bytes(content)
    with pytest.raises(SystemExit, match=message):
        main(["build", "--lessons", str(tmp_path), "--out", str(tmp_path / "out")])
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "text",
    [
        r"$\frac{{n}}{2} + x^{{ab}}$ costs $5, in C:\temp, and \{\{ n \}\} is {{ not closed",
        f"{FIGURE}\n[Up](#section), [the figure](a.md#figure_1), [top](#) and [out](../a.html#b)",
        "## Café\n\n[Here](#café)\n\n:::: guess\nWhich?\n\n- [x] a\n- [ ] b\n\n  ::::",
        "| a | b |\n| - | - |\n| \\|a\\| |\n\n```\n::: figure\n```\n\n- ```\n  a\n\n  ```",
        "".join(f"{'  ' * i}- a\n" for i in range(9)),
        "::: exercise question=penalty&n=50&basis=gaussian\n:::",
        "::: exercise question=mean&n=50&views=table,exercise\n:::",
        "::: exercise question=least_squares&x=0,1,5&y=1,3,4&scale=standard\n:::",
        "::: exercise question=log_evidence&n=5&basis=polynomial,fourier&count=1\n:::",
        "::: exercise question=predictive_variance&data=t.csv\n:::",
        "::: figure data=t.csv&basis=polynomial&views=data,evidence,ridge,assumptions,table\n:::",
    ],
)
def test_what_only_looks_like_a_mistake_builds(tmp_path, text):
    (tmp_path / "t.csv").write_text("x,y\n1,2\n2,3\n3,5\n4,4\n5,8\n6,7\n")
    assert "</main>" in page(tmp_path, text)


def test_a_folder_without_lessons_is_refused(tmp_path):
    with pytest.raises(BuildError, match="holds no lesson"):
        course_files(tmp_path)
    with pytest.raises(BuildError, match="is not a folder"):
        course_files(tmp_path / "absent")


def test_odd_text_stays_text(tmp_path):
    odd = '</main><script>go()</script> <b onclick="x"> {% if %} costs $5 and $10 & more'
    html = page(tmp_path, f"{odd}\n\n$\\text{{<img src=x>}}$ [a](javascript:go()) `{{{{ n }}}}`")
    found = elements(html)
    assert [tag for tag, _ in found if tag in ("script", "img", "b")] == ["script", "script", "img"]
    assert not any("javascript" in attributes.get("href", "") for _, attributes in found)
    assert "{% if %} costs $5 and $10 & more" in unescape(html)
    assert "<code>{{ n }}</code>" in html


def test_only_the_files_that_lessons_name_are_published_and_links_follow_them(tmp_path):
    (tmp_path / "my images").mkdir()
    for name in ("my images/a b.png", "sheet.pdf", "solutions.pdf", "_draft.md", "README.md"):
        (tmp_path / name).write_bytes(b"bytes")
    (tmp_path / "10-last.md").write_bytes(b"\xef\xbb\xbf# Last\r\n\r\n## The end\r\n")
    (tmp_path / "2-first.md").write_text(
        "# First\n\n![A](<my images/a b.png>) [Sheet](sheet.pdf) [On](10-last.md#the-end)"
    )
    files = {k[8:]: v for k, v in course_files(tmp_path).items() if k.startswith("lessons/")}
    assert set(files) == {"index.html", "first.html", "last.html", "my images/a b.png", "sheet.pdf"}
    assert files["index.html"].index(b"first.html") < files["index.html"].index(b"last.html")
    assert b'src="my%20images/a%20b.png"' in files["first.html"]
    assert b'href="last.html#the-end"' in files["first.html"]
    assert b'id="the-end"' in files["last.html"]


def test_a_served_lesson_follows_edits_and_shows_mistakes(tmp_path):
    lesson, out = write_example(tmp_path) / "1-springs.md", tmp_path / "_site"
    watch = Watch(tmp_path, out)
    watch.files = {"blr.js": b"kept"} | course_files(tmp_path)
    write(watch.files, out)
    with listen(out, 0, watch.refresh) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def get(path="lessons/springs.html"):
            address = f"http://127.0.0.1:{server.server_port}/{path}"
            try:
                return build_opener(ProxyHandler({})).open(address).read().decode()
            except HTTPError as error:
                return error.read().decode()

        (tmp_path / "springs.csv").write_text("load,stretch\n1,5\n2,10\n3,15\n")
        assert "The slope is 4.99." in get()
        text = lesson.read_text("utf-8")
        lesson.write_text(text.replace("set:n=2", "set:nn=2"), "utf-8")
        assert "1-springs.md:11: " in get()
        lesson.write_text(text.replace("Four weighings", "Three weighings"), "utf-8")
        assert "Three weighings" in get()
        assert get("blr.js") == "kept"
        server.shutdown()
