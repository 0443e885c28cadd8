"""When the model changes, keys that number its inputs or levels keep to the same ones by name."""

from contextlib import suppress

from blr_app.analysis import Analysis
from blr_app.errors import InputError
from blr_app.state.kinds import plain
from blr_core.model.rows import Variable


def followed(now: Analysis, after: Analysis) -> dict[str, object]:
    """Return `at`, `versus` and `effect` for the new inputs, where the old state had them."""
    old, found = now.state, dict[str, object]()
    columns = [variable.column for variable in after.data.inputs]
    if "effect" in old.given and (shown := now.data.inputs[old.effect].column) in columns:
        found["effect"] = columns.index(shown)
    # A second case holds the first one still, or the question would change with the rows.
    first = old.at or (old.versus and _typical(now))
    if first:
        found["at"] = _case(first, now, after)
    if first and old.versus:
        versus = _case(old.versus, now, after)
        found["versus"] = None if versus == found["at"] else versus
    return found


def _typical(analysis: Analysis) -> tuple[float, ...]:
    values = zip(analysis.data.inputs, analysis.fit.regression.typical.tolist(), strict=True)
    return tuple(float(f"{variable.from_model(x):.12g}") for variable, x in values)


def _case(values: tuple[float, ...], now: Analysis, after: Analysis) -> tuple[float, ...] | None:
    """An input that is new, or that cannot take its old value, gets a typical one."""
    known = {v.column: (v, x) for v, x in zip(now.data.inputs, values, strict=True)}
    kept = [_value(*known[v.column], v) if v.column in known else None for v in after.data.inputs]
    if all(x is None for x in kept):
        return None
    case = tuple(usual if x is None else x for x, usual in zip(kept, _typical(after), strict=True))
    with suppress(InputError):  # Such as a square root, which a negative value has not.
        after.case(case, "at")
        return case
    return None


def _value(old: Variable, value: float, new: Variable) -> float | None:
    if old.grouping and value < 0:
        return value if new.grouping else None
    text = old.levels[int(value)] if old.levels else plain(value)
    with suppress(ValueError):
        value = float(new.levels.index(text) if new.levels else text)
        return None if new.logged and value <= 0 else value
    return None
