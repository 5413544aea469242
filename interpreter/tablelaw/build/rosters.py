"""Takes characters from files for one encounter: all of a file, or one by name."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from tablelaw.build.finder import Finder
from tablelaw.build.headings import Headings
from tablelaw.build.roster_reading import RosterReading
from tablelaw.build.sheets import Sheet
from tablelaw.faults import Faults, Place, TablelawError, error, note
from tablelaw.names import fold, listed, suggestion
from tablelaw.read.nodes import Scalar, as_scalar, is_blank
from tablelaw.read.records import PICKED_FROM, TAKEN_WHOLE, Listing, Record, RosterLimits
from tablelaw.read.roster import read_roster

_FOOTER = re.compile(r"((grand |sub)?totals?|sum|average|mean):?|\W+", re.IGNORECASE)
_COLUMNS_THAT_A_TITLE_LEAVES_EMPTY = 4
_MOST_NAMESAKES = 10


class Rosters:
    """Each file is read once, however many characters are picked from it."""

    def __init__(self, headings: Headings, finder: Finder, faults: Faults) -> None:
        self._headings, self._finder, self._faults = headings, finder, faults
        self._read: dict[tuple[Path, RosterLimits], list[RosterReading]] = {}
        self._has_failed = False

    def everyone_in(self, file: Scalar, overrides: Sheet) -> Iterator[tuple[Sheet, Place]]:
        first, *others = self._readings(file, TAKEN_WHOLE)
        if others:
            titles = listed(f"'{it.characters.title}'" for it in others[:5])
            message = f"Only '{first.characters.title}' is read, and not {titles}."
            advice = "To take someone from there, add their 'name'."
            self._faults.warn(file.place, f"{message} {advice}")
        for listing in first.characters.listings:
            if listing.name in self._headings.ignored:  # A column of notes among the characters.
                continue
            record, sheet = listing.record(), None
            with self._faults.collecting():
                sheet = first.sheet(record, overrides, self._faults)
            if sheet:
                self._warn_if_no_character(record, listing is first.characters.listings[-1])
                yield sheet, record.cells.place

    def pick(self, file: Scalar, overrides: Sheet) -> tuple[Sheet, Place]:
        """`overrides` holds the name."""
        name = as_scalar(overrides.values["name"])
        found = _called(name, file, self._readings(file, PICKED_FROM))
        taken = []
        for reading, listing in found[:_MOST_NAMESAKES]:
            record = listing.record()
            if sheet := reading.sheet(record, overrides, self._faults):
                taken.append((sheet, record.cells.place))
        if not taken:
            raise error(name.place, "Give the name of the character to take.")
        if len(found) > _MOST_NAMESAKES or not all(it.is_like(taken[0][0]) for it, _ in taken):
            raise error(
                name.place,
                f"'{file.text}' has {len(found)} different characters called '{name.text}'. "
                "Rename all but one there, or write this one out here.",
                *(note(place, "This is one of them.") for _, place in taken),
            )
        sheet, place = taken[0]
        sheet.values["name"] = Scalar(found[0][1].name, name.place)
        return sheet, place

    def report(self) -> None:
        """For when every character has been taken."""
        readings = [reading for file in self._read.values() for reading in file]
        for reading in readings:
            self._faults.add(reading.faults())
        for heading in () if self._has_failed else self._headings.chosen.values():
            meaning = self._headings.meaning(heading.text)
            may_go_unseen = not readings or meaning is None or meaning.field == "name"
            if not may_go_unseen and not any(heading.text in it.seen for it in readings):
                advice = suggestion(heading.text, (name for it in readings for name in it.seen))
                self._faults.warn(heading.place, f"No file has a column '{heading.text}'.{advice}")

    def _readings(self, file: Scalar, allowed: RosterLimits) -> list[RosterReading]:
        key = (self._finder.path(file), allowed)
        if key not in self._read:
            try:
                meaning_of = self._headings.meaning
                lists = read_roster(key[0], file.place, meaning_of, allowed, self._faults)
            except TablelawError:
                self._has_failed = True
                raise
            self._read[key] = [RosterReading(it, self._headings) for it in lists]
        return self._read[key]

    def _warn_if_no_character(self, record: Record, is_last: bool) -> None:
        cells = [value for _, value in record.cells.entries]
        is_title = len(cells) >= _COLUMNS_THAT_A_TITLE_LEAVES_EMPTY and all(map(is_blank, cells))
        if is_title or (is_last and _FOOTER.fullmatch(record.name.text)):
            message = "is read as a character. If this row is not one, remove it."
            self._faults.warn(record.name.place, f"'{record.name.text}' {message}")


def _called(
    name: Scalar, file: Scalar, readings: list[RosterReading]
) -> list[tuple[RosterReading, Listing]]:
    """Those spelt just so, or else those spelt alike."""
    everyone = [(it, listing) for it in readings for listing in it.characters.listings]
    wanted = name.text.strip()
    alike = [it for it in everyone if fold(it[1].name) == fold(wanted)]
    if alike:
        return [it for it in alike if it[1].name == wanted] or alike
    names = [listing.name for _, listing in everyone if listing.name]
    # Only so many are compared, so the likeliest go first.
    pairs = set(pairwise(fold(wanted)[:80]))
    names.sort(key=lambda it: len(pairs ^ set(pairwise(fold(it)[:80]))))
    message = f"There is nobody called '{wanted[:60]}' in '{file.text}'."
    raise error(name.place, f"{message}{suggestion(wanted, names)}")
