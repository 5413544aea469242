"""An encounter's characters as a grid. It shows what is written, faults and all."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tablelaw.build.headings import Headings
from tablelaw.editing.inputs import Input, input_for
from tablelaw.names import Names, fold
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence, Written, as_written, is_blank
from tablelaw.read.writing import on_one_line
from tablelaw.session.form_fields import WRITTEN_OUT


@dataclass(frozen=True)
class GridCharacter:
    position: int
    """Among the lines of its side."""
    cells: dict[str, str]
    """By the name of each row, and `name`, `count` and `from`."""
    places: dict[str, tuple[int, int]]
    """The line and column of each cell, which tell a fault in it."""


@dataclass(frozen=True)
class CharacterGrid:
    rows: tuple[Input, ...]
    sides: dict[str, tuple[GridCharacter, ...]]
    facts: tuple[tuple[str, Input, str], ...]
    """Each scene fact and setting: its section, its input, and what the file gives."""


def grid_of(root: Mapping, headings: Headings) -> CharacterGrid:
    program, vocabulary = headings.program, headings.program.vocabulary
    sides = {
        side.text: tuple(
            _character(position, list(_cells(line, headings)))
            for position, line in enumerate(lines_of(members))
            if not is_blank(line)
        )
        for side, members in root.mapping("sides").entries
    }
    given = dict.fromkeys(name for side in sides.values() for it in side for name in it.cells)
    rows = Names[Input]()
    for field in headings.fields.values():
        if field.section == "sheet" or field.required or field.name in given or not field.hidden:
            columns = [it for it in headings.entry_columns if it.startswith(f"{field.name}.")]
            row = input_for(field, vocabulary)
            rows[field.name] = replace(row, choices=(*row.choices, *[WRITTEN_OUT] * bool(columns)))
            for name in columns if any(it in given for it in columns) else ():
                rows[name] = replace(input_for(headings.entry_columns[name], vocabulary), name=name)
    for name in (it for it in given if it not in ("name", "count", "from")):
        rows.setdefault(name, Input(name))
    facts = tuple(
        (section, input_for(field, vocabulary), written.get(field.name, ""))
        for section in ("scene", "settings")
        for written in [
            Names((k.text, _text(as_written(v))) for k, v in root.mapping(section).entries)
        ]
        for field in program.fields_in(section)
    )
    return CharacterGrid(tuple(rows.values()), sides, facts)


def lines_of(side: Node) -> tuple[Node, ...]:
    return side.items if isinstance(side, Sequence) else () if is_blank(side) else (side,)


def row_of(key: str, headings: Headings) -> str:
    """A character may give a field by another of its names."""
    meaning = headings.meaning(key)
    return meaning.field if meaning else "from" if fold(key) == "from" else key


def _character(position: int, cells: list[tuple[str, Node]]) -> GridCharacter:
    texts = {
        row: WRITTEN_OUT if isinstance(it, Mapping) else _text(as_written(it)) for row, it in cells
    }
    places = {row: (it.place.line, it.place.column) for row, it in cells}
    return GridCharacter(position, texts, places)


def _cells(line: Node, headings: Headings) -> Iterator[tuple[str, Node]]:
    if isinstance(line, Scalar):
        yield "from", line
    for key, value in line.entries if isinstance(line, Mapping) else ():
        yield (row := row_of(key.text, headings)), value
        for column, cell in value.entries if isinstance(value, Mapping) else ():
            name, known = f"{row}.{column.text}", headings.entry_columns
            yield known.spelling(name) if name in known else name, cell


def _text(value: Written) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return value.strip() if isinstance(value, str) else on_one_line(value)
