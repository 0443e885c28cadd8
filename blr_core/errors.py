"""The error for a model that cannot be stated or fitted."""

from collections.abc import Iterable


class ModelError(ValueError):
    """The message names the cause. `position` is a place in a formula or condition, from 0."""

    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.position = position


def quoted(text: str) -> str:
    """Return a name in quotation marks, cut to a length that suits a message."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:59]}…"'


def counted(count: int, noun: str) -> str:
    """Return "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str], most: int = 8) -> str:
    """Return the first few names, each in quotation marks."""
    names = list(names)
    return ", ".join(map(quoted, names[:most])) + (", …" if names[most:] else "")


def nearest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests what a wrong name may have meant."""
    from difflib import get_close_matches  # Only a mistake pays for this import.

    folded = {each.casefold()[:100]: each for each in known}
    for near in get_close_matches(name.casefold()[:100], folded, 1):
        return f"Did you mean {quoted(folded[near])}?"
    return f"The choices are {listed(folded.values())}."
