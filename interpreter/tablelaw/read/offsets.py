"""From a count of characters into a text to a line and column."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from tablelaw.faults import Place, Source


class Offsets:
    def __init__(self, source: Source) -> None:
        self.source = source

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(self.source, line, offset - self._line_starts[line - 1] + 1)

    def offset(self, line: int, column: int) -> int:
        return min(len(self.source.text), self._line_starts[line - 1] + column - 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [*accumulate((len(line) + 1 for line in self.source.lines), initial=0)]
