"""The characters taken from one file, as sheets, and what their GM should know of that reading."""

from collections.abc import Iterator
from functools import cached_property

from tablelaw.build.cell_values import could_be, refuse_unsaved
from tablelaw.build.headings import Headings
from tablelaw.build.nested_cells import agreeing, nested_cells
from tablelaw.build.sheets import Cell, Sheet, sheet_from
from tablelaw.faults import Fault, Faults, Place, error
from tablelaw.formulas.types import WordList
from tablelaw.names import Names, fold, listed
from tablelaw.read.nodes import Node, Scalar, is_blank
from tablelaw.read.notation import says_nothing
from tablelaw.read.records import CharacterList, Match, Meaning, Record

_RECORDS_STUDIED = 30
_LETTERS_OF_HEADINGS = 550
_KEYS_OF_A_PLAIN_VALUE = ("value", "average", "name")


class RosterReading:
    def __init__(self, characters: CharacterList, headings: Headings) -> None:
        self.characters, self._headings = characters, headings
        self.seen = Names[None]()
        """Every heading met so far."""
        self._unread: dict[str, Scalar] = {}
        self._given: set[str] = set()
        self._defaulted: set[str] = set()
        self._guesses: dict[str, Cell] = {}
        self._remarks: dict[object, Fault] = {}

    def sheet(self, record: Record, overrides: Sheet, faults: Faults) -> Sheet | None:
        """None for a row that holds nothing but notes."""
        faults.add(it for it in record.faults if it.severity == "error")
        for warning in (it for it in record.faults if it.severity != "error"):
            self._remarks.setdefault(warning.message, warning)
        found = [it for entry in record.cells.entries for it in self._cells(*entry)]
        settled = overrides.settled()
        cells, differing = agreeing(found, self._headings)
        cells = [it for it in cells if not self._is_settled(it, settled)]
        if is_blank(record.name):
            if any(not is_blank(cell.value) for cell in cells):
                raise error(record.cells.place, _NO_NAME.format(record.cells.place.line))
            return None
        refuse_unsaved(record.name)
        name = Cell(record.name, record.name, Meaning(Match.CHOSEN, "name"))
        own = sheet_from([name, *cells], self._headings, faults)
        sheet = own.under(overrides)
        self._given |= own.values.keys()
        self._defaulted |= self._headings.fields.keys() - sheet.values.keys()
        self._remark_on(own, [it for it in differing if not self._is_settled(it[0], settled)])
        return sheet

    def faults(self) -> Iterator[Fault]:
        """For when every character has been taken."""
        if not self.seen and not self._given:
            return
        yield from self.characters.warnings
        ignored = []
        hints = ""
        for heading in self._unread.values():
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

    def _cells(self, heading: Scalar, value: Node) -> list[Cell]:
        self.seen[heading.text] = None
        meaning = self._headings.meaning(heading.text)
        field = self._headings.field_of(meaning) if meaning else None
        if isinstance(value, Scalar) or (field and isinstance(field.type, WordList)):
            holds = meaning is not None and self._holds(heading, value, meaning)
            cells = [Cell(heading, value, meaning)] if meaning and holds else []
        else:
            cells = list(nested_cells(heading, value, self._headings))
            self.seen.update((it.heading.text, None) for it in cells)
        if meaning and not cells:
            message = f"'{heading.text}' is ignored, as it holds no value for '{meaning.field}'."
            self._remark(heading.text, value.place, message)
        elif not cells and heading.text not in self._headings.ignored:
            self._unread.setdefault(fold(heading.text), heading)
        if meaning and cells and isinstance(value, Scalar) and says_nothing(value):
            message = f"'{value.text}' counts as empty, so '{meaning.field}' has its default."
            self._remark(("nothing", meaning.field), value.place, message)
            return []
        return cells

    def _holds(self, heading: Scalar, value: Node, meaning: Meaning) -> bool:
        """A column under a field's other name is something else if no cell in it fits the field."""
        if meaning.match <= Match.OWN_NAME or not isinstance(value, Scalar):
            return True
        cells = [it for it in (value, *self._studied.get(heading.text, ())) if it.text]
        return not cells or any(could_be(it, meaning, self._headings) for it in cells)

    @cached_property
    def _studied(self) -> Names[list[Scalar]]:
        columns = Names[list[Scalar]]()
        for listing in self.characters.listings[:_RECORDS_STUDIED]:
            for heading, value in listing.record().cells.entries:
                if isinstance(value, Scalar) and value.text:
                    columns.setdefault(heading.text, []).append(value)
        return columns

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
        cells = self._studied.get(heading.text, ())
        return meant if any(could_be(it, meant, self._headings) for it in cells) else None

    def _defaults(self) -> str:
        fields = self._headings.program.fields_in("sheet")
        left = [it.name for it in fields if it.name in self._defaulted - self._given]
        if not left:
            return ""
        return (
            f" Left at {'its default' if len(left) == 1 else 'their defaults'}: {listed(left)}. "
            "If a column holds one, say so under 'columns' in the encounter."
        )

    def _remark_on(self, sheet: Sheet, differing: list[list[Cell]]) -> None:
        for cell, rival in sheet.passed_over:
            message = (
                f"'{cell.heading.text}' is ignored, as '{rival.heading.text}' already gives "
                f"'{rival.meaning.field}'. To choose, use 'columns' in the encounter."
            )
            self._remark(cell.heading.text, cell.value.place, message)
        guesses = filter(self._is_a_guess, sheet.origins.values())
        self._guesses |= {cell.heading.text: cell for cell in guesses}
        for first, *others in differing:
            headings = listed((f"'{it.heading.text}'" for it in (first, *others[:3])), "or")
            message = (
                f"'{first.meaning.field}' is not read, as it could be {headings}, which differ. "
                "Give it beside 'from', or choose one under 'columns' in the encounter."
            )
            self._remark(first.value.place, first.value.place, message)

    def _is_a_guess(self, cell: Cell) -> bool:
        if cell.meaning.match is not Match.WITHOUT_ITS_REMARK:
            return cell.meaning.match is Match.NESTED
        if self._headings.meaning(cell.heading.text):
            return True
        key = cell.heading.text.rpartition(".")[2]  # It took its meaning from the heading above.
        is_plain = key.isdecimal() or fold(key) in _KEYS_OF_A_PLAIN_VALUE
        return not (is_plain or self._headings.meaning(key))

    def _remark(self, about: object, place: Place, message: str) -> None:
        """Once, however many rows give cause."""
        self._remarks.setdefault(about, Fault(place, message, "warning"))


