"""Which of a character's cells give fields, and which columns gave none."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from tablelaw.faults import Fault, Place
from tablelaw.language.formulas.types import WordList
from tablelaw.language.program.fields import is_state
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, Sequence, is_blank, scalars_in
from tablelaw.language.reading.scalars import number_in
from tablelaw.loading.rosters import notation
from tablelaw.loading.rosters.headings import Headings
from tablelaw.loading.rosters.notation import is_only_dice
from tablelaw.loading.rosters.records import (
    CharacterList,
    InSection,
    Match,
    Meaning,
    Record,
    fields_among,
)
from tablelaw.loading.rosters.sheets import (
    Cell,
    Sheet,
    are_same,
    could_be,
    is_readable,
    name_in,
    says_nothing,
)
from tablelaw.names import Names, first_few, fold, listed, spoken

_RECORDS_STUDIED = 30

_KEYS_OF_A_PLAIN_VALUE = ("value", "total", "average", "score", "rating", "dots", "level", "name")
_KEYS_HEEDED = 4

_LETTERS_OF_A_LIST = 550
_NEAR_MISS = (
    "No field is called '{0}'. Did you mean '{1}'? If it is something else, add to the "
    "encounter: columns: {{{0}: ignore}}"
)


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

    def with_whole_headings(self, record: Record) -> Record:
        """A heading that would give harm already taken may name something else with its title."""
        entries = record.cells.entries
        joined: dict[Scalar, InSection] = {
            heading: replace(heading, text=f"{heading.text} {heading.section}")
            for heading, _ in entries
            if isinstance(heading, InSection) and self._gives_harm(heading)
        }
        if not joined:
            return record
        given = fields_among((heading.text for heading, _ in entries), self.headings.meaning)
        sections = {each.section for each in joined.values() if self._is_new(each.text, given)}
        whole = {heading: each for heading, each in joined.items() if each.section in sections}
        renamed = tuple((whole.get(heading, heading), value) for heading, value in entries)
        return replace(record, cells=Mapping(renamed, record.cells.place))

    def _gives_harm(self, heading: Scalar) -> bool:
        own = self.headings.meaning(heading.text)
        given = self.headings.field_of(own) if own and own.match is not Match.CHOSEN else None
        return bool(given and is_state(given) and given in self.headings.program.fight.out.reads)

    def _is_new(self, heading: str, given: set[str]) -> bool:
        """Whether the rules or the encounter know it, and no other heading gives it."""
        if meaning := self.headings.meaning(heading):
            return meaning.field not in given
        return self.headings.is_ignored(heading) or bool(self.headings.formula_called(heading))

    def cells_of(self, record: Record) -> FoundCells:
        found = FoundCells()
        before = ""
        for heading, value in record.cells.entries:
            if self.headings.is_ignored(heading.text) and isinstance(value, Scalar):
                continue
            meaning = self.headings.meaning(heading.text)
            inside = list(inner_cells(heading, value, self.headings))
            if joined := self._going_on_from(before, heading, value, meaning):
                meaning = None
                inside = self._cell_beside(before, heading, value, joined)
            elif as_dice := self._as_dice(heading, value, meaning):
                meaning = None
                inside = [as_dice]
            found.inner += inside
            if meaning:
                before = "" if is_blank(value) else heading.text
                self._sort(Cell(heading, value, meaning), inside, found)
            elif not self.headings.is_ignored(heading.text):
                found.strangers.append((heading, value, inside))
        return found

    def could_hold(self, heading: Scalar, meaning: Meaning, also: Iterable[Scalar] = ()) -> bool:
        cells = (*also, *self._studied.get(heading.text, ()))
        return any(could_be(cell, meaning, self.headings) for cell in cells)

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
        value = cell.value
        meaning = cell.meaning
        family = self.headings.family(meaning.field)
        own = [
            cell
            for cell in inside
            if self.headings.family(cell.meaning.field).split(".")[0] == family
        ]
        if isinstance(value, Scalar) and says_nothing(value, meaning, self.headings):
            found.empty.append(cell)
        elif self._is_the_value(cell, is_in_words=any(cell.item for cell in own)):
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
        column = (cell.value, *self._studied.get(cell.heading.text, ()))
        is_broken = all(map(notation.is_a_formula_error, column))
        return is_broken or self.could_hold(cell.heading, cell.meaning, also=[cell.value])

    @cached_property
    def _studied(self) -> Names[list[Scalar]]:
        columns = Names[list[Scalar]]()
        for listing in self.characters.listings[:_RECORDS_STUDIED]:
            for heading, value in listing.record().cells.entries:
                if isinstance(value, Scalar) and value.text:
                    columns.setdefault(heading.text, []).append(value)
        return columns


# The values inside a value, as cells with dotted headings.
#
# In JSON or YAML they are nested, as `hp.average` is. In any file they can be written out in one
# text, as in `Brawl 2, Melee 3` or `Claw +7 (1d6+5)`.


def inner_cells(heading: Scalar, node: Node, headings: Headings) -> Iterator[Cell]:
    """Those that mean something, with no regard to one another."""
    path = _Path(headings, heading, (heading.text,), is_ignored=headings.is_ignored(heading.text))
    return path.within(node)


@dataclass(frozen=True)
class _Path:
    """From a character's heading down to one value."""

    headings: Headings
    heading: Scalar
    """Items of a list are numbered from 1."""
    keys: tuple[str, ...]
    """The heading without those numbers."""
    item: str = ""
    is_ignored: bool = False
    """Under `columns`, here or further up."""
    has_other_numbers: bool = False
    """Whether the item has terms of its own, such as a save, on which further dice may hang."""

    def within(self, node: Node) -> Iterator[Cell]:
        match node:
            case Mapping(entries):
                is_a_thing = name_in(node) and not self.headings.meaning(self.keys[-1])
                inner = self._as_item() if is_a_thing else self
                inner = replace(inner, has_other_numbers=has_terms(node, self.headings))
                for key, value in entries:
                    yield from inner._under(key)._cells(value)
            case Sequence(items) if parts := self._parts_of_dice(items):
                yield parts
            case Sequence(items) if items and (words := self._list_of_words(node)):
                yield words
            case Sequence(items):
                for number, value in enumerate(items, 1):
                    yield from self._to_item(number, value)._cells(value)
            case Scalar() if not self.is_ignored:
                for label, rating in notation.ratings(node):
                    cell = self._under(Scalar(label, node.place))._cell(rating)
                    if cell and cell.meaning.match is not Match.BY_ITS_HOLDER:
                        yield cell._replace(is_guess=True)
                for called in list(self.headings.dice_fields)[:1]:
                    for number, roll in enumerate(notation.rolls_in_words(node, spoken(called)), 1):
                        yield from self._of_roll(number, roll)

    def _cells(self, node: Node) -> Iterator[Cell]:
        if isinstance(node, Scalar) and (cell := self._cell(node)):
            yield cell
        yield from self.within(node)

    def _parts_of_dice(self, items: tuple[Node, ...]) -> Cell | None:
        """Under a dice field, the first of a list and each further part that is just dice."""
        meaning = self.headings.meaning(self.keys[-1])
        if self.is_ignored or not meaning or meaning.field not in self.headings.dice_fields:
            return None
        parts = [plain_dice(item) for item in items]
        if not parts or parts[0] is None or not any(isinstance(item, Mapping) for item in items):
            return None
        added = filter(None, parts[: 1 if self.has_other_numbers else None])
        value = Scalar(" + ".join(part.text for part in added), parts[0].place)
        meaning = Meaning(Match.NESTED, meaning.field)
        is_sound = is_readable(value, meaning, self.headings)
        return Cell(self.heading, value, meaning, True, self.item) if is_sound else None

    def _list_of_words(self, words: Sequence) -> Cell | None:
        """Its items are one value and no rivals, unless `columns` picks among them."""
        field = self.headings.fields.get(self._on_sheet(self.keys[-1]) or "")
        if len(self.keys) == 1 or not (field and isinstance(field.type, WordList)):
            return None
        for number, word in enumerate(words.items, 1):
            path = self._longer(str(number), word.place)
            is_picked = path.is_ignored or path.heading.text in self.headings.chosen
            if is_picked or not isinstance(word, Scalar):
                return None
        return Cell(self.heading, words, Meaning(Match.NESTED, field.name), True, self.item)

    def _under(self, key: Scalar) -> "_Path":
        return replace(self._longer(key.text, key.place), keys=(*self.keys, key.text))

    def _longer(self, step: str, place: Place) -> "_Path":
        heading = Scalar(f"{self.heading.text}.{step}", place)
        is_ignored = self.is_ignored or heading.text in self.headings.ignored
        return replace(self, heading=heading, is_ignored=is_ignored)

    def _as_item(self) -> "_Path":
        return replace(self, item=self.item or self.heading.text)

    def _to_item(self, number: int, node: Node) -> "_Path":
        """An item named after a field, as `{name: Melee, dots: 3}` is, gives that field."""
        name = name_in(node)
        if isinstance(name, Scalar) and self._on_sheet(name.text):
            return self._under(name)
        inner = self._longer(str(number), node.place)
        return inner._as_item() if isinstance(node, Mapping) else inner

    def _cell(self, value: Scalar) -> Cell | None:
        if is_blank(value):
            return None
        named = self.headings.meaning(self.heading.text)
        if named and named.match <= (Match.CHOSEN if self.is_ignored else Match.OTHER_NAME):
            return Cell(self.heading, value, named, item=self.item)
        meaning = None if self.is_ignored else self._meaning(self.keys[-_KEYS_HEEDED:])
        if meaning is None or not is_readable(value, meaning, self.headings):
            return None
        if meaning.field in self.headings.dice_fields and meaning.match is not Match.NESTED:
            if notation.is_only_dice(value):  # Surer than their average.
                meaning = Meaning(Match.OTHER_NAME, meaning.field)
            elif meaning.match is Match.BY_ITS_HOLDER:  # It could be how many dice there are.
                return None
        outer = self.headings.meaning(self.keys[0])
        is_sure = outer and outer.field == meaning.field and meaning.match <= Match.PLAIN_VALUE
        return Cell(self.heading, value, meaning, not is_sure, self.item)

    def _meaning(self, keys: tuple[str, ...]) -> Meaning | None:
        *outer, key = keys
        if not outer:
            own = self.headings.meaning(key)
            is_field = own and own.field not in ("name", "count")
            return Meaning(Match.PLAIN_VALUE, own.field) if own and is_field else None
        for holder in reversed(outer):
            if found := self.headings.together(holder, key):
                return found
        above = self._meaning(tuple(outer))
        if field := self._on_sheet(key):
            is_again = above and above.field == field
            return above if is_again else Meaning(Match.NESTED, field)
        if above is None or above.match is Match.BY_ITS_HOLDER:
            return None
        match = Match.PLAIN_VALUE if fold(key) in _KEYS_OF_A_PLAIN_VALUE else Match.BY_ITS_HOLDER
        return Meaning(max(match, above.match), above.field)

    def _on_sheet(self, key: str) -> str | None:
        """State is left out: under some other heading, `lethal` is hardly a wound."""
        if (meaning := self.headings.meaning(key)) is None:
            return None
        field = self.headings.fields.get(meaning.field)
        is_on_sheet = (
            field.section == "sheet" if field else meaning.field in self.headings.dice_fields
        )
        return meaning.field if is_on_sheet else None

    def _of_roll(self, number: int, roll: notation.RollInWords) -> Iterator[Cell]:
        """The heading must name the bonus, or else the words after it must, with dice to follow."""
        field = self._on_sheet(self.keys[-1]) or (self._on_sheet(roll.label) if roll.dice else None)
        dice_field = self.headings.dice_named_after(field) if field else None
        if field is None or dice_field is None or self.headings.dice_of(field):
            return
        for name, value in ((field, roll.bonus), (dice_field, roll.dice)):
            meaning = Meaning(Match.IN_WORDS, name)
            if value and is_readable(value, meaning, self.headings):
                heading = Scalar(f"{value.text} in {self.heading.text}", value.place)
                is_guess = self.keys[-1] not in self.headings.chosen
                yield Cell(heading, value, meaning, is_guess, f"{self.heading.text} {number}")


