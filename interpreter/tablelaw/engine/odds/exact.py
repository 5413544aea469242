"""The exact chances of an action's results."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

from tablelaw.columns import Column
from tablelaw.engine.odds.lookahead import Liveness
from tablelaw.engine.odds.splitting import WEIGHT, ForkedState, Results, Splitting
from tablelaw.engine.odds.workload import Workload
from tablelaw.engine.run.answers import Answers
from tablelaw.engine.run.interpreter import Interpreter
from tablelaw.engine.run.observer import NullObserver
from tablelaw.engine.run.play import Move, act_alone
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.state import Cell
from tablelaw.engine.run.worlds import Worlds
from tablelaw.faults import Fault, TablelawError
from tablelaw.language.formulas.tree import Formula
from tablelaw.language.formulas.types import WHOLE, YES_NO
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Routine
from tablelaw.language.program.vocabulary import Plain


class NeverHoldsError(TablelawError):
    """The condition that the odds are for leaves no outcomes."""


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
    given_chance: float | None = None
    """The chance of the condition, if the odds are for just the outcomes in which one holds."""
    refusal: Fault | None = field(default=None, kw_only=True)
    """Why there are no results, if the rules do not allow the action."""

    def to_json(self) -> dict[str, Any]:
        results = {name: chances.to_json() for name, chances in self.results.items()}
        move = {"action": self.action, "actor": self.actor, "target": self.target}
        method = {"exact": self.samples is None, "samples": self.samples}
        given = {} if self.given_chance is None else {"given_chance": self.given_chance}
        return {"results": results, **move, **method, **given}


def exact_odds(
    prepared: PreparedEncounter,
    move: Move,
    answers: Answers,
    midway: dict[Cell, Column] | None = None,
    given: Formula | None = None,
    stop: Callable[[], bool] | None = None,
) -> Odds:
    """`midway` is the state of a fight under way. Without it, the action is taken alone.

    `given` is a condition on the action's results. Setting `stop` raises `TooManyWorldsError`.
    """
    liveness = _liveness(prepared.program, move.action, given)
    workload = Workload(stop)
    worlds = Worlds(1)
    worlds.own.update({WEIGHT: np.ones(1), ACTOR: move.actor, TARGET: move.target})
    state = ForkedState(midway or prepared.starting_cells, worlds, liveness)
    results = Results(move.action, given, prepared.evaluator, state, liveness, workload)
    splitting = Splitting(prepared, state, liveness, results, workload)
    interpreter = Interpreter(prepared, state, splitting, answers, NullObserver())
    if midway:
        interpreter.perform(move.action, worlds, move.actor, move.target, dict(move.options))
    else:
        act_alone(interpreter, move, worlds)
    given_chance = results.chance_of_condition(worlds) if given else None
    if given and not given_chance:
        message = "This never holds, so it leaves no outcomes to give odds for."
        raise NeverHoldsError(Fault(given.place, message))
    chances = {
        result.name: Chances.of(result, results.weights_of(result, worlds), prepared)
        for result in move.action.results
    }
    return Odds(chances, *move.names(prepared), None, answers.finish(), given_chance)


@lru_cache(maxsize=16)
def _liveness(program: Program, action: Routine, given: Formula | None) -> Liveness:
    return Liveness(program, [program.fight.alone, action], given)
