"""What text files and workbooks both give a roster."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from tablelaw import limits
from tablelaw.faults import Fault, Place
from tablelaw.read.nodes import Scalar

MOST_TITLE_ROWS = 50
ROWS_WORTH_READING = MOST_TITLE_ROWS + limits.ROSTER_ROWS + 1
"""Enough to tell that a roster is past its limit."""


class Unsaved(Scalar):
    """A spreadsheet formula whose result the file does not hold."""


@dataclass(frozen=True, slots=True)
class Row:
    texts: dict[int, str]
    """Of the cells that hold something, by column from 0."""
    place_of: Callable[[int], Place]
    unsaved: Collection[int] = ()
    faults: tuple[Fault, ...] = ()

    @property
    def place(self) -> Place:
        return self.place_of(next(iter(self.texts)))

    def cell(self, column: int) -> Scalar:
        if column not in self.texts:
            return Scalar("", self.place)
        kind = Unsaved if column in self.unsaved else Scalar
        return kind(self.texts[column], self.place_of(column))
