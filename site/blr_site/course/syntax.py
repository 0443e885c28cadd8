"""What Markdown lets pass, though part of the lesson would be lost or shown as it was typed."""

import re

from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from blr_site.course.maths import KINDS
from blr_site.course.numbers import QUANTITIES
from blr_site.course.source import MARKDOWN, Source, every

_NAME = rf"(?:{'|'.join(QUANTITIES)})\b"
# TeX has double braces of its own, as in \frac{{n}}{2}, so a bare n counts only with spaces.
_NUMBER = re.compile(
    rf"\{{\{{(?!n\}}\}})\s*(?:{_NAME}(?:\[-?\d+\])*\s*(?:[:@][^{{}}]*)?|[\w\[\]]+:,?\.\d[f%]\s*)\}}\}}"
)
_IN_TEXT = {
    r"\]\(set:": "This phrase is not a link. Write [words](set:n=2), with no spaces.",
    r"\$\$": "This formula is not closed. End it with $$.",
    r"\$(?!\d)[^$]*\\[a-zA-Z]{2}[^$]*\$(?!\d)": (
        "This formula is not read as one. Put a $ at each end, with no space just inside it."
    ),
    rf"\{{\{{\s*{_NAME}(?!.*\}}\}})": "This number is not closed. End it with }}.",
}
_HOLDERS = ("list_item_open", "blockquote_open", "container_block_open")


def check(source: Source) -> None:
    """Raise a BuildError for the first such place."""
    columns = 0
    for token in every(source.tokens):
        if token.type == "table_open":
            columns = _cells(source, token)
        if token.type == "tr_open" and _cells(source, token) > columns:
            text = r"This row has more cells than its table. Write a | as \|, or in TeX as \mid."
            raise source.mistake(token, text)
        if text := _fault(source, token):
            raise source.mistake(token, text)


def _fault(source: Source, token: Token) -> str:
    if token.type in _HOLDERS and token.level + 1 >= MARKDOWN.options["maxNesting"]:
        return "This is nested too deeply to be shown. A list can go nine levels deep."
    if token.type in ("container_block_open", "fence") and not _closed(source, token):
        return f"This block is not closed. End it with {token.markup} on a line of its own."
    if token.type in KINDS and _NUMBER.search(token.content):
        return "A {{ number }} cannot stand inside a formula. End the formula before it."
    if token.type == "image" and any(each.type == "number" for each in token.children or ()):
        return "A {{ number }} cannot stand in an image's description."
    patterns = _IN_TEXT.items() if token.type == "text" else ()
    return next((text for pattern, text in patterns if re.search(pattern, token.content)), "")


def _closed(source: Source, token: Token) -> bool:
    first, end = token.map or (0, 0)
    if token.type == "fence":
        return end - first == len(token.content.splitlines()) + 2
    stray = not token.info.strip() or token.level  # Lesson has better words for these.
    return bool(stray) or "".join(source.lines[end : end + 1]).strip().startswith(token.markup)


def _cells(source: Source, row: Token) -> int:
    line = source.lines[row.meta["line"] - 1].lstrip(" >").rstrip()
    cells = escapedSplit(line.removeprefix("|"))
    return len(cells) - (not cells[-1].strip())
