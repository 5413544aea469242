"""Changes to an encounter, made without writing YAML."""

from collections.abc import Iterable, Iterator
from itertools import count

from tablelaw import limits
from tablelaw.build.finder import Finder
from tablelaw.build.headings import Headings
from tablelaw.build.roster_reading import RosterReading
from tablelaw.build.sheets import Sheet
from tablelaw.editing import edits
from tablelaw.editing.character_grid import CharacterGrid, grid_of, lines_of, row_of
from tablelaw.editing.glossary import rules_under
from tablelaw.editing.inputs import input_for
from tablelaw.editing.layout import Route
from tablelaw.faults import NOWHERE, Fault, Faults, Source, argument_error, error
from tablelaw.formulas.types import Entry, WordList
from tablelaw.names import Names, fold
from tablelaw.program.encounter import stem_and_number
from tablelaw.program.naming import look_up
from tablelaw.read.arguments import argument
from tablelaw.read.delimited import delimited_rows
from tablelaw.read.document import Document
from tablelaw.read.files import normalise
from tablelaw.read.layout import characters_in_rows
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence, Written, as_written
from tablelaw.read.records import PICKED_FROM, TAKEN_WHOLE
from tablelaw.read.roster import read_roster
from tablelaw.session.form_fields import WRITTEN_OUT


