"""The table that steps run over. Each row is one way that things could be going.

Play has one row. Odds start with one and split it at each roll.

A branch, a loop or a call runs on a *part*: a table of some of the rows, which borrows a
column only when it is read, and hands back only the columns that it changed.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeAlias

import numpy as np

from tablelaw.columns import Array, Column, Rows, take
from tablelaw.engine.dice.hands import Hands


class Worlds:
    def __init__(self, size: int, parent: "Worlds | None" = None, rows: Rows | None = None) -> None:
        self.size = size
        self.parent = parent
        self.origin = rows
        """The parent's row that each row came from. None when the rows are the same."""
        self.own: dict[Hashable, Column] = {}
        self.changed: set[Hashable] = set()
        self._borrowed: dict[Hashable, Column] = {}
        self._taken = rows
        self._was_reshaped = False
        self._hands: Hands | None = None

    def __getitem__(self, key: Hashable) -> Column:
        if key in self.own:
            return self.own[key]
        if key not in self._borrowed:
            assert self.parent is not None, key
            self._borrowed[key] = self.from_parent(self.parent[key])
        return self._borrowed[key]

    def __contains__(self, key: Hashable) -> bool:
        return key in self.own or (self.parent is not None and key in self.parent)

    @property
    def hands(self) -> Hands:
        """One for all the tables under a root."""
        if self._hands is None:
            self._hands = self.parent.hands if self.parent else Hands()
        return self._hands

    def from_parent(self, column: Column) -> Column:
        return column if self.origin is None else take(column, self.origin)

    def declare(self, key: Hashable, column: Column) -> None:
        """Adds a column that lives and dies with this table."""
        self.own[key] = column

    def assign(self, key: Hashable, column: Column) -> None:
        """Changes a column, here and in whichever table declared it."""
        if key not in self.own:
            self.changed.add(key)
        self.own[key] = column

    def hand_back(self, key: Hashable, column: Column) -> None:
        """Changes the parent's column, even if this table has one of its own by that key."""
        self.own[key] = column
        self.changed.add(key)

    def part(self, wanted: Column = True) -> "Worlds | None":
        """The rows where `wanted` holds, or None if there are none."""
        if not isinstance(wanted, Array):
            return self.whole() if wanted else None
        rows = wanted.nonzero()[0]
        if len(rows) == len(wanted):
            return self.whole()
        return Worlds(len(rows), self, rows) if len(rows) else None

    def where(self, wanted: Column, work: "Work") -> None:
        if wanted is True:
            work(self)
        elif part := self.part(wanted):
            work(part)
            self.rejoin(part)

    def split(self, ways: Sequence[tuple[Column, "Work"]]) -> None:
        """Does each piece of work on its own rows. No row may be wanted twice."""
        parts = []
        for wanted, work in ways:
            if wanted is True:
                work(self)
                return
            if part := self.part(wanted):
                work(part)
                parts.append(part)
        self.rejoin(*parts)

    def whole(self) -> "Worlds":
        return Worlds(self.size, self)

    def reshape(self, rows: Rows) -> None:
        """Keeps these rows, in this order. A row may be kept many times."""
        self.own = {key: take(column, rows) for key, column in self.own.items()}
        self.origin = rows if self.origin is None else self.origin.take(rows)
        self.size = len(rows)
        self._borrowed = {}
        self._was_reshaped = True

    def rejoin(self, *parts: "Worlds") -> None:
        """Takes back the changes of parts that share no row."""
        places: Sequence[Rows | slice | None] = [part._taken for part in parts]
        for part in parts:
            if part._was_reshaped:
                places = self._make_room_for(parts)
                break
        copies: dict[Hashable, Column] = {}
        for part, rows in zip(parts, places, strict=True):
            for key in part.changed:
                if rows is None:
                    copies[key] = part.own[key]
                    continue
                if key not in copies:
                    copies[key] = self._writable(self[key], part.own[key])
                copies[key][rows] = part.own[key]
        for key, column in copies.items():
            self.assign(key, column)

    def _make_room_for(self, parts: Sequence["Worlds"]) -> Sequence[slice | None]:
        if parts[0]._taken is None:
            assert parts[0].origin is not None
            self.reshape(parts[0].origin)
            return [None]
        untouched = np.ones(self.size, dtype=bool)
        for part in parts:
            untouched[part._taken] = False
        origins: list[Column] = [untouched.nonzero()[0], *(part.origin for part in parts)]
        self.reshape(np.concatenate(origins))
        ends = np.cumsum([len(origin) for origin in origins])
        return [slice(ends[index], ends[index + 1]) for index in range(len(parts))]

    def _writable(self, old: Column, new: Column) -> Column:
        column = np.empty(self.size, np.promote_types(np.asarray(old).dtype, np.asarray(new).dtype))
        column[:] = old
        return column


Work: TypeAlias = Callable[[Worlds], None]
