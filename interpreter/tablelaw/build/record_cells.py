"""One character in a file, to the cells that give fields, and what was passed over."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from tablelaw.build.cell_values import could_be, is_readable, says_nothing
from tablelaw.build.headings import Headings
from tablelaw.build.inner_cells import inner_cells
from tablelaw.build.sheets import Cell
from tablelaw.formulas.types import WordList
from tablelaw.names import Names
from tablelaw.read.nodes import Node, Scalar, is_blank
from tablelaw.read.notation import is_only_dice
from tablelaw.read.records import CharacterList, Match, Meaning, Record

_RECORDS_STUDIED = 30


@dataclass
class FoundCells:
    outer: list[Cell] = field(default_factory=list)
    """Each under a heading that means its field."""
    inner: list[Cell] = field(default_factory=list)
    """Each from inside a value, or under a heading that goes on from the one before."""
    strangers: list[tuple[Scalar, Node, list[Cell]]] = field(default_factory=list)
    """Each heading that is no field, with its value and the inner cells that it gave."""
    empty: list[Cell] = field(default_factory=list)
    """Each that says that it has no value, as `n/a` does."""
    unfit: list[Cell] = field(default_factory=list)
    """Each that holds some other sort of thing than its field does."""


@dataclass
class Columns:
    """Those of one list of characters."""

    characters: CharacterList
    headings: Headings

    def cells_of(self, record: Record) -> FoundCells:
        found, before = FoundCells(), ""
        for heading, value in record.cells.entries:
            if self.headings.is_ignored(heading.text) and isinstance(value, Scalar):
                continue
            meaning = self.headings.meaning(heading.text)
            inside = list(inner_cells(heading, value, self.headings))
            if joined := self._going_on_from(before, heading, value, meaning):
                meaning, inside = None, self._cell_beside(before, heading, value, joined)
            elif as_dice := self._as_dice(heading, value, meaning):
                meaning, inside = None, [as_dice]
            found.inner += inside
            if meaning:
                before = "" if is_blank(value) else heading.text
                self._sort(Cell(heading, value, meaning), inside, found)
            elif not self.headings.is_ignored(heading.text):
                found.strangers.append((heading, value, inside))
        return found

    def could_hold(self, heading: Scalar, meaning: Meaning, also: Iterable[Scalar] = ()) -> bool:
        cells = (*also, *self._studied.get(heading.text, ()))
        return any(could_be(it, meaning, self.headings) for it in cells)

    def _going_on_from(
        self, before: str, heading: Scalar, value: Node, own: Meaning | None
    ) -> Meaning | None:
        """After `Weapon`, `Speed` is the weapon's. So is a `Defense` that fits no other way."""
        joined = self.headings.together(before, heading.text)
        if joined is None or not isinstance(value, Scalar):
            return None
        if own and (own.match is Match.CHOSEN or own.field == joined.field):
            return None
        is_another = own and (self.could_hold(heading, own) or not self.could_hold(heading, joined))
        return None if is_another else joined

    def _cell_beside(
        self, before: str, heading: Scalar, value: Node, meaning: Meaning
    ) -> list[Cell]:
        if not (isinstance(value, Scalar) and is_readable(value, meaning, self.headings)):
            return []
        return [Cell(Scalar(f"{before} {heading.text}", heading.place), value, meaning, True)]

    def _as_dice(self, heading: Scalar, value: Node, own: Meaning | None) -> Cell | None:
        """Under `Attack`, `1d8+2` is no bonus but the attack's damage."""
        if not (own and own.match is Match.OTHER_NAME and is_only_dice(value)):
            return None
        name = self.headings.dice_named_after(heading.text)
        if name is None or self.headings.dice_of(own.field):
            return None
        return Cell(heading, value, Meaning(Match.IN_WORDS, name), is_guess=True)

    def _sort(self, cell: Cell, inside: list[Cell], found: FoundCells) -> None:
        value, meaning = cell.value, cell.meaning
        family = self.headings.family(meaning.field)
        own = [
            it for it in inside if self.headings.family(it.meaning.field).split(".")[0] == family
        ]
        if isinstance(value, Scalar) and says_nothing(value, meaning, self.headings):
            found.empty.append(cell)
        elif self._is_the_value(cell, is_in_words=any(it.item for it in own)):
            found.outer.append(cell._replace(is_guess=meaning.match is Match.WITHOUT_ITS_REMARK))
        elif not own:
            found.unfit.append(cell)

    def _is_the_value(self, cell: Cell, is_in_words: bool) -> bool:
        """A column under a field's other name is something else if no cell in it fits the field."""
        if not isinstance(cell.value, Scalar):
            given = self.headings.field_of(cell.meaning)
            return given is not None and isinstance(given.type, WordList)
        if is_in_words:
            return is_readable(cell.value, cell.meaning, self.headings)
        if cell.meaning.match <= Match.OWN_NAME or is_blank(cell.value):
            return True
        return self.could_hold(cell.heading, cell.meaning, also=[cell.value])

    @cached_property
    def _studied(self) -> Names[list[Scalar]]:
        columns = Names[list[Scalar]]()
        for listing in self.characters.listings[:_RECORDS_STUDIED]:
            for heading, value in listing.record().cells.entries:
                if isinstance(value, Scalar) and value.text:
                    columns.setdefault(heading.text, []).append(value)
        return columns
