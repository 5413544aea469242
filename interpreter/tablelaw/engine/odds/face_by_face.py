"""Rolls that the rules read face by face, which have far too many outcomes to list.

Such a roll waits until a formula asks about it. Its dice are then dealt out a face at a time,
along with those of any roll that it is read with, and after each face the ways that no formula
can tell apart are merged. Eleven dice against eleven need some thousands of rows, not millions.
"""

import heapq
from collections.abc import Iterator, Sequence, Set
from itertools import chain
from typing import NamedTuple

import numpy as np

from tablelaw.columns import Column, Rows, group_rows
from tablelaw.engine.dice.pools import Pool
from tablelaw.engine.odds.distinctions import Distinctions
from tablelaw.engine.odds.lookahead import Reading
from tablelaw.engine.odds.part_roll import CHANCE, PartRoll
from tablelaw.engine.odds.workload import Workload
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.evaluate import Evaluator
from tablelaw.engine.run.worlds import Worlds
from tablelaw.language.formulas.tree import Formula, OverGroup, Variable
from tablelaw.language.program.dice import RollName

_FEWEST_COUNTS = 3
_MOST_WAYS_FOR_A_COUNT = 4
_WORK_OF_A_FACE = 50_000


class Waiting(NamedTuple):
    """The column of the pools that a roll has yet to throw, by number. 0 is none."""

    roll: RollName


class Dealt(NamedTuple):
    """Lists of outcomes, end to end."""

    sizes: Rows
    chances: Column
    values: dict[Variable, Column]
    which: Rows
    """The list for each world."""


def is_read_face_by_face(name: RollName, pools: Sequence[Pool], read: Set[Variable]) -> bool:
    """Otherwise it is quicker to add up its dice one at a time."""
    counts = sum(variable in read for variable in name.counts.values())
    if name.hand in read or counts < _FEWEST_COUNTS:
        return name.hand in read
    kinds = {faces for pool in pools for faces in pool.kinds}
    has_few_ways = (len(set(kind.outcomes)) <= _MOST_WAYS_FOR_A_COUNT * counts for kind in kinds)
    return all(has_few_ways) and not any(any(kind.explodes) for kind in kinds)


class Dealer:
    def __init__(self, evaluator: Evaluator, workload: Workload) -> None:
        self._evaluator = evaluator
        self._workload = workload
        self._numbers: dict[Pool, int] = {}

    def numbered(self, pools: Sequence[Pool]) -> Rows:
        return np.array([self._numbers.setdefault(pool, len(self._numbers) + 1) for pool in pools])

    def deal(
        self, pools: dict[RollName, Column], readings: Sequence[Reading], context: Context
    ) -> Dealt:
        """`pools` are by number. Worlds that look alike to `readings` share their outcomes."""
        worlds = context.worlds
        known = [*self._numbers]
        pools = {name: np.broadcast_to(column, worlds.size) for name, column in pools.items()}
        variables = [
            variable for name in pools for variable in name.variables if variable is not name.made
        ]
        alike = Distinctions(self._evaluator, context, self._workload)
        alike.add(*pools.values(), *(worlds[variable] for variable in variables))
        alike.add_readings(readings, frozenset(variables))
        stand_ins, which = alike.groups()
        kinds: dict[object, int] = {}
        kind_of = np.array([-1, *(kinds.setdefault(_kind(pool), len(kinds)) for pool in known)])
        _, batches = group_rows([kind_of.take(pool.take(stand_ins)) for pool in pools.values()])
        tables = []
        for batch in range(batches.max() + 1):
            table = Worlds(int((batches == batch).sum()), worlds, stand_ins[batches == batch])
            self._deal_to(table, pools, readings, context)
            tables.append(table)
            self._workload.make_room(sum(table.size for table in tables) * (2 * len(variables) + 4))

        def joined(columns: Iterator[Column]) -> Column:
            pairs = zip(columns, tables, strict=True)
            return np.concatenate([np.broadcast_to(column, table.size) for column, table in pairs])

        lists = which.take(joined(table.origin for table in tables))
        order = lists.argsort(kind="stable")
        values = {key: joined(table[key] for table in tables).take(order) for key in variables}
        chances = joined(table[CHANCE] for table in tables).take(order)
        return Dealt(np.bincount(lists), chances, values, which)

    def _deal_to(
        self,
        table: Worlds,
        pools: dict[RollName, Column],
        readings: Sequence[Reading],
        outside: Context,
    ) -> None:
        read = frozenset[Variable]().union(*(reading.present_values for reading in readings))
        context = self._evaluator.context(table, outside.state)
        known = [*self._numbers]
        rolls = []
        table.declare(CHANCE, np.ones(table.size))
        for name, column in pools.items():
            numbers, which = np.unique(table.from_parent(column), return_inverse=True)
            if numbers[0]:
                thrown = [known[number - 1] for number in numbers]
                rolls.append(PartRoll(name, thrown, which, read, table, self._workload))
        turns = ([(-sum(way.numbers), roll) for way in roll.ways] for roll in rolls)
        in_step = sum(_meetings(reading.formula, [*pools]) for reading in readings) > 1
        for _, roll in (
            heapq.merge(*turns, key=lambda entry: entry[0]) if in_step else chain(*turns)
        ):
            self._workload.charge(_WORK_OF_A_FACE)
            roll.deal()
            with table.hands.for_now():
                self._merge(rolls, readings, context)
        for roll in rolls:
            roll.lay_out_hands()

    def _merge(self, rolls: list[PartRoll], readings: Sequence[Reading], context: Context) -> None:
        table = context.worlds
        kinds = Distinctions(self._evaluator, context, self._workload, rolls)
        for roll in rolls:
            roll.lay_out_hands()
        kinds.add_readings(readings)
        kinds.add(table.origin, *(column for roll in rolls for column in roll.progress()))
        rows, groups = kinds.groups()
        chances = np.bincount(groups, table[CHANCE])
        table.reshape(rows)
        table.declare(CHANCE, chances)


def _meetings(formula: Formula, rolls: Sequence[RollName]) -> int:
    """In how many places it brings two rolls together. If just one, they may go one by one."""
    if sum(not formula.reads.isdisjoint(roll.variables) for roll in rolls) < 2:
        return 0
    inside = max(1, sum(_meetings(part, rolls) for part in formula.parts))
    return 2 * inside if isinstance(formula, OverGroup) else inside


def _kind(pool: Pool) -> object:
    return tuple(faces for faces, _ in pool.handfuls), pool.keeps_lowest
