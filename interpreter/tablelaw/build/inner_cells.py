"""The values inside a value, as cells with dotted headings.

In JSON or YAML they are nested, as `hp.average` is. In any file they can be written out in one
text, as in `Brawl 2, Melee 3` or `Claw +7 (1d6+5)`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tablelaw.build.cell_values import is_readable
from tablelaw.build.headings import Headings
from tablelaw.build.sheets import Cell
from tablelaw.faults import Place
from tablelaw.names import fold
from tablelaw.read import notation
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence, is_blank
from tablelaw.read.records import Match, Meaning

_KEYS_OF_A_PLAIN_VALUE = ("value", "total", "average", "score", "rating", "dots", "level", "name")
_KEYS_HEEDED = 4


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

    def within(self, node: Node) -> Iterator[Cell]:
        match node:
            case Mapping(entries):
                is_a_thing = node.get("name") and not self.headings.meaning(self.keys[-1])
                inner = self._as_item() if is_a_thing else self
                for key, value in entries:
                    yield from inner._under(key)._cells(value)
            case Sequence(items):
                for number, value in enumerate(items, 1):
                    yield from self._to_item(number, value)._cells(value)
            case Scalar() if not self.is_ignored:
                for label, rating in notation.ratings(node):
                    cell = self._under(Scalar(label, node.place))._cell(rating)
                    if cell and cell.meaning.match is not Match.BY_ITS_HOLDER:
                        yield cell._replace(is_guess=True)
                for number, roll in enumerate(notation.rolls_in_words(node), 1):
                    yield from self._of_roll(number, roll)

    def _cells(self, node: Node) -> Iterator[Cell]:
        if isinstance(node, Scalar) and (cell := self._cell(node)):
            yield cell
        yield from self.within(node)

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
        name = node.get("name") if isinstance(node, Mapping) else None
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
