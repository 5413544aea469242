"""Which of a character's cells to read, where several could give one field."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tablelaw.build.cell_values import are_same
from tablelaw.build.headings import Headings
from tablelaw.build.sheets import Cell
from tablelaw.read.nodes import is_blank
from tablelaw.read.records import Match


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
        return {headings.family(it.meaning.field) for it in cells if not is_blank(it.value)}

    chosen = [it for it in inner if it.meaning.match is Match.CHOSEN]
    given, surest = families([*outer, *chosen]), {"", *(it.item for it in chosen)}
    items = defaultdict[str, list[Cell]](list)
    for cell in sorted(inner, key=lambda it: it.meaning.match):
        if cell not in chosen and (cell.item not in surest or not families([cell]) & given):
            items[cell.item].append(cell)
    taken: dict[str, Cell] = {}
    left_out = []
    for item in sorted(items, key=lambda it: (it not in surest, -len(families(items[it])))):
        is_free = item in surest or not families(items[item]) & (given | families(taken.values()))
        for cell in items[item]:
            field = cell.meaning.field
            rival = taken.setdefault(field, cell) if is_free else taken.get(field)
            if rival and not are_same(cell.value, rival.value):
                left_out.append(cell)
    return CellChoice([*outer, *chosen, *taken.values()], left_out)
