"""Choosing each column's format, and reading its cells."""

import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blr_tables.errors import TableError
from blr_tables.read import read_text

from .contents import contents


def table_of(cells, separator="\t", **options):
    rows = [f'{n}{separator}"{cell}"' for n, cell in enumerate(cells)]
    return read_text("\n".join([f"n{separator}v", *rows]), **options)


def decimal_year(*parts):
    moment = datetime.datetime(*parts)
    start, end = (datetime.datetime(moment.year + more, 1, 1) for more in (0, 1))
    return moment.year + (moment - start) / (end - start)


@pytest.mark.parametrize(
    ("cells", "expected", "unit"),
    [
        (["-.18", "+2.", "1E3", "1.5D-1"], [-0.18, 2, 1000, 0.15], ""),
        (["1,250", "3,5"], [1.25, 3.5], ""),
        (["1,250", "-0,125"], [1.25, -0.125], ""),
        (["1,250", "3.5"], [1250, 3.5], ""),
        (["1.250", "1.000.000"], [1250, 1e6], ""),
        (["1 234,5", "2\u202f000", "3\u00a0000"], [1234.5, 2000, 3000], ""),
        (["1'234.5", "12,34,567"], [1234.5, 1234567], ""),
        (["−3", "(4)", "5-", "１２"], [-3, -4, -5, 12], ""),
        (["$65,548 ", "-$7", "($1,000)", "8"], [65548, -7, -1000, 8], "$"),
        (["1.234,50 €", "7 €"], [1234.5, 7], "€"),
        (["42.10%", "-3 %"], [42.1, -3], "%"),
        (["5 mag", "12 mag"], [5, 12], "mag"),
        (["50 m2", "6m2"], [50, 6], "m2"),
        (["5 kg", "6kg"], [5, 6], "kg"),
        (["5", "6", "inf"], [5, 6, None], ""),
        (["1.5", "12.5 3", "0.123 456"], [1.5, None, 0.123456], ""),
        (["1", "NA", "***", "n/a", "-", "#DIV/0!", "", "2"], [1, *[None] * 6, 2], ""),
        (["315.7", "-99.99", "317.5"], [315.7, None, 317.5], ""),
        (["21", "-999", "25", "-9999"], [21, None, 25, None], ""),
        (["\u20114", "5"], [-4, 5], ""),
        (["-700", "-999", "800"], [-700, -999, 800], ""),
        (["1:30", "0:00:36", "12:15 AM", "1:00 pm"], [1.5, 0.01, 0.25, 13], "hours"),
        (["58:30", "59:45", "1:02:15"], [58.5, 59.75, 62.25], "minutes"),
        (["1:30.6", "0:45"], [1.51, 0.75], "minutes"),
        (["-1:30:00", "49:00:00"], [-1.5, 49], "hours"),
        (["27-Feb", "28-Feb", "1-Mar", "10-Mar"], [58, 59, 60, 69], "days"),
        (["Feb 28", "Feb 29", "Mar 1"], [59, 60, 61], "days"),
        (["Apr 10", "Apr 11", "Apr 25"], [100, 101, 115], "days"),
        (["7", "〃", "9", "''"], [7, 7, 9, 9], ""),
        (["2024.04", "2024.5"], [2024.04, 2024.5], ""),
        (["1:15", "1:27"], [1.25, 1.45], "hours or minutes"),
        (["20240131", "20240132"], [20240131, 20240132], ""),
    ],
)
def test_numbers_as_people_write_them(cells, expected, unit):
    table = table_of(cells)
    column = table.column("v")
    assert contents(table)["v"] == expected
    assert (column.kind, column.question, column.unit) == ("number", None, unit)


def test_one_cell_settles_its_column_and_one_column_settles_the_others():
    assert contents(read_text("x;y\n0,125;1,250\n2;3,5")) == {"x": [0.125, 2], "y": [1.25, 3.5]}
    assert contents(read_text("x\ty\n1,250\t0,5\n2,500\t1"))["x"] == [1.25, 2.5]
    assert contents(read_text("x\ty\n1,250\t0.5\n2,500\t1"))["x"] == [1250, 2500]


@pytest.mark.parametrize(("separator", "value"), [(",", 1250), (";", 1.25)])
def test_the_separator_is_a_clue_and_its_use_is_noted(separator, value):
    table = table_of(["1,250", "2,500"], separator)
    assert contents(table)["v"] == [value, 2 * value]
    assert table.column("v").notes[0].startswith('The comma in "v" was read as')


