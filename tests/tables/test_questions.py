"""What the file does not settle is asked, and each answer gives the reading that it names."""

import pytest

from blr_tables.read import read_text

from .contents import contents
from .test_formats import decimal_year, table_of

AGES = ["21", "34", "28", "40"]
RATIOS = ["1:10", "1:20", "1:100"]
MONTHS = [decimal_year(2012, 5, 1), decimal_year(1988, 10, 1)]


@pytest.mark.parametrize(
    ("cells", "readings"),
    [
        (
            ["<4", "6", "≤ 2", "9"],
            {"omit": [None, 6, None, 9], "limit": [4, 6, 2, 9], "half": [2, 6, 1, 9]},
        ),
        (["<LOD", "6", "ND"], {"omit": [None, 6, None], "limit": [6, 6, 6], "half": [3, 6, 3]}),
        (["7", ">90", "8"], {"omit": [7, None, 8], "limit": [7, 90, 8]}),
        ([*AGES, "999"], {"missing": [21, 34, 28, 40, None], "keep": [21, 34, 28, 40, 999]}),
        (
            ["1", "2", "5", "3", "98", "99"],
            {"missing": [1, 2, 5, 3, None, None], "keep": [1, 2, 5, 3, 98, 99]},
        ),
        ([*AGES, "-99"], {"missing": [21, 34, 28, 40, None], "keep": [21, 34, 28, 40, -99]}),
        (["23:00", "23:30", "0:15"], {"restart": [23, 23.5, 0.25], "onward": [23, 23.5, 24.25]}),
        (["1:00", "23:00", "22:00"], {"restart": [1, 23, 22], "onward": [25, 23, 22]}),
        (["11:30", "12:30", "1:30"], {"restart": [11.5, 12.5, 1.5], "onward": [11.5, 12.5, 13.5]}),
        (["1 Jan 55", "1 Jan 88"], {"past": [1955, 1988], "future": [2055, 1988]}),
        (
            ["24/01/15", "24/01/16"],
            {
                "dmy": [decimal_year(year, 1, 24) for year in (2015, 2016)],
                "ymd": [decimal_year(2024, 1, day) for day in (15, 16)],
            },
        ),
        (["30 Dec", "31 Dec", "2 Jan"], {"restart": [364, 365, 2], "onward": [364, 365, 367]}),
        (RATIOS, {"clock": [7 / 6, 4 / 3, None], "text": RATIOS}),
        (["201205", "198810"], {"point": [201205, 198810], "ymd": MONTHS}),
        (["2012.05", "1988.1"], {"point": [2012.05, 1988.1], "ymd": MONTHS}),
        (["9:30", "9:45:00"], {"minutes": [9.5, 585], "hours": [9.5, 9.75]}),
        (["Jan 20", "Feb 20"], {"day": [20, 51], "ymd": [2020, decimal_year(2020, 2, 1)]}),
        (["Bb", "bb", "BB", "bb"], {"merge": ["bb"] * 4, "apart": ["Bb", "bb", "BB", "bb"]}),
        (["5 kg", "6 kg", "300 g"], {"skip": [5, 6, None], "text": ["5 kg", "6 kg", "300 g"]}),
        (["5 m2", "6 m3"], {"skip": [5, None], "text": ["5 m2", "6 m3"]}),
        (["5%", "6%", "7"], {"skip": [5, 6, None], "bare": [5, 6, 7], "text": ["5%", "6%", "7"]}),
        (["1", "2", "ill", "ill"], {"skip": [1, 2, None, None], "text": ["1", "2", "ill", "ill"]}),
        (
            ["13/1/2024", "1/14/2024"],
            {"dmy": [decimal_year(2024, 1, 13), None], "mdy": [None, decimal_year(2024, 1, 14)]},
        ),
    ],
)
def test_a_column_is_held_until_its_one_question_is_answered(cells, readings):
    table = table_of(cells)
    question = table.column("v").question
    assert list(question.answers) == list(readings)
    assert question.text.startswith('"v" ') and table.column("n").question is None
    for answer, expected in readings.items():
        answered = table_of(cells, formats={"v": answer})
        assert answered.column("v").question is None
        assert contents(answered)["v"] == pytest.approx(expected)


