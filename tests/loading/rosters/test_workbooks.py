"""What spreadsheets do to cells, in each format of workbook."""

import datetime
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

MERGED = {"Imp": {"hp": 7, "armor_class": 12}, "Orc": {"hp": 7, "armor_class": 13}}


def xlsx(rows, merged=(), **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for area in merged:
        book.active.merge_cells(area)
    for address, value in cells.items():
        book.active[address] = value
    book.save("book.xlsx")
    return Path("book.xlsx")


def ods(*rows):
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile("book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Foes">{"".join(rows)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return Path("book.ods")


def row(*cells, repeated=1):
    xml = "".join(each if each.startswith("<") else cell(each) for each in cells)
    return f'<table:table-row table:number-rows-repeated="{repeated}">{xml}</table:table-row>'


def cell(text, attributes=""):
    start = f'<table:table-cell office:value-type="string" {attributes}>'
    return f"{start}<text:p>{text}</text:p></table:table-cell>"


@pytest.mark.parametrize(
    ("rows", "merged"),
    [
        ([["Name", "HP", "AC"], ["Imp", 7, 12], ["Orc", None, 13]], ["B2:B3"]),
        ([["Name", "Imp", "Orc"], ["HP", 7], ["AC", 12, 13]], ["B2:C2"]),
        ([["Foes"], ["Name", "HP", "AC"], ["Imp", 7, 12], ["Orc", None, 13]], ["A1:C1", "B3:B9"]),
        (
            [[], [None, "Name", "HP", "AC"], [None, "Imp", 7, 12], [None, "Orc", None, 13]],
            ["C3:C4"],
        ),
    ],
    ids=["down", "across", "under a title", "away from the corner"],
)
def test_a_cell_merged_over_two_characters_goes_for_both(take, rows, merged):
    taken = take(xlsx(rows, merged))
    assert (taken.given, taken.warnings) == (MERGED, [])


def test_a_cell_merged_over_two_fields_gives_only_the_first(take):
    assert take(xlsx([["Name", "HP", "AC"], ["Imp", 7]], ["B2:C2"])).given == {"Imp": {"hp": 7}}


def test_an_ods_file_reads_the_same(take):
    book = ods(
        row("<table:table-cell/>", repeated=2),
        row("Name", "HP", "AC"),
        row("Imp", cell("7", 'table:number-rows-spanned="2"'), "12"),
        row("Orc", "<table:covered-table-cell/>", "13"),
        row('<table:table-cell table:number-columns-repeated="16384"/>', repeated=1_048_570),
    )
    assert take(book).given == MERGED


def test_an_xls_file_reads_the_same(take):
    assert take(Path(__file__).parent / "files" / "merged.xls").given == MERGED


def test_an_error_in_an_ods_file_is_no_empty_cell(refusal):
    book = ods(row("Name", "HP"), row("Imp", cell("#REF!", 'office:string-value=""')))
    assert "#REF!" in refusal(book).message


@pytest.mark.parametrize("number_format", [14, 16, 20, 27, 31, 56, 58])
def test_a_date_is_called_a_date_in_western_and_east_asian_formats(refusal, number_format):
    book = openpyxl.Workbook()
    book.active.append(["Name", "HP"])
    book.active.append(["Imp", 46_086])
    book.active["B2"].number_format = "mm-dd-yy"
    book.save("western.xlsx")
    with zipfile.ZipFile("western.xlsx") as old, zipfile.ZipFile("book.xlsx", "w") as new:
        for part in old.namelist():
            style = b'numFmtId="%d"' % number_format
            new.writestr(part, old.read(part).replace(b'numFmtId="14"', style))
    fault = refusal(Path("book.xlsx"))
    assert (fault.place.line, fault.place.column) == (2, 2)
    assert "made this a date" in fault.message
    assert "Format the column as Text" in fault.message


@pytest.mark.parametrize("shown", ["5-Mar", "3/5/2026", "2026-03-05", "05.03.2026", "3月5日"])
def test_a_date_saved_as_csv_is_called_a_date(refusal, shown):
    assert "made this a date" in refusal(f"Name,Damage\nImp,{shown}").message


def test_a_date_in_a_column_that_is_no_field_does_no_harm(take):
    rows = [["Name", "HP", "Joined"], ["Imp", 7, datetime.date(2026, 3, 5)]]
    assert take(rows).given == {"Imp": {"hp": 7}}


@pytest.mark.parametrize(
    ("content", "between"),
    [
        ([["Name;HP"], ["Imp;7"]], "semicolons"),
        ([["Foes"], [None, "Name,HP"], [None, "Imp,7"]], "commas"),
        ('"Name;HP"\n"Imp;7"\n', "semicolons"),
    ],
)
def test_rows_that_were_never_split_into_columns_are_named_as_the_cause(refusal, content, between):
    assert f"in a single cell, with {between}" in refusal(content).message


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit on memory.")
@pytest.mark.parametrize(
    "book",
    [
        lambda: xlsx([["Name"], ["Imp"]], XFD1048576=1),
        lambda: xlsx([["Name"], ["Imp"]], ALL90000=1),
        lambda: ods(row(cell("x" * 30_000, 'table:number-columns-repeated="900"'), repeated=900)),
    ],
    ids=["far corner", "far cell", "repeated text"],
)
def test_a_small_file_cannot_take_gigabytes(refusal, book):
    assert "stray cell very far" in refusal(book()).message


def test_a_workbook_with_a_row_past_the_limit_is_refused(refusal):
    book = ods(row("Name"), row("Imp", repeated=20_001))
    assert "20,000 rows" in refusal(book, {"name": "Imp"}).message
