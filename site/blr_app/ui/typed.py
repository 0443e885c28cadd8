"""A number as a person types it into a box: 0.5, 0,5, −1/2 or 5e-1."""

import math
import re

from blr_app.errors import InputError

_DECIMAL = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?"
_FRACTION = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?", re.ASCII)
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}", re.ASCII)


def read_number(text: str) -> float:
    text = text.strip().replace("−", "-")
    found = _FRACTION.fullmatch(text) if len(text) < 200 else None
    if not found:
        raise InputError(f'"{text[:40]}" is not a number. Type one such as 0.25, 1/4 or 2.5e-1.')
    for part in filter(None, found.groups()):
        if _THOUSANDS_OR_DECIMAL.fullmatch(part):
            raise InputError(
                f'"{part}" could be {part.replace(",", ".")} or {part.replace(",", "")}.'
                " Type the one that you mean."
            )
    top, bottom = (float(part.replace(",", ".")) for part in found.groups("1"))
    if bottom == 0:
        raise InputError(f'"{text}" divides by zero.')
    if not math.isfinite(top / bottom):
        raise InputError(f'"{text}" is too large.')
    return top / bottom
