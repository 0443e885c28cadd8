"""`blr-explorer mark`, on the homework in the docs."""

import csv
import json
import re

import pytest

from blr_app.teaching.exercise import givens
from blr_app.teaching.homework import assigned
from blr_app.teaching.working import Working
from blr_site.command import main
from blr_site.course.handed_in import FORMAT
from blr_site.course.marking import homework_in
from tests.lessons.by_hand import solve, typed
from tests.lessons.course import DOCS


@pytest.fixture
def course(tmp_path):
    text = DOCS.with_name("homework.md").read_text("utf-8")
    (tmp_path / "week-3.md").write_text(re.search(r"(?s)```markdown\n(.*?)```", text)[1], "utf-8")
    (tmp_path / "in" / "sub").mkdir(parents=True)
    return tmp_path


def posed(course, student):
    exercise = homework_in(course, None).exercises[0]
    analysis = assigned(exercise["analysis"], student, exercise["keys"][0])
    return analysis.state, [f"{g.symbol} = {g.text}" for g in givens(Working(analysis))]


def hand_in(course, name, student, answer=None, option=0, **changes):
    exercise, choice = homework_in(course, None).exercises
    state, shown = posed(course, student)
    state = state.changed({"answer": answer or typed(solve("mean", shown))})
    answers = [
        {"keys": exercise["keys"], "state": state.text},
        {"keys": choice["keys"], "option": choice["options"][option]["key"]},
    ]
    content = {"format": FORMAT, "homework": "week-3", "student": student, "answers": answers}
    (course / "in" / name).write_text(json.dumps(content | changes))


def mark(course):
    paths = [course / "in" / name for name in ("grades.csv", "key.csv")]
    options = f"--out={paths[0]}", f"--key={paths[1]}", f"--lessons={course}"
    main(["mark", str(course / "in"), *options])
    return [list(csv.DictReader(path.read_text("utf-8-sig").splitlines())) for path in paths]


def test_a_name_sets_the_numbers_for_good(course):
    assert posed(course, " ada  LOVELACE") == posed(course, "Ada Lovelace")
    assert len({tuple(posed(course, str(number))[1]) for number in range(20)}) == 20
    assert posed(course, "Ada Lovelace")[1][:2] == ["x = (−2, 2, 3)", "y = (−1, 3, 6)"]


def test_marking_builds_no_lesson_but_the_homework(course):
    (course / "draft.md").write_text("# Draft\n\n::: figure no_such_key=1\n:::\n")
    hand_in(course, "a.json", "Ada")
    assert mark(course)[0][0]["score"] == "2"


def test_the_gradebook_and_the_key(course, capsys):
    hand_in(course, "a.json", "Ada")
    hand_in(course, "sub/a.json", "ADA", option=1)
    hand_in(course, "=b.json", '=HYPERLINK("x")', answer="@SUM(1, 2)")
    mark(course)
    grades, key = mark(course)  # Its own files, from the first time, are not taken for homework.
    assert capsys.readouterr().err == ""
    assert [(row["student"], row["score"], row["out_of"]) for row in grades] == [
        ('\'=HYPERLINK("x")', "1", "2"),
        ("Ada", "2", "2"),
        ("ADA", "1", "2"),
    ]
    assert grades[1]["notes"] == "2 files have this name"
    assert not any(re.match(r"\s*[=+@-]", cell) for row in grades + key for cell in row.values())
    numbers = key[2]["answer"].replace("−", "-")
    assert numbers == typed(solve("mean", posed(course, "Ada")[1]))
    assert [row["answer"] for row in key[1::2]] == ["It narrows it"] * 2


def test_each_bad_file_is_reported_by_name_and_the_rest_are_marked(course, capsys):
    hand_in(course, "good.json", "Ada")
    good = (course / "in" / "good.json").read_text()
    bad = {
        "cut.json": good[:99],
        "copied.json": good.replace("Ada", "Bob"),
        "easier.json": re.sub(r"noise_sd=[\d.]+", "noise_sd=1", good),
        "state.json": good.replace("noise_sd=", "noise="),
        "other.json": good.replace("week-3", "week-4"),
        "nameless.json": good.replace("Ada", " "),
        "number.json": good.replace('"Ada"', "7"),
        "list.json": "[]",
        "deep.json": "[" * 100_000,
        "empty.json": "",
        "large.json": good + " " * 1_000_000,
    }
    for name, text in bad.items():
        (course / "in" / name).write_text(text)
    (course / "in" / "essay.pdf").write_bytes(b"%PDF\xff\xfe")
    grades, _ = mark(course)
    reported = re.findall(r"Not marked: '(.*?)'\. \w", capsys.readouterr().err)
    assert set(reported) == {*bad, "essay.pdf"}
    assert [(row["file"], row["score"]) for row in grades] == [("good.json", "2")]


def test_a_reworded_homework_is_marked_and_a_changed_problem_is_left_empty(course):
    hand_in(course, "a.json", "Ada")
    path = course / "week-3.md"
    text = path.read_text("utf-8").replace("Find", "Give").replace("What does", "What will")
    path.write_text(text + "\n::: exercise question=gram&x=0,1&y=1,2\n:::\n", "utf-8")
    (row,), _ = mark(course)
    assert [row[f"score_{i}"] for i in (1, 2, 3)] == ["1", "1", ""]
    assert "3: not marked" in row["notes"]


def test_a_folder_without_answers_writes_nothing(course):
    with pytest.raises(SystemExit, match="holds no answers"):
        mark(course)
    assert not list(course.rglob("*.csv"))
