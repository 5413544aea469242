"""The values inside other values of a JSON or YAML character, as cells with dotted headings."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tablelaw.build.cell_values import is_readable
from tablelaw.build.headings import Headings
from tablelaw.build.sheets import Cell
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence, is_blank
from tablelaw.read.records import Match, Meaning

_ITEM_OF_A_LIST = re.compile(r".*?\.\d+\.")


def nested_cells(heading: Scalar, node: Node, headings: Headings) -> Iterator[Cell]:
    """Those that mean something, such as `hp.average` or `attributes.wits`."""
    outer = headings.meaning(heading.text)
    if outer and outer.match is not Match.CHOSEN:
        outer = Meaning(Match.WITHOUT_ITS_REMARK, outer.field)  # 'hp.max' is surer than 'hp.now'.
    for path, key, value in _leaves(heading.text, heading, node):
        meaning, inner = headings.meaning(path), headings.meaning(key.text)
        if path in headings.ignored or (heading.text in headings.ignored and not meaning):
            continue
        if inner and inner.field != "name" and inner != outer and not meaning:
            meaning = _of_inner_key(inner, outer, headings)
        elif outer and not meaning and is_readable(value, outer, headings):
            meaning = outer
        if meaning:
            yield Cell(Scalar(path, key.place), value, meaning)


def agreeing(cells: list[Cell], headings: Headings) -> tuple[list[Cell], list[list[Cell]]]:
    """The cells to read, and each group of nested ones that are left out because they differ.

    Only a field that nothing surer gives is looked for under other headings.
    """

    def family(cell: Cell) -> str:
        dice_field = headings.dice_of(cell.meaning.field)
        return dice_field.name if dice_field else cell.meaning.field

    sure = [cell for cell in cells if cell.meaning.match is not Match.NESTED]
    given = {family(cell) for cell in sure if not is_blank(cell.value)}
    found = defaultdict[str, list[Cell]](list)
    for cell in _of_fullest_items([it for it in cells if it.meaning.match is Match.NESTED]):
        if family(cell) not in given:
            found[cell.meaning.field].append(cell)
    differing = [group for group in found.values() if len(set(map(_text, group))) > 1]
    unsure = {family(group[0]) for group in differing}
    firsts = (group[0] for group in found.values() if family(group[0]) not in unsure)
    readable = [
        it
        for it in firsts
        if isinstance(it.value, Scalar) and is_readable(it.value, it.meaning, headings)
    ]
    return sure + readable, differing


def _of_fullest_items(cells: list[Cell]) -> list[Cell]:
    """In a list of things that a character can do, one that gives only some of the fields that
    another gives is a different kind of thing."""
    items = [_ITEM_OF_A_LIST.match(it.heading.text) for it in cells]
    fields = defaultdict[str, set[str]](set)
    for item, cell in zip(items, cells, strict=True):
        if item:
            fields[item[0]].add(cell.meaning.field)
    kinds = {frozenset(it) for it in fields.values()}
    return [
        cell
        for item, cell in zip(items, cells, strict=True)
        if not item or not any(fields[item[0]] < kind for kind in kinds)
    ]


def _text(cell: Cell) -> str:
    return cell.value.text.replace(" ", "") if isinstance(cell.value, Scalar) else ""


def _of_inner_key(inner: Meaning, outer: Meaning | None, headings: Headings) -> Meaning | None:
    """State is left out: under some other heading, `lethal` is hardly a wound."""
    if outer and outer.field == inner.field:
        return outer
    field = headings.fields.get(inner.field)
    is_on_sheet = inner.field in headings.dice_fields or (field and field.section == "sheet")
    return Meaning(Match.NESTED, inner.field) if is_on_sheet else None


def _leaves(path: str, key: Scalar, node: Node) -> Iterator[tuple[str, Scalar, Scalar]]:
    """Each with its path and the nearest key above it. Items of a list are numbered from 1."""
    match node:
        case Mapping(entries):
            for inner, value in entries:
                yield from _leaves(f"{path}.{inner.text}", inner, value)
        case Sequence(items):
            for number, item in enumerate(items, 1):
                yield from _leaves(f"{path}.{number}", key, item)
        case Scalar() if not is_blank(node):
            yield path, key, node
