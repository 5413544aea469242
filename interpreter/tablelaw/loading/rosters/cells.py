"""Stage 1, for spreadsheets: CSV, TSV and workbooks to rows of cells, each with its place."""

import csv
import io
import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Any

from tablelaw import limits
from tablelaw.faults import Fault, Place, Source, error
from tablelaw.language.reading.files import Offsets
from tablelaw.language.reading.nodes import Scalar
from tablelaw.loading.rosters.records import (
    MOST_TITLE_ROWS,
    PICKED_FROM,
    ROWS_WORTH_READING,
    MeaningOf,
    RosterLimits,
    Row,
    SpreadsheetDate,
    Unsaved,
    fields_among,
    too_many,
)

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs"}
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_FILLED_LINE = re.compile(r"[^\s,;][^\n]*+")

csv.field_size_limit(max(csv.field_size_limit(), PICKED_FROM.file_bytes))

WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
_PROGRAM = "tablelaw.loading.rosters.workbook_process"
_MEMORY_FOR_EACH_BYTE_UNPACKED = 10
_SECONDS = 120


def delimited_rows(source: Source, meaning_of: MeaningOf, allowed: RosterLimits) -> list[Row]:
    return rows_split_at(source, delimiter_of(source.text, meaning_of), allowed)


def rows_split_at(source: Source, delimiter: str, allowed: RosterLimits) -> list[Row]:
    """Leaves out blank rows."""
    return list(islice(_DelimitedText(source, delimiter, allowed).rows(), ROWS_WORTH_READING))


def delimiter_of(text: str, meaning_of: MeaningOf) -> str:
    """The one that shows the most fields, in the first line that shows several or else in all."""
    in_all = dict.fromkeys(DELIMITERS, 0)
    for line in islice(_FILLED_LINE.finditer(text), MOST_TITLE_ROWS):
        shown = {each: fields_shown(line[0], each, meaning_of) for each in DELIMITERS}
        if max(shown.values()) > 1:
            return max(shown, key=shown.__getitem__)
        in_all = {each: in_all[each] + shown[each] for each in DELIMITERS}
    return max(in_all, key=in_all.__getitem__)


def fields_shown(line: str, delimiter: str, meaning_of: MeaningOf) -> int:
    """How many fields the line would name as a header. Quotes may be stray, so none is heeded."""
    cells = next(csv.reader([line], delimiter=delimiter, quoting=csv.QUOTE_NONE))
    headings = (cell.strip().strip('"') for cell in cells[: limits.ROSTER_COLUMNS])
    return len(fields_among(headings, meaning_of)) if len(cells) > 1 else 0


class _DelimitedText:
    def __init__(self, source: Source, delimiter: str, allowed: RosterLimits) -> None:
        self._text = source.text
        self._delimiter = delimiter
        self._allowed = allowed
        self._offsets = Offsets(source)
        self._nickname = re.compile(rf'"[^"\n]*[^"\s{delimiter}]"')
        """The quotes of `"Big" Jim` are part of the name."""
        self._end = 0
        """Of what has been read."""
        self._filled = 0

    def rows(self) -> Iterator[Row]:
        blank = re.compile(rf"[\s{self._delimiter}]*+")
        while (gap := blank.match(self._text, self._end)) and gap.end() < len(self._text):
            row = self._row(self._text.rfind("\n", 0, gap.end()) + 1)
            if row.texts:
                yield row

    def _row(self, start: int) -> Row:
        cells = self._cells(start, heed_quotes=True)
        faults: tuple[Fault, ...] = ()
        if self._text.find('"', start, self._end) >= 0:
            for column, (offset, typed) in enumerate(self._as_typed(start, self._end, cells)):
                if _QUOTED.fullmatch(typed):
                    if cells[column].strip() == typed:  # `csv` skips only spaces before a quote.
                        cells[column] = next(csv.reader([typed]))[0]
                elif self._nickname.match(typed):
                    cells[column] = typed
                elif typed.startswith('"'):
                    faults = (_unclosed(self._offsets.place(offset)),)
                    cells = self._cells(start, heed_quotes=False)  # The next rows may be sound.
                    break
        texts = {column: text for column, text in enumerate(map(str.strip, cells)) if text}
        located = cache(partial(self._as_typed, start, self._end, cells))
        return Row(texts, lambda column: self._offsets.place(located()[column][0]), faults=faults)

    def _cells(self, start: int, heed_quotes: bool) -> list[str]:
        self._end = start
        reader = csv.reader(
            iter(self._next_line, ""),
            delimiter=self._delimiter,
            skipinitialspace=True,
            quoting=csv.QUOTE_MINIMAL if heed_quotes else csv.QUOTE_NONE,
        )
        cells = next(reader)
        self._filled += len(cells) - cells.count("") or 1
        if max(self._filled, len(cells)) > self._allowed.cells:
            raise too_many(self._offsets.place(start), self._allowed.cells, "cells", self._allowed)
        return cells

    def _next_line(self) -> str:
        start = self._end
        self._end = self._text.find("\n", start) + 1 or len(self._text)
        return self._text[start : self._end]

    def _as_typed(self, start: int, end: int, cells: list[str]) -> list[tuple[int, str]]:
        """Where each cell of a row starts, which `csv` does not say, and its text with quotes."""
        pieces = iter(self._text[start:end].split(self._delimiter))
        found = []
        for cell in cells:
            typed = self._delimiter.join(islice(pieces, cell.count(self._delimiter) + 1))
            found.append((start + len(typed) - len(typed.lstrip()), typed.strip()))
            start += len(typed) + 1
        return found


