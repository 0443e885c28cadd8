"""The report's tables and the Working as LaTeX documents, made from their HTML."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Template
from xml.etree.ElementTree import Element

from blr_app.analysis import Analysis
from blr_app.data.store import is_own_table
from blr_app.errors import InputError
from blr_app.exports.findings import Findings
from blr_app.exports.latex_maths import aligned
from blr_app.exports.latex_text import escaped, stand_ins
from blr_app.exports.markup import tree, words
from blr_app.exports.pictures import drawn
from blr_app.exports.pieces import Piece, stem
from blr_app.ui.templating import render
from blr_app.views.working import NEEDS

_ROWS_ON_A_PAGE, _LETTERS_IN_A_CELL = 40, 36


def tables(analysis: Analysis) -> Iterator[Piece]:
    page = tree(render("report/tables_alone", found=Findings(analysis)))
    yield Piece(f"{stem(analysis.state)}-tables.tex", _document(map(_table, page.iter("table"))))


def working(analysis: Analysis) -> Iterator[Piece]:
    for lacking in filter(None, (need(analysis) for need in NEEDS)):
        raise InputError(f"There is no Working to export. {lacking.text}")
    sections = tree(drawn("working", analysis).fragment.html).iter("section")
    steps = (each for each in sections if each.find("p[@class='note']") is None)
    remark = "The Working lists up to six of your rows." * is_own_table(analysis.state)
    yield Piece(f"{stem(analysis.state)}-working.tex", _document(map(_step, steps)), 1, remark)


def _document(parts: Iterable[str]) -> str:
    body, frame = "\n\n".join(parts), Path(__file__).with_suffix(".txt").read_text("utf-8")
    return Template(frame).substitute(body=body, stand_ins=stand_ins(body))


def _step(section: Element) -> str:
    lines = []
    for node in section.iter():
        if node.tag == "h3":
            lines.append(rf"\subsection*{{{_text(node)}}}")
        elif node.get("class") == "formula":
            lines.append(aligned(node))
        elif node.tag == "p":
            lines.append(_text(node))
    return "\n".join(filter(None, lines))


def _table(table: Element) -> str:
    """A table floats, unless it is too long for one page."""
    rows = [list(row) for row in table.iter("tr")]
    columns = "".join(map(_column, zip(*rows, strict=True)))
    head, *groups = (
        ["  " + " & ".join(map(_text, row)) + r" \\" for row in group]
        for group in table
        if group.tag != "caption"
    )
    top = [r"\toprule", *head, r"\midrule"]
    body = [line for group in groups for line in (r"\midrule", *group)][1:]
    body.append(r"\bottomrule")
    caption = rf"\caption{{{_text(table[0])}}}"
    if len(rows) > _ROWS_ON_A_PAGE:
        start = [rf"\begin{{longtable}}{{{columns}}}", rf"{caption} \\", *top, r"\endfirsthead"]
        return "\n".join([*start, *top, r"\endhead", *body, r"\end{longtable}"])
    start = [r"\begin{table}[htbp]", r"\centering", caption, r"\smallskip"]
    start.append(rf"\begin{{tabular}}{{{columns}}}")
    return "\n".join([*start, *top, *body, r"\end{tabular}", r"\end{table}"])


def _column(cells: tuple[Element, ...]) -> str:
    if cells[0].get("class") != "words":
        return "r"
    texts = [words(cell) for cell in cells]
    if max(map(len, texts)) <= _LETTERS_IN_A_CELL:
        return "l"
    longest = max(map(len, " ".join(texts).split()))  # A word cannot be broken.
    return f"p{{{max(60, 2 * longest)}mm}}"


def _text(node: Element) -> str:
    return escaped(words(node))
