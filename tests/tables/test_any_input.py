"""Whatever comes in, the outcome is a sound table or a message."""

import csv
import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blr_tables.errors import TableError
from blr_tables.options import SEPARATORS
from blr_tables.read import read_table, read_text
from blr_tables.table import FORMATS, TREATMENTS

from .contents import contents
from .test_files import xlsx

pytestmark = pytest.mark.filterwarnings("error")
seeded = settings(derandomize=True, max_examples=120, deadline=None)

PIECES = (
    *"0123456789,.;-+eE%$€()'\"#:/ \t\n\r|\0−٣²",
    *("NA", "Total", "Max", "x", "Jan", "2020", "000", "e999", "12:30", "pm", "Q1", "---", "kg"),
    *("<", "±", "ND", "999", "Mar", "Mean"),
)
cells = st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text(max_size=4)
grids = st.lists(st.lists(cells, max_size=4), max_size=8)


def assert_sound(table):
    assert table.n_rows == len(table.row_numbers) > 0
    assert all(table.names) and len(set(table.names)) == len(table.names) > 0
    for column in table.columns:
        assert column.values.shape == (table.n_rows,)
        assert not np.isinf(column.values).any()
        assert np.isnan(column.values[column.unreadable]).all()
        assert all(len(question.answers) > 1 for question in column.questions)
    contents(table)
    table.left_out(table.names)


@seeded
@given(
    grids,
    st.sampled_from(",;\t |"),
    st.none() | st.sampled_from(list(SEPARATORS)),
    st.none() | st.integers(0, 3),
)
def test_any_text(grid, delimiter, separator, header):
    with suppress(TableError):
        text = "\n".join(map(delimiter.join, grid))
        assert_sound(read_text(text, separator=separator, header=header))


@seeded
@given(
    st.lists(cells, min_size=1, max_size=5), st.none() | st.sampled_from(list(FORMATS | TREATMENTS))
)
def test_any_cells_in_any_format(column, name):
    csv.writer(text := io.StringIO()).writerows([("n", "v"), *enumerate(column)])
    formats = {"v": name} if name else {}
    with suppress(TableError):
        assert_sound(read_text(text.getvalue(), formats=formats, separator="comma", header=1))


@seeded
@given(st.binary(max_size=60))
def test_any_bytes(content):
    with suppress(TableError):
        assert_sound(read_table(content))


WORKBOOK = xlsx({"One": [["x", "y"], [1, 2], [3, 4]]})


@settings(seeded, max_examples=60)
@given(st.integers(4, len(WORKBOOK)), st.binary(max_size=4))
def test_a_damaged_workbook(place, damage):
    with suppress(TableError):
        assert_sound(read_table(WORKBOOK[:place] + damage + WORKBOOK[place + 4 :]))


@settings(seeded, max_examples=100)
@given(
    st.lists(st.tuples(*[st.floats(-1e30, 1e30)] * 2), min_size=1, max_size=5),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("\t", "."), (" ", ".")]),
)
def test_numbers_come_back_exactly_or_are_questioned(rows, style):
    separator, mark = style
    lines = [separator.join(repr(value).replace(".", mark) for value in row) for row in rows]
    table = read_text("\n".join([f"x{separator}y", *lines]))
    for column, written in zip(table.columns, zip(*rows, strict=True), strict=True):
        questioned = column.question or any("as a missing value" in note for note in column.notes)
        assert questioned or column.values.tolist() == list(written)