def _unclosed(place: Place) -> Fault:
    return Fault(place, f"A quotation mark in row {place.line} is never closed. Add its partner.")


def workbook_sheets(
    data: bytes, source: Source, cited_at: Place, allowed: RosterLimits
) -> dict[str, list[Row]]:
    """The visible sheets by title, without their blank rows."""
    if _unpacked_size(data) > allowed.unpacked_bytes:
        limit = f"the limit of {allowed.unpacked_bytes // 1_000_000} MB"
        raise error(cited_at, f"'{source.name}' unpacks to more than {limit}. {allowed.advice}")
    sheets: dict[str, list[Row]] = {}
    room = allowed.cells
    for title, filled, merges in _sheets_in(data, source, cited_at, allowed):
        room -= sum(len(texts) for _, texts, _ in filled)
        room -= sum(bottom - top + right - left for (top, left), (bottom, right) in merges)
        if room < 0:
            raise too_many(cited_at, allowed.cells, "cells", allowed)
        name = f"{source.name} ({title})" if sheets else source.name
        sheets[title] = _rows(filled, merges, replace(source, name=name))
    return sheets


def _unpacked_size(data: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(part.file_size for part in archive.infolist())
    except Exception:  # An .xls file is no archive, and damage is for the reader to find.
        return len(data)


def _sheets_in(data: bytes, source: Source, cited_at: Place, allowed: RosterLimits) -> Any:
    memory = allowed.unpacked_bytes * _MEMORY_FOR_EACH_BYTE_UNPACKED
    command = [sys.executable, "-P", "-m", _PROGRAM, str(memory), str(ROWS_WORTH_READING)]
    with suppress(subprocess.TimeoutExpired):
        ended = subprocess.run(command, input=data, capture_output=True, timeout=_SECONDS)
        if ended.returncode == 0:
            return json.loads(ended.stdout)
    raise error(
        cited_at,
        f"'{source.name}' cannot be read as a workbook. It is damaged, has a password, or has a "
        "stray cell very far below and beside the rest. Copy the characters to a new file.",
    )


def _rows(filled: Any, merges: Any, source: Source) -> list[Row]:
    rows = {}
    for number, texts, dates in filled:
        kinds: dict[int, type[Scalar]] = dict.fromkeys(dates, SpreadsheetDate)
        kinds |= {column: Unsaved for column, text in texts if text == "="}
        rows[number] = Row(dict(texts), partial(_place, source, number), kinds)
    for (top, left), (bottom, right) in merges:
        if top in rows and left in rows[top].texts:
            cell = rows[top].cell(left)
            rows[top].merged_from_left.update(dict.fromkeys(range(left + 1, right + 1), cell))
            for number in filter(rows.__contains__, range(top + 1, bottom + 1)):
                rows[number].merged_from_above[left] = cell
    return list(rows.values())


def _place(source: Source, row: int, column: int) -> Place:
    return Place(source, row + 1, column + 1)
