"""The characters taken from one file, as sheets, and what their GM should know of that reading."""

from collections.abc import Iterator
from itertools import accumulate

from tablelaw.build.cell_choice import choose_cells
from tablelaw.build.cell_values import refuse_unsaved
from tablelaw.build.headings import Headings
from tablelaw.build.record_cells import Columns, FoundCells
from tablelaw.build.sheets import Cell, Sheet, sheet_from
from tablelaw.faults import Fault, Faults, Place, error
from tablelaw.names import Names, listed
from tablelaw.read.nodes import Scalar, as_scalar, is_blank
from tablelaw.read.notation import has_second_number
from tablelaw.read.records import CharacterList, Match, Meaning, Record

_LETTERS_OF_HEADINGS = 550
_MOST_LEFT_OUT = 6


class RosterReading:
    def __init__(self, characters: CharacterList, headings: Headings) -> None:
        self.characters, self._headings = characters, headings
        self.seen = Names[None]()
        """Every heading met so far."""
        self._columns = Columns(characters, headings)
        self._unread = Names[Scalar]()
        """Headings that are no field, over a value that gave none."""
        self._blank = Names[Scalar]()
        """Headings that are no field, over nothing."""
        self._put_to_use = Names[None]()
        """Headings that are no field, over a value that gave one."""
        self._given: set[str] = set()
        self._defaulted: set[str] = set()
        self._guesses: dict[str, Cell] = {}
        self._remarks: dict[object, Fault] = {}

    def sheet(self, record: Record, overrides: Sheet, faults: Faults) -> Sheet | None:
        """None for a row that holds nothing but notes."""
        faults.add(it for it in record.faults if it.severity == "error")
        for warning in (it for it in record.faults if it.severity != "error"):
            self._remarks.setdefault(warning.message, warning)
        found, settled = self._columns.cells_of(record), overrides.settled()
        chosen = choose_cells(found.outer, found.inner, self._headings)
        self._note_headings(record, found, {*chosen.read, *chosen.left_out})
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
        sheet = own.under(overrides)
        self._given |= {it.meaning.field for it in cells if not is_blank(it.value)} | own.settled()
        self._defaulted |= self._headings.fields.keys() - sheet.values.keys()
        self._remark_on(own)
        self._remark_on_lacking(found, sheet)
        if left_out := [it for it in chosen.left_out if not self._is_settled(it, settled)]:
            others = listed(f"'{it.heading.text}'" for it in left_out[:_MOST_LEFT_OUT])
            message = _LEFT_OUT.format(record.name.text, others)
            self._remark(record.name.place, left_out[0].value.place, message)
        return sheet

    def faults(self) -> Iterator[Fault]:
        """For when every character has been taken."""
        if not self.seen and not self._given:
            return
        yield from self.characters.warnings
        ignored = []
        hints = ""
        idle = [it for it in self._blank.items() if it[0] not in self._put_to_use]
        for heading in sorted(Names([*idle, *self._unread.items()]).values(), key=_position):
            meant = self._meant_by(heading)
            if meant and meant.match is Match.OWN_NAME:
                yield Fault(heading.place, _NEAR_MISS.format(heading.text, meant.field))
                continue
            ignored.append(heading)
            hints += f" Did you mean '{meant.field}' by '{heading.text}'?" if meant else ""
        if ignored:
            message = f"{_ignoring(ignored)}{self._defaults()}{hints}"
            yield Fault(ignored[0].place, message, "warning")
        if self._guesses:
            yield _guessing(list(self._guesses.values()))
        yield from self._remarks.values()

    def _note_headings(self, record: Record, found: FoundCells, used: set[Cell]) -> None:
        self.seen.update((heading.text, None) for heading, _ in record.cells.entries)
        self.seen.update((cell.heading.text, None) for cell in found.inner)
        for heading, value, cells in found.strangers:
            if used.intersection(cells):
                self._put_to_use[heading.text] = None
            elif is_blank(value):
                self._blank.setdefault(heading.text, heading)
            else:
                self._unread.setdefault(heading.text, heading)

    def _is_settled(self, cell: Cell, settled: set[str]) -> bool:
        """What the encounter gives in its place need not be readable."""
        field = cell.meaning.field
        if (dice := self._headings.dice_of(field)) is None:
            return field.partition(".")[0] in settled
        parts = {it.name for it in (dice.dice, dice.sides, dice.bonus) if it}
        return dice.name in settled or parts <= settled

    def _meant_by(self, heading: Scalar) -> Meaning | None:
        meant = self._headings.misspelt(heading.text)
        if meant is None or meant.field in self._given:
            return None
        return meant if self._columns.could_hold(heading, meant) else None

    def _defaults(self) -> str:
        fields = self._headings.program.fields_in("sheet")
        left = [it.name for it in fields if it.name in self._defaulted - self._given]
        if not left:
            return ""
        return (
            f" Left at {'its default' if len(left) == 1 else 'their defaults'}: {listed(left)}. "
            "If a column holds one, say so under 'columns' in the encounter."
        )

    def _remark_on(self, sheet: Sheet) -> None:
        for cell, rival in sheet.passed_over:
            message = (
                f"'{cell.heading.text}' is ignored, as '{rival.heading.text}' already gives "
                f"'{rival.meaning.field}'. To choose, use 'columns' in the encounter."
            )
            self._remark(cell.heading.text, cell.value.place, message)
        for cell in sheet.origins.values():
            if cell.is_guess:
                self._guesses[cell.heading.text] = cell
            elif cell.meaning.field != "name" and has_second_number(cell.value):
                message = _SECOND_NUMBER.format(cell.meaning.field)
                self._remark(("brackets", cell.meaning.field), cell.value.place, message)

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


_NO_NAME = "The character {} has no name. Give them one, or remove them."
_SECOND_NUMBER = (
    "'{}' is read from the first number here. If another matters, give it beside 'from', or in a "
    "column of its own."
)
_LEFT_OUT = (
    "{} has other values too, which are left out: {}. To use one, give it beside 'from', or "
    "choose it under 'columns' in the encounter."
)
_NEAR_MISS = (
    "No field is called '{0}'. Did you mean '{1}'? If it is something else, add to the "
    "encounter: columns: {{{0}: ignore}}"
)


def _position(heading: Scalar) -> tuple[int, int]:
    return heading.place.line, heading.place.column


def _guessing(cells: list[Cell]) -> Fault:
    cells.sort(key=lambda it: _position(it.heading))
    read = [f"'{it.heading.text[:60]}' as '{it.meaning.field}'" for it in cells]
    read[0] = read[0].replace("' as '", "' is read as '")
    advice = "Under 'columns' in the encounter, you can say that this is so, or 'ignore' it."
    return Fault(cells[0].heading.place, f"{_some(read)}. {advice}", "warning")


def _ignoring(headings: list[Scalar]) -> str:
    names = [f"'{heading.text[:40]}'" for heading in headings]
    if len(names) == 1:
        return f"The column {names[0]} is not a field of these rules, so it is ignored."
    return f"The columns {_some(names)} are not fields of these rules, so they are ignored."


def _some(items: list[str]) -> str:
    """As many as leave room in a message for its advice."""
    lengths = accumulate(len(it) + 2 for it in items)
    shown = [
        it for it, length in zip(items, lengths, strict=True) if length <= _LETTERS_OF_HEADINGS
    ]
    return listed(shown + [f"{len(items) - len(shown)} more"] * (len(shown) < len(items)))
