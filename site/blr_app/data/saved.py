"""Tells what a chosen file is: a table, or saved work, which is a state with its table.

Saved work is three lines of UTF-8 and then the table's own bytes: the format's name and version,
the state, and the number of bytes that follow.
"""

import hashlib
import re

from blr_app.data.store import table_name
from blr_app.errors import InputError
from blr_app.state import State
from blr_tables import limits
from blr_tables.table import quoted

VERSION = 1
_NAME = b"BLR Explorer work, version "
_HEAD = re.compile(re.escape(_NAME) + rb"(\d{1,9})\r?\n(?:([ -~]*)\r?\n(\d{1,12})\r?\n)?")
_OF_THE_FRAME = ("views", "controls", "present")


def head(state: State, table_size: int) -> str:
    """Return what comes before the table's bytes in saved work."""
    return f"{_NAME.decode()}{VERSION}\n{state.text}\n{table_size}\n"


def fingerprint(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def identify(name: str, content: bytes, showing: str) -> dict[str, object]:
    """Return the `state` that opens a file, its `file` key, and the `start` of the table's bytes.

    `showing` is the state on screen, whose choice of views is kept.
    """
    if found := _HEAD.match(content):
        state, start = _saved_state(name, found, content), found.end()
    else:
        limits.check_bytes(len(content))
        file = f"{name[-300:] or 'table'}:{fingerprint(content)}"
        state, start = State({"file": file, "tab": "columns"}), 0
    frame = {key: value for key, value in _given(showing).items() if key in _OF_THE_FRAME}
    rest = {key: value for key, value in state.given.items() if key not in _OF_THE_FRAME}
    return {"state": State(rest | frame).text, "file": state.file, "start": start}


def _given(text: str) -> dict[str, object]:
    try:
        return State.parse(text).given
    except InputError:  # A file may be dropped on the message about a broken link.
        return {}


def _saved_state(name: str, found: re.Match[bytes], content: bytes) -> State:
    if int(found[1]) > VERSION:
        raise InputError(
            f"{quoted(name)} was saved in version {int(found[1])} of the format, and this copy of"
            f" BLR Explorer reads up to version {VERSION}. Open it in a newer copy."
        )
    damaged = InputError(
        f"{quoted(name)} has been cut short or changed since it was saved. Open another copy."
    )
    table = memoryview(content)[found.end() :]
    if found[3] is None or int(found[3]) != len(table):
        raise damaged
    state = State.parse(found[2].decode())
    if state.data is not None:  # The site that it came from may be out of reach.
        rest = {key: value for key, value in state.given.items() if key != "data"}
        return State(rest | {"file": f"{table_name(state)}:{fingerprint(table)}"})
    if state.file is not None and not state.file.endswith(f":{fingerprint(table)}"):
        raise damaged
    return state
