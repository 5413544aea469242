"""The kept dice of rolls, for formulas that ask about them one by one.

A column holds only the number of a hand. Hand 0 is empty.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tablelaw.columns import Array, Column, larger, where


@dataclass(frozen=True)
class HandTable:
    """Many hands that are made of the same few dice."""

    dice: Sequence[tuple[int, ...]]
    """The numbers that stood on each die: more than one if it exploded."""
    counts: Column
    """How many of each die are in each hand: a grid of hands by dice."""

    def showing(self, hand: Column, lowest: Column, highest: Column) -> Column:
        numbers, up_to = self._counts_up_to
        above = numbers.searchsorted(highest, "right")
        below = numbers.searchsorted(lowest)
        return larger(up_to[hand, above].astype(np.int64) - up_to[hand, below], 0)

    def nth_die(self, hand: Column, rank: Column, from_lowest: bool) -> Column:
        shown, in_order, ends = self._in_order
        start = ends[hand]
        end = ends[hand + 1]
        position = start + rank - 1 if from_lowest else end - rank
        return shown[in_order[np.where((start <= position) & (position < end), position, -1)]]

    @cached_property
    def _counts_up_to(self) -> tuple[Column, Column]:
        numbers = sorted({number for die in self.dice for number in die})
        column_of = {number: column for column, number in enumerate(numbers, start=1)}
        counts = np.zeros((len(numbers) + 1, len(self.counts)), dtype=np.int32)
        for die, held in zip(self.dice, self.counts.T, strict=True):
            for number in die:
                counts[column_of[number]] += held
        return np.array(numbers, dtype=np.int64), counts.cumsum(axis=0, out=counts).T

    @cached_property
    def _in_order(self) -> tuple[Column, Column, Column]:
        """Every hand's dice from the lowest up, end to end. A die that shows 0 comes last."""
        shown = np.array([*map(sum, self.dice), 0])
        order = shown[:-1].argsort().astype(np.min_scalar_type(len(self.dice)))
        in_order = np.tile(order, len(self.counts)).repeat(self.counts[:, order].ravel())
        ends = np.append(0, self.counts.sum(axis=1, dtype=np.int64).cumsum())
        return shown, np.append(in_order, order.dtype.type(len(self.dice))), ends


class Hands:
    def __init__(self) -> None:
        self._tables = [HandTable([], np.zeros((1, 0), dtype=np.int16))]
        self._starts = [0, 1]

    def add(self, table: HandTable) -> int:
        """Its hands are numbered onward from the number that this gives."""
        self._tables.append(table)
        self._starts.append(self._starts[-1] + len(table.counts))
        return self._starts[-2]

    def add_one(self, dice: Sequence[tuple[int, ...]]) -> int:
        return self.add(HandTable(dice, np.ones((1, len(dice)), dtype=np.int16)))

    @contextmanager
    def for_now(self) -> Iterator[None]:
        """Afterwards, forgets the hands that were added meanwhile."""
        count = len(self._tables)
        yield
        del self._tables[count:], self._starts[count + 1 :]

    def ask(self, hands: Column, question: Callable[[HandTable, Column], Column]) -> Column:
        """Puts a question to each table about its own hands."""
        if not isinstance(hands, Array):
            index = bisect_right(self._starts, hands) - 1
            answer = question(self._tables[index], hands - self._starts[index])
            return answer if np.ndim(answer) else int(answer)
        answers = 0
        table_of = np.searchsorted(self._starts, hands, "right") - 1
        for index in np.flatnonzero(np.bincount(table_of)).tolist():
            is_own = table_of == index
            own = np.where(is_own, hands - self._starts[index], 0)
            answers = where(is_own, question(self._tables[index], own), answers)
        return answers
