"""CSV and TSV text to rows of cells. The standard `csv` module cannot say where a cell stood."""

import re
from collections.abc import Iterator

from tablelaw import limits
from tablelaw.faults import Place, Source, error
from tablelaw.read.cells import Row
from tablelaw.read.nodes import Scalar

DELIMITERS = (",", ";", "\t")

_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')
_LINE_BREAKS = "\n\x85\u2028\u2029"


def delimited_rows(source: Source, delimiter: str, first_line: int = 1) -> Iterator[Row]:
    """Leaves out blank rows."""
    text = source.text
    gap = re.compile(rf"[\s{delimiter}]*")
    rest_of_cell = re.compile(f"[^{delimiter}{_LINE_BREAKS}]*")
    row: Row = {}
    line, column, cells = first_line, 0, 0
    end = line_start = previous_start = sum(len(each) + 1 for each in source.lines[: line - 1])
    while (start := _end_of(gap, text, end)) < len(text):
        if (row_start := _last_break(text, end, start)) > 0:
            if row:
                yield row
            row, column, end = {}, 0, row_start
        column += text.count(delimiter, end, start)
        line += sum(text.count(each, previous_start, start) for each in _LINE_BREAKS)
        line_start = _last_break(text, previous_start, start) or line_start
        previous_start = start

        cell, end = _cell(Place(source, line, start - line_start + 1), start, rest_of_cell)
        cells += 1
        if cells > limits.FILE_VALUES:
            raise error(cell.place, f"This roster has more than {limits.FILE_VALUES:,} cells.")
        if cell.text:
            row[column] = cell
    if row:
        yield row


def _cell(place: Place, start: int, rest_of_cell: re.Pattern[str]) -> tuple[Scalar, int]:
    """The cell that starts here, and where it ends."""
    text = place.source.text
    if text[start] == '"':
        quoted = _QUOTED.match(text, start)
        end = _end_of(rest_of_cell, text, quoted.end()) if quoted else start
        if quoted and not text[quoted.end() : end].strip():
            return Scalar(quoted[1].replace('""', '"').strip(), place, '"'), end
        if not quoted or "\n" in quoted[0]:
            message = f"A quotation mark in row {place.line} is never closed. Add its partner."
            raise error(place, message)
    end = _end_of(rest_of_cell, text, start)
    return Scalar(text[start:end].strip(), place), end


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _last_break(text: str, start: int, end: int) -> int:
    """Just past the last line break in this stretch, or 0 if it has none."""
    return max(text.rfind(each, start, end) for each in _LINE_BREAKS) + 1