@pytest.mark.parametrize(
    ("cells", "separator", "firsts"),
    [
        (["1,250", "2,500"], "\t", {"point": 1250, "comma": 1.25}),
        (["1,250", "950"], ";", {"point": 1250, "comma": 1.25}),
        (["1.250", "2.500"], ";", {"point": 1.25, "comma": 1250}),
        (["1.5", "2,5"], ";", {"either": 1.5, "point": 1.5, "comma": None}),
        (
            ["03/04/2021", "05/06/2021"],
            ",",
            {"dmy": decimal_year(2021, 4, 3), "mdy": decimal_year(2021, 3, 4)},
        ),
    ],
)
def test_an_ambiguous_column_is_in_doubt_until_its_format_is_chosen(cells, separator, firsts):
    table = table_of(cells, separator)
    assert list(table.column("v").question.answers) == list(firsts)
    assert table.column("n").question is None
    for name, first in firsts.items():
        chosen = table_of(cells, separator, formats={"v": name})
        assert chosen.column("v").question is None
        assert contents(chosen)["v"][0] == first


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-01-31", "2024/1/31", "20240131", "31/01/2024", "1/31/24", "31.1.2024"),
        *("31 Jan 2024", "31-JAN-24", "January 31st, 2024", "31. Januar 2024", "2024年1月31日"),
        *("Wed, 31 Jan 2024 00:00:00 GMT", "2024-01-31T01:30+01:30", "1/31/2024 12:00 AM"),
    ],
)
def test_dates_as_people_write_them(cell):
    column = table_of([cell]).column("v")
    assert (column.kind, column.question) == ("date", None)
    assert column.values[0] == pytest.approx(decimal_year(2024, 1, 31), abs=1e-11)


@pytest.mark.parametrize("cell", ["2023-07", "7/2023", "Jul 2023", "2023M07", "2023Q3", "Q3 2023"])
def test_a_month_or_a_quarter_is_its_first_day(cell):
    assert contents(table_of([cell]))["v"] == [decimal_year(2023, 7, 1)]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.datetimes(datetime.datetime(1000, 1, 1), datetime.datetime(2999, 1, 1)))
def test_decimal_years_agree_with_the_calendar(moment):
    expected = decimal_year(*moment.timetuple()[:6], moment.microsecond)
    assert contents(table_of([moment.isoformat()]))["v"] == pytest.approx([expected], abs=1e-11)


def test_one_date_settles_the_order_of_its_column_and_of_the_others():
    table = read_text("a,b\n03/04/2021,05/06/2021\n25/04/2021,07/06/2021")
    assert contents(table)["a"][0] == decimal_year(2021, 4, 3)
    assert contents(table)["b"][0] == decimal_year(2021, 6, 5)


def test_day_counts_are_dates_under_that_name_or_on_request():
    assert contents(read_text("date,y\n45292,1"))["date"] == [2024]
    assert contents(table_of(["45292"]))["v"] == [45292]
    assert contents(table_of(["45292"], formats={"v": "serial"}))["v"] == [2024]


def test_text_becomes_sorted_levels_whatever_its_spacing_and_accents():
    column = table_of(["b ", "Cafe\u0301", "None", "NA", "Café", "b"]).column("v")
    assert (column.kind, column.levels) == ("text", ("Café", "None", "b"))
    assert column.values[[0, 1, 2, 4, 5]].tolist() == [2, 0, 1, 0, 2]
    assert np.isnan(column.values[3])


def test_numbers_can_be_read_as_categories():
    assert table_of(["007", "8", "007"], formats={"v": "text"}).column("v").levels == ("007", "8")


def test_rows_left_out_are_counted_once_each_with_the_reason():
    table = read_text("size,price\n1,10\n,12 or 13\n,11\n4,NA\n5,12")
    price = table.column("price")
    assert price.unreadable.tolist() == [1]
    assert price.samples == ("10", "12 or 13", "11", "NA", "12")
    assert table.left_out(["price", "size"]) == (
        'Left out 1 row where "price" cannot be read. '
        'Row 3 of "price" holds "12 or 13", which is not a number.',
        'Left out 1 row with no "price" (row 5).',
        'Left out 1 row with no "size" (row 4).',
    )


def test_asking_for_an_absent_column_lists_the_names():
    with pytest.raises(TableError, match=r'no column "z"\. Its columns are "n", "v"'):
        table_of(["1"]).column("z")
