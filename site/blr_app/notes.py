"""Things that the reader should know about a result, or about why there is none."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Note:
    """`offer` labels a button that makes `changes` to the state. A question has `answers`."""

    text: str
    offer: str = ""
    changes: Mapping[str, object] = field(default_factory=dict)
    answers: tuple[tuple[str, Mapping[str, object]], ...] = ()


class Undefined(Exception):
    """The state is sound, but has no such quantity. The view shows the note in its place."""

    def __init__(self, text: str, offer: str = "", **changes: object) -> None:
        super().__init__(text)
        self.note = Note(text, offer, changes)
