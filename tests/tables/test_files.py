"""Encodings and workbooks."""

import datetime
import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from blr_tables import limits
from blr_tables.errors import OtherFile, TableError
from blr_tables.read import read_table

from .contents import contents


def xlsx(sheets, edit=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(sheet)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def ods(rows):
    body = f'<table:table table:name="One">{rows}</table:table>'
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{body}</office:spreadsheet>")
    return saved.getvalue()


def ods_row(value, rows=1, columns=1):
    content = "" if value is None else f'office:value-type="float" office:value="{value}"'
    return (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell {content} '
        f'table:number-columns-repeated="{columns}"/></table:table-row>'
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["Größe", "µ", "Año", "°C", "Preis in €", "½ ‰ ™"])
@pytest.mark.parametrize("end", ["", "\n"])
def test_a_name_reads_the_same_in_each_usual_encoding(name, encoding, end):
    table = read_table(f"{name};y\n1,5;2\n3;4{end}".encode(encoding))
    assert contents(table) == {name: [1.5, 3], "y": [2, 4]}


def test_another_encoding_can_be_chosen():
    table = read_table("Рост,y\n1,2".encode("cp1251"), encoding="cp1251")
    assert (table.names, table.encoding) == (("Рост", "y"), "cp1251")
    with pytest.raises(TableError, match="Choose another encoding"):
        read_table("Größe,y\n1,2".encode("cp1252"), encoding="utf_8")


def test_utf_16_without_a_mark_is_refused_until_it_is_chosen():
    content = "Größe,y\n1,2".encode("utf-16-le")
    with pytest.raises(TableError, match="UTF-16 without a mark"):
        read_table(content)
    assert contents(read_table(content, encoding="utf_16_le")) == {"Größe": [1], "y": [2]}


def test_text_is_read_without_the_libraries_that_the_page_fetches_on_demand():
    code = (
        f"import sys; sys.path[:0] = {sys.path!r}; from blr_tables.read import read_text;"
        "read_text('1,2'); print({'charset_normalizer', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_stored_values_are_exact_and_never_in_doubt():
    rows = [
        ["day", "x", "mixed", "ok", "took"],
        [datetime.date(2021, 1, 1), 1.125, 1.125, True, datetime.timedelta(hours=30)],
        [datetime.datetime(2022, 7, 2, 12), 2.375, "2,5", False, datetime.time(1, 30)],
        ["1 Jan 2023", 1 / 8, "#N/A", True, None],
    ]
    table = read_table(xlsx({"One": rows}))
    assert contents(table) == {
        "day": [2021, 2022.5, 2023],
        "x": [1.125, 2.375, 0.125],
        "mixed": [1.125, 2.5, None],
        "ok": ["TRUE", "FALSE", "TRUE"],
        "took": [30, 1.5, None],
    }
    assert not any(column.question for column in table.columns)


def test_the_first_sheet_with_a_table_is_read_unless_another_is_chosen():
    data = [["x", "y"], [1, 2], [3, 4], [5, 7]]
    content = xlsx({"Blank": [], "Cover": [["Report", 2024]], "A": data, "B": [["z"], [9]]})
    table = read_table(content)
    assert (table.sheets, table.sheet, table.n_rows) == (("Blank", "Cover", "A", "B"), "A", 3)
    assert contents(read_table(content, sheet="B")) == {"z": [9]}
    with pytest.raises(TableError, match="sheet is empty"):
        read_table(content, sheet="Blank")
    with pytest.raises(TableError, match=r'no sheet "C"\. Its sheets are "Blank"'):
        read_table(content, sheet="C")


def test_a_laid_out_sheet_keeps_its_row_numbers_and_spreads_merged_labels():
    rows = [["Yields"], [], ["plot", "y"], ["a", 1], [None, "lost"], ["b", 4], ["Total", 5]]
    shifted = [[], *([None, *row] for row in rows)]
    table = read_table(xlsx({"One": shifted}, lambda sheet: sheet.merge_cells("B5:B6")))
    assert contents(table) == {"plot": ["a", "a", "b"], "y": [1, None, 4]}
    assert table.column("y").problem.startswith("Row 6 ")


def test_the_old_excel_format():
    table = read_table(Path(__file__).with_name("heights.xls").read_bytes())
    assert contents(table) == {"day": [2021, 2022, 2023], "height": [1.125, 2.25, 3]}


def test_opendocument_with_its_usual_padding_of_empty_cells():
    table = read_table(ods(ods_row(1.125, 2, 2) + ods_row(None, 1_048_000, 1024)))
    assert contents(table) == {"Column 1": [1.125, 1.125], "Column 2": [1.125, 1.125]}


def test_a_far_away_cell_is_refused_before_the_sheet_is_loaded():
    def far(sheet):
        sheet["ALL1000000"] = 1

    for content in (xlsx({"One": [[1, 2]]}, far), ods(ods_row(1, 1_000_000, 1000))):
        with pytest.raises(TableError, match="spans 1,000,000,000 cells"):
            read_table(content)


def test_a_far_away_cell_with_only_a_style_is_harmless():
    def far(sheet):
        sheet["XFD1000000"].number_format = "0.00"

    assert read_table(xlsx({"One": [["x"], [1]]}, far)).n_rows == 1


def test_a_workbook_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", 1_000_000)
    content = xlsx({"One": [["a" * 30_000 + str(n)] for n in range(40)]})
    assert len(content) < 20_000
    with pytest.raises(TableError, match="unpacks to more than the limit of 1 MB"):
        read_table(content)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"PK\x03\x04 cut short", "not a workbook"),
        (b"\xd0\xcf\x11\xe0 cut short", "not a workbook"),
        (b"%PDF-1.7\n%\x81\x8d", "a PDF. Copy"),
        (b"\x89PNG\r\n\x1a\n", "a picture"),
        (gzip.compress(b"x,y\n1,2"), "Unpack it"),
        (b"<stata_dta><header>", "Stata"),
        (b"\x72\x02\x01\x00\x02\x00", "Stata"),
        (b"$FL2@(#) SPSS DATA FILE", "SPSS"),
        (bytes(range(256)), "nor any kind of text"),
    ],
)
def test_other_files_are_refused_as_what_they_are(content, words):
    with pytest.raises(OtherFile, match=words):
        read_table(content)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Рост", "cp1251"), ("Ύψος", "cp1253"), ("Długość", "cp1250"), ("年齢", "cp932")],
)
def test_words_that_do_not_look_western_raise_the_question_of_the_encoding(name, encoding):
    content = f"{name};y\n1;2\n3;4".encode(encoding)
    assert name in read_table(content).question.answers[encoding]
    table = read_table(content, encoding=encoding)
    assert (table.names, table.question) == ((name, "y"), None)


