"""A roll whose dice are dealt out one face at a time, from the first that would be kept."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from tablelaw import limits
from tablelaw.columns import Array, Column, Rows, most, smaller, where
from tablelaw.engine.dice.distributions import Distribution, Job, ranks
from tablelaw.engine.dice.hands import HandTable
from tablelaw.engine.dice.pools import Faces, Pool
from tablelaw.engine.odds.workload import Workload
from tablelaw.engine.run.worlds import Worlds
from tablelaw.language.formulas.tree import Variable
from tablelaw.language.program.dice import RollName

CHANCE = "chance"

_COLUMNS_TO_SPLIT = 8
_THROWS_OF_AN_EXPLODING_DIE = 100


class Fall(NamedTuple):
    """One way for a die to fall."""

    handful: int
    chance_of_rank: float | None
    """The first of the ways that tie says how many dice have any of them."""
    chance: float
    """For a die of this rank that has none of its earlier ways."""
    outcome: list[int]
    numbers: tuple[int, ...]


class PartRoll:
    """Keeps its columns in `table`. Each row rolls `pools[which]`, which differ only in number."""

    def __init__(
        self,
        name: RollName,
        pools: Sequence[Pool],
        which: Rows,
        read: Set[Variable],
        table: Worlds,
        workload: Workload,
    ) -> None:
        self.name = name
        self._table = table
        self._workload = workload
        self._counted = (name.score, *name.counts.values())
        drops = any(pool.keep < pool.dice for pool in pools)
        self._lowest_first = drops and pools[0].keeps_lowest
        dice = np.array([[dice for _, dice in pool.handfuls] for pool in pools])
        self._handfuls = np.flatnonzero(dice.any(axis=0)).tolist()
        kinds = {
            handful: self._one_die(pools[0].handfuls[handful][0], read, drops)
            for handful in self._handfuls
        }
        self.ways = list(self._ways(kinds, pools[0]))
        shown = [sum(way.numbers) for way in self.ways]
        self.is_in_order = shown == sorted(shown, reverse=not self._lowest_first)
        self._dealt = 0
        self._last_to_add = {
            variable: index
            for index, way in enumerate(self.ways)
            for variable, amount in zip(self._counted, way.outcome, strict=True)
            if amount
        }
        keep = np.array([pool.keep for pool in pools]).take(which)
        columns: dict[object, Column] = {
            handful: dice[:, handful].take(which) for handful in self._handfuls
        }
        columns |= {"keep": keep, "to keep": keep, "tied": 0, "matters": True}
        table.own.update({(name, key): column for key, column in columns.items()})
        table.own.update(dict.fromkeys(self._counted, 0))

    def __getitem__(self, key: object) -> Column:
        return self._table[self.name, key]

    def __setitem__(self, key: object, column: Column) -> None:
        self._table.own[self.name, key] = column

    def deal(self) -> None:
        """Splits each row by how many dice fall in the next way."""
        way = self.ways[self._dealt]
        if way.chance_of_rank is not None:
            of_rank = self._split(self[way.handful], way.chance_of_rank)
            self["tied"] = smaller(of_rank, self["to keep"])
            self["to keep"] = self["to keep"] - self["tied"]
            self[way.handful] = self[way.handful] - of_rank
            for handful in self._handfuls:
                self[handful] = self[handful] * (self["to keep"] > 0)
        kept = self._split(self["tied"], way.chance)
        self["tied"] = self["tied"] - kept
        for variable, amount in zip(self._counted, way.outcome, strict=True):
            if amount:
                self._table.own[variable] = self._table[variable] + kept * amount
        if self.name.hand:
            self["way", self._dealt] = kept.astype(np.int16)
        self._dealt += 1

    def lay_out_hands(self) -> None:
        """A die that is still to come stands in its place, with a number that no formula has."""
        if self.name.hand:
            self._workload.charge(self._table.size * self._dealt * 3)
            unseen = (limits.WHOLE_NUMBER + 1) * (1 if self._lowest_first else -1)
            dice = [*(way.numbers for way in self.ways[: self._dealt]), (unseen,)]
            counts = np.stack([*self.hand(), self._to_come.astype(np.int16)], axis=1)
            first = self._table.hands.add(HandTable(dice, counts))
            self._table.own[self.name.hand] = first + np.arange(self._table.size)

    def hand(self) -> list[Column]:
        return [self["way", index] for index in range(self._dealt)]

    def progress(self) -> list[Column]:
        """All that the rest of the dealing depends on."""
        keys = ("keep", "to keep", "tied", *self._handfuls)
        return [self["matters"], *(where(self["matters"], self[key], 0) for key in keys)]

    def is_final(self, variable: Variable) -> bool:
        return variable is not self.name.hand and self._last_to_add.get(variable, -1) < self._dealt

    def has_dealt_all(self, lowest: Column, highest: Column) -> Column:
        later = np.unique([number for way in self.ways[self._dealt :] for number in way.numbers])
        return later.searchsorted(highest, "right") <= later.searchsorted(lowest)

    def has_dealt_die(self, rank: Column, from_lowest: bool) -> Column:
        if not self.is_in_order:
            return self._to_come == 0
        position = rank if from_lowest == self._lowest_first else self["keep"] + 1 - rank
        return (position <= self["keep"] - self._to_come) | (position > self["keep"])

    def as_seen_by_later_dice(self, number: Column) -> Column:
        """All numbers that lie beyond every die to come compare alike with them."""
        later = [sum(way.numbers) for way in self.ways[self._dealt :]] or [0]
        return np.clip(number, min(later) - 1, max(later) + 1)

    @property
    def _to_come(self) -> Column:
        return self["to keep"] + self["tied"]

    def _split(self, dice: Column, chance: float) -> Column:
        """How many of the dice have this chance come up. Where it cannot matter, all of them."""
        table = self._table
        dice = np.broadcast_to(dice, table.size)
        if chance >= 1:
            return dice
        ways = np.where(self["matters"], dice + 1, 1)
        width = _COLUMNS_TO_SPLIT + sum(
            column.itemsize / 8 for column in table.own.values() if isinstance(column, Array)
        )
        values = int(ways.sum() * width) + (most(dice) + 1) ** 2
        self._workload.make_room(values)
        self._workload.charge(values)
        rows = np.arange(table.size).repeat(ways)
        others = np.arange(len(rows)) - (ways.cumsum() - ways).take(rows)
        table.reshape(rows)
        dice = dice.take(rows)
        chances = _binomials(most(dice), chance)[dice, dice - others]
        table.own[CHANCE] = table[CHANCE] * np.where(self["matters"], chances, 1)
        return dice - others

    def _one_die(self, faces: Faces, read: Set[Variable], drops: bool) -> Distribution:
        """Each outcome is its rank, then what is counted, and then each number that it shows."""
        counted = np.array(faces.outcomes) * [variable in read for variable in self._counted]
        scores = np.array(faces.outcomes)[:, 0] * drops
        numbers = np.array(faces.numbers)
        if not (drops or self.name.hand in read):
            # Sides that count alike are one way, which comes at the highest of their numbers.
            highest = dict(sorted(zip(map(tuple, counted.tolist()), faces.numbers, strict=True)))
            numbers = np.array([highest[tuple(outcome)] for outcome in counted.tolist()])
        sides = [scores, numbers, *counted.T]
        if self.name.hand in read and any(faces.explodes):
            self._workload.make_room(_THROWS_OF_AN_EXPLODING_DIE * faces.sides**2)
            sides += [numbers == number for number in sorted(set(faces.numbers))]
        return Job(self._workload.charge_for_dice).one_die(faces, np.stack(sides, axis=1))

    def _ways(self, kinds: dict[int, Distribution], pool: Pool) -> Iterator[Fall]:
        for handful, chance_of_rank, (outcomes, chances) in ranks(kinds, self._lowest_first):
            distinct = sorted(set(pool.handfuls[handful][0].numbers))
            this_or_later = chances[::-1].cumsum()[::-1]
            for index, (_, shown, *rest) in enumerate(outcomes.tolist()):
                counted = rest[: len(self._counted)]
                times = rest[len(self._counted) :]
                numbers = tuple(np.repeat(distinct, times).tolist()) if times else (shown,)
                chance = chances[index] / this_or_later[index] if this_or_later[index] else 1
                yield Fall(handful, None if index else chance_of_rank, chance, counted, numbers)


def _binomials(dice: int, chance: float) -> Column:
    """For each number of dice up to this, the chance that it comes up on so many."""
    table = np.zeros((dice + 1, dice + 1))
    table[0, 0] = 1
    for row in range(dice):
        table[row + 1] = table[row] * (1 - chance)
        table[row + 1, 1:] += table[row, :-1] * chance
    return table
