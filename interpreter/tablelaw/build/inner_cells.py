"""The values inside a value, as cells with dotted headings.

In JSON or YAML they are nested, as `hp.average` is. In any file they can be written out in one
text, as in `Brawl 2, Melee 3` or `Claw +7 (1d6+5)`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tablelaw.build.cell_values import is_readable
from tablelaw.build.headings import Headings
from tablelaw.build.sheets import Cell
from tablelaw.names import fold
from tablelaw.read import notation
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence, is_blank
from tablelaw.read.records import Match, Meaning

_KEYS_OF_A_PLAIN_VALUE = ("value", "total", "average", "score", "rating", "dots", "level", "name")


def inner_cells(heading: Scalar, node: Node, headings: Headings) -> Iterator[Cell]:
    """Those that mean something, with no regard to one another."""
    return _Way(headings, heading, (heading.text,)).within(node)


@dataclass(frozen=True)
class _Way:
    """From a character's heading down to one value."""

    headings: Headings
    path: Scalar
    """Items of a list are numbered from 1."""
    keys: tuple[str, ...]
    """The path without those numbers."""
    item: str = ""

    def within(self, node: Node) -> Iterator[Cell]:
        match node:
            case Mapping(entries):
                is_a_thing = node.get("name") and not self.headings.meaning(self.keys[-1])
                way = self._as_item() if is_a_thing else self
                for key, value in entries:
                    yield from way._under(key)._cells(value)
            case Sequence(items):
                for number, value in enumerate(items, 1):
                    yield from self._to_item(number, value)._cells(value)
            case Scalar() if not self._is_ignored():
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

    def _under(self, key: Scalar) -> "_Way":
        path = Scalar(f"{self.path.text}.{key.text}", key.place)
        return replace(self, path=path, keys=(*self.keys, key.text))

    def _as_item(self) -> "_Way":
        return replace(self, item=self.item or self.path.text)

    def _to_item(self, number: int, node: Node) -> "_Way":
        """An item named after a field, as `{name: Melee, dots: 3}` is, gives that field."""
        name = node.get("name") if isinstance(node, Mapping) else None
        if isinstance(name, Scalar) and self._on_sheet(name.text):
            return self._under(name)
        way = replace(self, path=Scalar(f"{self.path.text}.{number}", node.place))
        return way._as_item() if isinstance(node, Mapping) else way

    def _is_ignored(self) -> bool:
        steps = self.path.text.split(".")
        above = (".".join(steps[: it + 1]) for it in range(len(steps)))
        return any(it in self.headings.ignored for it in above)

    def _cell(self, value: Scalar) -> Cell | None:
        if is_blank(value):
            return None
        if (named := self.headings.meaning(self.path.text)) and named.match <= Match.OTHER_NAME:
            return Cell(self.path, value, named, item=self.item)
        meaning = None if self._is_ignored() else self._meaning(self.keys)
        if meaning is None or not is_readable(value, meaning, self.headings):
            return None
        outer = self.headings.meaning(self.keys[0])
        is_sure = outer and outer.field == meaning.field and meaning.match <= Match.PLAIN_VALUE
        return Cell(self.path, value, meaning, not is_sure, self.item)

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
                heading = Scalar(f"{value.text} in {self.path.text}", value.place)
                yield Cell(heading, value, meaning, True, f"{self.path.text} {number}")
