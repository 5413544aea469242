"""Dice for many worlds at once: one random number picks each world's whole score."""

from collections.abc import Sequence

import numpy as np

from tablelaw.rules.steps import Roll
from tablelaw.run.cast import Cast
from tablelaw.run.chance import Chance, Rolled, ThrownDice
from tablelaw.run.columns import Column
from tablelaw.run.distributions import TooManyOutcomesError
from tablelaw.run.pools import Pool
from tablelaw.run.worlds import Worlds


class SampledDice(Chance):
    def __init__(self, cast: Cast, seed: int, batch: int) -> None:
        self._distributions = cast.dice.distributions
        self._random = np.random.default_rng([seed, batch])
        self._thrown = ThrownDice(f"{seed} {batch}")

    def roll(self, step: Roll, worlds: Worlds, pools: Sequence[Pool], which: Column) -> Rolled:
        try:
            known = [self._distributions.of(pool) for pool in pools]
        except TooManyOutcomesError:
            each = np.broadcast_to(which, worlds.size)
            thrown = [self._thrown.roll(step, worlds, [pools[it]], 0).outcome for it in each]
            return Rolled(list(np.array(thrown).T))
        ladder = np.concatenate([index + it.cumulative for index, it in enumerate(known)])
        picks = ladder.searchsorted(which + self._random.random(worlds.size), "right")
        outcomes = np.concatenate([it.outcomes for it in known])
        return Rolled([column.take(picks, mode="clip") for column in outcomes.T])
