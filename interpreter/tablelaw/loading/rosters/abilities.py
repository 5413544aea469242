"""The attacks and abilities in a character's file: which are played, and the names of the rest.

A list is read whole only where the file counts its items as data. Whatever is not read is named,
and nothing is made of English.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from tablelaw.faults import Faults
from tablelaw.language.reading.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    is_blank,
    scalars_in,
)
from tablelaw.language.reading.scalars import number_in, words_as_typed
from tablelaw.loading.rosters import notation
from tablelaw.loading.rosters.columns import choose_cells, has_terms, inner_cells
from tablelaw.loading.rosters.headings import Headings
from tablelaw.loading.rosters.records import Match, Meaning, Record
from tablelaw.loading.rosters.sheets import Cell, sheet_from
from tablelaw.names import Names, fold

_COUNTS = ("times", "count")
_LONGEST_NAME = 40
_LONGEST_QUOTE = 60
_NOTHING_MORE = ("0", "1", "no", "none")


@dataclass
class WholeList:
    """A character's attacks, as the value of a field that holds a list."""

    cell: Cell
    read: list[Cell] = field(default_factory=list)
    """The cells of its items."""
    plan: Node | None = None
    """The item that does nothing but count the others."""


def whole_list(record: Record, headings: Headings) -> WholeList | None:
    lists = (name for name in headings.lists if headings.program.fields[name].section == "sheet")
    if (name := next(lists, None)) is None:
        return None
    for heading, value in record.cells.entries:
        is_for_attacks = heading.text in headings.program.sheet_names.not_played
        if is_for_attacks and isinstance(value, Sequence) and not headings.is_ignored(heading.text):
            reader = _ListReader(heading, value, name, headings)
            if found := reader.whole(record):
                return found
    return None


class _ListReader:
    def __init__(self, heading: Scalar, written: Sequence, name: str, headings: Headings) -> None:
        self._heading = heading
        self._name = name
        self._headings = headings
        self._items = [item for item in written.items if isinstance(item, Mapping)]
        self._named = Names((_name_of(item, headings), item) for item in reversed(self._items))

    def whole(self, record: Record) -> WholeList | None:
        plan, counts = self._plan(record) or (None, self._own_counts())
        entries = []
        read: list[Cell] = []
        for item, times in counts:
            if cells := self._cells_of(item):
                values = sheet_from(cells, self._headings, Faults()).values
                values |= {
                    "name": Scalar(_name_of(item, self._headings), item.place),
                    "times": times,
                }
                keyed = ((Scalar(key, item.place), value) for key, value in values.items())
                entries.append(Mapping(tuple(keyed), item.place))
                read += cells
        if sum(number_in(entry.scalar("times")) or 0 for entry in entries) < 2:
            return None
        value = Sequence(tuple(entries), self._heading.place)
        cell = Cell(self._heading, value, Meaning(Match.OWN_NAME, self._name))
        return WholeList(cell, read, plan)

    def _plan(self, record: Record) -> tuple[Node, list[tuple[Mapping, Scalar]]] | None:
        """Items named with their counts, by the character or by one of the items."""
        for holder in (record.cells, *self._items):
            for _, value in holder.entries:
                if counts := self._counted_in(value):
                    return value if holder is record.cells else holder, counts
        return None

    def _counted_in(self, value: Node) -> list[tuple[Mapping, Scalar]]:
        pairs: list[tuple[str, Node | None]] = []
        if isinstance(value, Mapping):
            pairs = [(key.text, count) for key, count in value.entries]
        for item in value.items if isinstance(value, Sequence) else ():
            if not isinstance(item, Mapping) or item in self._items:
                return []
            texts = (text.text for _, text in item.entries if isinstance(text, Scalar))
            pairs.append(
                (next((text for text in texts if text in self._named), ""), _count_in(item))
            )
        counts = [
            (self._named[name], count)
            for name, count in pairs
            if name and name in self._named and isinstance(count, Scalar) and count.text.isdecimal()
        ]
        return counts if len(counts) == len(pairs) else []

    def _own_counts(self) -> list[tuple[Mapping, Scalar]]:
        """With none, items are things to pick from, unless they are written as in an encounter."""
        counts = [(item, _count_in(item) or Scalar("1", item.place)) for item in self._items]
        keys = {fold(key.text) for item in self._items for key, _ in item.entries}
        own_keys = map(fold, ("name", *self._headings.fields, *self._headings.dice_fields))
        is_our_own = fold(self._heading.text) == fold(self._name) and keys <= set(own_keys)
        is_counted = is_our_own or any(map(_count_in, self._items))
        return counts if is_counted and all(times.text.isdecimal() for _, times in counts) else []

    def _cells_of(self, item: Mapping) -> list[Cell]:
        """None, unless it deals dice."""
        headings = self._headings
        inner = inner_cells(self._heading, Sequence((item,), item.place), headings)
        columns = set(map(headings.family, headings.lists[self._name].fields))
        cells = choose_cells([], list(inner), headings).read
        cells = [cell for cell in cells if headings.family(cell.meaning.field) in columns]
        return cells if any(headings.dice_of(cell.meaning.field) for cell in cells) else []