class EncounterEditor:
    """Each `with_` method gives the file's new text, with its comments and layout kept.

    A character is named by their side, and their position among its lines.
    """

    def __init__(self, document: Document, finder: Finder) -> None:
        self._document, self._finder = document, finder
        self._text = document.source.text
        self._headings = Headings(rules_under(document, finder))
        self._sides = Names((k.text, v) for k, v in document.root.mapping("sides").entries)

    def grid(self) -> CharacterGrid:
        return grid_of(self._document.root, self._headings)

    def with_cell(self, side: str, position: int, row: str, value: str) -> str:
        """An empty value leaves the field to its default."""
        route, line = self._line(side, position)
        text, value = self._text, value.strip()
        if isinstance(line, Scalar):
            picked: Written = {"from": line.text, row: value}
            return edits.with_value(text, route, picked) if value else text
        name, _, column = row.partition(".")
        keys = [key.text for key, _ in line.entries] if isinstance(line, Mapping) else []
        key = next((it for it in keys if row_of(it, self._headings) == row), None)
        below = [key] if key else [next((it for it in keys if fold(it) == fold(name)), name)]
        route = (*route, *below, *([column] if column and not key else []))
        if not value:
            return edits.without(text, route)
        if row == "name":
            text = self._with_tactics_moved(text, self._name_at(side, position), value)
        return edits.with_value(text, route, self._as_data(row, value, line))

    def with_character(self, side: str) -> str:
        needed = (it for it in self._headings.fields.values() if it.required)
        inputs = (input_for(it, self._headings.program.vocabulary) for it in needed)
        sheet = {it.name: it.choices[0] if it.choices else _sample(it.bounds) for it in inputs}
        return self._with_lines(side, [{"name": self._free_name("Newcomer"), **sheet}])

    def with_copy(self, side: str, position: int) -> str:
        line = as_written(self._line(side, position)[1])
        if not isinstance(line, dict) or any(row_of(it, self._headings) == "from" for it in line):
            raise error(NOWHERE, "For more of someone from a roster, raise their count.")
        key = next((it for it in line if row_of(it, self._headings) == "name"), "name")
        return self._with_lines(side, [line | {key: self._free_name(str(line.get(key, "")))}])

    def without_character(self, side: str, position: int) -> str:
        route, _ = self._line(side, position)
        text = self._with_tactics_moved(self._text, self._name_at(side, position), None)
        if route == ("sides", side):
            return edits.with_value(text, route, "")
        return edits.without(text, route, with_its_comments=True)

    def with_side(self, name: str) -> str:
        return edits.with_value(self._text, ("sides", self._new_side(name)), "")

    def with_side_renamed(self, side: str, name: str) -> str:
        name = name.strip() if fold(name) == fold(side) else self._new_side(name)
        text = edits.with_key_renamed(self._text, ("sides", side), name)
        return self._with_tactics_moved(text, side, name)

    def without_side(self, side: str) -> str:
        text = edits.without(self._text, ("sides", side), with_its_comments=True)
        members = Names(self.grid().sides.items()).get(side, ())
        for name in (side, *(it.cells.get("name", "") for it in members)):
            text = self._with_tactics_moved(text, name, None)
        return text

    def with_fact(self, section: str, name: str, value: str) -> str:
        """`section` is `scene` or `settings`."""
        if not value.strip():
            return edits.without(self._text, (section, name))
        return edits.with_value(self._text, (section, name), value.strip())

    def with_house_rule(self, name: str) -> str:
        return edits.with_item(self._text, ("house_rules",), name)

    def without_house_rule(self, name: str) -> str:
        written = self._document.root.get("house_rules")
        for position, it in enumerate(self._document.root.items("house_rules")):
            file = it.text.rpartition("/")[2] if isinstance(it, Scalar) else ""
            if fold(file.removesuffix(".yaml").removesuffix(".yml")) == fold(name):
                below = [position] if isinstance(written, Sequence) else []
                return edits.without(self._text, ("house_rules", *below))
        return self._text

    def with_pick(self, side: str, roster: str, name: str = "") -> str:
        """`roster` is a path from this file. With no name, everyone in it is taken."""
        if name and name not in (known := Names((it, it) for it in self.names_in(roster))):
            look_up(argument("name", name), known, "character")
        return self._with_lines(side, [{"from": roster, **({"name": name} if name else {})}])

    def names_in(self, roster: str) -> list[str]:
        cited = Scalar(roster, self._document.root.place)
        path, headings = self._finder.path(cited), self._headings_in_files()
        lists = read_roster(path, NOWHERE, headings.meaning, PICKED_FROM, Faults())
        return list(dict.fromkeys(it.name for each in lists for it in each.listings if it.name))

    def with_pasted(self, side: str, cells: str) -> tuple[str, tuple[Fault, ...]]:
        """Cells copied from a spreadsheet are read as a roster is. It gives warnings too."""
        if len(cells) > limits.FILE_BYTES:
            raise argument_error("cells", "", "This is too much to paste. Pick from a roster.")
        faults, headings = Faults(), self._headings_in_files()
        rows = delimited_rows(Source("pasted", normalise(cells)), headings.meaning, TAKEN_WHOLE)
        if not (found := characters_in_rows("", rows, headings.meaning, TAKEN_WHOLE)):
            advice = "Copy the headings too. One of them must be 'name'."
            raise argument_error("cells", "", f"There are no characters in this. {advice}")
        reading = RosterReading(found, headings)
        sheets = [reading.sheet(it.record(), Sheet(), faults) for it in found.listings]
        faults.add(reading.faults())
        faults.raise_if_any()
        lines = (_written(it, headings) for it in sheets if it)
        return self._with_lines(side, (it for it in lines if it.get("count") != "0")), tuple(faults)

    def _with_tactics_moved(self, text: str, old: str, new: str | None) -> str:
        """Tactics are given by name, so they follow a new one, and go with whoever goes."""
        if not self._document.root.mapping("tactics").key(old):
            return text
        route = ("tactics", old)
        return edits.with_key_renamed(text, route, new) if new else edits.without(text, route)

    def _name_at(self, side: str, position: int) -> str:
        members = Names(self.grid().sides.items())[side]
        return next((it.cells.get("name", "") for it in members if it.position == position), "")

    def _headings_in_files(self) -> Headings:
        headings = Headings(self._headings.program)
        headings.choose(self._document.root.mapping("columns"), (), Faults())
        return headings

    def _with_lines(self, side: str, lines: Iterable[dict[str, Written]]) -> str:
        look_up(argument("side", side), self._sides, "side")
        text = self._text
        for line in lines:
            text = edits.with_item(text, ("sides", side), line)
        return text

    def _line(self, side: str, position: int) -> tuple[Route, Node]:
        members = look_up(argument("side", side), self._sides, "side")
        if not 0 <= position < len(lines_of(members)):
            raise argument_error("position", position, "Nobody is there.")
        below = [position] if isinstance(members, Sequence) else []
        return ("sides", side, *below), lines_of(members)[position]

    def _as_data(self, row: str, value: str, line: Node) -> Written:
        field = self._headings.fields.get(row)
        if field and isinstance(field.type, WordList):
            return [it.strip() for it in value.split(",") if it.strip()]
        if not (field and isinstance(field.type, Entry) and value == WRITTEN_OUT):
            return value
        # It starts as a copy of the entry that they had.
        vocabulary = self._headings.program.vocabulary
        catalogue = vocabulary.catalogues[field.type.catalogue]
        had = line.get(row) if isinstance(line, Mapping) else None
        name = had.text if isinstance(had, Scalar) else input_for(field, vocabulary).usual
        cells = catalogue.rows[catalogue.named.get(name, 0)] if catalogue.rows else {}
        first = next(iter(catalogue.fields.values()), None)
        columns = {it: vocabulary.text(cell, it.type) for it, cell in cells.items()}
        usual = {it: input_for(it, vocabulary).usual for it in columns}
        return {it.name: text for it, text in columns.items() if text != usual[it] or it is first}

    def _new_side(self, name: str) -> str:
        if not name.strip() or name in self._sides:
            raise argument_error("name", name, "Give the side a name that no other side has.")
        return name.strip()

    def _free_name(self, like: str) -> str:
        """With a letter, since numbers after a name are those of a `count`."""
        sides = self.grid().sides.values()
        taken = {fold(it.cells.get("name", "")) for side in sides for it in side}
        stem = stem_and_number(like)[0]
        return next(it for it in _lettered(stem) if fold(it) not in taken)


def _lettered(stem: str) -> Iterator[str]:
    yield stem
    for number in count(1):
        yield f"{stem} {'Z' * (number // 26)}{chr(ord('A') + number % 26)}"


def _sample(bounds: tuple[int, int] | None) -> str:
    low, high = bounds or (1, 1)
    return str(min(max(low, 1), max(low, high)))


def _written(sheet: Sheet, headings: Headings) -> dict[str, Written]:
    order = ("name", "count", *headings.fields)
    return {name: as_written(sheet.values[name]) for name in order if name in sheet.values}
