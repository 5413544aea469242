"""Everything that lasts from one turn to the next, and the meaning of a deferred change."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from tablelaw.columns import Column, distinct, larger, smaller, take, where
from tablelaw.engine.run.worlds import Worlds
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program.fields import Field

Cell: TypeAlias = Hashable
"""A state field, or a piece of bookkeeping. It has a value for each character in each world."""

WHOLE_FIGHT = 0
"""Stands in for the character, in a cell that has just one value in each world."""
ENDING: Cell = "ending"
WINNER: Cell = "winner"


class TallyTotal(NamedTuple):
    """The cell for a tally over the whole fight."""

    name: str


def tally_of_each(name: str) -> Cell:
    """The cell for a tally of each character's own actions."""
    return (name, "tally of each")


def settled(field: Field) -> Cell:
    """The cell for what the field will hold once deferred changes settle."""
    return (field, "settled") if field.deferred else field


def waiting_cell(field: Field) -> Cell:
    return (field, "waiting")


def field_of(cell: Cell) -> Field | None:
    field = cell[0] if isinstance(cell, tuple) else cell
    return field if isinstance(field, Field) else None


def within_bounds(value: Column, field: Field) -> Column:
    """A rule can take state past its bounds, but no character can start so."""
    value = value if field.minimum is None else larger(value, field.minimum)
    return value if field.maximum is None else smaller(value, field.maximum)


def starting_cells(values: dict[Field, Column]) -> dict[Cell, Column]:
    cells: dict[Cell, Column] = {}
    for field, column in values.items():
        cells[field] = cells[settled(field)] = column
        if field.deferred not in (None, "add"):
            cells[waiting_cell(field)] = np.zeros(len(column), dtype=bool)
    return cells


def starting_tallies(names: Sequence[str], characters: int) -> dict[Cell, Column]:
    cells: dict[Cell, Column] = {TallyTotal(name): np.zeros(1, dtype=np.int64) for name in names}
    return cells | {tally_of_each(name): np.zeros(characters, dtype=np.int64) for name in names}


class FightState(ABC):
    def __init__(self, cells: dict[Cell, Column]) -> None:
        self._unsettled: dict[Field, set[int]] = defaultdict(set)
        for field in cells:
            if isinstance(field, Field) and field.deferred:
                waiting = cells.get(waiting_cell(field), cells[settled(field)] != cells[field])
                self._unsettled[field].update(np.flatnonzero(waiting).tolist())

    @abstractmethod
    def read(self, worlds: Worlds, cell: Cell, who: Column) -> Column:
        """A cell that nothing has written is 0. `who` may be a column of all the characters."""

    @abstractmethod
    def write(self, worlds: Worlds, cell: Cell, who: Column, value: Column) -> None: ...

    def change(
        self, worlds: Worlds, field: Field, who: Column, value: Column, at_once: bool
    ) -> Column:
        """Returns what the field is now on its way to holding."""
        coming = value
        if field.deferred == "add":
            coming = self.read(worlds, settled(field), who) + value - self.read(worlds, field, who)
        elif field.deferred:
            so_far = self.read(worlds, settled(field), who)
            newest = value if field.deferred == "last" else larger(so_far, value)
            merged = so_far if at_once else newest
            coming = where(self.read(worlds, waiting_cell(field), who), merged, value)
            if not at_once:
                self.write(worlds, waiting_cell(field), who, True)
        self.write(worlds, settled(field), who, coming)
        if field.deferred and at_once:
            self.write(worlds, field, who, value)
        elif field.deferred:
            self._unsettled[field].update(distinct(who))
        return coming

    def call_off(self, worlds: Worlds, field: Field, who: Column) -> None:
        """Any change that has yet to settle."""
        self.write(worlds, settled(field), who, self.read(worlds, field, who))
        if field.deferred not in (None, "add"):
            self.write(worlds, waiting_cell(field), who, False)

    def count(self, worlds: Worlds, tally: str, actor: Column, amount: Column) -> list[Column]:
        """Returns the totals that it has added to."""
        total = TallyTotal(tally)
        own = tally_of_each(tally)
        who = larger(actor, 0)
        self.write(worlds, total, WHOLE_FIGHT, self.read(worlds, total, WHOLE_FIGHT) + amount)
        self.write(worlds, own, who, self.read(worlds, own, who) + amount * (actor != NOBODY))
        return [self.read(worlds, total, WHOLE_FIGHT), self.read(worlds, own, who)]

    def settle(self, worlds: Worlds) -> None:
        for field, characters in self._unsettled.items():
            for who in characters:
                self.write(worlds, field, who, self.read(worlds, settled(field), who))
                if field.deferred != "add":
                    self.write(worlds, waiting_cell(field), who, False)


class GridState(FightState):
    """The state of one fight, as a column of its characters for each cell."""

    def __init__(self, cells: dict[Cell, Column]) -> None:
        super().__init__(cells)
        self._columns: dict[Cell, Column] = defaultdict(lambda: np.zeros(1, dtype=np.int64))
        self._columns.update((cell, column.copy()) for cell, column in cells.items())

    def read(self, worlds: Worlds, cell: Cell, who: Column) -> Column:
        return take(self._columns[cell], who)

    def write(self, worlds: Worlds, cell: Cell, who: Column, value: Column) -> None:
        self._columns[cell][who] = value

    def settle(self, worlds: Worlds) -> None:
        super().settle(worlds)
        self._unsettled.clear()

    def cells(self) -> dict[Cell, Column]:
        """A copy, from which the fight can be taken up again."""
        return {cell: column.copy() for cell, column in self._columns.items()}
