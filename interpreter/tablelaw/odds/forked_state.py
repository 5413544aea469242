"""State for exact odds: each value that has been written is a column of the worlds."""

from collections import defaultdict
from collections.abc import Set

from tablelaw.columns import Column, distinct, take, where
from tablelaw.formulas.tree import LOOKS_AHEAD, Variable
from tablelaw.odds.liveness import Liveness
from tablelaw.program.fields import Field
from tablelaw.run.state import Cell, FightState
from tablelaw.run.worlds import Worlds


class ForkedState(FightState):
    """So it splits and merges with them. What no step can read is never written."""

    def __init__(self, cells: dict[Cell, Column], root: Worlds, liveness: Liveness) -> None:
        super().__init__(cells)
        self._start, self._root = cells, root
        self._written: dict[Cell, set[int]] = defaultdict(set)
        read = liveness.read_anywhere
        sees_ahead = liveness.settles or LOOKS_AHEAD in read
        self._never_read = {
            cell
            for cell in cells
            if (field := _field_of(cell)) and not (field in read and (cell is field or sees_ahead))
        }

    def read(self, worlds: Worlds, cell: Cell, who: Column) -> Column:
        value = take(self._start.get(cell, 0), who)
        for character in self._written.get(cell, ()):
            value = where(who == character, worlds[cell, character], value)
        return value

    def write(self, worlds: Worlds, cell: Cell, who: Column, value: Column) -> None:
        for character in () if cell in self._never_read else distinct(who):
            key = (cell, character)
            if character not in self._written[cell]:
                self._root.declare(key, take(self._start.get(cell, 0), character))
                self._written[cell].add(character)
            worlds.assign(key, where(who == character, value, worlds[key]))

    def count(self, worlds: Worlds, tally: str, actor: Column, amount: Column) -> list[Column]:
        """Odds report no tallies, and keeping them would tell worlds apart."""
        return []

    def columns(self, worlds: Worlds, fields: Set[Variable]) -> list[Column]:
        """All that has been written to these fields, or to any bookkeeping."""
        return [
            worlds[cell, character]
            for cell, characters in self._written.items()
            if (field := _field_of(cell)) is None or field in fields
            for character in characters
        ]


def _field_of(cell: Cell) -> Field | None:
    field = cell[0] if isinstance(cell, tuple) else cell
    return field if isinstance(field, Field) else None
