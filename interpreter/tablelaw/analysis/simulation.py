"""Many fights at once, a row for each."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tablelaw.formulas.types import SIDE
from tablelaw.rules.steps import Roll
from tablelaw.run.answers import Answers
from tablelaw.run.cast import Cast
from tablelaw.run.chance import Chance, Rolled, ThrownDice
from tablelaw.run.columns import Column
from tablelaw.run.distributions import TooManyOutcomesError
from tablelaw.run.interpreter import ENDINGS, Interpreter
from tablelaw.run.observer import Observer
from tablelaw.run.play import turns
from tablelaw.run.pools import Pool
from tablelaw.run.state import ENDING, WHOLE_FIGHT, WINNER, FightStates
from tablelaw.run.worlds import Worlds

_CELLS_IN_A_BATCH = 80_000
_Z_95 = 1.959964


@dataclass(frozen=True)
class Share:
    share: float
    low: float
    high: float

    @staticmethod
    def of(count: int, total: int) -> "Share":
        """Wilson's 95% interval, which stays honest near 0 and 1."""
        centre = (count + _Z_95**2 / 2) / (total + _Z_95**2)
        spread = (
            _Z_95 * math.sqrt(count * (total - count) / total + _Z_95**2 / 4) / (total + _Z_95**2)
        )
        share = count / total
        return Share(
            share, max(0.0, min(share, centre - spread)), min(1.0, max(share, centre + spread))
        )


@dataclass(frozen=True)
class Simulation:
    fights: int
    seed: int
    wins: dict[str, Share]
    draws: Share
    stalemates: Share
    mean_length: float

    def to_json(self) -> dict[str, Any]:
        return {
            "fights": self.fights,
            "seed": self.seed,
            "wins": {side: vars(share) for side, share in self.wins.items()},
            "draws": vars(self.draws),
            "stalemates": vars(self.stalemates),
            "length": {"mean": self.mean_length},
        }


@dataclass
class _Totals:
    endings: Counter[tuple[int, int]] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)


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


def simulate(cast: Cast, fights: int, seed: int) -> Simulation:
    totals, size = _Totals(), _CELLS_IN_A_BATCH // cast.size
    for batch, start in enumerate(range(0, fights, size)):
        _run_batch(cast, min(size, fights - start), SampledDice(cast, seed, batch), totals)

    def share(ending: str, winner: int = -1) -> Share:
        return Share.of(totals.endings[ENDINGS.index(ending), winner], fights)

    wins = {
        side: share("victory", index) for index, side in enumerate(cast.vocabulary.choices(SIDE))
    }
    mean_length = sum(length * count for length, count in totals.lengths.items()) / fights
    return Simulation(fights, seed, wins, share("draw"), share("stalemate"), mean_length)


def _run_batch(cast: Cast, fights: int, dice: SampledDice, totals: _Totals) -> None:
    state = FightStates(cast.starting_cells(), fights)
    interpreter = Interpreter(cast, state, dice, Answers(cast.program), Observer())
    for routine in turns(cast):
        worlds = Worlds(state.fights)
        interpreter.perform(routine, worlds)
        if ended := worlds.part(state.read(worlds, ENDING, WHOLE_FIGHT) != 0):
            columns = [state.read(ended, cell, WHOLE_FIGHT) for cell in (ENDING, WINNER)]
            columns.append(interpreter.value(cast.program.fight.clock.now, ended))
            endings, winners, lengths = (np.broadcast_to(it, ended.size).tolist() for it in columns)
            totals.endings.update(zip(endings, winners, strict=True))
            totals.lengths.update(lengths)
            if ended.origin is None:
                return
            state.drop(ended.origin)
