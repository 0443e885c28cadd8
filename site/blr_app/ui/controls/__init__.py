"""The control for a state key. Its form follows from the key's kind, unless it has its own."""

from blr_app.analysis import Analysis
from blr_app.state import KEYS
from blr_app.state.kinds import SWITCH
from blr_app.ui.controls import basis, data, model, picture, prior, question, scales
from blr_app.ui.controls.forms import Control, Option, Track
from blr_app.ui.wording import boxed

_PARTICULAR = data.CONTROLS | basis.CONTROLS | prior.CONTROLS | picture.CONTROLS
_PARTICULAR |= model.CONTROLS
_PARTICULAR |= question.CONTROLS
_PARTICULAR |= scales.CONTROLS


def control(name: str, analysis: Analysis) -> Control:
    if name in _PARTICULAR:
        return _PARTICULAR[name](analysis)
    key, value = KEYS[name], getattr(analysis.state, name)
    kind = key.kind
    if kind is SWITCH:
        return Control(key, "switch", position=value)
    if kind.choices and isinstance(value, tuple):
        checks = tuple((item, label, item in value) for item, label in kind.choices.items())
        return Control(key, "checks", checks=checks)
    if kind.choices:
        options = (Option(label, {name: v}, v == value) for v, label in kind.choices.items())
        return Control(key, "menu", options=tuple(options))
    if kind.bounds and kind.bounds[1] <= 10_000:
        step = 1 if isinstance(key.default, int) else 0.01
        return Control(key, "slider", boxed(value), value, Track(*kind.bounds, step))
    return Control(key, "box", boxed(value) if isinstance(value, int | float) else value or "")
