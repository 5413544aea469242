"""Changes to an encounter, made without writing YAML."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field as with_default, replace
from functools import cached_property
from itertools import count

from tablelaw import limits
from tablelaw.authoring.glossary import rules_under
from tablelaw.authoring.inputs import Input, input_for
from tablelaw.authoring.starters import samples, starter_text
from tablelaw.authoring.yaml_edits import (
    Route,
    layout_of,
    ways_down,
    with_item,
    with_key_renamed,
    with_value,
    without,
)
from tablelaw.explain.handout.sheets import CharacterSheet, character_sheets
from tablelaw.faults import NOWHERE, Fault, Faults, Source, TablelawError, argument_error, error
from tablelaw.language.formulas.types import CHARACTER, Entry, WordList
from tablelaw.language.program.encounter import stem_and_number
from tablelaw.language.program.naming import look_up
from tablelaw.language.program.vocabulary import plain_text
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.files import normalise, without_yaml_suffix
from tablelaw.language.reading.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    Written,
    as_written,
    is_blank,
)
from tablelaw.language.reading.scalars import argument
from tablelaw.language.reading.yaml_writer import on_one_line
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import Recipe, load_encounter
from tablelaw.loading.rosters.cells import delimited_rows
from tablelaw.loading.rosters.files import read_roster
from tablelaw.loading.rosters.headings import Headings
from tablelaw.loading.rosters.layout import characters_in_rows
from tablelaw.loading.rosters.reading import RosterReading
from tablelaw.loading.rosters.records import PICKED_FROM, TAKEN_WHOLE
from tablelaw.loading.rosters.sheets import Sheet
from tablelaw.names import Names, fold
from tablelaw.session.forms import WRITTEN_OUT


@dataclass(frozen=True)
class GridCharacter:
    position: int
    """Among the lines of its side."""
    cells: dict[str, str]
    """By the name of each row, and `name`, `count` and `from`."""
    places: dict[str, tuple[int, int]]
    """The line and column of each cell, which tell a fault in it."""
    as_played: dict[str, str] = with_default(default_factory=dict)
    """For one character from a file, the value that each row will have."""


@dataclass(frozen=True)
class CharacterGrid:
    rows: tuple[Input, ...]
    sides: dict[str, tuple[GridCharacter, ...]]
    facts: tuple[tuple[str, Input, str], ...]
    """Each scene fact and setting: its section, its input, and what the file gives."""
    summary: str = ""
    tactics: dict[str, str] = with_default(default_factory=dict)
    """By side, and for everyone. It is a name, or else what the file has written out."""
    tactics_on_offer: tuple[str, ...] = ()


def grid_of(root: Mapping, headings: Headings) -> CharacterGrid:
    program = headings.program
    vocabulary = headings.program.vocabulary
    sides = {
        side.text: tuple(
            _character(position, list(_cells(line, headings)))
            for position, line in enumerate(lines_of(members))
            if not is_blank(line)
        )
        for side, members in root.mapping("sides").entries
    }
    given = dict.fromkeys(
        name for side in sides.values() for character in side for name in character.cells
    )
    rows = Names[Input]()
    for field in headings.fields.values():
        if field.section == "sheet" or field.required or field.name in given or not field.hidden:
            columns = [
                column for column in headings.entry_columns if column.startswith(f"{field.name}.")
            ]
            row = input_for(field, vocabulary)
            row = replace(row, usual="the side's") if field.is_shared else row
            rows[field.name] = replace(row, choices=(*row.choices, *[WRITTEN_OUT] * bool(columns)))
            for name in columns if any(column in given for column in columns) else ():
                rows[name] = replace(input_for(headings.entry_columns[name], vocabulary), name=name)
    for name in (text for text in given if text not in ("name", "count", "from")):
        rows.setdefault(name, Input(name))
    facts = tuple(
        (section, input_for(field, vocabulary), written.get(field.name, ""))
        for section in ("scene", "settings")
        for written in [
            Names((k.text, _text(as_written(v))) for k, v in root.mapping(section).entries)
        ]
        for field in program.fields_in(section)
    )
    given_tactics = Names(
        (k.text, _text(as_written(v))) for k, v in root.mapping("tactics").entries
    )
    tactics = {who: given_tactics.get(who, "") for who in ("everyone", *sides)}
    extras = root.text("summary"), tactics, tuple(program.tactics.named)
    return CharacterGrid(tuple(rows.values()), sides, facts, *extras)


def _as_played(character: GridCharacter, sheets: Iterable[CharacterSheet]) -> GridCharacter:
    if "from" not in character.cells:
        return character
    wanted = fold(character.cells.get("name", ""))
    exact_first = sorted(sheets, key=lambda sheet: fold(sheet.name) != wanted)
    for sheet in exact_first:
        if wanted in (fold(sheet.name), fold(stem_and_number(sheet.name)[0])):
            values = {name: plain_text(value) for name, value in sheet.values.items()}
            return replace(character, as_played=values)
    return character


def lines_of(side: Node) -> tuple[Node, ...]:
    return side.items if isinstance(side, Sequence) else () if is_blank(side) else (side,)


def row_of(key: str, headings: Headings) -> str:
    """A character may give a field by another of its names."""
    meaning = headings.meaning(key)
    return meaning.field if meaning else "from" if fold(key) == "from" else key


def _character(position: int, cells: list[tuple[str, Node]]) -> GridCharacter:
    texts = {
        row: WRITTEN_OUT if isinstance(node, Mapping) else _text(as_written(node))
        for row, node in cells
    }
    places = {row: (node.place.line, node.place.column) for row, node in cells}
    return GridCharacter(position, texts, places)


def _cells(line: Node, headings: Headings) -> Iterator[tuple[str, Node]]:
    if isinstance(line, Scalar):
        yield "from", line
    for key, value in line.entries if isinstance(line, Mapping) else ():
        yield (row := row_of(key.text, headings)), value
        for column, cell in value.entries if isinstance(value, Mapping) else ():
            name = f"{row}.{column.text}"
            known = headings.entry_columns
            yield known.spelling(name) if name in known else name, cell


def _text(value: Written) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return value.strip() if isinstance(value, str) else on_one_line(value)


class EncounterEditor:
    """Each `with_` method gives the file's new text, with its comments and layout kept.

    A character is named by their side, and their position among its lines.
    """

    def __init__(self, document: Document, finder: Finder) -> None:
        self._document = document
        self._finder = finder
        self._text = document.source.text
        self._sides = Names((k.text, v) for k, v in document.root.mapping("sides").entries)

    @cached_property
    def _headings(self) -> Headings:
        return Headings(rules_under(self._document, self._finder))

    @property
    def missing_rules(self) -> list[str]:
        """Those that it lists but that are nowhere to be found. They can still be taken off."""
        root = self._document.root
        missing = []
        for name in root.scalars("house_rules"):
            try:
                self._finder.house_rule(name, self._finder.ruleset(root.scalar("ruleset")), None)
            except TablelawError:
                missing.append(name.text)
        return missing

    def grid(self) -> CharacterGrid:
        return grid_of(self._document.root, self._headings)

    def grid_as_played(self) -> CharacterGrid:
        """With the numbers of those who are picked from a file, if the encounter loads."""
        grid = self.grid()
        with suppress(TablelawError):
            loaded = load_encounter(Recipe(self._document, self._finder))
            sheets = character_sheets(loaded.prepared)
            sides = {
                side: tuple(_as_played(character, sheets) for character in characters)
                for side, characters in grid.sides.items()
            }
            return replace(grid, sides=sides)
        return grid

    def with_summary(self, summary: str) -> str:
        return with_value(self._text, ("summary",), summary.strip())

    def with_tactic(self, who: str, name: str) -> str:
        route = ("tactics", who)
        return with_value(self._text, route, name) if name else without(self._text, route)

    def with_cell(self, side: str, position: int, row: str, value: str) -> str:
        """An empty value leaves the field to its default."""
        route, line = self._line(side, position)
        text = self._text
        value = value.strip()
        if isinstance(line, Scalar):
            picked: Written = {"from": line.text, row: value}
            return with_value(text, route, picked) if value else text
        name, _, column = row.partition(".")
        keys = [key.text for key, _ in line.entries] if isinstance(line, Mapping) else []
        key = next((key for key in keys if row_of(key, self._headings) == row), None)
        below = [key] if key else [next((key for key in keys if fold(key) == fold(name)), name)]
        route = (*route, *below, *([column] if column and not key else []))
        if not value:
            return without(text, route)
        if row == "name":
            old = self._name_at(side, position)
            text = self._with_tactics_moved(self._with_mentions_moved(text, old, value), old, value)
        return with_value(text, route, self._as_data(row, value, line))

    def with_character(self, side: str) -> str:
        needed = (field for field in self._headings.fields.values() if field.required)
        sheet = samples(needed, self._headings.program)
        return self._with_lines(side, [{"name": self._free_name("Newcomer"), **sheet}])

    def with_copy(self, side: str, position: int) -> str:
        line = as_written(self._line(side, position)[1])
        if not isinstance(line, dict) or any(
            row_of(piece, self._headings) == "from" for piece in line
        ):
            raise error(NOWHERE, "For more of someone from a roster, raise their count.")
        key = next((piece for piece in line if row_of(piece, self._headings) == "name"), "name")
        return self._with_lines(side, [line | {key: self._free_name(str(line.get(key, "")))}])

    def without_character(self, side: str, position: int) -> str:
        route, _ = self._line(side, position)
        text = self._with_tactics_moved(self._text, self._name_at(side, position), None)
        if route == ("sides", side):
            return with_value(text, route, "")
        return without(text, route, with_its_comments=True)

    def with_side(self, name: str) -> str:
        return with_value(self._text, ("sides", self._new_side(name)), "")

    def with_side_renamed(self, side: str, name: str) -> str:
        name = name.strip() if fold(name) == fold(side) else self._new_side(name)
        text = with_key_renamed(self._text, ("sides", side), name)
        return self._with_tactics_moved(text, side, name)

    def without_side(self, side: str) -> str:
        text = without(self._text, ("sides", side), with_its_comments=True)
        members = Names(self.grid().sides.items()).get(side, ())
        for name in (side, *(member.cells.get("name", "") for member in members)):
            text = self._with_tactics_moved(text, name, None)
        return text

    def with_fact(self, section: str, name: str, value: str) -> str:
        """`section` is `scene` or `settings`."""
        if not value.strip():
            return without(self._text, (section, name))
        return with_value(self._text, (section, name), value.strip())

    def with_house_rule(self, name: str) -> str:
        return with_item(self._text, ("house_rules",), name)

    def without_house_rule(self, name: str) -> str:
        written = self._document.root.get("house_rules")
        for position, node in enumerate(self._document.root.items("house_rules")):
            file = node.text.rpartition("/")[2] if isinstance(node, Scalar) else ""
            if fold(without_yaml_suffix(file)) == fold(name):
                below = [position] if isinstance(written, Sequence) else []
                return without(self._text, ("house_rules", *below))
        return self._text

    def with_pick(self, side: str, roster: str, name: str = "") -> str:
        """`roster` is a path from this file. With no name, everyone in it is taken."""
        if name and name not in (known := Names((name, name) for name in self.names_in(roster))):
            look_up(argument("name", name), known, "character")
        return self._with_lines(side, [{"from": roster, **({"name": name} if name else {})}])

    def names_in(self, roster: str) -> list[str]:
        cited = Scalar(roster, self._document.root.place)
        path = self._finder.path(cited)
        headings = self._headings_in_files()
        lists = read_roster(path, NOWHERE, headings.meaning, PICKED_FROM, Faults())
        return list(
            dict.fromkeys(
                listing.name for each in lists for listing in each.listings if listing.name
            )
        )

    def with_pasted(self, side: str, cells: str) -> tuple[str, tuple[Fault, ...]]:
        """Cells copied from a spreadsheet are read as a roster is. It gives warnings too."""
        if len(cells) > limits.FILE_BYTES:
            raise argument_error("cells", "", "This is too much to paste. Pick from a roster.")
        faults = Faults()
        headings = self._headings_in_files()
        rows = delimited_rows(Source("pasted", normalise(cells)), headings.meaning, TAKEN_WHOLE)
        if not (found := characters_in_rows("", rows, headings.meaning, TAKEN_WHOLE)):
            advice = "Copy the headings too. One of them must be 'name'."
            raise argument_error("cells", "", f"There are no characters in this. {advice}")
        reading = RosterReading(found, headings)
        sheets = [reading.sheet(listing.record(), Sheet(), faults) for listing in found.listings]
        faults.add(reading.faults())
        faults.raise_if_any()
        lines = (_written(sheet, headings) for sheet in sheets if sheet)
        text = self._with_lines(side, (line for line in lines if line.get("count") != "0"))
        if self._holds_only_its_starter(side) and text != self._text:
            text = without(text, ("sides", side, 0), with_its_comments=True)
        return text, tuple(faults)

    def _holds_only_its_starter(self, side: str) -> bool:
        ruleset = self._document.root.text("ruleset")
        with suppress(TablelawError):
            starter = layout_of(starter_text(self._finder, "encounter", "a", ruleset, False))
            assert isinstance(starter, Mapping)
            as_it_starts = (as_written(members) for _, members in starter.mapping("sides").entries)
            return as_written(self._sides[side]) in as_it_starts
        return False

    def _with_tactics_moved(self, text: str, old: str, new: str | None) -> str:
        """Tactics are given by name, so they follow a new one, and go with whoever goes."""
        if not self._document.root.mapping("tactics").key(old):
            return text
        route = ("tactics", old)
        return with_key_renamed(text, route, new) if new else without(text, route)

    def _with_mentions_moved(self, text: str, old: str, new: str) -> str:
        """In each field that names them or one of their group, unless two have that name."""
        everyone = (member for side in self.grid().sides.values() for member in side)
        names = [fold(member.cells.get("name", "")) for member in everyone]
        if names.count(fold(old)) > 1:
            return text
        fields = self._headings.program.fields
        for route, value, is_key in ways_down(self._document.root):
            field = fields.get(str(route[-1])) if route and not is_key else None
            if field and field.type is CHARACTER:
                stem, number = stem_and_number(value.text)
                if fold(value.text) == fold(old):
                    text = with_value(text, route, new)
                elif fold(stem) == fold(old) and fold(value.text) not in names:
                    text = with_value(text, route, f"{new} {number}")
        return text

    def _name_at(self, side: str, position: int) -> str:
        members = Names(self.grid().sides.items())[side]
        return next(
            (member.cells.get("name", "") for member in members if member.position == position), ""
        )

    def _headings_in_files(self) -> Headings:
        headings = Headings(self._headings.program)
        headings.choose(self._document.root.mapping("columns"), (), Faults())
        return headings

    def _with_lines(self, side: str, lines: Iterable[dict[str, Written]]) -> str:
        look_up(argument("side", side), self._sides, "side")
        text = self._text
        for line in lines:
            text = with_item(text, ("sides", side), line)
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
            return [piece.strip() for piece in value.split(",") if piece.strip()]
        if not (field and isinstance(field.type, Entry) and value == WRITTEN_OUT):
            return value
        # It starts as a copy of the entry that they had.
        vocabulary = self._headings.program.vocabulary
        catalogue = vocabulary.catalogues[field.type.catalogue]
        had = line.get(row) if isinstance(line, Mapping) else None
        name = had.text if isinstance(had, Scalar) else input_for(field, vocabulary).usual
        cells = catalogue.rows[catalogue.named.get(name, 0)] if catalogue.rows else {}
        first = next(iter(catalogue.fields.values()), None)
        columns = {field: vocabulary.text(cell, field.type) for field, cell in cells.items()}
        usual = {column: input_for(column, vocabulary).usual for column in columns}
        return {
            field.name: text
            for field, text in columns.items()
            if text != usual[field] or field is first
        }

    def _new_side(self, name: str) -> str:
        if not name.strip() or name in self._sides:
            raise argument_error("name", name, "Give the side a name that no other side has.")
        return name.strip()

    def _free_name(self, like: str) -> str:
        """With a letter, since numbers after a name are those of a `count`."""
        sides = self.grid().sides.values()
        taken = {fold(character.cells.get("name", "")) for side in sides for character in side}
        stem = stem_and_number(like)[0]
        return next(lettered for lettered in _lettered(stem) if fold(lettered) not in taken)


def _lettered(stem: str) -> Iterator[str]:
    yield stem
    for number in count(1):
        yield f"{stem} {'Z' * (number // 26)}{chr(ord('A') + number % 26)}"


def _written(sheet: Sheet, headings: Headings) -> dict[str, Written]:
    order = ("name", "count", *headings.fields)
    return {name: as_written(sheet.values[name]) for name in order if name in sheet.values}
