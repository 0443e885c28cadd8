"""One lesson as its page needs it: scenes of text, questions and exercises, each with a figure."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

from markdown_it.token import Token
from markupsafe import Markup

from blr_app.analysis import Analysis, Undefined
from blr_app.errors import REFUSALS, InputError
from blr_site.course import figures, numbers
from blr_site.course.folder import Folder
from blr_site.course.solvable import check_solvable
from blr_site.course.source import MARKDOWN, Source, blocks, every
from blr_site.course.still import data_height, still

Block = list[Token]
Part = dict[str, Any]
"""A `kind`, which names a macro in web/lessons/parts.html, and what that macro reads."""

_KINDS = ("figure", "exercise", "choice", "guess", "homework")
_BOX = re.compile(r"\[([ xX])\](?:\s+|$)")


@dataclass
class Scene:
    """On a wide screen the figure stays beside the parts before it and after it."""

    before: list[Part] = field(default_factory=list)
    figure: Part | None = None
    after: list[Part] = field(default_factory=list)


class Lesson:
    """`ids` are the places in it that a link can lead to, and `links` where its own lead."""

    def __init__(self, source: Source, folder: Folder) -> None:
        self.source, self.folder = source, folder
        self.page = folder.pages[source.path]
        self._counts = dict.fromkeys(("figure", "exercise", "question"), 0)
        self.ids = {"", "top"}
        self.links: list[tuple[Token, str, str]] = []
        self.homework = is_homework(source)
        self._keys: set[str] = set()
        self._anchors: set[str] = set()
        self._figure: Analysis | None = None
        first, *rest = blocks(source.tokens) or [[Token("", "", 0)]]
        if first[0].tag != "h1":
            raise source.mistake(first[0], "A lesson starts with its title, as in # Priors.")
        self.title = self._html(first[1:-1])
        self.name = self.title.striptags()
        self.summary = Markup()
        if rest and rest[0][0].type == "paragraph_open" and not _needs_figure(rest[0]):
            self.summary = self._html(rest.pop(0)[1:-1])
        self.scenes = [self._scene(group) for group in _grouped(rest)]
        self.ids |= {f"{kind}_{i + 1}" for kind, n in self._counts.items() for i in range(n)}
        if self.homework:
            self._check_homework()

    @property
    def exercises(self) -> list[Part]:
        """The parts that count, in a reader's progress and in a gradebook."""
        parts = (part for scene in self.scenes for part in (*scene.before, *scene.after))
        return [part for part in parts if part["kind"] in ("exercise", "choice")]

    def _scene(self, group: Sequence[Block]) -> Scene:
        scene, self._figure = Scene(), None
        for block in group:
            if _kind(block) == "figure":
                with self._at(block[0]):
                    self._figure = figures.figure(_state(block), self.folder.fetch)
                self._counts["figure"] += 1
        for block in group:
            if _kind(block) == "figure" and self._figure:
                scene.figure = self._shown("figure", block, self._figure)
            else:
                (scene.after if scene.figure else scene.before).append(self._part(block))
        return scene

    def _part(self, block: Block) -> Part:
        kind = _kind(block)
        if kind is None:
            return {"kind": "prose", "html": self._html(block)}
        if kind not in _KINDS:
            cause = f'"{kind}" is not a kind of block' if kind else "This ::: closes nothing"
            raise self.source.mistake(block[0], f"{cause}. The kinds are {', '.join(_KINDS)}.")
        if kind == "homework":
            return {"kind": kind, "html": self._html(block[1:-1])}
        self._counts["exercise"] += kind != "guess"
        if kind != "exercise":
            return self._question(kind, block)
        with self._at(block[0]):
            analysis = figures.exercise(_state(block), self.folder.fetch)
            check_solvable(analysis)
            if self.homework:
                figures.check_homework(analysis)
        table = self.folder.used.get((analysis.state.data or "").removeprefix(figures.FOLDER), b"")
        key = self._key(f"{sorted(_state(block).split('&'))} {_digest(table)}")
        return self._shown(kind, block, analysis) | {"keys": [key]}

    def _check_homework(self) -> None:
        first, *others = (b for b in blocks(self.source.tokens) if _kind(b) == "homework")
        if others:
            raise self.source.mistake(others[0][0], "A page has one ::: homework. Remove this one.")
        if self.page == "index.html":
            raise self.source.mistake(first[0], "A homework needs a file of its own.")
        if not self.exercises:
            raise self.source.mistake(first[0], "A homework needs an exercise or a choice.")

    def _shown(self, kind: str, block: Block, analysis: Analysis) -> Part:
        state = analysis.state
        whole = state.changed(dict.fromkeys(("views", "controls", "only")))
        return {
            "kind": kind,
            "number": self._counts[kind],
            "state": state.text,
            "explorer": whole.text,
            "analysis": analysis,
            "still": partial(still, analysis),
            "data_height": data_height(state),
            "html": self._html(block[1:-1]),
        }

    def _question(self, kind: str, block: Block) -> Part:
        inner = blocks(block[1:-1])
        place = next((i for i, each in enumerate(inner) if _is_options(each)), None)
        if not place or _state(block):
            raise self.source.mistake(
                block[0],
                f"On the lines after ::: {kind} come a question, and then a list of options that"
                " start with - [ ] or, if right, with - [x].",
            )
        options = [self._option(item) for item in blocks(inner[place][1:-1])]
        if len(options) < 2 or not any(option["right"] for option in options):
            text = f"A {kind} needs two options or more, with a right one marked - [x]."
            raise self.source.mistake(block[0], text)
        if len({option["key"] for option in options}) < len(options):
            raise self.source.mistake(inner[place][0], "Two of these options are the same.")
        self._counts["question"] += 1
        asked = [token for each in inner[:place] for token in each]
        return {
            "kind": kind,
            "number": self._counts["exercise"],
            "name": f"question_{self._counts['question']}",
            "html": self._html(asked),
            # Two keys, so that a reader's choice outlasts an edit to either half of the block.
            "keys": [self._key(self.source.text(half)) for half in (asked, inner[place])],
            "options": options,
            "reveal": self._html([token for each in inner[place + 1 :] for token in each]),
        }

    def _option(self, item: Block) -> Part:
        if not (box := _box(item[1:])):
            raise self.source.mistake(item[0], "An option starts with [ ], or with [x] if right.")
        label, *why = blocks(item[1:-1])
        start = (label[1].children or [])[0]
        start.content = start.content[box.end() :]
        plain = [each[1:-1] if each[0].type == "blockquote_open" else each for each in why]
        return {
            "key": _digest(_BOX.sub("", label[1].content, 1).encode()),
            "words": _BOX.sub("", label[1].content, 1),
            "right": box[1] != " ",
            "html": self._html(label[1:-1]),
            "why": self._html([token for each in plain for token in each]),
        }

    def _html(self, tokens: Sequence[Token]) -> Markup:
        for place, token in enumerate(tokens):
            if token.type == "heading_open":
                token.attrs["id"] = self._anchor(tokens[place + 1].content)
        for token in every(tokens):
            with self._at(token):
                self._resolve(token)
        return Markup(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))

    def _resolve(self, token: Token) -> None:
        """Fill in a number, or point a link where it has to go."""
        key = "src" if token.type == "image" else "href"
        address = str(token.attrs.get(key, ""))
        if token.type == "container_block_open":
            raise InputError("This block starts inside another. Close that one first, with :::.")
        if token.type == "number":
            request, _, changes = token.content.partition("@")
            token.type, token.content = "text", numbers.written(request, self._changed(changes))
        elif address.startswith("set:"):
            state = self._changed(address.removeprefix("set:")).state.text
            link = f"#figure_{self._counts['figure']}"
            token.attrs |= {"href": link, "class": "phrase", "data-state": state}
        elif token.type == "image" and address.startswith("../"):
            self.folder.fetch(address)
        elif address.startswith("#"):
            self.links.append((token, self.page, unquote(address[1:])))
        elif address and (target := self.folder.target(address)):
            self.links.append((token, target[0], unquote(target[1])))
            token.attrs[key] = quote(target[0]) + f"#{target[1]}" * bool(target[1])

    def _changed(self, changes: str) -> Analysis:
        if self._figure is None:
            raise InputError("A phrase or a {{ number }} needs a ::: figure in its section.")
        if not changes.strip():
            return self._figure
        return figures.opened(changes, self.folder.fetch, self._figure)

    def _anchor(self, heading: str) -> str:
        """The page's own ids hold an underscore, which these never do."""
        anchor = "-".join(re.findall(r"[^\W_]+", heading.lower())) or "section"
        while anchor in self._anchors:
            anchor += "-again"
        self._anchors.add(anchor)
        self.ids.add(anchor)
        return anchor

    def _key(self, content: str) -> str:
        """Name a task by what it asks, and not by its place, which an edit may change."""
        key = _digest(f"{self.page} {content}".encode())
        while key in self._keys:
            key = _digest(key.encode())
        self._keys.add(key)
        return key

    @contextmanager
    def _at(self, token: Token) -> Iterator[None]:
        try:
            yield
        except (*REFUSALS, Undefined) as error:
            raise self.source.mistake(token, str(error)) from None


