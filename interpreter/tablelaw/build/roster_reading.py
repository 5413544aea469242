"""The characters taken from one file, as sheets, and what their GM should know of that reading."""

from collections.abc import Iterator

from tablelaw.build.cell_choice import choose_cells
from tablelaw.build.cell_values import refuse_unsaved
from tablelaw.build.headings import Headings
from tablelaw.build.record_cells import Columns, FoundCells
from tablelaw.build.sheets import Cell, Sheet, sheet_from
from tablelaw.build.unread_columns import UnreadColumns, listed_in_part
from tablelaw.faults import Fault, Faults, Place, error
from tablelaw.names import Names, listed
from tablelaw.read.nodes import Node, Scalar, as_scalar, is_blank
from tablelaw.read.notation import has_second_number
from tablelaw.read.records import CharacterList, Match, Meaning, Record
from tablelaw.read.scalars import number_in

_NO_NAME = "The character {} has no name. Give them one, or remove them."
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


class RosterReading:
    def __init__(self, characters: CharacterList, headings: Headings) -> None:
        self.characters, self._headings = characters, headings
        self.seen = Names[None]()
        """Every heading met so far."""
        self._columns = Columns(characters, headings)
        self._unread = UnreadColumns(self._columns)
        self._is_used = False
        self._guesses: dict[str, Cell] = {}
        self._remarks: dict[object, Fault] = {}

    def sheet(self, record: Record, overrides: Sheet, faults: Faults) -> Sheet | None:
        """None for a row that holds nothing but notes."""
        faults.add(it for it in record.faults if it.severity == "error")
        for warning in (it for it in record.faults if it.severity != "error"):
            self._remarks.setdefault(warning.message, warning)
        found, settled = self._columns.cells_of(record), overrides.settled()
        chosen = choose_cells(found.outer, found.inner, self._headings)
        self._is_used = True
        self.seen.update((heading.text, None) for heading, _ in record.cells.entries)
        self.seen.update((cell.heading.text, None) for cell in found.inner)
        self._unread.note_cells(found, {*chosen.read, *chosen.left_out})
        cells = [it for it in chosen.read if not self._is_settled(it, settled)]
        if is_blank(record.name):
            if any(not is_blank(cell.value) for cell in cells):
                place = record.cells.place
                where = f"in row {place.line}" if self.characters.is_by_row else "here"
                raise error(place, _NO_NAME.format(where))
            return None
        refuse_unsaved(record.name)
        name = Cell(Scalar("name", record.name.place), record.name, Meaning(Match.CHOSEN, "name"))
        own = sheet_from([name, *cells], self._headings, faults)
        own.others = self._others(record, found, {*chosen.read, *chosen.left_out})
        sheet = own.under(overrides)
        unreadable_too = {it.meaning.field for it in cells if not is_blank(it.value)}
        self._unread.note_sheet(own.settled() | unreadable_too, sheet)
        self._remark_on(own)
        self._remark_on_count(record, own)
        self._remark_on_lacking(found, sheet)
        if left_out := [it for it in chosen.left_out if not self._is_settled(it, settled)]:
            others = listed_in_part([f"'{it.heading.text[:60]}'" for it in left_out])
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

    def _others(self, record: Record, found: FoundCells, used: set[Cell]) -> dict[str, Node]:
        unread = {heading.text for heading, _, cells in found.strangers if used.isdisjoint(cells)}
        return {
            heading.text: value
            for heading, value in record.cells.entries
            if (heading.text in unread or self._headings.is_ignored(heading.text))
            and not is_blank(value)
        }

    def _is_settled(self, cell: Cell, settled: set[str]) -> bool:
        """What the encounter gives in its place need not be readable."""
        field = cell.meaning.field
        if (dice := self._headings.dice_of(field)) is None:
            return field.partition(".")[0] in settled
        parts = {it.name for it in (dice.dice, dice.sides, dice.bonus) if it}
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
    first, *others = sorted(cells, key=lambda it: (it.heading.place.line, it.heading.place.column))
    read = [
        f"'{first.heading.text[:60]}' is read as '{first.meaning.field}'",
        *(f"'{it.heading.text[:60]}' as '{it.meaning.field}'" for it in others),
    ]
    advice = "Under 'columns' in the encounter, you can say that this is so, or 'ignore' it."
    return Fault(first.heading.place, f"{listed_in_part(read)}. {advice}", "warning")
