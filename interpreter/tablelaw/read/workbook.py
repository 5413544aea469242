"""An Excel workbook to rows of cells. A cell's line is its row, and its column its column."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl

from tablelaw import limits
from tablelaw.faults import Place, Source, TablelawError, error
from tablelaw.read.cells import Row, Unsaved
from tablelaw.read.nodes import Scalar

# Formatting alone can stretch a sheet a long way, so these count empty cells too.
_LAST_ROW = 1_048_576
_MOST_CELLS = 10 * limits.FILE_VALUES

_Sheet = dict[tuple[int, int], Scalar]


def workbook_sheets(data: bytes, source: Source, cited_at: Place) -> list[list[Row]]:
    """The visible sheets, without their blank rows."""
    try:
        with warnings.catch_warnings(action="ignore"):
            has_formulas = _inspect_archive(data, source, cited_at)
            sheets = _read(data, source, cited_at, results=True)
            if has_formulas:
                _mark_unsaved(sheets, _read(data, source, cited_at, results=False))
    except TablelawError:
        raise
    except Exception:  # A damaged workbook can fail anywhere in zip, XML or openpyxl code.
        message = f"'{source.name}' cannot be read as a workbook. Save it again as .xlsx or .csv."
        raise error(cited_at, message) from None
    return [_filled_rows(sheet) for sheet in sheets]


def _inspect_archive(data: bytes, source: Source, cited_at: Place) -> bool:
    """Refuses what would unpack without bound. Says whether any cell holds a formula."""
    has_formulas = False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
            megabytes = limits.WORKBOOK_UNPACKED_BYTES // 1_000_000
            message = f"'{source.name}' unpacks to more than the limit of {megabytes} MB."
            raise error(cited_at, f"{message} Copy the roster to a workbook of its own.")
        for part in archive.infolist():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("only these methods stop unpacking at the size that is asked for")
            with archive.open(part) as file:
                content = file.read(part.file_size + 1).replace(b"\0", b"")
            if b"<!ENTITY" in content:
                raise ValueError("XML entities can expand far past the unpacked size")
            has_formulas = has_formulas or b"</f>" in content
    return has_formulas


def _read(data: bytes, source: Source, cited_at: Place, *, results: bool) -> list[_Sheet]:
    """Each formula gives its saved result, or without `results` its own text."""
    book = openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=results, keep_links=False
    )
    sheets: list[_Sheet] = []
    seen = filled = 0
    for worksheet in book.worksheets:
        if worksheet.sheet_state != "visible":
            continue
        sheets.append({})
        for row in _rows(worksheet):
            for cell in row:
                # A formula whose result is empty text has no value, but keeps its type.
                if cell.value is not None or cell.data_type == "str":
                    place = Place(source, cell.row, cell.column)
                    sheets[-1][cell.row, cell.column] = Scalar(_text(cell.value), place)
                    filled += 1
            seen += len(row) + 1
            if filled > limits.FILE_VALUES or seen > _MOST_CELLS:
                message = f"'{source.name}' has more than {limits.FILE_VALUES:,} cells."
                raise error(cited_at, f"{message} Copy the roster to a workbook of its own.")
    return sheets


def _rows(worksheet: Any) -> Iterator[Any]:
    worksheet.reset_dimensions()  # Some programs record a wrong size.
    yield from worksheet.iter_rows(max_row=_LAST_ROW)


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.15g}"  # The digits that a spreadsheet itself shows.
        case _:
            return str(value).strip()


def _mark_unsaved(sheets: list[_Sheet], as_written: list[_Sheet]) -> None:
    for sheet, written in zip(sheets, as_written, strict=True):
        for position, cell in written.items():
            sheet.setdefault(position, Unsaved(cell.text, cell.place))


def _filled_rows(sheet: _Sheet) -> list[Row]:
    rows: dict[int, Row] = {}
    for (row, column), cell in sorted(sheet.items()):
        if cell.text:
            rows.setdefault(row, {})[column - 1] = cell
    return list(rows.values())
