"""The exact chances of an action's results."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

from tablelaw.columns import Column
from tablelaw.faults import Fault
from tablelaw.formulas.types import WHOLE, YES_NO
from tablelaw.odds.forked_state import ForkedState
from tablelaw.odds.liveness import Liveness
from tablelaw.odds.splitting import WEIGHT, Splitting
from tablelaw.odds.splitting import TooManyWorldsError as TooManyWorldsError
from tablelaw.program.fields import Field
from tablelaw.program.model import Program
from tablelaw.program.steps import Routine
from tablelaw.program.vocabulary import Plain
from tablelaw.run.answers import Answers
from tablelaw.run.interpreter import Interpreter
from tablelaw.run.observer import Deaf
from tablelaw.run.play import Move, act_alone
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.state import Cell
from tablelaw.run.worlds import Worlds


@dataclass(frozen=True)
class Chances:
    distribution: list[tuple[Plain, float]]
    mean: float | None
    """For yes or no, the chance of yes. Words have none."""

    @staticmethod
    def of(
        result: Field, weights: Sequence[tuple[Column, float]], prepared: PreparedEncounter
    ) -> "Chances":
        total = math.fsum(weight for _, weight in weights)
        pairs = [(value, weight / total) for value, weight in weights if weight]
        has_mean = result.type in (WHOLE, YES_NO)
        mean = math.fsum(value * chance for value, chance in pairs) if has_mean else None
        plain = prepared.vocabulary.plain
        return Chances([(plain(value, result.type), chance) for value, chance in pairs], mean)

    @property
    def is_yes_or_no(self) -> bool:
        return isinstance(self.distribution[0][0], bool)

    def at_least(self) -> list[float]:
        """For each value in turn, the chance of it or a later one."""
        return list(accumulate(chance for _, chance in reversed(self.distribution)))[::-1]

    def to_json(self) -> dict[str, Any]:
        mean = {} if self.mean is None else {"mean": self.mean}
        return {"distribution": [list(pair) for pair in self.distribution], **mean}


@dataclass(frozen=True)
class Odds:
    results: dict[str, Chances]
    action: str
    actor: str
    target: str | None
    samples: int | None = None
    """None when the odds are exact."""
    warnings: tuple[Fault, ...] = ()

    def to_json(self) -> dict[str, Any]:
        results = {name: chances.to_json() for name, chances in self.results.items()}
        move = {"action": self.action, "actor": self.actor, "target": self.target}
        return {"results": results, **move, "exact": not self.samples, "samples": self.samples}


def exact_odds(
    prepared: PreparedEncounter,
    move: Move,
    answers: Answers,
    midway: dict[Cell, Column] | None = None,
) -> Odds:
    """`midway` is the state of a fight under way. Without it, the action is taken alone."""
    liveness = _liveness(prepared.program, move.action)
    worlds = Worlds(1)
    worlds.declare(WEIGHT, np.ones(1))
    state = ForkedState(midway or prepared.starting_cells(), worlds, liveness)
    splitting = Splitting(prepared, state, liveness, move.action)
    interpreter = Interpreter(prepared, state, splitting, answers, Deaf())
    if midway:
        interpreter.perform(move.action, worlds, move.actor, move.target, dict(move.options))
    else:
        act_alone(interpreter, move, worlds)
    results = {
        it.name: Chances.of(it, splitting.weights_of(it, worlds), prepared)
        for it in move.action.results
    }
    return Odds(results, *move.names(prepared), warnings=answers.finish())


@lru_cache(maxsize=16)
def _liveness(program: Program, action: Routine) -> Liveness:
    return Liveness(program, [program.fight.alone, action])
