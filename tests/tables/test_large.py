"""Files long enough to be read in bulk, and the limits."""

import numpy as np
import pytest

from blr_tables import limits
from blr_tables.bulk import Bulk
from blr_tables.errors import TableError
from blr_tables.read import read_table, read_text

from .contents import contents

N = 2000
LATE = 1200


def long_text(separator, late=None, mark="."):
    """Rows of n, n / 4 and a label. `late` replaces one row, far past those first looked at."""
    rows = [[str(n), str(n / 4).replace(".", mark), f'"g{mark} {n % 3}"'] for n in range(N)]
    rows[LATE] = late or rows[LATE]
    return "\n".join(separator.join(row) for row in [["n", "x", "g"], *rows])


@pytest.fixture
def loaded(monkeypatch):
    """Whether each block that was offered to loadtxt was read by it."""
    outcomes, load = [], Bulk.load

    def spy(self, lines):
        outcomes.append((columns := load(self, lines)) is not None)
        return columns

    monkeypatch.setattr(Bulk, "load", spy)
    return outcomes


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", ","), (" ", ".")])
def test_regular_rows_with_quotes_and_gaps_are_read_in_bulk(separator, mark, loaded):
    table = read_text(long_text(separator, [str(LATE), "NA", "NA"], mark))
    assert contents(table) == {
        "n": list(range(N)),
        "x": [None if n == LATE else n / 4 for n in range(N)],
        "g": [None if n == LATE else f"g{mark} {n % 3}" for n in range(N)],
    }
    assert table.row_numbers.tolist() == list(range(2, N + 2))
    assert loaded == [True]


@pytest.mark.parametrize(
    "late",
    [
        ["1,5", "2", "g"],
        ["1.250", "2", "g"],
        ["1", "2.5", "g"],
        ["1", "1.250", "g"],
        ["1", "inf", "g"],
        ["1", "oops", "g"],
        ["1", "2", '"two\nlines"'],
        ["1", "2", ' "a;b"'],
        ["1", "2", "g", "9"],
        ["1", "2"],
        ["", "", ""],
        [""],
        ["# 1", "2", "g"],
        ["n", "x", "g"],
        ["Total", "2", "g"],
    ],
)
def test_a_late_surprise_reads_as_it_would_without_the_bulk_path(late, monkeypatch):
    text = long_text(";", late, ",")
    fast = read_text(text)
    monkeypatch.setattr(Bulk, "load", lambda self, lines: None)
    slow = read_text(text)
    assert contents(fast) == contents(slow)
    assert (fast.notes, fast.left_out(fast.names)) == (slow.notes, slow.left_out(slow.names))


def test_a_late_cell_decides_the_format_of_the_whole_column():
    def first(late):
        return read_text("n\tx\n" + "1\t1,250\n" * N + f"2\t{late}\n" + "1\t1,250\n" * N)

    assert first("3,5").column("x").values[0] == 1.25
    assert first("3.5").column("x").values[0] == 1250
    assert first("3").column("x").question


def test_a_late_bad_cell_is_named_by_its_row():
    column = read_text(long_text(",", ["1", "12 or 13", "g. 1"])).column("x")
    assert column.problem == f'Row {LATE + 2} of "x" holds "12 or 13", which is not a number.'


def test_subtotals_among_dates_and_a_closing_total_are_left_out():
    days = "2020-01-01,1\n" * N
    table = read_text(f"day,y\n{days}Total,{N}\n{days},{2 * N}")
    assert table.column("y").values.tolist() == [1] * (2 * N)


def test_progress_rises_to_one():
    steps = []
    read_text(long_text(","), progress=steps.append)
    assert len(steps) > 3 and (np.diff(steps) >= 0).all() and steps[-1] == 1


def test_the_limits_admit_a_million_rows_of_ten_columns_and_100_mb():
    limits.check_bytes(100 * 2**20)
    limits.check_shape(1_000_001, 10, limits.MAX_SHEET_CELLS)
    with pytest.raises(TableError, match="limit of 200 MB"):
        read_table(bytes(limits.MAX_BYTES + 1))


@pytest.mark.parametrize(
    ("row", "count", "cause"),
    [
        ("1,2\n", 2_100_000, "rows, and the limit is 2,000,000"),
        ("1," * 2001 + "\n", 3, "columns, and the limit is 2,000"),
        ("1", 1_000_001, "line of over 1,000,000 characters"),
    ],
    ids=["rows", "columns", "line"],
)
def test_a_table_past_a_limit_is_refused(row, count, cause):
    with pytest.raises(TableError, match=cause):
        read_text(row * count)


def test_short_rows_cannot_get_round_the_limit_on_cells():
    with pytest.raises(TableError, match="cells, and the limit is 25,000,000"):
        read_text(("1," * 999 + "1\n") * 100 + "1\n" * 30_000)
