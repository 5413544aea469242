"""Stage 3: characters from files as sheets, and what their GM should know of that reading."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from tablelaw.faults import Fault, Faults, Place, TablelawError, error, note
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_scalar, is_blank
from tablelaw.language.reading.scalars import number_in
from tablelaw.loading.finder import Finder
from tablelaw.loading.rosters.abilities import not_played, whole_list
from tablelaw.loading.rosters.columns import (
    Columns,
    FoundCells,
    UnreadColumns,
    choose_cells,
    listed_in_part,
)
from tablelaw.loading.rosters.headings import Headings
from tablelaw.loading.rosters.notation import has_second_number
from tablelaw.loading.rosters.records import (
    PICKED_FROM,
    TAKEN_WHOLE,
    CharacterList,
    InSection,
    Listing,
    Match,
    Meaning,
    Record,
    RosterLimits,
)
from tablelaw.loading.rosters.sheets import Cell, Sheet, require_a_result, sheet_from
from tablelaw.names import Names, fold, listed, suggestion

_NO_NAME = "The character {} has no name. Give them one, or remove them."
_IF_A_HEADER = " If that row is part of the header, put each whole heading in one cell."
_SECOND_NUMBER = (
    "'{}' is read from the first number here. If another matters, give it beside 'from', or in a "
    "column of its own."
)
_COUNTING = (
    "'{0}' is read as how many there are of each character: here, {2} of {1}. A row with 0 is "
    "left out, unless it is picked by name. If it belongs to {3}, add to the encounter: "
    "columns: {{{0}: ignore}}. If it is right, add: columns: {{{0}: count}}"
)
_LEFT_OUT = (
    "{} has other values too, which are left out: {}. To use one, give it beside 'from', or "
    "choose it under 'columns' in the encounter."
)

_TOTAL = re.compile(r"(grand |party |sub)?totals?( \d+)?:?", re.IGNORECASE)
_FOOTER = re.compile(r"(sum|average|mean):?|\W+", re.IGNORECASE)
_COLUMNS_THAT_A_TITLE_LEAVES_EMPTY = 4
_MOST_NAMESAKES = 10


class RosterReading:
    def __init__(self, characters: CharacterList, headings: Headings) -> None:
        self.characters = characters
        self._headings = headings
        self.seen = Names[None]()
        """Every heading met so far."""
        self._columns = Columns(characters, headings)
        self._unread = UnreadColumns(self._columns)
        self._is_used = False
        self._guesses: dict[str, Cell] = {}
        self._remarks: dict[object, Fault] = {}

    def sheet(self, record: Record, overrides: Sheet, faults: Faults) -> Sheet | None:
        """None for a row that holds nothing but notes."""
        faults.add(fault for fault in record.faults if fault.severity == "error")
        for warning in (fault for fault in record.faults if fault.severity != "error"):
            self._remarks.setdefault(warning.message, warning)
        record = self._columns.with_whole_headings(record)
        found = self._columns.cells_of(record)
        settled = overrides.settled()
        chosen = choose_cells(found.outer, found.inner, self._headings)
        self._is_used = True
        self.seen.update((heading.text, None) for heading, _ in record.cells.entries)
        self.seen.update((cell.heading.text, None) for cell in found.inner)
        self._unread.note_cells(found, {*chosen.read, *chosen.left_out})
        cells = [cell for cell in chosen.read if not self._is_settled(cell, settled)]
        read = chosen.read
        whole = (
            None if self._is_picked(chosen.read, settled) else whole_list(record, self._headings)
        )
        if whole:
            cells = [*(cell for cell in cells if not self._is_of_an_entry(cell)), whole.cell]
            chosen = chosen._replace(
                left_out=[c for c in chosen.left_out if not self._is_of_an_entry(c)]
            )
            read = [*cells[:-1], *whole.read]
        if is_blank(record.name):
            if any(not is_blank(cell.value) for cell in cells):
                raise self._has_no_name(record.cells.place)
            return None
        require_a_result(record.name)
        name = Cell(Scalar("name", record.name.place), record.name, Meaning(Match.CHOSEN, "name"))
        own = sheet_from([name, *cells], self._headings, faults)
        own.others = self._others(record, found, {*chosen.read, *chosen.left_out})
        own.not_played = not_played(record, read, whole.plan if whole else None, self._headings)
        sheet = own.under(overrides)
        unreadable_too = {cell.meaning.field for cell in cells if not is_blank(cell.value)}
        unreadable_too.update(
            self._headings.lists[whole.cell.meaning.field].fields if whole else ()
        )
        self._add_the_rules_notes(record.cells)
        self._unread.note_sheet(own.settled() | unreadable_too, sheet)
        self._remark_on(own)
        self._remark_on_count(record, own)
        self._remark_on_lacking(found, sheet)
        if left_out := [cell for cell in chosen.left_out if not self._is_settled(cell, settled)]:
            others = listed_in_part([f"'{cell.heading.text[:60]}'" for cell in left_out])
            message = _LEFT_OUT.format(record.name.text, others)
            self._remark(record.name.place, left_out[0].value.place, message)
        return sheet

    def faults(self) -> Iterator[Fault]:
        """For when every character has been taken."""
        if not self._is_used:
            return
        yield from self.characters.warnings
        yield from self._unread.faults()
        if self._guesses:
            yield _guessing(list(self._guesses.values()))
        yield from self._remarks.values()

    def _has_no_name(self, place: Place) -> TablelawError:
        if not self.characters.is_by_row:
            return error(place, _NO_NAME.format("here"))
        is_first = self.characters.listings[0].record().cells.place == place
        advice = _IF_A_HEADER if is_first else ""
        return error(place, _NO_NAME.format(f"in row {place.line}") + advice)

    def _others(self, record: Record, found: FoundCells, used: set[Cell]) -> dict[str, Node]:
        unread = {heading.text for heading, _, cells in found.strangers if used.isdisjoint(cells)}
        return {
            heading.text: value
            for heading, value in record.cells.entries
            if (heading.text in unread or self._headings.is_ignored(heading.text))
            and not is_blank(value)
        }

    def _is_of_an_entry(self, cell: Cell) -> bool:
        return self._is_a_column(cell.meaning.field)

    def _is_a_column(self, name: str) -> bool:
        """Of a list's entries, which then stand in for it."""
        family = self._headings.family
        lists = self._headings.lists.values()
        return any(family(name) == family(column) for each in lists for column in each.fields)

    def _is_picked(self, cells: list[Cell], settled: set[str]) -> bool:
        """Whether the encounter says what the attack is, so that no list is to be read."""
        chosen = (cell.meaning.field for cell in cells if cell.meaning.match is Match.CHOSEN)
        names = (*settled, *chosen)
        return any(name in self._headings.lists or self._is_a_column(name) for name in names)

    def _add_the_rules_notes(self, cells: Mapping) -> None:
        notes = self._headings.program.sheet_names.notes
        for heading, value in cells.entries:
            is_unread = not (
                self._headings.meaning(heading.text) or self._headings.is_ignored(heading.text)
            )
            if is_unread and heading.text in notes and not is_blank(value):
                self._remark(notes[heading.text], heading.place, notes[heading.text])
            elif is_unread and isinstance(value, Mapping):
                self._add_the_rules_notes(value)

    def _is_settled(self, cell: Cell, settled: set[str]) -> bool:
        """What the encounter gives in its place need not be readable."""
        field = cell.meaning.field
        if (dice := self._headings.dice_of(field)) is None:
            return field.partition(".")[0] in settled
        parts = {field.name for field in (dice.dice, dice.sides, dice.bonus) if field}
        return dice.name in settled or parts <= settled

    def _remark_on(self, sheet: Sheet) -> None:
        for cell, rival in sheet.passed_over:
            message = (
                f"'{cell.heading.text}' is ignored, as '{rival.heading.text}' already gives "
                f"'{rival.meaning.field}'. To choose, use 'columns' in the encounter."
            )
            self._remark(cell.heading.text, cell.value.place, message)
        for cell in sheet.origins.values():
            if cell.is_guess and cell.heading.text not in self._headings.chosen:
                self._guesses[cell.heading.text] = cell
            elif cell.meaning.field != "name" and has_second_number(cell.value):
                message = _SECOND_NUMBER.format(cell.meaning.field)
                self._remark(("brackets", cell.meaning.field), cell.value.place, message)

    def _remark_on_count(self, record: Record, sheet: Sheet) -> None:
        """Beside a column that is no field, such as Item, a count may be of those things."""
        count = sheet.origins.get("count")
        if count is None or count.meaning.match is Match.CHOSEN:
            return
        headings = [heading.text for heading, _ in record.cells.entries]
        if count.meaning.match is Match.OWN_NAME and count.heading.text in headings:
            headings = headings[: headings.index(count.heading.text)][-1:]
        section = count.heading.section if isinstance(count.heading, InSection) else ""
        if section in self._headings.program.sheet_names.not_played:
            headings.append(section)
        strangers = [f"'{each[:40]}'" for each in headings if not self._headings.meaning(each)]
        number = as_scalar(sheet.values["count"])
        if strangers and number_in(number) != 1:
            message = _COUNTING.format(
                count.heading.text, record.name.text, number.text, listed(strangers[:5], "or")
            )
            self._remark(("count", count.heading.text), count.value.place, message)

    def _remark_on_lacking(self, found: FoundCells, sheet: Sheet) -> None:
        for cell in found.empty:
            if (field := cell.meaning.field) not in sheet.settled():
                text = as_scalar(cell.value).text
                message = f"'{text}' counts as empty, so '{field}' has its default."
                self._remark(("nothing", field), cell.value.place, message)
        for heading, value, meaning, *_ in found.unfit:
            message = f"'{heading.text}' is ignored, as it holds no value for '{meaning.field}'."
            self._remark(heading.text, value.place, message)

    def _remark(self, about: object, place: Place, message: str) -> None:
        """Once, however many rows give cause."""
        self._remarks.setdefault(about, Fault(place, message, "warning"))


