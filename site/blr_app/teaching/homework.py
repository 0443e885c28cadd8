"""A student's own version of an exercise, which anyone can work out again from their name."""

import hashlib
import unicodedata

from blr_app.analysis import Analysis
from blr_app.errors import InputError
from blr_app.state.transition import advance
from blr_app.teaching.exercise import fresh

LONGEST_NAME = 200


def identity(student: str) -> str:
    """Return a name without what varies from one typing of it to the next."""
    name = " ".join(unicodedata.normalize("NFKC", student).casefold().split())
    if not name or len(student) > LONGEST_NAME:
        raise InputError(f"A student's name or number needs 1 to {LONGEST_NAME} characters.")
    return name


def assigned(written: Analysis, student: str, problem: str) -> Analysis:
    """Return the exercise with this student's numbers. `problem` tells it from their others.

    Files that students have handed in rely on these numbers, so they must never change.
    """
    digest = hashlib.sha256(f"{problem} {identity(student)}".encode(errors="replace")).digest()
    seeded = advance(written, {"seed": int.from_bytes(digest) % 10**9})
    return advance(seeded, fresh(seeded) | {"homework": True})