def test_questions_come_one_at_a_time_and_their_answers_add_up():
    cells = ["1,250", "<1,000", "2,500"]
    for formats, answer in (({}, "comma"), ({"v": "comma"}, "comma_half")):
        (question,) = table_of(cells, formats=formats).column("v").questions
        assert answer in question.answers
    assert contents(table_of(cells, formats={"v": "comma_half"}))["v"] == [1.25, 0.5, 2.5]


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["Male", "male", "FEMALE", "female", "female", "male"], ("female", "male")),
        (["North", "North.", "Ｎorth", "North", "East"], ("East", "North")),
        (["5mg", "none given", "9mg"] * 2, ("5mg", "9mg", "none given")),
        (["3rd", "3rd", "1st", "4th"], ("1st", "3rd", "4th")),
        (["2007-08", "2008-09", "2009-10"], ("2007-08", "2008-09", "2009-10")),
        (["<18", ">65"], ("<18", ">65")),
        (["EU", "NA", "APAC"], ("APAC", "EU", "NA")),
        (["red", "NA", "blue"], ("blue", "red")),
    ],
)
def test_groups_that_need_no_question(cells, levels):
    column = table_of(cells).column("v")
    assert (column.levels, column.question) == (levels, None)


def test_what_the_file_settled_can_be_overruled():
    def read(cells, answer):
        return contents(table_of(cells, formats={"v": answer}))["v"]

    assert read(["Asia", "NA"], "text") == ["Asia", "NA"]
    assert read(["1", "NA"], "text") == ["1", None]
    assert read(["EU", "NA"], "missing") == ["EU", None]
    assert read(["5", "-999"], "keep") == [5, -999]
    assert read(["1st", "2nd"], "point") == [1, 2]


def test_six_digits_are_months_unasked_if_they_are_many_or_are_named_so():
    many = table_of([f"2023{month:02}" for month in range(1, 9)]).column("v")
    named = read_text("date,y\n202301,5").column("date")
    assert [(each.values[0], each.question) for each in (many, named)] == [(2023, None)] * 2


def test_a_count_of_days_that_may_start_from_another_year_is_asked_about():
    text = "date,y\n19723,1"  # 2024 as R counts, and 1953 as a spreadsheet does.
    assert list(read_text(text).column("date").question.answers) == ["point", "serial"]


def test_months_with_short_years_need_no_question():
    assert contents(table_of(["Dec-19", "Jan-20", "Feb-20", "Mar-20"]))["v"][1] == 2020


@pytest.mark.parametrize("sign", [" ± ", "+/-"])
def test_error_bars_become_a_column(sign):
    table = table_of([f"2,1{sign}0,2", f"-3{sign}0,25", ""])
    assert contents(table) == {"n": [0, 1, 2], "v": [2.1, -3, None], "v ±": [0.2, 0.25, None]}
    assert table.column("v").errors == "v ±"


@pytest.mark.parametrize("cells", [["20 ± 5%", "30 ± 5%"], ["20 ± 1", "30"]])
def test_relative_or_patchy_error_bars_are_not_offered_as_the_noise(cells):
    table = table_of(cells)
    assert (contents(table)["v"], table.column("v").errors) == ([20, 30], None)


@pytest.mark.parametrize(
    "first", ["Ann,York,refused,52", "Ann,York,NA,unsure", "Ann,Leeds,due,late", "P17,York,no,yes"]
)
def test_a_first_row_that_may_be_data_gives_no_names_until_the_user_says_so(first):
    text = f"{first}\nP01,Leeds,34,61\nP02,Hull,41,70\nP03,Bath,29,55"
    table = read_text(text)
    assert (table.question.option, set(table.question.answers)) == ("header", {0, 1})
    assert (table.names[0], table.n_rows) == ("Column 1", 4)
    assert read_text(text, header=0).question is None
    assert read_text(text, header=1).names == tuple(first.split(","))


