"""Encodings and workbooks."""

import datetime
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from blr_tables import limits
from blr_tables.errors import TableError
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
    assert not any(column.doubt for column in table.columns)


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
    "content",
    [b"PK\x03\x04 cut short", b"\xd0\xcf\x11\xe0 cut short", b"%PDF-1.7", bytes(range(256))],
)
def test_other_files_are_refused(content):
    with pytest.raises(TableError, match=r"not a (table|workbook)"):
        read_table(content)