def test_a_formula_with_no_saved_value_is_named():
    table = read_table(xlsx({"One": [["x", "z", "y"], [1, 5, "=A2*2"], [2, 7, "=A3*2"]]}))
    assert "No value is saved for 2 formulas" in table.notes[0]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
class TestSavedByLibreOffice:
    """The sheets are Old (hidden), Yields (with a hidden row), Times and Merged."""

    def read(self, kind, sheet=None):
        return read_table(Path(__file__).with_name(f"trial.{kind}").read_bytes(), sheet=sheet)

    def test_dates_durations_and_formulas(self, kind):
        table = self.read(kind)
        assert (table.sheet, table.hidden_sheets, table.notes) == ("Times", ("Old",), ())
        assert contents(table) == {
            "day": [2021, 2022, 2023, 2024],
            "lap": pytest.approx([seconds / 3600 for seconds in (3599, 3649, 75, 90.5)]),
            "shift": [8, 24, 30.5, 49],
            "gain": pytest.approx([seconds / 3600 for seconds in (-90, 30, -5400, 0)]),
            "start": [9, 10.5, 12, 13.5],
            "twice": [2, 4, 6, 8],
        }
        assert [column.unit for column in table.columns[1:5]] == ["hours"] * 4
        assert not any(column.question for column in table.columns)

    def test_merged_cells_fill_every_row(self, kind):
        assert contents(self.read(kind, "Merged")) == {
            "site": ["north", "north", "south", "south"],
            "block": ["north", "north", "b", "c"],
            "y": [1, 2, 3, 4],
        }

    def test_a_hidden_row_is_read_and_counted(self, kind):
        table = self.read(kind, "Yields")
        assert contents(table)["yield"] == [1.5, 2, 3.25, 4, 5, 6]
        assert "1 row that the sheet hides" in "".join(table.notes)


def test_a_hidden_sheet_is_read_only_on_request():
    def hide(sheet):
        sheet.sheet_state = "hidden"

    groups, numbers = ([["a", "y"], *zip(a, [1, 2, 4, 8], strict=True)] for a in ("pqpq", range(4)))
    content = xlsx({"Shown": groups, "Old": numbers}, hide)
    assert read_table(content).sheet == "Shown"
    assert contents(read_table(content, sheet="Old"))["a"] == [0, 1, 2, 3]


def test_a_long_sheet_keeps_its_late_surprises_apart():
    rows = [[n, n / 4] for n in range(700)]
    table = read_table(xlsx({"One": [["n", "x"], *rows, ["Total", 9], [], ["Source: me"]]}))
    assert contents(table) == {"n": list(range(700)), "x": [n / 4 for n in range(700)]}
