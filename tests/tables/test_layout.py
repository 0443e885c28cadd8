"""Finding the table in a text file."""

import pytest

from blr_tables.errors import TableError
from blr_tables.read import read_text

from .contents import contents

XY = {"x": [1, 3, 5], "y": [2.5, 4, 7]}
SAME_TABLE = {
    "commas": "x,y\n1,2.5\n3,4\n5,7\n",
    "semicolons": "x;y\n1;2,5\n3;4\n5;7",
    "tabs": "x\ty\n1\t2,5\n3\t4\n5\t7",
    "tabs that align": "x\t\ty\n1\t\t2.5\n3.000000000\t4\n5\t\t7",
    "spaces": "  x    y\n  1  2.5\n  3    4\n  5    7",
    "spaces and decimal commas": "x y\n1 2,5\n3 4\n5 7",
    "Markdown in a fence": "```\n| x | y |\n|---|--:|\n| 1 | 2.5 |\n| 3 | 4 |\n| 5 | 7 |\n```",
    "quotes and padding": '"x", "y"\n"1", "2.5"\n 3 , 4\n"5","7"',
    "Windows line ends": "\ufeffx,y\r\n1,2.5\r\n3,4\r\n5,7\r\n\x1a",
    "old Mac line ends": "x,y\r1,2.5\r3,4\r5,7",
    "doubled line ends": "x,y\r\r\n1,2.5\r\r\n3,4\r\r\n5,7",
    "blank rows": "\n\nx,y\n\n1,2.5\n  \n3,4\n,\n5,7\n,\n,",
    "empty columns": ",x,y,\n,1,2.5,\n,3,4,\n,5,7,",
    "trailing separators": "x,y\n1,2.5,\n3,4,\n5,7,",
    "declared separator": "sep=;\nx;y\n1;2.5\n3;4\n5;7",
    "title": "Results for 2020, final\n\nx,y\n1,2.5\n3,4\n5,7",
    "export details": "Report,Sales\nYear,2024\nx,y\n1,2.5\n3,4\n5,7",
    "comments": "# by me, 2020\nx,y\n1,2.5\n#2,9\n3,4\n5,7\n# end",
    "names in a comment": "# A long note\n#\n# x y\n1 2.5\n3 4\n5 7",
    "names after a label": "Model: 2 terms\n B0 0.5 0.1\n\n\nData: x y\n 1 2.5\n 3 4\n 5 7",
    "units": "x,y\ns,m/s\n1,2.5\n3,4\n5,7",
    "descriptions": 'x,y\nHow many hours?,Your score\n"{""id"":1}","{""id"":2}"\n1,2.5\n3,4\n5,7',
    "repeated header": "x,y\n1,2.5\n\nx,y\n3,4\n5,7",
    "footer": "x,y\n1,2.5\n3,4\n5,7\n\nb: estimate,\nSource: me, 2020",
    "prose footer": "x y\n1 2.5\n3 4\n5 7\nMeasured on 3 days\nSee page 4 of 9",
    "total": "x,y\n1,2.5\n3,4\n5,7\nTotal,13.5",
    "second table": "x,y\n1,2.5\n3,4\n5,7\n\nu,v\n10,20",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_each_way_of_saving_gives_the_same_table(form):
    assert contents(read_text(SAME_TABLE[form])) == XY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,5\n2,7", {"Column 1": [1, 2], "Column 2": [5, 7]}),
        ("1,5;2,5\n3;4,5", {"Column 1": [1.5, 3], "Column 2": [2.5, 4.5]}),
        ("x\n1,5\n2,7", {"x": [1.5, 2.7]}),
        ("x,y\nNaN,12\n2,25\n3,31", {"x": [None, 2, 3], "y": [12, 25, 31]}),
        ('"","x"\n"1",5\n"2",NA', {"Column 1": [1, 2], "x": [5, None]}),
        ("x y\na 1 2\nb 3 4", {"Column 1": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
        ("x,y\n1,5,2.5\n2,6,4", {"Column 1": [1, 2], "x": [5, 6], "y": [2.5, 4]}),
        ('g,x\na,1\n",2\n",3\nb,"', {"g": ["a", "a", "a", "b"], "x": [1, 2, 3, 3]}),
        ('x,g,h\n1,a,b\n2,","\n3,c,"', {"x": [1, 2, 3], "g": [*"aac"], "h": [*"bbb"]}),
        ('x,g\n1,","\n2,"\nb"\n3,c', {"x": [1, 2, 3], "g": [",", "b", "c"]}),
        (
            "g,x,y\na,1,2\na,2,3\n\nb,due,due\nb,3,4\nb,4,5\nb,5,6",
            {"g": [*"aabbbb"], "x": [1, 2, None, 3, 4, 5], "y": [2, 3, None, 4, 5, 6]},
        ),
        ("x,y\n1,2,\n3,4,hm", {"x": [1, 3], "y": [2, 4], "Column 3": [None, "hm"]}),
        (",0,1\n0,5,6\n1,7,8", {"Column 1": [0, 1], "0": [5, 7], "1": [6, 8]}),
        ("x,x,x (2)\n1,2,3", {"x": [1], "x (3)": [2], "x (2)": [3]}),
        ("A,,B,\nm,s,m,s\n1,2,3,4", {"A m": [1], "A s": [2], "B m": [3], "B s": [4]}),
        (",2000,2001\na,5,6\nb,7,8", {"Column 1": ["a", "b"], "2000": [5, 7], "2001": [6, 8]}),
        ("x,y,z\n1,2\n3,4,5\n6,7", {"x": [1, 3, 6], "y": [2, 4, 7], "z": [None, 5, None]}),
        ("a  b  c\n1  2  3\n4     6\n7  8  9", {"a": [1, 4, 7], "b": [2, None, 8], "c": [3, 6, 9]}),
        (
            "Home town  n\nNew York  5\nRome      6",
            {"Home town": ["New York", "Rome"], "n": [5, 6]},
        ),
        ('n who\n1 "Bush, Sr."\n2 "Gore"', {"n": [1, 2], "who": ["Bush, Sr.", "Gore"]}),
        ('n,who\n1,"two\nlines"\n2,5" disk', {"n": [1, 2], "who": ["two lines", '5" disk']}),
        ("id,x\n#1,2\n#2,3", {"id": ["#1", "#2"], "x": [2, 3]}),
        ("% fat,y\n1,2\n3,4", {"% fat": [1, 3], "y": [2, 4]}),
        ("id,tags\n5,1;2;3\n6,4;5", {"id": [5, 6], "tags": ["1;2;3", "4;5"]}),
        ("x,y\n1,2\noops,oops\n3,4\n5,6", {"x": [1, None, 3, 5], "y": [2, None, 4, 6]}),
        ("who,y\na,lost\nb,4\nc,5", {"who": ["a", "b", "c"], "y": [None, 4, 5]}),
        ("Report,Sales\nYear,2024\nwho,y\na,1\nb,2", {"who": ["a", "b"], "y": [1, 2]}),
        ("class,n\n1A,5\n1B,6\n2A,7", {"class": ["1A", "1B", "2A"], "n": [5, 6, 7]}),
        ("x,y\n1,2\nNA,4\n5,8\n,14", {"x": [1, None, 5], "y": [2, 4, 8]}),
        ("a,b\nu,v\nw,z", {"a": ["u", "w"], "b": ["v", "z"]}),
    ],
)
def test_names_and_cells_land_in_their_columns(text, expected):
    assert contents(read_text(text)) == expected


@pytest.mark.parametrize(
    "rest",
    [
        "c,5,7\nTotal,9,13",
        "c,5,7\n,9,13",
        "c,5,7\n\nMean,3,4.33\nMax,5,7",
        "North total,4,6\nc,5,7\nSouth total,5,7\nGrand total,9,13",
        "c,5,7\nAverage,3,4.3",
        "c,5,7\nClass average,3,4.3",
        "World,9,13\nc,5,7",
        "c,5,7\nMin,1,2\nMax,5,7",
        "c,5,7\nTotal,20,31",
        "Total,9,13\nc,5,7",
    ],
)
def test_summaries_are_left_out_and_named(rest):
    table = read_text("name,x,y\na,1,2\nb,3,4\n" + rest)
    assert contents(table) == {"name": ["a", "b", "c"], "x": [1, 3, 5], "y": [2, 4, 7]}
    assert table.column("name").levels == ("a", "b", "c")
    assert all("of totals" in note for note in table.notes) and table.notes


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0,0\n1,2\n2,4\n3,6",
        "name,x\nAl,1\nBo,3\nCy,2\nMax,3",
        "rating,x\nGood,1\nAverage,3\nPoor,2\nAverage,2",
        "rating,x,y\nGood,1,5\nPoor,3,2\nFair,2,4\nAverage,6,3",
        "firm,x\nShell,4\nEni,7\nBP,2\nTotal,6",
        "firm,x\nShell,1\nTotal,3\nEni,7\nBP,2",
    ],
)
def test_data_that_only_resemble_a_summary_are_kept(text):
    table = read_text(text)
    assert (table.n_rows, table.notes) == (4, ())