def is_homework(source: Source) -> bool:
    return any(_kind(block) == "homework" for block in blocks(source.tokens))


def check_links(lessons: Sequence[Lesson]) -> None:
    ids = {lesson.page: lesson.ids for lesson in lessons}
    for lesson in lessons:
        for token, page, place in lesson.links:
            if page in ids and place not in ids[page] and not place.startswith(":~:"):
                known = ", ".join(sorted(f"#{i}" for i in ids[page] - {"", "top"} if "_" not in i))
                text = f"{page} has no heading #{place}. It has {known or 'none'}."
                raise lesson.source.mistake(token, text)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _kind(block: Block) -> str | None:
    """Return the word after :::, or None for ordinary Markdown."""
    return [*block[0].info.split(), ""][0] if block[0].type == "container_block_open" else None


def _state(block: Block) -> str:
    return "".join(block[0].info.split(maxsplit=1)[1:]).strip()


def _box(tokens: Block) -> re.Match[str] | None:
    """Return the [ ] or [x] that a list item starts with."""
    words = tokens[1].children if tokens[0].type == "paragraph_open" else None
    return _BOX.match(words[0].content) if words else None


def _is_options(block: Block) -> bool:
    return block[0].type == "bullet_list_open" and bool(_box(block[2:]))


def _needs_figure(block: Block) -> bool:
    links = (str(token.attrs.get("href")) for token in every(block))
    return any(t.type == "number" for t in every(block)) or any(a[:4] == "set:" for a in links)


def _grouped(parts: Sequence[Block]) -> list[list[Block]]:
    """A scene starts at each ## heading, and at a section's second figure."""
    groups: list[list[Block]] = []
    for block in parts:
        second = groups and _kind(block) == "figure" and "figure" in map(_kind, groups[-1])
        if not groups or second or block[0].tag == "h2":
            groups.append([])
        groups[-1].append(block)
    return groups
