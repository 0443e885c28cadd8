"""A lesson's file, read into Markdown tokens that each know their line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from blr_site.errors import BuildError

_NUMBER = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)


def _number(state: StateInline, silent: bool) -> bool:
    found = _NUMBER.match(state.src, state.pos, state.posMax)
    if found and not silent:
        state.push("number", "", 0).content = found[1]
    state.pos = found.end() if found else state.pos
    return bool(found)


class _Markdown(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """A phrase is no address: in set:noise_prior=half_normal:5, the 5 would pass for a port."""
        return url if url.startswith("set:") else super().normalizeLink(url)


MARKDOWN = (
    _Markdown("commonmark", {"html": False, "typographer": True})
    .enable(["table", "smartquotes", "strikethrough"])
    .use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )
    .use(container_plugin, "block", validate=lambda *_: True)
)
MARKDOWN.inline.ruler.before("emphasis", "number", _number)


@dataclass(frozen=True)
class Source:
    path: Path
    lines: list[str]
    tokens: list[Token]

    def text(self, tokens: Sequence[Token]) -> str:
        """Return the words from which some blocks were read."""
        spans = [token.map for token in tokens if token.map]
        start, end = min(span[0] for span in spans), max(span[1] for span in spans)
        return " ".join(" ".join(self.lines[start:end]).split())

    def mistake(self, token: Token, text: str) -> BuildError:
        return BuildError(f"{self.path}:{token.meta.get('line', 1)}: {text}")


def read(path: Path, markdown: MarkdownIt = MARKDOWN) -> Source:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise BuildError(f"{path}:{line}: This is not UTF-8 text. Save it as UTF-8.") from None
    source, line = Source(path, text.split("\n"), markdown.parse(text)), 1
    for block in source.tokens:
        block.meta["line"] = line = block.map[0] + 1 if block.map else line
        for token in block.children or ():
            token.meta["line"] = line
            line += token.type.endswith("break") + token.content.count("\n")
    return source


def every(tokens: Sequence[Token]) -> Iterator[Token]:
    """Yield each token, and after it those of its running text."""
    for token in tokens:
        yield token
        yield from token.children or () if token.type == "inline" else ()


def blocks(tokens: Sequence[Token]) -> list[list[Token]]:
    """Split tokens into their outermost blocks."""
    found: list[list[Token]] = []
    depth = 0
    for token in tokens:
        if depth == 0:
            found.append([])
        found[-1].append(token)
        depth += token.nesting
    return found
