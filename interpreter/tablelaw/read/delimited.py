"""CSV and TSV text to rows of cells, each with its line and column."""

import csv
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice

from tablelaw import limits
from tablelaw.faults import Fault, Place, Source
from tablelaw.read.cells import MOST_TITLE_ROWS, ROWS_WORTH_READING, Row
from tablelaw.read.offsets import Offsets
from tablelaw.read.records import PICKED_FROM, MeaningOf, RosterLimits, fields_among, too_many

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs"}
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_FILLED_LINE = re.compile(r"[^\s,;][^\n]*+")

csv.field_size_limit(max(csv.field_size_limit(), PICKED_FROM.file_bytes))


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
