"""The file that a student hands in. web/lessons/homework.js writes it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from blr_app.errors import InputError

FORMAT = "BLR Explorer homework 1"
MOST_BYTES = 1_000_000


@dataclass(frozen=True)
class Work:
    """What was done with one problem: an exercise's whole state, or the option that was chosen."""

    state: str
    option: str


@dataclass(frozen=True)
class HandedIn:
    """`work` has each problem under every one of its keys."""

    homework: str
    student: str
    work: dict[str, Work]


def read_handed_in(path: Path) -> HandedIn:
    """Raise InputError, with the reason, for a file that is damaged or is something else."""
    try:
        if not path.is_file():
            raise InputError("It is not an ordinary file.")
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"It is over {MOST_BYTES / 1e6:g} MB, so it is not a homework file.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"It could not be read: {error.strerror}.") from None
    try:
        found = json.loads(content)
        if not isinstance(found, dict) or found.get("format") != FORMAT:
            raise InputError("It is not a file that a homework page saved.")
        work = {
            _text(key): Work(_text(each.get("state", "")), _text(each.get("option", "")))
            for each in found["answers"]
            for key in each["keys"]
        }
        return HandedIn(_text(found["homework"]), _text(found["student"]), work)
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InputError("It is damaged, or is not a file that a homework page saved.") from None


def _text(value: Any) -> str:
    """Raise TypeError for what is not text, and ValueError for text that could not be written."""
    return str.encode(value).decode()
