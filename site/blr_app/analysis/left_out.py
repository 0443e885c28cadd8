"""The rows that the user left out, one by one or by a condition. They stay in sight."""

from weakref import WeakKeyDictionary

import numpy as np

import blr_core as blr
from blr_app.analysis.analysis import Analysis
from blr_app.data.dataset import Dataset

_MOST = 2500  # For each reason.
_found: WeakKeyDictionary[Dataset, dict[tuple[str, ...], blr.Rows]] = WeakKeyDictionary()


def drawn(analysis: Analysis) -> blr.Rows | None:
    return _rows(analysis, "chosen", "condition")


def framed(analysis: Analysis) -> blr.Rows | None:
    """Return those that the axes make room for. A condition may exclude a whole population."""
    lost = sum(len(each.rows) for each in analysis.data.left_out if each.reason == "condition")
    return drawn(analysis) if 3 * lost <= len(analysis.data) else _rows(analysis, "chosen")


def _rows(analysis: Analysis, *reasons: str) -> blr.Rows | None:
    data = analysis.data
    lost = [each.rows for each in data.left_out if each.reason in reasons]
    if not lost:
        return None
    known = _found.setdefault(data, {})
    if reasons not in known:
        from blr_core.model.outside import outside

        places = np.concatenate([rows[:: 1 + len(rows) // _MOST] for rows in lost])
        known[reasons] = outside(analysis.model.selection, data, analysis.source.columns, places)
    return known[reasons]
