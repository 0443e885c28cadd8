"""A folder of handed-in homework as a gradebook. Every problem is set and marked afresh."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from blr_app.errors import InputError
from blr_app.exports.pieces import MARK, csv_lines, inert
from blr_app.state import State
from blr_app.state.names import STEPS
from blr_app.teaching.checker import check
from blr_app.teaching.exercise import givens
from blr_app.teaching.homework import assigned, identity
from blr_app.teaching.working import Working
from blr_app.ui.wording import number
from blr_site.course.folder import Folder
from blr_site.course.handed_in import Work, read_handed_in
from blr_site.course.lesson import Lesson, Part, is_homework
from blr_site.course.source import read
from blr_site.errors import BuildError

_CHANGED = "not marked: the file's problem is not the one that this homework sets"
_WORK = dict.fromkeys(("answer", "earlier"))


@dataclass(frozen=True)
class Marked:
    """One problem of one student. `score` is None if they answered some other problem."""

    score: int | None
    answer: str
    remark: str
    question: str
    solution: str


@dataclass(frozen=True)
class Paper:
    student: str
    file: str
    problems: list[Marked]


def homework_in(root: Path, name: str | None) -> Lesson:
    """Return the homework of this name, which may be left out if the course has only one."""
    folder = Folder(root)
    sources = filter(is_homework, map(read, folder.pages))
    sheets = {folder.pages[source.path].removesuffix(".html"): source for source in sources}
    if not sheets:
        raise BuildError(f"No lesson in {root} has a ::: homework block.")
    if name is None and len(sheets) == 1:
        (name,) = sheets
    if name not in sheets:
        raise BuildError(f"Give --homework one of {', '.join(sheets)}.")
    return Lesson(sheets[name], folder)


def mark_folder(
    folder: Path, homework: Lesson, ignored: Sequence[Path] = ()
) -> tuple[list[Paper], dict[str, str]]:
    """Return the papers in order of student, and the reason for each file that is not one."""
    if not folder.is_dir():
        raise BuildError(f"{folder} is not a folder. Put the files that were handed in into one.")
    papers, refused = [], {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_dir() or path.name.startswith(".") or path.resolve() in ignored:
            continue
        try:
            papers.append(_paper(path, name, homework))
        except InputError as error:
            refused[name] = str(error)
    return sorted(papers, key=lambda paper: identity(paper.student)), refused


def _paper(path: Path, label: str, homework: Lesson) -> Paper:
    """Raise InputError, with the reason, for a file that is not an answer to this homework."""
    handed = read_handed_in(path)
    if f"{handed.homework}.html" != homework.page:
        raise InputError(f"It answers another homework, {handed.homework[:60]!r}.")
    identity(handed.student)
    problems = []
    for part in homework.exercises:
        work = next((handed.work[key] for key in part["keys"] if key in handed.work), None)
        is_choice = part["kind"] == "choice"
        problems.append(_choice(part, work) if is_choice else _exercise(part, work, handed.student))
    # A choice is the same for everyone, so it cannot show whose file this is.
    parts = zip(homework.exercises, problems, strict=True)
    own = [problem for part, problem in parts if part["kind"] == "exercise"]
    if all(problem.score is None for problem in own or problems):
        raise InputError("None of its problems is one that this homework sets for its student.")
    return Paper(handed.student, label, problems)


def _choice(part: Part, work: Work | None) -> Marked:
    options = {option["key"]: option for option in part["options"]}
    key = ("choice", "; ".join(each["words"] for each in options.values() if each["right"]))
    if work is None or (work.option and work.option not in options):
        return Marked(None, "", _CHANGED, *key)
    if not work.option:
        return Marked(0, "", "not answered", *key)
    return Marked(int(options[work.option]["right"]), options[work.option]["words"], "", *key)


def _exercise(part: Part, work: Work | None, student: str) -> Marked:
    analysis = assigned(part["analysis"], student, " ".join(part["keys"]))
    working, step = Working(analysis), analysis.state.question
    listed = "; ".join(f"{given.symbol} = {given.text}" for given in givens(working))
    solution = ", ".join(number(value, 6) for value in working.value(step).flat)
    key = (f"{STEPS[step]}, for {listed}", solution)
    try:
        theirs = State.parse(work.state) if work else None
    except InputError:
        raise InputError(f"It is damaged, in exercise {part['number']}.") from None
    if theirs is None or theirs.changed(_WORK) != analysis.state:
        return Marked(None, "", _CHANGED, *key)
    if theirs.answer is None:
        return Marked(0, "", "not answered", *key)
    verdict = check(analysis, step, theirs.answer)
    remark = verdict.text if verdict.kind == "unreadable" else "; or ".join(verdict.mistakes)
    return Marked(int(verdict.kind == "right"), theirs.answer, remark, *key)


def gradebook(papers: Sequence[Paper]) -> bytes:
    """One row for each file. A student who handed in twice has two, and a note on each."""
    places = range(1, len(papers[0].problems) + 1)
    files = Counter(identity(paper.student) for paper in papers)
    header = ["student", "score", "out_of", *(f"score_{i}" for i in places)]
    rows: list[Sequence[object]] = [[*header, *(f"answer_{i}" for i in places), "notes", "file"]]
    for paper in papers:
        scores = [problem.score for problem in paper.problems]
        count = files[identity(paper.student)]
        notes = [f"{count} files have this name"] * (count > 1)
        notes += [f"{i}: {p.remark}" for i, p in enumerate(paper.problems, 1) if p.remark]
        total = [paper.student, sum(filter(None, scores)), len(scores)]
        answers = [problem.answer for problem in paper.problems]
        rows.append([*total, *scores, *answers, " | ".join(notes), paper.file])
    return _csv(rows)


def answer_key(papers: Sequence[Paper]) -> bytes:
    once = {identity(paper.student): paper for paper in papers}
    rows = (
        [paper.student, place, problem.question, problem.solution]
        for paper in once.values()
        for place, problem in enumerate(paper.problems, 1)
    )
    return _csv([["student", "exercise", "question", "answer"], *rows])


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    safe = ([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return (MARK + csv_lines(safe)).encode(errors="replace")