def plain_dice(part: Node) -> Scalar | None:
    """Its dice or number, if it has no other."""
    numbers = [cell for cell in scalars_in(part) if notation.starts_like_a_number(cell)]
    return numbers[0] if len(numbers) == 1 and notation.dice_in(numbers[0]) else None


def has_terms(item: Mapping, headings: Headings) -> bool:
    nested = (
        value
        for key, value in item.entries
        if isinstance(value, Mapping) and not headings.meaning(key.text)
    )
    return any(number_in(cell) is not None for value in nested for cell in scalars_in(value))


class CellChoice(NamedTuple):
    read: list[Cell]
    left_out: list[Cell]
    """Those that differ from one that is read."""


def choose_cells(outer: list[Cell], inner: list[Cell], headings: Headings) -> CellChoice:
    """Inner cells fill in what the outer ones leave out.

    An item of a list is read whole or not at all, so that one attack never gets another's damage.
    It is the one that `columns` points into, or else the first of those with the most fields.
    """

    def families(cells: Iterable[Cell]) -> set[str]:
        return {headings.family(cell.meaning.field) for cell in cells if not is_blank(cell.value)}

    chosen = [cell for cell in inner if cell.meaning.match is Match.CHOSEN]
    given = families([*outer, *chosen])
    surest = {"", *(cell.item for cell in chosen)}
    items = defaultdict[str, list[Cell]](list)
    for cell in sorted(inner, key=lambda cell: cell.meaning.match):
        if cell not in chosen and (cell.item not in surest or not families([cell]) & given):
            items[cell.item].append(cell)
    taken: dict[str, Cell] = {}
    left_out = []
    for item in sorted(
        items, key=lambda family: (family not in surest, -len(families(items[family])))
    ):
        is_free = item in surest or not families(items[item]) & (given | families(taken.values()))
        for cell in items[item]:
            field = cell.meaning.field
            rival = taken.setdefault(field, cell) if is_free else taken.get(field)
            if rival and not are_same(cell.value, rival.value):
                left_out.append(cell)
    return CellChoice([*outer, *chosen, *taken.values()], left_out)