_NO_NAME = "The character in row {} has no name. Give them one, or remove them."
_NEAR_MISS = (
    "No field is called '{0}'. Did you mean '{1}'? If it is something else, add to the "
    "encounter: columns: {{{0}: ignore}}"
)


def _guessing(cells: list[Cell]) -> Fault:
    cells.sort(key=lambda it: (it.heading.place.line, it.heading.place.column))
    read = (f"'{it.heading.text}' is read as '{it.meaning.field}'" for it in cells)
    advice = "Under 'columns' in the encounter, you can say that this is so, or 'ignore' it."
    return Fault(cells[0].heading.place, f"{listed(read)}. {advice}", "warning")


def _ignoring(headings: list[Scalar]) -> str:
    names = [f"'{heading.text[:40]}'" for heading in headings]
    if len(names) == 1:
        return f"The column {names[0]} is not a field of these rules, so it is ignored."
    shown = [*names]
    while sum(len(name) + 2 for name in shown) > _LETTERS_OF_HEADINGS:
        shown = shown[: min(len(shown) - 1, _LETTERS_OF_HEADINGS // 5)]
    more = [f"{len(names) - len(shown)} more"] * (len(shown) < len(names))
    return f"The columns {listed(shown + more)} are not fields of these rules, so they are ignored."