def _guessing(cells: list[Cell]) -> Fault:
    first, *others = sorted(
        cells, key=lambda cell: (cell.heading.place.line, cell.heading.place.column)
    )
    read = [
        f"'{first.heading.text[:60]}' is read as '{first.meaning.field}'",
        *(f"'{cell.heading.text[:60]}' as '{cell.meaning.field}'" for cell in others),
    ]
    advice = "Under 'columns' in the encounter, you can say that this is so, or 'ignore' it."
    return Fault(first.heading.place, f"{listed_in_part(read)}. {advice}", "warning")


class Rosters:
    """Each file is read once, however many characters are picked from it."""

    def __init__(self, headings: Headings, finder: Finder, faults: Faults) -> None:
        self._headings = headings
        self._finder = finder
        self._faults = faults
        self._read: dict[tuple[Path, RosterLimits], list[RosterReading]] = {}
        self._has_failed = False

    def everyone_in(self, file: Scalar, overrides: Sheet) -> Iterator[tuple[Sheet, Place]]:
        first, *others = self._readings(file, TAKEN_WHOLE)
        if others:
            titles = listed(f"'{reading.characters.title}'" for reading in others[:5])
            message = f"Only '{first.characters.title}' is read, and not {titles}."
            advice = "To take someone from there, add their 'name'."
            self._faults.warn(file.place, f"{message} {advice}")
        for listing in first.characters.listings:
            if listing.name in self._headings.ignored:  # A column of notes among the characters.
                continue
            record = listing.record()
            sheet = None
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
        if len(found) > _MOST_NAMESAKES or not all(
            sheet.is_like(taken[0][0]) for sheet, _ in taken
        ):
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
            if not may_go_unseen and not any(heading.text in reading.seen for reading in readings):
                advice = suggestion(
                    heading.text,
                    (name for roster_reading in readings for name in roster_reading.seen),
                )
                self._faults.warn(heading.place, f"No file has a column '{heading.text}'.{advice}")

    def _readings(self, file: Scalar, allowed: RosterLimits) -> list[RosterReading]:
        from tablelaw.loading.rosters.files import read_roster  # Most encounters have none.

        key = (self._finder.path(file), allowed)
        if key not in self._read:
            try:
                meaning_of = self._headings.meaning
                lists = read_roster(key[0], file.place, meaning_of, allowed, self._faults)
            except TablelawError:
                self._has_failed = True
                raise
            self._read[key] = [RosterReading(characters, self._headings) for characters in lists]
        return self._read[key]

    def _warn_if_no_character(self, record: Record, is_last: bool) -> None:
        cells = [value for _, value in record.cells.entries]
        is_title = len(cells) >= _COLUMNS_THAT_A_TITLE_LEAVES_EMPTY and all(map(is_blank, cells))
        name = record.name.text
        if is_title or _TOTAL.fullmatch(name) or (is_last and _FOOTER.fullmatch(name)):
            message = "is read as a character. If this row is not one, remove it."
            self._faults.warn(record.name.place, f"'{name}' {message}")


def _called(
    name: Scalar, file: Scalar, readings: list[RosterReading]
) -> list[tuple[RosterReading, Listing]]:
    """Those spelt just so, or else those spelt alike."""
    everyone = [
        (reading, listing) for reading in readings for listing in reading.characters.listings
    ]
    wanted = name.text.strip()
    alike = [entry for entry in everyone if fold(entry[1].name) == fold(wanted)]
    if alike:
        return [namesake for namesake in alike if namesake[1].name == wanted] or alike
    names = [listing.name for _, listing in everyone if listing.name]
    # Only so many are compared, so the likeliest go first.
    pairs = set(pairwise(fold(wanted)[:80]))
    names.sort(key=lambda other: len(pairs ^ set(pairwise(fold(other)[:80]))))
    message = f"There is nobody called '{wanted[:60]}' in '{file.text}'."
    raise error(name.place, f"{message}{suggestion(wanted, names)}")
