"""The user's pages of docs/, as the site's Help."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin

from blr_site.build import tools
from blr_site.course.pages import TEMPLATES
from blr_site.course.source import Source, every, read
from blr_site.pyodide.archive import Files

FOLDER = "help/"
FOR_MAINTAINERS = ("architecture.md", "building.md", "methods.md", "performance.md")
"""These stay off the site, where a link to one becomes its path in the source."""

_IN_WHEEL = tools.HERE / "manual"
ROOT = _IN_WHEEL if _IN_WHEEL.is_dir() else tools.HERE.parents[1]
"""The folder that holds docs/ and examples/."""

STATE = re.compile(r"#\w+=\S*")
"""Code such as `#n=2` is the end of a link, and on the site it opens the explorer."""

# Headings get the ids that GitHub gives them, so that a link works there and here.
MARKDOWN = MarkdownIt("commonmark").enable("table").use(anchors_plugin, max_level=6)


@dataclass(frozen=True)
class Heading:
    tag: str
    id: str
    html: Markup


def manual_files(root: Path = ROOT) -> Files:
    """The pages, and the examples that they link to. A broken link is a BuildError."""
    root = root.resolve()
    sources = {path: read(path, MARKDOWN) for path in sorted((root / "docs").glob("*.md"))}
    published = [source for path, source in sources.items() if path.name not in FOR_MAINTAINERS]
    files: Files = {}
    for source in published:
        if not source.tokens or source.tokens[0].tag != "h1":
            raise source.mistake(Token("", "", 0), "A page starts with its title, as in # Priors.")
        for token in every(source.tokens):
            _check_link(source, token, sources)
    for source in published:
        for token in source.tokens:
            if token.type in ("table_open", "fence", "code_block"):
                token.attrs["tabindex"] = 0  # It may scroll, and a keyboard must reach it.
            if token.children:
                token.children = list(_for_the_site(source, token.children, root, files))
        title, *rest = _headings(source)
        page = TEMPLATES.get_template("help/page.html").render(
            title=title.html,
            front=source.path.stem == "index",
            sections=[heading for heading in rest if heading.tag == "h2"],
            body=_html(source.tokens[3:]),
        )
        files[f"{source.path.stem}.html"] = page.encode()
    return {FOLDER + name: content for name, content in files.items()}


def target(source: Source, token: Token) -> tuple[Path, str] | None:
    """Return the file and the #part that a link or an image names, unless it is on the web."""
    parts = urlsplit(str(token.attrs.get("href", token.attrs.get("src", ""))))
    if token.type not in ("link_open", "image") or parts.scheme or parts.netloc:
        return None
    path = source.path.parent / unquote(parts.path) if parts.path else source.path
    return path.resolve(), unquote(parts.fragment)


def _check_link(source: Source, token: Token, sources: dict[Path, Source]) -> None:
    """Links to source files are left to the tests, since a wheel is not laid out as the source."""
    if not (found := target(source, token)):
        return
    path, part = found
    if path.parent.name in ("docs", "examples") and not path.is_file():
        raise source.mistake(token, f"There is no {path.parent.name}/{path.name}.")
    if part and path in sources:
        ids = [heading.id for heading in _headings(sources[path])]
        if part not in ids:
            text = f"{path.name} has no heading #{part}. It has #{', #'.join(ids)}."
            raise source.mistake(token, text)


def _for_the_site(source: Source, words: list[Token], root: Path, files: Files) -> Iterator[Token]:
    """Point each link at the site's own copy, and add any file that it needs to `files`."""
    off_site = ""
    for token in words:
        if token.type == "code_inline" and STATE.fullmatch(token.content):
            yield Token("link_open", "a", 1, attrs={"href": f"../index.html{token.content}"})
            yield from (token, Token("link_close", "a", -1))
        elif token.type == "link_close" and off_site:
            yield from MARKDOWN.parseInline(f" (`{off_site}` in the source)")[0].children or ()
            off_site = ""
        elif found := target(source, token):
            path, part = found
            if path.name in FOR_MAINTAINERS or path.parent.name not in ("docs", "examples"):
                off_site = path.relative_to(root).as_posix()
                continue
            if path.suffix == ".md":
                token.attrs["href"] = f"{path.stem}.html" + f"#{part}" * bool(part)
            else:
                files[path.name] = path.read_bytes()
                link = {"href": path.name, "download": ""}
                token.attrs |= {"src": path.name} if token.type == "image" else link
            yield token
        else:
            yield token


def _headings(source: Source) -> list[Heading]:
    return [
        Heading(token.tag, str(token.attrs["id"]), _html([source.tokens[place + 1]]))
        for place, token in enumerate(source.tokens)
        if token.type == "heading_open"
    ]


def _html(tokens: list[Token]) -> Markup:
    return Markup(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))
