"""The explorer as a Panel component, answered by the Python that shows it."""

from typing import Any

from blr_site.component.explorer import Explorer

__all__ = ["Explorer", "explore"]


def explore(*, state: str = "", **params: Any) -> Explorer:
    """Return a Panel component that shows a state, as a link has it after its #."""
    return Explorer(state=state, **params)
