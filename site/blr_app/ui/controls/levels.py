"""Choosing a group of (1 | group), of which there may be thousands, or a new one."""

from functools import partial

from blr_app.data.dataset import Variable
from blr_app.errors import InputError
from blr_app.ui.controls.forms import Box
from blr_app.ui.wording import NEW_GROUP, level_name
from blr_core.errors import nearest, quoted

_MOST_IN_A_MENU = 100


def group_box(variable: Variable, code: float) -> Box:
    """A menu; or for many groups, a box in which to type a name."""
    if len(variable.levels) <= _MOST_IN_A_MENU:
        return Box(variable.column, code, (NEW_GROUP, *variable.levels), first=-1)
    text = level_name(variable.levels, code)
    return Box(f"{variable.column}, or new", code, text=text, read=partial(_code, variable))


def _code(variable: Variable, text: str) -> float:
    if text in variable.levels:
        return float(variable.levels.index(text))
    if text in ("new", NEW_GROUP):
        return -1.0
    raise InputError(
        f"{quoted(variable.column)} has no group {quoted(text)}. {nearest(text, variable.levels)}"
        ' For one that the fit has not seen, type "new".'
    )
