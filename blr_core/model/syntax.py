"""The one parser of formulas and conditions. It builds a tree, and never runs anything.

Python's own parser would refuse ordinary names of columns, such as `yield` and `Sepal.Length`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from blr_core.errors import ModelError, quoted

LONGEST = 10_000
DEEPEST = 30  # Of brackets and signs inside one another.
_TALLEST = 300  # Of the tree, in which a sum is as tall as it has terms.

COMPARISONS = ("==", "!=", "<=", ">=", "<", ">")
_BINDING = {"~": 1, "|": 2, "or": 2, "and": 3, "in": 5, **dict.fromkeys(COMPARISONS, 5)}
_BINDING |= {"+": 6, "-": 6, "*": 7, "/": 7, ":": 8, "^": 10}
_PREFIXES = {"not": 4, "-": 9, "+": 9}
_SPELLINGS = {"=": "==", "**": "^", "&": "and", "&&": "and", "||": "or", "!": "not", "%in%": "in"}
_SPELLINGS |= {"−": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "!=", "[": "(", "]": ")"}
_WORDS = ("and", "or", "not", "in")
_NAME = r"(?!\d|\.\d)[\w.]+"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?) | (?P<name>{_NAME})
    | `(?P<ticked>(?:[^`]|``)*)`
    | (?P<text>"(?:[^"]|"")*" | '(?:[^']|'')*' | [“‘][^”’]*[”’])
    | (?P<sign>%in%|\*\*|&&|\|\||[=!<>]=|[-+*/:^~|&!=<>(),\[\]−×≤≥≠])""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Expression:
    """A node of the tree. Two are equal if they read alike.

    `kind` is "name", "number", "text", "call", "brackets", or an operator such as "+".
    `word` is the name, the digits, the text or the function.
    """

    kind: str = field(compare=False)
    word: str = field(default="", compare=False)
    parts: tuple[Expression, ...] = field(default=(), compare=False, repr=False)
    position: int | None = field(default=None, compare=False)
    text: str = field(init=False)
    label: str = field(init=False, compare=False, repr=False)  # The text without backticks.
    height: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        text = in_backticks(self.word) if self.kind == "name" else self.word
        object.__setattr__(self, "text", self._written(text, [p.text for p in self.parts]))
        object.__setattr__(self, "label", self._written(self.word, [p.label for p in self.parts]))
        object.__setattr__(self, "height", 1 + max((p.height for p in self.parts), default=0))
        if self.height > _TALLEST:
            self.refuse(f"There are over {_TALLEST} operations in a row. Use fewer.")

    def _written(self, word: str, parts: list[str]) -> str:
        if self.kind in ("call", "brackets"):
            return f"{word}({', '.join(parts)})"
        if not parts:
            return in_quotes(word) if self.kind == "text" else word
        if len(parts) == 1:
            return self.kind + " " * (self.kind == "not") + parts[0]
        return (self.kind if self.kind in ":^" else f" {self.kind} ").join(parts)

    def walk(self) -> Iterator[Expression]:
        """Give this node and all below it, in reading order."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.parts)

    @property
    def columns(self) -> tuple[str, ...]:
        """The names in it, once each."""
        return tuple(dict.fromkeys(node.word for node in self.walk() if node.kind == "name"))

    def refuse(self, message: str) -> NoReturn:
        raise ModelError(message, self.position)


def column(name: str, logged: bool = False) -> Expression:
    """Return the expression for a column, or for its log."""
    plain = Expression("name", name)
    return Expression("call", "log", (plain,)) if logged else plain


def in_backticks(name: str) -> str:
    """Return a column's name as a formula needs it."""
    plain = re.fullmatch(_NAME, name) and name not in (*_WORDS, ".")
    return name if plain else f"`{name.replace('`', '``')}`"


def in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def parse(text: str) -> Expression:
    if not isinstance(text, str):
        raise ModelError(f'A formula or a condition is a text such as "y ~ x", not {text!r}.')
    if len(text) > LONGEST:
        raise ModelError(f"This has {len(text):,} characters, and the limit is {LONGEST:,}.")
    parser = _Parser(text)
    tree = parser.expression(0, 0)
    parser.expect("end", "an operator")
    return tree


class _Token(NamedTuple):
    kind: str
    word: str
    position: int


def _tokens(text: str) -> Iterator[_Token]:
    place = 0
    while (place := len(text) - len(text[place:].lstrip())) < len(text):
        found = _TOKEN.match(text, place)
        if not found or not (kind := found.lastgroup):
            sign = text[place]
            cause = "is not closed" if sign in "`\"'“‘" else "has no meaning here"
            raise ModelError(
                f"The {sign} at character {place + 1} {cause}."
                " Put an awkward name between backticks: `like this`.",
                place,
            )
        word = found[kind]
        if kind == "ticked":
            yield _Token("name", word.replace("``", "`"), place)
        elif kind == "text":
            yield _Token(kind, word[1:-1].replace(2 * word[0], word[0]), place)
        elif kind == "sign" or word in _WORDS:
            yield _Token(_SPELLINGS.get(word, word), word, place)
        else:
            yield _Token(kind, word, place)
        place = found.end()
    yield _Token("end", "", place)


class _Parser:
    """Precedence climbing, with R's order of operators."""

    def __init__(self, text: str) -> None:
        self.waiting = list(_tokens(text))[::-1]

    def expression(self, binding: int, depth: int) -> Expression:
        if depth > DEEPEST:
            raise ModelError(
                f"Brackets and signs go over {DEEPEST} deep. Use fewer.", self.waiting[-1].position
            )
        left = self._operand(depth)
        while _BINDING.get(self.waiting[-1].kind, 0) > binding:
            kind, _, position = self.waiting.pop()
            right = self.expression(_BINDING[kind] - (kind == "^"), depth + 1)
            left = Expression(kind, "", (left, right), position)
        return left

    def expect(self, kind: str, wanted: str) -> None:
        if self.waiting[-1].kind != kind:
            self._unexpected(wanted)
        self.waiting.pop()

    def _operand(self, depth: int) -> Expression:
        kind, word, position = self.waiting[-1]
        if kind not in ("(", "name", "number", "text", *_PREFIXES):
            self._unexpected("a column or a number")
        self.waiting.pop()
        if kind in _PREFIXES:
            return Expression(kind, "", (self.expression(_PREFIXES[kind], depth + 1),), position)
        if kind == "(":
            return Expression("brackets", "", self._listed(depth), position)
        if kind == "name" and self.waiting[-1].kind == "(":
            self.waiting.pop()
            return Expression("call", word, self._listed(depth), position)
        return Expression(kind, word, (), position)

    def _listed(self, depth: int) -> tuple[Expression, ...]:
        items = [self.expression(0, depth + 1)]
        while self.waiting[-1].kind == ",":
            self.waiting.pop()
            items.append(self.expression(0, depth + 1))
        self.expect(")", "a closing bracket")
        return tuple(items)

    def _unexpected(self, wanted: str) -> NoReturn:
        kind, word, position = self.waiting[-1]
        found = "the text ends there" if kind == "end" else f"found {quoted(word)}"
        hint = " A name with spaces goes between backticks: `like this`." * (kind == "name")
        raise ModelError(
            f"Expected {wanted} at character {position + 1}, but {found}.{hint}", position
        )