class UnreadColumns:
    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._headings = columns.headings
        self._strangers = Names[Scalar]()
        """The headings that are no field."""
        self._is_read = Names[bool]()
        """Whether each value under one has given a field. Nothing, until there is a value."""
        self._given: set[str] = set()
        self._defaulted: set[str] = set()

    def note_cells(self, found: FoundCells, used: Collection[Cell]) -> None:
        for heading, value, cells in found.strangers:
            self._strangers.setdefault(heading.text, heading)
            if not is_blank(value) and self._is_read.get(heading.text, True):
                self._is_read[heading.text] = any(cell in used for cell in cells)

    def note_sheet(self, given: set[str], sheet: Sheet) -> None:
        """The file gave some fields, and the encounter may have added others to the sheet."""
        self._given |= given
        self._defaulted |= self._headings.fields.keys() - sheet.values.keys()

    def faults(self) -> Iterator[Fault]:
        ignored = []
        hints = ""
        for heading in (
            stranger
            for stranger in self._strangers.values()
            if not self._is_read.get(stranger.text)
        ):
            if self._headings.formula_called(heading.text):
                continue  # It has a note of its own, once the rules' figure is known.
            meant = self._meant_by(heading)
            if meant and meant.match is Match.OWN_NAME:
                yield Fault(heading.place, _NEAR_MISS.format(heading.text, meant.field))
                continue
            ignored.append(heading)
            hints += f" Did you mean '{meant.field}' by '{heading.text}'?" if meant else ""
        if ignored:
            yield Fault(
                ignored[0].place, f"{_ignoring(ignored)}{self._defaults()}{hints}", "warning"
            )

    def _meant_by(self, heading: Scalar) -> Meaning | None:
        meant = self._headings.misspelt(heading.text)
        if meant is None or meant.field in self._given:
            return None
        return meant if self._columns.could_hold(heading, meant) else None

    def _defaults(self) -> str:
        fields = self._headings.program.fields_in("sheet")
        left = [
            column_field.name
            for column_field in fields
            if column_field.name in self._defaulted - self._given and not column_field.hidden
        ]
        if not left:
            return ""
        return (
            f" Left at {'its default' if len(left) == 1 else 'their defaults'}: {listed(left)}. "
            "If a column holds one, say so under 'columns' in the encounter."
        )


def listed_in_part(items: list[str]) -> str:
    """As many as leave room in a message for its advice."""
    letters = accumulate(len(item) + 2 for item in items)
    return first_few(items, sum(so_far <= _LETTERS_OF_A_LIST for so_far in letters))


def _ignoring(headings: list[Scalar]) -> str:
    names = listed_in_part([f"'{heading.text[:40]}'" for heading in headings])
    if len(headings) == 1:
        return f"The column {names} is not a field of these rules, so it is ignored."
    return f"The columns {names} are not fields of these rules, so they are ignored."