def test_notes_and_row_numbers_refer_to_the_file():
    table = read_text("Title\n\nt,v\n(s),[m]\n1,2\n\n3,4\nSource: me")
    assert table.header == 3
    assert table.row_numbers.tolist() == [5, 7]
    assert [column.unit for column in table.columns] == ["s", "m"]
    assert table.notes == (
        "Skipped 2 rows above the table.",
        "Took 1 row under the names for units or descriptions.",
        'Skipped 1 row below the table (row 8: "Source: me").',
    )


def test_an_instrument_s_long_list_of_settings_is_skipped():
    settings = "".join(f"setting {n},{n}\n" for n in range(450))
    table = read_text(settings + "\nx,y\n" + "1,2\n" * 1000)
    assert (table.names, table.n_rows) == (("x", "y"), 1000)


def test_a_row_with_too_many_cells_is_left_out_and_named():
    table = read_text("x,y\n1,1,250\n2,900\n3,800")
    assert contents(table) == {"x": [2, 3], "y": [900, 800]}
    assert "more cells than the table has columns (row 2" in table.notes[0]


def test_the_user_can_overrule_the_header_and_the_separator():
    assert contents(read_text("10,20\n1,2", header=1)) == {"10": [1], "20": [2]}
    assert contents(read_text("1,5\n2,7", separator="none")) == {"Column 1": [1.5, 2.7]}
    assert contents(read_text(SAME_TABLE["second table"], header=6)) == {"u": [10], "v": [20]}
    assert contents(read_text("x,y\n1,5,3\n2,6,4", header=1))["y"] == [3, 4]
    assert contents(read_text("1990,2000\n1,2", header=0))["Column 1"] == [1990, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "is empty"),
        ("x,y\n", "no rows of data"),
        ("x,y\n1,5,2,5\n2,5,3,5", "Row 2 has 4 cells, but the table has 2 columns"),
        ("x,y\n1,1,250\n2,2,500", "Row 2 has 3 cells"),
        ("x,y\n1,2\n2,3\n3,4\n4,1,250\n5,2,500", "Row 5 has 3 cells"),
        ('x,y\n1,2\n"3,4\n5,6', "Row 3 opens a quotation mark"),
        ('[{"x": 1, "y": 2}]', "not a table"),
        ("I have 3 apples.\nShe has 4 pears.", "not a table"),
        ("x <- c(1,2,3)\ny <- c(2,4,6)\nplot(x,y)", "not a table"),
        ("# Notes\n\nWe met 3 times, in 2020, and sold 45.\nSee page 2.\nThanks", "not a table"),
        ("x,y\n1,2\n3,\0\0\0\0\n5,6\n7,8", "damaged: row 3"),
        ("x,y\n1,2\n3,4\n" + "\0" * 99, "damaged: row 4"),
        ("<html><table></table></html>", "not a table"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(TableError, match=cause):
        read_text(text)


@pytest.mark.parametrize(
    "options", [{"separator": "dash"}, {"header": -1}, {"header": 9}, {"formats": {"x": "roman"}}]
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(TableError):
        read_text("x,y\n1,2", **options)
