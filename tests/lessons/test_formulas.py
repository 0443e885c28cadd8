"""Each formula on a line of its own is read from the lesson's TeX, and both sides worked out."""

import re
from dataclasses import replace

import numpy as np
import pytest

from blr_site.course.maths import KINDS
from blr_site.course.pages import COURSE
from blr_site.course.source import every, read
from tests.lessons.later_worlds import SECTIONS
from tests.lessons.tex import statements
from tests.lessons.world import Problem, World, column

GENERAL = Problem()  # S is not a multiple of I, σ is not 1, and m is not 0.
RIDGE = Problem(m=(0, 0), S=2.5 * np.eye(2))
UNKNOWN = Problem(S=None)

# The sections that say they take a special case.
PROBLEMS = {
    "What the penalty buys": RIDGE,
    "A worked example": Problem((0, 1, 2), (1, 3, 4), (1, -1), 4 * np.eye(2), 0.5),
    "Ridge regression is a prior": RIDGE,
    "Letting the prior go": RIDGE,
    "Not knowing the noise": UNKNOWN,
}
# Before the points are numbered, y and ε are those of one point.
ONE_POINT = ("A line, and noise around it", "More inputs, same formula")


def formulas(displayed):
    for path in sorted(COURSE.glob("*.md")):
        tokens, section = list(every(read(path).tokens)), None
        for place, token in enumerate(tokens):
            section = tokens[place + 1].content if token.type == "heading_open" else section
            if KINDS.get(token.type) is displayed:
                yield f"{path.name}:{token.meta['line']}", section, token.content.strip()


def is_notation(tex):
    """These introduce a way of writing, and state no result."""
    return r"\vdots" in tex or tex.startswith(r"w \sim")


def check(tex, problem, own_symbols=()):
    worlds = [
        World(problem, column(0.2, 1.3), y_new=2.0, sigma=problem.sigma),
        World(problem, column(1.1, 0.4), y_new=3.4, sigma=problem.sigma, i=1),
        World(problem, column(0.9, 0.8), y_new=1.1, sigma=problem.sigma),
    ]
    if problem is UNKNOWN:
        worlds = [replace(at, sigma=sd) for at, sd in zip(worlds, (0.7, 0.4, 1.6), strict=True)]
    found = statements(tex, own_symbols)
    assert found
    for left, relation, right, up_to_a_constant in found:
        loose = up_to_a_constant or relation == r"\propto"
        used = worlds if loose or not re.search(r"\\int|\\mathbb", tex) else worlds[:1]
        a, b = (np.array([side(at) for at in used]) for side in (left, right))
        assert a.shape == b.shape
        if relation == r"\propto":
            a, b = a / a[0], b / b[0]
        elif up_to_a_constant:
            a, b = a - a[0], b - b[0]
        near = {"atol": 5e-4, "rtol": 0} if relation == r"\approx" else {"rtol": 1e-7}
        np.testing.assert_allclose(a, b, **near)


@pytest.mark.parametrize(
    ("section", "tex"),
    [pytest.param(s, tex, id=place) for place, s, tex in formulas(True) if not is_notation(tex)],
)
def test_a_displayed_formula_holds(section, tex):
    if section in ONE_POINT:
        tex = re.sub(r"^y|\\varepsilon|(?<=\()x(?=\))", r"\g<0>_i", tex)
    problem, own_symbols = SECTIONS.get(section, (PROBLEMS.get(section), ()))
    check(tex, problem or GENERAL, own_symbols)


def test_the_lines_to_be_marked_in_lesson_six_hold():
    lines = re.findall(
        r"\] \*\*[1-4]\.\*\* \$(.*)\$", (COURSE / "6-assumptions.md").read_text("utf-8")
    )
    assert len(lines) == 16
    for tex in set(lines):
        check(tex, GENERAL)


@pytest.mark.parametrize(
    ("template", "tex", "problem"),
    [
        ("{}", r"\Sigma = A^{-1}", GENERAL),
        ("{}", r"\mu = A^{-1} b", GENERAL),
        ("{}", r"y = \Psi w + \varepsilon", GENERAL),
        (r"y^\top\Psi w = {}", r"w^\top\Psi^\top y", GENERAL),
        (r"\Psi^\top y = {}", r"\Psi^\top\Psi w_\text{ML}", GENERAL),
        (r"\det\Sigma = {}", r"1/\det A", GENERAL),
        (r"S^{{-1}} = {}", r"\lambda I / \sigma^2", RIDGE),
        (r"\lambda = {}", r"\sigma^2/\eta", RIDGE),
        (r"\psi(x_i)^\top S \psi(x_i) = {}", r"\eta + \eta x^2", RIDGE),
    ],
)
def test_a_result_in_running_text_holds(template, tex, problem):
    assert tex in [written for _, _, written in formulas(False)]
    check(template.format(tex), problem)


@pytest.mark.parametrize(
    "tex",
    [
        r"A = S + \frac{\Psi^\top\Psi}{\sigma^2}",
        r"A = S^{-1} + \frac{\Psi^\top\Psi}{\sigma}",
        r"b = \frac{\Psi^\top y}{\sigma^2}",
        r"\log p(w \mid y) = -w^\top A w + w^\top b + \text{const}",
        r"p(w \mid y) \propto p(y \mid w)",
        r"\prediction{y_*} \mid y \sim \mathcal{N}(\psi_*^\top \mu, \psi_*^\top \Sigma \psi_*)",
    ],
)
def test_the_usual_misprints_would_be_caught(tex):
    with pytest.raises(AssertionError, match="Not equal to tolerance"):
        check(tex, GENERAL)
