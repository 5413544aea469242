"""Everything that lasts from one turn to the next, and the meaning of a deferred change."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable
from typing import TypeAlias

import numpy as np

from tablelaw.rules.program import Field
from tablelaw.run.columns import Array, Column, Rows, distinct, larger, take, where
from tablelaw.run.worlds import Worlds

Cell: TypeAlias = Hashable
"""A state field, or a piece of bookkeeping. It has a value for each character in each world."""

WHOLE_FIGHT = 0
"""Stands in for the character, in a cell that has just one value in each world."""
ENDING: Cell = "ending"
WINNER: Cell = "winner"


def settled(field: Field) -> Cell:
    """The cell for what the field will hold once deferred changes settle."""
    return (field, "settled") if field.deferred else field


def _waiting(field: Field) -> Cell:
    return (field, "waiting")


def starting_cells(values: dict[Field, Column]) -> dict[Cell, Column]:
    cells: dict[Cell, Column] = {}
    for field, column in values.items():
        cells[field] = cells[settled(field)] = column
        if field.deferred in ("max", "any"):
            cells[_waiting(field)] = np.zeros(len(column), dtype=bool)
    return cells


class State(ABC):
    def __init__(self, cells: dict[Cell, Column]) -> None:
        self._unsettled: dict[Field, set[int]] = defaultdict(set)
        for field in cells:
            if isinstance(field, Field) and field.deferred:
                waiting = cells.get(_waiting(field), cells[settled(field)] != cells[field])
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
            merged = so_far if at_once else larger(so_far, value)
            coming = where(self.read(worlds, _waiting(field), who), merged, value)
            if not at_once:
                self.write(worlds, _waiting(field), who, True)
        self.write(worlds, settled(field), who, coming)
        if field.deferred and at_once:
            self.write(worlds, field, who, value)
        elif field.deferred:
            self._unsettled[field].update(distinct(who))
        return coming

    def settle(self, worlds: Worlds) -> None:
        for field, characters in self._unsettled.items():
            for who in characters:
                self.write(worlds, field, who, self.read(worlds, settled(field), who))
                if field.deferred != "add":
                    self.write(worlds, _waiting(field), who, False)


class FightStates(State):
    """The state of one fight or of many, as a grid of characters by fights for each cell.

    A grid stays one column wide until the fights come to differ in it.
    """

    def __init__(self, cells: dict[Cell, Column], fights: int = 1) -> None:
        super().__init__(cells)
        self.fights = fights
        self._capacity = fights
        self._grids: dict[Cell, Column] = defaultdict(lambda: np.zeros((1, 1), dtype=np.int64))
        self._grids.update((cell, column[:, None].copy()) for cell, column in cells.items())

    def read(self, worlds: Worlds, cell: Cell, who: Column) -> Column:
        grid = self._grids[cell]
        if grid.shape[1] == 1:
            return take(grid, who)
        rows = worlds.rows_of_root
        if not isinstance(who, Array):
            return grid[who, : self.fights].copy() if rows is None else grid[who].take(rows)
        if who.ndim == 2:
            return grid[:, : self.fights] if rows is None else grid.take(rows, axis=1)
        return grid.take(self._flat(who, rows))

    def write(self, worlds: Worlds, cell: Cell, who: Column, value: Column) -> None:
        grid, rows = self._grids[cell], worlds.rows_of_root
        if grid.shape[1] < self._capacity:
            is_single = not isinstance(who, Array) and not isinstance(value, Array)
            if is_single and (rows is None or grid.item(who) == value):
                grid[who] = value
                return
            grid = self._grids[cell] = grid.repeat(self._capacity, axis=1)
        if isinstance(who, Array):
            grid.reshape(-1)[self._flat(who, rows)] = value
        else:
            grid[who][slice(self.fights) if rows is None else rows] = value

    def settle(self, worlds: Worlds) -> None:
        super().settle(worlds)
        if worlds.rows_of_root is None:
            self._unsettled.clear()

    def drop(self, finished: Rows) -> None:
        """Fills the gaps with the last fights, so the cost follows the number dropped."""
        self.fights -= len(finished)
        gaps = finished[finished < self.fights]
        last = np.setdiff1d(np.arange(len(finished)) + self.fights, finished, assume_unique=True)
        for grid in self._grids.values():
            if grid.shape[1] > 1:
                grid[:, gaps] = grid[:, last]

    def cells(self) -> dict[Cell, Column]:
        """A copy of a single fight's state, from which it can be taken up again."""
        return {cell: grid[:, 0].copy() for cell, grid in self._grids.items()}

    def _flat(self, who: Column, rows: Rows | None) -> Column:
        return who * self._capacity + (np.arange(self.fights) if rows is None else rows)
