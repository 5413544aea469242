"""CSV and TSV text to rows of cells. The `csv` module alone cannot say where a cell stood."""

import csv
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice

from tablelaw import limits
from tablelaw.faults import Fault, Place, Source
from tablelaw.read.cells import MOST_TITLE_ROWS, ROWS_WORTH_READING, Row
from tablelaw.read.offsets import Offsets
from tablelaw.read.records import MeaningOf, RosterLimits, fields_among, too_many

_DELIMITERS = (",", ";", "\t")
_QUOTED = r'"((?:[^"]++|"")*+)"'
_LONGEST_TIDY_ROW = 100_000
_FILLED_LINE = re.compile(r"[^\s,;][^\n]*+")


def delimited_rows(source: Source, meaning_of: MeaningOf, allowed: RosterLimits) -> list[Row]:
    return rows_split_at(source, delimiter_of(source.text, meaning_of), allowed)


def rows_split_at(source: Source, delimiter: str, allowed: RosterLimits) -> list[Row]:
    """Leaves out blank rows."""
    return list(islice(_DelimitedText(source, delimiter, allowed).rows(), ROWS_WORTH_READING))


def delimiter_of(text: str, meaning_of: MeaningOf) -> str:
    """The one that shows the most fields, in the first line that shows several or else in all."""
    in_all = dict.fromkeys(_DELIMITERS, 0)
    for line in islice(_FILLED_LINE.finditer(text), MOST_TITLE_ROWS):
        shown = {}
        for delimiter in _DELIMITERS:
            cells = line[0].split(delimiter, limits.ROSTER_COLUMNS)
            fields = fields_among((it.strip().strip('"') for it in cells), meaning_of)
            shown[delimiter] = len(fields) if len(cells) > 1 else 0
            in_all[delimiter] += shown[delimiter]
        if max(shown.values()) > 1:
            return max(shown, key=shown.__getitem__)
    return max(in_all, key=in_all.__getitem__)


class _DelimitedText:
    def __init__(self, source: Source, delimiter: str, allowed: RosterLimits) -> None:
        self._allowed, self._filled = allowed, 0
        self._text, self._delimiter = source.text, delimiter
        self._offsets = Offsets(source)
        self._blank = re.compile(rf"[\s{delimiter}]*+")
        self._cell = re.compile(
            rf"(?:[^\S\n]++|{delimiter}++)*+"
            rf"({_QUOTED}[^\S\n{delimiter}]*+(?![^{delimiter}\n])|[^{delimiter}\n]*+)"
        )
        tidy_cell = rf'(?:{_QUOTED}|[^"{delimiter}\n]*+)'
        self._tidy = re.compile(rf"{tidy_cell}(?:{delimiter}{tidy_cell})*+")
        self._starts = cache(lambda row: {at: cell.start(1) for at, cell in self._cells(row)})

    def rows(self) -> Iterator[Row]:
        end = 0
        while (blank := self._blank.match(self._text, end)) and blank.end() < len(self._text):
            start = self._text.rfind("\n", 0, blank.end()) + 1
            row, end = self._tidy_row(start) or self._any_row(start)
            if row.texts:
                yield row

    def _tidy_row(self, start: int) -> tuple[Row, int] | None:
        """A row with no stray quotes is left to `csv`, which is many times as fast."""
        tidy = self._tidy.match(self._text, start, start + _LONGEST_TIDY_ROW)
        if not tidy or self._text[tidy.end() : tidy.end() + 1] not in ("\n", ""):
            return None
        cells = map(str.strip, next(csv.reader([tidy[0]], delimiter=self._delimiter)))
        texts = {column: text for column, text in enumerate(cells) if text}
        self._count(len(texts) or 1, start)
        return Row(texts, partial(self._place, start)), tidy.end()

    def _any_row(self, start: int) -> tuple[Row, int]:
        """The row, and where it ends."""
        texts: dict[int, str] = {}
        faults: tuple[Fault, ...] = ()
        for column, cell in self._cells(start):
            self._count(1, start)
            text = cell[1] if cell[2] is None else cell[2].replace('""', '"')
            if text := text.strip():
                texts[column] = text
            if cell[2] is None and text.startswith('"'):
                faults = faults or self._unclosed(cell.start(1))
        return Row(texts, partial(self._place, start), faults=faults), cell.end()

    def _count(self, cells: int, row_start: int) -> None:
        self._filled += cells
        if self._filled > self._allowed.cells:
            place = self._offsets.place(row_start)
            raise too_many(place, self._allowed.cells, "cells", self._allowed)

    def _cells(self, row_start: int) -> Iterator[tuple[int, re.Match[str]]]:
        column, end = 0, row_start
        while (cell := self._cell.match(self._text, end)) and cell[1]:
            column += self._text.count(self._delimiter, end, cell.start(1))
            end = cell.end()
            yield column, cell

    def _place(self, row_start: int, column: int) -> Place:
        return self._offsets.place(self._starts(row_start)[column])

    def _unclosed(self, start: int) -> tuple[Fault, ...]:
        """A cell such as `"Big" Jim` is no fault."""
        quoted = re.compile(_QUOTED).match(self._text, start)
        if quoted and "\n" not in quoted[0]:
            return ()
        place = self._offsets.place(start)
        message = f"A quotation mark in row {place.line} is never closed. Add its partner."
        return (Fault(place, message),)
