"""A program that turns a workbook on standard input into its visible sheets, as JSON.

calamine holds a sheet as a full rectangle and copies a repeated text into every cell, so a small
file can ask for gigabytes. It therefore runs in a process of its own, with a limit on memory.
It imports nothing of tablelaw, so that it starts quickly.
"""

import io
import json
import re
import sys
import zipfile
from contextlib import suppress
from datetime import date, time, timedelta
from typing import Any
from xml.etree.ElementTree import fromstring

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

Area = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell, each as a row and a column from 0."""

# calamine gives an empty cell for an error such as #REF!, and for a formula with no saved result.
# Either would then play as its field's default, so each is first rewritten as text.
_AS_TEXT = {
    rb'( t=")e(?=")': rb"\1str",
    rb' office:string-value=""': b"",
    (
        rb'<((?:\w++:)?)c( r="\w++")?(?![^<>]*t="str")[^<>]*+>\s*+'
        rb"<\1f\b[^<>]*+(?:(?<=/)>|>[^<]*+</\1f>)\s*+(?:<\1v\s*+/>|<\1v></\1v>)?\s*+</\1c>"
    ): rb'<\1c\2 t="str"><\1v>=</\1v></\1c>',
}
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def main(memory: int, most_rows: int) -> None:
    with suppress(ImportError, ValueError):  # Not every system can set the limit.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    data = sys.stdin.buffer.read()
    ods_merges = None
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            data = _with_errors_as_text(archive)
            if "content.xml" in archive.namelist():
                ods_merges = _ods_merges(archive.read("content.xml"))
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = []
    for tab in book.sheets_metadata:
        if tab.visible == SheetVisibleEnum.Visible and tab.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(tab.name)
            is_ods = ods_merges is not None
            merges = (ods_merges or {}).get(tab.name) if is_ods else sheet.merged_cell_ranges
            sheets.append((tab.name, _rows(sheet, most_rows), merges or []))
    print(json.dumps(sheets))


def _with_errors_as_text(archive: zipfile.ZipFile) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as copy:
        for part in archive.infolist():
            with archive.open(part) as file:
                content = file.read(part.file_size + 1)
            for pattern, replacement in _AS_TEXT.items():
                content = re.sub(pattern, replacement, content)
            copy.writestr(part.filename, content)
    return packed.getvalue()


def _rows(sheet: CalamineSheet, most: int) -> list[Any]:
    """Each filled row's number, its texts by column, and the columns that hold dates."""
    rows: list[Any] = []
    top, left = sheet.start or (0, 0)
    for number, values in enumerate(sheet.to_python(), top):
        cells = {column: value for column, value in enumerate(values, left) if value != ""}
        texts = [(column, text) for column, value in cells.items() if (text := _text(value))]
        dates = [at for at, value in cells.items() if isinstance(value, date | time | timedelta)]
        if texts and len(rows) < most:
            rows.append((number, texts, dates))
    return rows


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.15g}"  # The digits that a spreadsheet itself shows.
    return str(value).replace("\r\n", "\n").strip()


def _ods_merges(content: bytes) -> dict[str, list[Area]]:
    """By sheet. calamine reports those of other formats only."""
    merges: dict[str, list[Area]] = {}
    for table in fromstring(content).iter(f"{_TABLE}table") if b"-spanned" in content else ():
        areas = merges.setdefault(table.get(f"{_TABLE}name", ""), [])
        top = 0
        for row in table.iter(f"{_TABLE}table-row"):
            left = 0
            for cell in row:
                height = int(cell.get(f"{_TABLE}number-rows-spanned", 1))
                width = int(cell.get(f"{_TABLE}number-columns-spanned", 1))
                if height * width > 1:
                    areas.append(((top, left), (top + height - 1, left + width - 1)))
                left += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            top += int(row.get(f"{_TABLE}number-rows-repeated", 1))
    return merges


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
