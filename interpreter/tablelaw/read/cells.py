"""What text files and workbooks both give a roster."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tablelaw import limits
from tablelaw.faults import Fault, Place
from tablelaw.read.nodes import Scalar

MOST_TITLE_ROWS = 50
ROWS_WORTH_READING = MOST_TITLE_ROWS + limits.ROSTER_ROWS + 1
"""Enough to tell that a roster is past its limit."""


class Unsaved(Scalar):
    """A spreadsheet formula whose result the file does not hold."""


class SpreadsheetDate(Scalar):
    """A date or a time, which a spreadsheet makes of a typed 3/5 or 1-2."""


@dataclass(frozen=True, slots=True)
class Row:
    texts: dict[int, str]
    """Of the cells that hold something, by column from 0."""
    place_of: Callable[[int], Place]
    kinds: dict[int, type[Scalar]] = field(default_factory=dict)
    """Of the cells that are no plain text or number."""
    faults: tuple[Fault, ...] = ()
    merged_from_above: dict[int, Scalar] = field(default_factory=dict)
    merged_from_left: dict[int, Scalar] = field(default_factory=dict)
    """The merged cells that cover this row's. They are not in `texts`, as titles are merged too."""

    @property
    def place(self) -> Place:
        return self.place_of(next(iter(self.texts)))

    def cell(self, column: int) -> Scalar:
        if column not in self.texts:
            return Scalar("", self.place)
        kind = self.kinds.get(column, Scalar)
        return kind(self.texts[column], self.place_of(column))
