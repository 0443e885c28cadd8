"""A step of a drag makes do with few Monte Carlo draws. Its release makes them all."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from blr_core.model.model import DRAWS

FEW_DRAWS = 120
_hurried = ContextVar("hurried", default=False)


def draws() -> int:
    return FEW_DRAWS if _hurried.get() else DRAWS


@contextmanager
def hurried(dragging: bool) -> Iterator[None]:
    token = _hurried.set(dragging)
    try:
        yield
    finally:
        _hurried.reset(token)
