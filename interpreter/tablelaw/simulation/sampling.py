"""Dice for many worlds at once: one random number picks each world's whole outcome.

The range from 0 to 1 is cut into equal slices. Nearly every slice lies inside one outcome's share
of it, so a table gives the outcome at once. The few that straddle two are looked up in full.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablelaw.columns import Array, Column, Rows
from tablelaw.program.steps import Roll
from tablelaw.run.chance import Chance, RollResult, ThrownDice
from tablelaw.run.distributions import Distribution, TooManyOutcomesError
from tablelaw.run.pools import Pool
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.worlds import Worlds

_SLICES = 1024
_STRADDLES = -1
_MOST_REMEMBERED = 2_000_000


class _Table(NamedTuple):
    """Several pools end to end: pool number n has the range from n to n + 1."""

    limits: NDArray[np.float64]
    """Where each outcome's share ends."""
    outcome_in_slice: Rows
    columns: list[Column]


class SampledDice(Chance):
    def __init__(self, prepared: PreparedEncounter, seed: int, batch: int) -> None:
        self._distributions = prepared.dice.distributions
        self._random = np.random.default_rng([seed, batch])
        self._thrown = ThrownDice(f"{seed} {batch}")
        self._tables: dict[tuple[Pool, ...], _Table] = {}
        self._remembered = 0

    def roll(self, step: Roll, worlds: Worlds, pools: Sequence[Pool], which: Column) -> RollResult:
        try:
            table = self._table(tuple(pools))
        except TooManyOutcomesError:
            each = np.broadcast_to(which, worlds.size)
            thrown = [self._thrown.roll(step, worlds, [pools[it]], 0).outcome for it in each]
            return RollResult(list(np.array(thrown).T))
        slices = self._random_slices(worlds.size)
        if isinstance(which, Array):
            slices = which * _SLICES + slices
        picks: Column = table.outcome_in_slice.take(slices)
        if len(unsure := (picks == _STRADDLES).nonzero()[0]):
            starts = slices.take(unsure)
            # Rounding must not carry a point over into the next pool.
            points = np.minimum(starts + self._random.random(len(unsure)), starts + (1 - 1e-9))
            picks[unsure] = table.limits.searchsorted(points / _SLICES, "right")
        return RollResult([column.take(picks) for column in table.columns])

    def _random_slices(self, count: int) -> Column:
        """Four from each 64 random bits."""
        bits = self._random.bit_generator.random_raw(count // 4 + 1)
        return bits.astype("<u8", copy=False).view("<u2")[:count] & (_SLICES - 1)

    def _table(self, pools: tuple[Pool, ...]) -> _Table:
        if pools not in self._tables:
            table = _table_of([self._distributions.of(pool) for pool in pools])
            self._remembered += len(table.outcome_in_slice) + len(table.limits)
            if self._remembered > _MOST_REMEMBERED:
                self._tables, self._remembered = {}, 0
            self._tables[pools] = table
        return self._tables[pools]


def _table_of(distributions: Sequence[Distribution]) -> _Table:
    limits = np.concatenate([number + it.cumulative for number, it in enumerate(distributions)])
    ends: Column = limits * _SLICES
    outcome_in_slice = np.arange(len(ends)).repeat(np.diff(ends.astype(np.intp), prepend=0))
    outcome_in_slice[ends[ends % 1 > 0].astype(np.intp)] = _STRADDLES
    outcomes = np.concatenate([it.outcomes for it in distributions])
    return _Table(limits, outcome_in_slice, [column.copy() for column in outcomes.T])
