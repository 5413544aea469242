"""An Excel workbook to rows of cells. A cell's line is its row, and its column its column."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from tablelaw import limits
from tablelaw.faults import Place, Source, TablelawError, error
from tablelaw.read.cells import ROWS_WORTH_READING, Row
from tablelaw.read.records import PICKED_FROM, RosterLimits, too_many
from tablelaw.read.xlsx import Xlsx

# Formatting alone can stretch a sheet a long way, so empty cells have a limit too.
_EMPTY_CELLS = 2_000_000
_FILLED_ROW = re.compile(
    rb"(?:v|is)></(?:\w++:)?c>(?:<(?:\w++:)?c [^<>]*+(?<=/)>)*+</(?:\w++:)?row>"
)


def workbook_sheets(
    data: bytes, source: Source, cited_at: Place, allowed: RosterLimits
) -> dict[str, list[Row]]:
    """The visible sheets by title, without their blank rows."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Workbook(source, cited_at, allowed).sheets(archive)
    except TablelawError:
        raise
    except Exception:  # A damaged workbook can fail anywhere in zip or XML code.
        message = f"'{source.name}' cannot be read as a workbook. Save it again as .xlsx or .csv."
        raise error(cited_at, message) from None


class _Workbook:
    def __init__(self, source: Source, cited_at: Place, allowed: RosterLimits) -> None:
        self._source, self._cited_at, self._allowed = source, cited_at, allowed
        self._filled = self._empty = 0

    def sheets(self, archive: zipfile.ZipFile) -> dict[str, list[Row]]:
        self._refuse_past_limits(archive)
        book = Xlsx(archive)
        sheets: dict[str, list[Row]] = {}
        if len(set(book.visible_sheets.values())) < len(book.visible_sheets):
            raise ValueError("sheets that share a part would multiply its size")
        for title, path in book.visible_sheets.items():
            name = f"{self._source.name} ({title})" if sheets else self._source.name
            rows = self._rows(book, path, replace(self._source, name=name))
            sheets[title] = list(islice(rows, ROWS_WORTH_READING))
        return sheets

    def _refuse_past_limits(self, archive: zipfile.ZipFile) -> None:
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

    def _refuse_long_sheet(self, content: bytes) -> None:
        """Reading so many rows, only to refuse them, would take seconds."""
        if self._allowed is PICKED_FROM and content.count(b"row>") > limits.ROSTER_ROWS:
            past_the_limit = islice(_FILLED_ROW.finditer(content), ROWS_WORTH_READING, None)
            if any(past_the_limit):
                raise too_many(self._cited_at, limits.ROSTER_ROWS, "rows", self._allowed)

    def _rows(self, book: Xlsx, path: str, source: Source) -> Iterator[Row]:
        for number, cells in book.rows(path):
            texts = {column: text or "=" for column, text in sorted(cells.items()) if text != ""}
            self._count(len(texts), len(cells) - len(texts) + 1)
            if texts:
                unsaved = tuple(column for column, text in cells.items() if text is None)
                yield Row(texts, partial(_place, source, number), unsaved)

    def _count(self, filled: int, empty: int) -> None:
        self._filled += filled
        self._empty += empty
        if self._filled > self._allowed.cells or self._empty > _EMPTY_CELLS:
            raise too_many(self._cited_at, self._allowed.cells, "cells", self._allowed)


def _place(source: Source, row: int, column: int) -> Place:
    return Place(source, row, column + 1)
