"""The tables that states refer to. Their rows live here, beside the state and out of its text.

The page holds the files. Only the tables on screen are held here, and no bytes: when a state needs
another, `Missing` tells the page to send the same request again, with the file.
"""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path

from blr_app.data.scenarios import SCENARIOS
from blr_app.errors import InputError
from blr_app.runtime import progress
from blr_app.state import State
from blr_tables.errors import TableError
from blr_tables.table import Table, quoted

READING_KEYS = ("sheet", "encoding", "separator", "header", "turn", "formats")
TABLE_KEYS = ("data", "file", *READING_KEYS)

_MANY_CELLS = 100_000


class Tables:
    """The tables of one page. A server has many pages, and none can name another's tables."""

    def __init__(self, files: Mapping[str, bytes], on_device: bool) -> None:
        self.files = files
        """What Python holds without asking the page, by the value of a state's `file`."""
        self.on_device = on_device
        self.supplied: dict[str, bytes] = {}
        self.read: dict[tuple[object, ...], Table] = {}


IN_THE_BROWSER = Tables({}, on_device=True)
_current = ContextVar("tables", default=IN_THE_BROWSER)


@contextmanager
def using(tables: Tables) -> Iterator[None]:
    token = _current.set(tables)
    try:
        yield
    finally:
        _current.reset(token)


def whereabouts() -> str:
    """Tell the user where a file that they choose will go."""
    if _current.get().on_device:
        return "It stays on this device."
    return "It is sent to the Python that runs this figure."


class Missing(InputError):
    """`key` is "file" or "data", and `source` is its value."""

    def __init__(self, state: State) -> None:
        super().__init__(
            f"This figure needs the file {quoted(table_name(state))}. A link holds the settings but"
            f" not the rows, so choose your copy of the file. {whereabouts()}"
        )
        self.key, self.source = ("file", state.file) if state.file else ("data", state.data)


@contextmanager
def supplied(source: str | None, content: bytes | None) -> Iterator[None]:
    """Let states whose `file` or `data` is `source` read these bytes, for a while."""
    if source is not None:
        _current.get().supplied[source] = content or b""
    try:
        yield
    finally:
        _current.get().supplied.clear()


def is_own_table(state: State) -> bool:
    return state.file is not None or state.data is not None


def has_table(state: State) -> bool:
    """Tell whether the rows come from a table, the user's or a scenario's."""
    return is_own_table(state) if state.own_data else SCENARIOS[state.scenario].table is not None


def table_name(state: State) -> str:
    if state.file:
        return state.file.rpartition(":")[0]
    return (state.data or SCENARIOS[state.scenario].table or "").rpartition("/")[2]


def formats_of(state: State) -> dict[str, str]:
    return {name: form for name, _, form in (item.rpartition(":") for item in state.formats)}


def with_format(state: State, column: str, form: str) -> list[str]:
    """Return the value of `formats` once this column has this format."""
    return [f"{name}:{each}" for name, each in (formats_of(state) | {column: form}).items()]


def table_of(state: State) -> Table:
    key, read = _key(state), _current.get().read
    if key not in read:
        read[key] = reread(state)
    return read[key]


def keep_only(states: Iterable[State]) -> None:
    """Free the user's tables that none of these states shows."""
    read = _current.get().read
    unused = [key for key in read.keys() - map(_key, states) if key[0] is None]
    if sum(t.n_rows * len(t.columns) for t in map(read.pop, unused)) > _MANY_CELLS:
        gc.collect()  # Old analyses are in cycles, and Python cannot see how large they are.


def _key(state: State) -> tuple[object, ...]:
    bundled = None if state.own_data else SCENARIOS[state.scenario].table
    return bundled, *state.pick(TABLE_KEYS)


def assume(state: State, table: Table) -> None:
    """Let a state have this table until the end of the request, to try an answer out."""
    _current.get().read.setdefault(_key(state), table)


def read_file(content: bytes, state: State, **more: object) -> Table:
    """Read a file as the state says, or raise TableError."""
    from blr_app.data import packed  # The default figure has no table.
    from blr_tables.read import read_table

    if content.startswith(packed.START):
        return packed.unpack(content, formats_of(state))
    options = {key: getattr(state, key) for key in READING_KEYS} | {"formats": formats_of(state)}
    report = partial(progress.report, "Reading the table")
    return read_table(content, progress=report, **options | more)


def _read_once(state: State, **more: object) -> Table:
    from blr_tables.read import read_text

    name = table_name(state)
    if not is_own_table(state):
        text = (Path(__file__).with_name("files") / name).read_text("utf-8")
        options = {"header": state.header, "separator": state.separator} | more
        return read_text(text, progress=None, formats=formats_of(state), **options)
    tables, source = _current.get(), state.file or state.data or ""
    content = tables.files.get(source, tables.supplied.get(source))
    if content is None:
        raise Missing(state)
    try:
        return read_file(content, state, **more)
    except TableError as error:
        raise InputError(f"{quoted(name)} could not be read. {error}") from None
    except MemoryError:
        raise InputError(
            f"{quoted(name)} does not fit in this browser's memory."
            " Save only the rows and columns that you need."
        ) from None


def reread(state: State, **more: object) -> Table:
    """Read the state's table afresh, with more of the reader's options.

    A link that names a column also tells which of the rows near the header holds the names.
    """
    table = _read_once(state, **more)
    if state.header is None and (target := state.target) and target not in table.names:
        for row in [row for row, cells in table.top if target in map(str.strip, cells)][:1]:
            with suppress(InputError):
                return _read_once(state, header=row, **more)
    return table
