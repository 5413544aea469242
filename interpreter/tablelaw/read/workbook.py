"""An Excel workbook to rows of cells. A cell's line is its row, and its column its column."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import openpyxl

from tablelaw import limits
from tablelaw.faults import Place, Source, TablelawError, error
from tablelaw.read.cells import ROWS_WORTH_READING, Row
from tablelaw.read.records import PICKED_FROM, RosterLimits, too_many

_LAST_ROW = 1_048_576
# Formatting alone can stretch a sheet a long way, so empty cells have a limit too.
_EMPTY_CELLS = 2_000_000
_FORMULA_WITHOUT_RESULT = re.compile(
    rb"<(?:/(?:\w++:)?f|(?:\w++:)?f\b[^<>]*+(?<=/))>(?!\s*+<(?:\w++:)?v>[^<])"
)
_FILLED_ROW = re.compile(
    rb"(?:v|is)></(?:\w++:)?c>(?:<(?:\w++:)?c [^<>]*+(?<=/)>)*+</(?:\w++:)?row>"
)


def workbook_sheets(
    data: bytes, source: Source, cited_at: Place, allowed: RosterLimits
) -> dict[str, list[Row]]:
    """The visible sheets by title, without their blank rows."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Workbook(data, source, cited_at, allowed).sheets()
    except TablelawError:
        raise
    except Exception:  # A damaged workbook can fail anywhere in zip, XML or openpyxl code.
        message = f"'{source.name}' cannot be read as a workbook. Save it again as .xlsx or .csv."
        raise error(cited_at, message) from None


class _Workbook:
    def __init__(self, data: bytes, source: Source, cited_at: Place, allowed: RosterLimits) -> None:
        self._data, self._source, self._cited_at, self._allowed = data, source, cited_at, allowed
        self._filled = self._seen = 0

    def sheets(self) -> dict[str, list[Row]]:
        may_lack_results = self._inspect_archive()
        results = self._open(results=True)
        formulas = self._open(results=False) if may_lack_results else None
        sheets: dict[str, list[Row]] = {}
        for sheet in results.worksheets:
            if sheet.sheet_state == "visible":
                name = f"{self._source.name} ({sheet.title})" if sheets else self._source.name
                as_written = formulas[sheet.title] if formulas else None
                rows = self._rows(sheet, as_written, replace(self._source, name=name))
                sheets[sheet.title] = list(islice(rows, ROWS_WORTH_READING))
        return sheets

    def _inspect_archive(self) -> bool:
        """Refuses what is plainly past a limit. Says whether a formula may lack its result."""
        may_lack_results = False
        with zipfile.ZipFile(io.BytesIO(self._data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > self._allowed.unpacked_bytes:
                limit = f"the limit of {self._allowed.unpacked_bytes // 1_000_000} MB"
                message = f"'{self._source.name}' unpacks to more than {limit}."
                raise error(self._cited_at, f"{message} {self._allowed.advice}")
            for part in archive.infolist():
                if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError("only these methods stop unpacking at the size asked for")
                with archive.open(part) as file:
                    content = file.read(part.file_size + 1).replace(b"\0", b"")
                if b"<!ENTITY" in content:
                    raise ValueError("XML entities can expand far past the unpacked size")
                self._refuse_long_sheet(content)
                may_lack_results |= bool(_FORMULA_WITHOUT_RESULT.search(content))
        return may_lack_results

    def _refuse_long_sheet(self, content: bytes) -> None:
        """Reading so many rows, only to refuse them, would take seconds."""
        if self._allowed is PICKED_FROM and content.count(b"row>") > limits.ROSTER_ROWS:
            past_the_limit = islice(_FILLED_ROW.finditer(content), ROWS_WORTH_READING, None)
            if any(past_the_limit):
                raise too_many(self._cited_at, limits.ROSTER_ROWS, "rows", self._allowed)

    def _open(self, *, results: bool) -> Any:
        """Each formula gives its saved result, or without `results` its own text."""
        file = io.BytesIO(self._data)
        return openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)

    def _rows(self, sheet: Any, as_written: Any, source: Source) -> Iterator[Row]:
        written_rows = _cells_by_row(as_written) if as_written else iter(())
        for number, cells in enumerate(_cells_by_row(sheet), 1):
            # A formula whose result is empty text has no value, but keeps its type.
            values = {
                column: cell.value
                for column, cell in enumerate(cells)
                if cell.value is not None or cell.data_type == "str"
            }
            unsaved = {
                column: cell.value
                for column, cell in enumerate(next(written_rows, ()))
                if cell.value is not None and column not in values
            }
            self._count(len(values) + len(unsaved), len(cells) + 1)
            shown = ((column, _text(value)) for column, value in sorted((values | unsaved).items()))
            if texts := {column: text for column, text in shown if text}:
                yield Row(texts, partial(_place, source, number), tuple(unsaved))

    def _count(self, filled: int, seen: int) -> None:
        self._filled += filled
        self._seen += seen
        if self._filled > self._allowed.cells or self._seen - self._filled > _EMPTY_CELLS:
            raise too_many(self._cited_at, self._allowed.cells, "cells", self._allowed)


def _cells_by_row(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs record a wrong size.
    yield from sheet.iter_rows(max_row=_LAST_ROW)


def _place(source: Source, row: int, column: int) -> Place:
    return Place(source, row, column + 1)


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