def test_two_rows_that_could_each_hold_the_names():
    assert list(read_text("Run,Left\nx,y\n1,2\n3,4").question.answers) == [1, 2]
    assert list(read_text("x,y\n1,NA\nu,v\n3,4\n5,6").question.answers) == [1, 3]


def test_wavelengths_over_unlike_numbers_may_be_names():
    text = "sample,400,450\nS1,0.15,0.25\nS2,0.17,0.29\nS3,0.12,0.22"
    assert set(read_text(text).question.answers) == {0, 1}
    assert contents(read_text(text, header=1))["450"] == [0.25, 0.29, 0.22]


def test_a_longer_second_table_does_not_displace_the_first_unasked():
    text = "x,y\n1,2\n2,3\n\nu,v\n1,5\n2,7\n3,9"
    assert list(read_text(text).question.answers) == [1, 5]
    assert contents(read_text(text, header=1)) == {"x": [1, 2], "y": [2, 3]}
    assert contents(read_text(text, header=5)) == {"u": [1, 2, 3], "v": [5, 7, 9]}


@pytest.mark.parametrize("first", ["x,y\n1,2\n2,3", "who,x,y\na,1,2\nb,2,3"])
def test_nor_does_a_second_table_with_other_columns(first):
    text = f"{first}\n\nu,v,w\n1,5,2\n2,7,4\n3,9,1"
    assert list(read_text(text).question.answers) == [1, 5]
    assert contents(read_text(text, header=1))["y"] == [2, 3]


@pytest.mark.parametrize("separator", ",;\t ")
def test_nor_does_a_shorter_one_that_has_more_numbers(separator):
    text = "who,kind,y\nP1,elm,3\nP2,oak,4\nP3,elm,8\n\nu,v,w\n1,5,2\n2,7,4".replace(",", separator)
    assert list(read_text(text).question.answers) == [1, 6]
    assert contents(read_text(text, header=1))["y"] == [3, 4, 8]
    assert contents(read_text(text, header=6))["w"] == [2, 4]


def test_a_list_of_settings_does_not_displace_a_short_table_unasked():
    text = "".join(f"gain{i},{i}\n" for i in range(5)) + "\nwho,y\nP1,85\nP2,27\nP3,31"
    assert list(read_text(text).question.answers) == [7, 0]
    assert contents(read_text(text, header=7)) == {"who": ["P1", "P2", "P3"], "y": [85, 27, 31]}


def test_a_first_row_at_detection_limits_is_data():
    table = read_text("site,a,b\nP,<0.5,<LOD\nQ,1,2\nR,3,4", formats={"a": "limit", "b": "omit"})
    assert contents(table) == {"site": [*"PQR"], "a": [0.5, 1, 3], "b": [None, 2, 4]}


@pytest.mark.parametrize("x", [[1, 2, 3, 4, 5], [2019, 2020, 2021, 2022, 2023]])
def test_long_rows_bring_an_offer_to_turn_the_table(x):
    text = f"x,{','.join(map(str, x))}\ny,2.5,4,6,8,9"
    assert read_text(text).question.option == "turn"
    turned = read_text(text, turn=True)
    assert (contents(turned), turned.question) == ({"x": x, "y": [2.5, 4, 6, 8, 9]}, None)
    assert read_text(text, turn=False).question is None


def test_cells_as_written_come_back_on_request():
    rows = [[f"{n:04}", f"{n}.50", "09:30", '"a\nb"'] for n in range(1500)]
    text = "\n".join(map(",".join, [["id", "x", "at", "note"], *rows]))
    written = read_text(text, written=True).written
    assert [list(row) for row in zip(*written.values(), strict=True)] == [
        [*row[:3], "a\nb"] for row in rows
    ]
