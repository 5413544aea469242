"""Each character's sheet as it will play, so that a GM can see what was read from their files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from tablelaw.columns import take
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.explain.documents.blocks import Block, Table, section, text_table
from tablelaw.language.formulas.tree import Value
from tablelaw.language.formulas.types import CHARACTER, NOBODY, SIDE, Entry, WordList
from tablelaw.language.program.encounter import Character, stem_and_number
from tablelaw.language.program.fields import Field
from tablelaw.language.program.vocabulary import Plain, Vocabulary, plain_text
from tablelaw.language.reading.nodes import Mapping, is_blank
from tablelaw.names import spoken

_CHARACTERS_IN_A_TABLE = 4


@dataclass(frozen=True)
class CharacterSheet:
    name: str
    side: str
    values: dict[str, Plain]
    """The whole sheet, and any state that someone was given or that may not start at nothing.
    An entry that was written out is followed by its columns, as `weapon.damage`."""
    defaults: tuple[str, ...]
    """The fields and columns that nothing gave a value."""
    printed: tuple[str, ...] = ()
    """The formulas that they give a number for."""
    hidden: tuple[str, ...] = ()
    """The fields among the defaults that are only for those who need them."""
    not_played: tuple[str, ...] = ()

    def to_json(self) -> dict[str, object]:
        lists = {key: list(getattr(self, key)) for key in ("defaults", "printed", "not_played")}
        return {"name": self.name, "side": self.side, "values": self.values, **lists}


def character_sheets(prepared: PreparedEncounter) -> list[CharacterSheet]:
    vocabulary = prepared.vocabulary
    characters = prepared.encounter.characters
    fields = prepared.program.fields_in("sheet", "state") if characters else []
    starting = {field: prepared.sheets.traits(field) for field in fields}
    given = {field for character in characters for field in character.given}
    shown = [field for field in fields if field in given or _is_worth_showing(field)]
    sheets = []
    for index, character in enumerate(characters):
        values: dict[str, Plain] = {}
        for field in shown:
            values.update(_values(field, take(starting[field], index), vocabulary))
        for field in prepared.program.printed.values():
            if field in character.given:
                values[field.name] = vocabulary.plain(character.given[field], field.type)
        written = set(_names_given(character, vocabulary))
        defaults = tuple(name for name in values if name not in written)
        side = vocabulary.sides[character.side]
        printed = tuple(name for name in prepared.program.printed if name in values)
        hidden = tuple(field.name for field in shown if field.hidden and field.name in defaults)
        left_out = tuple(character.left_out(prepared.program))
        sheets.append(
            CharacterSheet(character.name, side, values, defaults, printed, hidden, left_out)
        )
    return sheets


def sheet_blocks(sheets: list[CharacterSheet]) -> Iterator[Block]:
    sides = groupby(sheets, lambda sheet: sheet.side)
    blocks = (block for side, members in sides for block in section(3, side, _grids(members)))
    return section(2, "The characters", blocks)


def _names_given(character: Character, vocabulary: Vocabulary) -> Iterator[str]:
    for field in character.given:
        yield field.name
        entry = character.sheet.get(field.name)
        is_a_list = vocabulary.list_catalogue(field.type)
        if isinstance(field.type, Entry) and isinstance(entry, Mapping) and not is_a_list:
            columns = vocabulary.catalogues[field.type.catalogue].fields
            for key, value in entry.entries:
                if not is_blank(value):
                    yield f"{field.name}.{columns[key.text].name}"


def _is_worth_showing(field: Field) -> bool:
    """Most state starts at nothing for everyone, which goes without saying."""
    nothing = NOBODY if field.type in (CHARACTER, SIDE) else 0
    is_telling = isinstance(field.type, Entry) or field.usual != nothing
    return field.section == "sheet" or (is_telling and not field.hidden)


def _values(field: Field, value: Value, vocabulary: Vocabulary) -> Iterator[tuple[str, Plain]]:
    if catalogue := vocabulary.list_catalogue(field.type):
        yield field.name, vocabulary.entries_in_words(value, catalogue)
        return
    yield field.name, vocabulary.plain(value, field.type)
    if isinstance(field.type, Entry) and not isinstance(field.type, WordList):
        catalogue = vocabulary.catalogues[field.type.catalogue]
        if value not in catalogue.row_names:
            for column in catalogue.fields.values():
                held = catalogue.rows[int(value)][column]
                yield f"{field.name}.{column.name}", vocabulary.plain(held, column.type)


def _but_for_the_number(place: int, sheet: CharacterSheet) -> object:
    """The same for those who are alike, and numbered one after another."""
    stem, number = stem_and_number(sheet.name)
    return stem, number - place, sheet.values, sheet.defaults


def _grids(sheets: Iterable[CharacterSheet]) -> Iterator[Table]:
    """One for every few characters. Those of a group who are alike share a column."""
    runs_of = groupby(enumerate(sheets), lambda placed: _but_for_the_number(*placed))
    alike = [[sheet for _, sheet in run] for _, run in runs_of]
    for start in range(0, len(alike), _CHARACTERS_IN_A_TABLE):
        runs = alike[start : start + _CHARACTERS_IN_A_TABLE]
        titles = [run[0].name + f" to {run[-1].name}" * (len(run) > 1) for run in runs]
        names = dict.fromkeys(name for run in runs for name in _worth_a_row(run[0]))
        rows = [[spoken(name), *(_cell(run[0], name) for run in runs)] for name in names]
        if any(run[0].not_played for run in runs):
            rows.append(["not played", *(", ".join(run[0].not_played) for run in runs)])
        yield text_table(["Field", *titles], rows)


def _worth_a_row(sheet: CharacterSheet) -> list[str]:
    return [name for name in sheet.values if name not in sheet.hidden]


def _cell(sheet: CharacterSheet, name: str) -> str:
    if name not in sheet.values:
        return ""
    shown = plain_text(sheet.values[name])
    if name in sheet.printed:
        return f"{shown} (given)"
    return f"{shown} (default)" if name in sheet.defaults else shown
