"""The explorer as a Panel component, answered by the Python that shows it."""

from typing import Any

from blr_app.data.saved import fingerprint
from blr_app.state import State
from blr_core.model.columns import Data
from blr_site.component.explorer import Explorer
from blr_site.component.frames import as_file

__all__ = ["Explorer", "explore"]


def explore(
    data: Data = None,
    formula: str | None = None,
    *,
    where: str | None = None,
    errors: str | None = None,
    state: str = "",
    **params: Any,
) -> Explorer:
    """Return the explorer as a Panel component, for a notebook, `panel serve` or any layout.

    `data` is a dict of columns, or a pandas or polars frame, and is copied. `formula`, `where` and
    `errors` mean what they do in `blr_core.fit`. `state` gives any other settings, as a link has
    them after its #. Further arguments are Panel's, such as `width`.
    """
    given, files = State.parse(state).given, {}
    if data is not None:
        content = as_file(data)
        files = {(source := f"data:{fingerprint(content)}"): content}
        given = {key: value for key, value in given.items() if key != "data"} | {"file": source}
    model = {"formula": formula, "where": where, "errors": errors}
    opening = State(given).changed({key: text for key, text in model.items() if text is not None})
    return Explorer(files, state=opening.text, **params)
