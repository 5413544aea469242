"""CSV and TSV text to rows of cells. The standard `csv` module cannot say where a cell stood."""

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
_FILLED_LINE = re.compile(r"[^\s,;][^\n]*+")


def delimited_rows(source: Source, meaning_of: MeaningOf, allowed: RosterLimits) -> list[Row]:
    """Leaves out blank rows."""
    text = _DelimitedText(source, _delimiter(source.text, meaning_of))
    return list(islice(text.rows(allowed), ROWS_WORTH_READING))


def _delimiter(text: str, meaning_of: MeaningOf) -> str:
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
    def __init__(self, source: Source, delimiter: str) -> None:
        self._text, self._delimiter = source.text, delimiter
        self._offsets = Offsets(source)
        self._blank = re.compile(rf"[\s{delimiter}]*+")
        self._cell = re.compile(
            rf"(?:[^\S\n]++|{delimiter}++)*+"
            rf"({_QUOTED}[^\S\n{delimiter}]*+(?![^{delimiter}\n])|[^{delimiter}\n]*+)"
        )
        self._starts = cache(lambda row: {at: cell.start(1) for at, cell in self._cells(row)})

    def rows(self, allowed: RosterLimits) -> Iterator[Row]:
        end = filled = 0
        while (blank := self._blank.match(self._text, end)) and blank.end() < len(self._text):
            start = self._text.rfind("\n", 0, blank.end()) + 1
            texts: dict[int, str] = {}
            faults: tuple[Fault, ...] = ()
            for column, cell in self._cells(start):
                end, filled = cell.end(), filled + 1
                if filled > allowed.cells:
                    raise too_many(self._offsets.place(start), allowed.cells, "cells", allowed)
                text = cell[1] if cell[2] is None else cell[2].replace('""', '"')
                if text := text.strip():
                    texts[column] = text
                if cell[2] is None and text.startswith('"'):
                    faults = faults or self._unclosed(cell.start(1))
            if texts:
                yield Row(texts, partial(self._place, start), faults=faults)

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