def not_played(
    record: Record, read: list[Cell], plan: Node | None, headings: Headings
) -> list[str]:
    search = _Search(read, plan, headings)
    return list(dict.fromkeys(search.among(record.cells)))


@dataclass
class _Search:
    read: list[Cell]
    plan: Node | None
    headings: Headings

    def among(self, cells: Mapping) -> Iterator[str]:
        for heading, value in cells.entries:
            if self.headings.is_ignored(heading.text) or value is self.plan or is_blank(value):
                continue
            is_in_words = any(cell.meaning.match is Match.IN_WORDS for cell in self._from(value))
            is_a_choice = isinstance(value, Sequence) and any(
                self.headings.dice_of(cell.meaning.field) for cell in self._from(value)
            )
            is_listed = heading.text in self.headings.program.sheet_names.not_played
            if self._is_a_field(value):
                continue
            if is_listed or is_a_choice or (is_in_words and isinstance(value, Scalar)):
                yield from self._under(heading, value)
            elif isinstance(value, Mapping):
                yield from self.among(value)

    def _is_a_field(self, value: Node) -> bool:
        return any(cell.value is value for cell in self.read)

    def _from(self, node: Node) -> list[Cell]:
        places = {cell.place for cell in scalars_in(node)}
        return [cell for cell in self.read if cell.value.place in places]

    def _under(self, heading: Scalar, value: Node) -> Iterator[str]:
        match value:
            case Sequence():
                for item in value.items:
                    if isinstance(item, Mapping) and not _name_of(item, self.headings):
                        words = " ".join(cell.text for cell in scalars_in(item))
                        yield from [] if self._from(item) else [f"{heading.text} {_quoted(words)}"]
                    else:
                        yield from self._under(heading, item)
            case Mapping() if name := _name_of(value, self.headings):
                if value is not self.plan and not self._from(value):
                    yield name
                elif value is not self.plan and self._is_read_in_part(value):
                    yield f"the rest of {name}"
            case Mapping():
                yield from self._keys_of(value)
            case Scalar() if not (is_blank(value) or notation.says_nothing(value)):
                yield from self._in_text(heading, value)

    def _keys_of(self, values: Mapping) -> Iterator[str]:
        """Not a block of plain scores, on which the rules have a note of their own."""
        if any(key.text in self.headings.program.sheet_names.notes for key, _ in values.entries):
            return
        for key, value in values.entries:
            if isinstance(value, Sequence):
                yield from self._under(key, value)
            elif not (self._from(value) or is_blank(value) or _says_no(value)):
                yield key.text

    def _is_read_in_part(self, item: Mapping) -> bool:
        read = self._from(item)
        texts = [cell.value.text for cell in read if isinstance(cell.value, Scalar)]
        dealt = " ".join(texts)
        is_in_words = any(cell.meaning.match is Match.IN_WORDS for cell in read)
        has_more_dice = any(notation.has_other_dice(cell, dealt) for cell in scalars_in(item))
        return is_in_words or has_more_dice or has_terms(item, self.headings)

    def _in_text(self, heading: Scalar, text: Scalar) -> Iterator[str]:
        read = self._from(text)
        pieces = [word.text for word in words_as_typed(text)]
        if any(cell.meaning.match is Match.IN_WORDS for cell in read):
            values = [cell.value.text for cell in read if isinstance(cell.value, Scalar)]
            if notation.says_more_than(text, values):
                yield f"all but one plain blow of {_quoted(text.text, values)}"
        elif notation.starts_like_a_number(text) or fold(text.text) in ("yes", "no"):
            yield from (
                [] if fold(text.text) in _NOTHING_MORE else [f"{heading.text} {_quoted(text.text)}"]
            )
        elif any(len(piece) > _LONGEST_NAME for piece in pieces):
            yield f"{heading.text} {_quoted(text.text)}"
        else:
            labels = [fold(cell.heading.text.rpartition(".")[2]) for cell in read]
            unread = (
                piece for piece in pieces if not any(label in fold(piece) for label in labels)
            )
            named = [piece for piece in unread if fold(piece) not in _NOTHING_MORE]
            yield from [f"{heading.text} ({', '.join(named)})"] if named else []


def _quoted(text: str, read: Collection[str] = ()) -> str:
    """Its start, and any unread dice in the rest, which are what changes a fight most."""
    text = " ".join(text.split())
    if len(text) <= _LONGEST_QUOTE:
        return f"“{text}”"
    start = text[:_LONGEST_QUOTE].rpartition(" ")[0]
    dice = [each for each in notation.dice_among(text[len(start) :]) if each not in read]
    return f"“{' … '.join([start, *dice[:4]])} …”"


def _says_no(value: Node) -> bool:
    return isinstance(value, Scalar) and fold(value.text) in ("0", "no", "none")


def _name_of(item: Mapping, headings: Headings) -> str:
    for key, value in item.entries:
        meaning = headings.meaning(key.text)
        if meaning and meaning.field == "name" and isinstance(value, Scalar):
            return value.text.strip()[: 2 * _LONGEST_NAME]
    return ""


def _count_in(item: Mapping) -> Scalar | None:
    counts = (value for key, value in item.entries if fold(key.text) in _COUNTS)
    return next((count for count in counts if isinstance(count, Scalar)), None)
