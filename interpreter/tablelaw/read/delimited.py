"""CSV and TSV text to rows of cells. The standard `csv` module cannot say where a cell stood."""

import re
from collections.abc import Iterator

from tablelaw import limits
from tablelaw.faults import Place, Source, error
from tablelaw.read.cells import Row
from tablelaw.read.nodes import Scalar

DELIMITERS = (",", ";", "\t")

_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')


def delimited_rows(source: Source, delimiter: str, first_line: int = 1) -> Iterator[Row]:
    """Leaves out blank rows."""
    text = "\n".join(source.lines)
    gap = re.compile(rf"[\s{delimiter}]*")
    rest_of_cell = re.compile(f"[^{delimiter}\n]*")
    row: Row = {}
    line, column, cells = first_line, 0, 0
    end = line_start = previous_start = sum(len(each) + 1 for each in source.lines[: line - 1])
    while (start := _end_of(gap, text, end)) < len(text):
        if (row_start := text.rfind("\n", end, start) + 1) > 0:
            if row:
                yield row
            row, column, end = {}, 0, row_start
        column += text.count(delimiter, end, start)
        line += text.count("\n", previous_start, start)
        line_start = text.rfind("\n", previous_start, start) + 1 or line_start
        previous_start = start

        cell, end = _cell(text, start, Place(source, line, start - line_start + 1), rest_of_cell)
        cells += 1
        if cells > limits.FILE_VALUES:
            raise error(cell.place, f"This roster has more than {limits.FILE_VALUES:,} cells.")
        if cell.text:
            row[column] = cell
    if row:
        yield row


def _cell(text: str, start: int, place: Place, rest_of_cell: re.Pattern[str]) -> tuple[Scalar, int]:
    """The cell that starts here, and where it ends."""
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
