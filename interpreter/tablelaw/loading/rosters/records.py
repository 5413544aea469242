"""What every kind of roster is read into: lists of characters, each under the file's headings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from tablelaw import limits
from tablelaw.faults import Fault, Place, TablelawError, error
from tablelaw.immutable import immutable
from tablelaw.language.reading.nodes import Mapping, Scalar

MOST_TITLE_ROWS = 50
ROWS_WORTH_READING = MOST_TITLE_ROWS + limits.ROSTER_ROWS + 1
"""Enough to tell that a roster is past its limit."""


class Match(IntEnum):
    """How a heading comes to mean a field. The lower is the surer, and wins."""

    CHOSEN = 0
    OWN_NAME = 1
    OTHER_NAME = 2
    PLAIN_VALUE = 3
    """As in `hp.average`."""
    WITHOUT_ITS_REMARK = 4
    NESTED = 5
    """By an inner key alone, as in `attributes.wits`."""
    IN_WORDS = 6
    """As in `Claw +7 to hit`."""
    BY_ITS_HOLDER = 7
    """By an outer key alone, as in `hp.current`."""


class Meaning(NamedTuple):
    match: Match
    field: str


MeaningOf: TypeAlias = Callable[[str], Meaning | None]


@dataclass(frozen=True)
class Record:
    """One character, with the place of every value."""

    name: Scalar
    cells: Mapping
    """All but the name."""
    faults: tuple[Fault, ...] = ()


class Listing(NamedTuple):
    """A character whose values are located only when asked for, as few of a long list ever are."""

    name: str
    record: Callable[[], Record]


@dataclass(frozen=True)
class CharacterList:
    """One sheet of a workbook, one list in JSON or YAML, or the whole of a text file."""

    title: str
    listings: list[Listing]
    warnings: tuple[Fault, ...] = ()
    is_by_row: bool = False


@dataclass(frozen=True)
class RosterLimits:
    file_bytes: int
    unpacked_bytes: int
    cells: int
    yaml_values: int
    advice: str


TAKEN_WHOLE = RosterLimits(
    file_bytes=limits.FILE_BYTES,
    unpacked_bytes=limits.WORKBOOK_UNPACKED_BYTES,
    cells=limits.FILE_VALUES,
    yaml_values=limits.FILE_VALUES,
    advice=f"An encounter holds at most {limits.CHARACTERS} characters, so pick them by 'name', "
    "or copy them to a file of their own.",
)
PICKED_FROM = RosterLimits(
    file_bytes=40_000_000,
    unpacked_bytes=100_000_000,
    cells=2_000_000,
    yaml_values=500_000,
    advice="Split it, or copy the characters that you need to a file of their own.",
)


def too_many(place: Place, limit: int, things: str, allowed: RosterLimits) -> TablelawError:
    return error(place, f"This roster has more than {limit:,} {things}. {allowed.advice}")


def fields_among(headings: Iterable[str], meaning_of: MeaningOf) -> set[str]:
    """Those that the headings mean, with `name` and `count`."""
    return {meaning.field for meaning in map(meaning_of, headings) if meaning}


def name_headings(headings: dict[int, str], meaning_of: MeaningOf) -> list[int]:
    """Those that most surely mean `name`."""
    meanings = ((index, meaning_of(heading)) for index, heading in headings.items())
    matches = {
        index: meaning.match for index, meaning in meanings if meaning and meaning.field == "name"
    }
    surest = min(matches.values(), default=None)
    return [index for index, match in matches.items() if match is surest]


def either_could_be_the_name(first: Scalar, second: Scalar) -> Fault:
    return Fault(
        second.place,
        f"'{first.text}' and '{second.text}' could each hold the name. Say which in the "
        f"encounter, as in: columns: {{{second.text}: name}}",
    )


class Unsaved(Scalar):
    """A spreadsheet formula whose result the file does not hold."""


class SpreadsheetDate(Scalar):
    """A date or a time, which a spreadsheet makes of a typed 3/5 or 1-2."""


@immutable
class InSection(Scalar):
    """A heading that stands with others under a title."""

    section: str = ""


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
