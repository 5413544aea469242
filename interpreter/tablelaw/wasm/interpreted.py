"""One fight of a simulation, played by the interpreter with the very same dice."""

import time
from collections import Counter

import numpy as np

from tablelaw.columns import Column
from tablelaw.program.steps import Refuse, Routine, Step
from tablelaw.run.cancellation import Cancellation
from tablelaw.run.context import Context
from tablelaw.run.fight import RunningFight
from tablelaw.run.interpreter import Interpreter
from tablelaw.run.observer import Deaf
from tablelaw.run.play import about, act_alone
from tablelaw.run.state import ENDING, WHOLE_FIGHT, WINNER, GridState, TallyTotal, tally_of_each
from tablelaw.run.worlds import Worlds
from tablelaw.wasm.generator import KeyedDice
from tablelaw.wasm.records import Recorded, Records
from tablelaw.wasm.scenario import GivenAnswers, Scenario


def interpret(
    scenario: Scenario,
    rows: dict[Recorded, int],
    seed: int,
    number: int,
    cancellation: Cancellation,
) -> tuple[Records, GridState]:
    """It raises the fault, with its place, that compiled code only traps at."""
    refused: set[int] = set()
    while True:
        try:
            return _try(
                scenario,
                rows,
                seed,
                number,
                _Watcher(GivenAnswers(scenario, refused), cancellation),
            )
        except _RefusedError as refusal:
            refused.update(refusal.args)


class _RefusedError(Exception):
    """The action of the answer with this number was refused, and so lapses."""


class _Watcher(Deaf):
    def __init__(self, answers: GivenAnswers, cancellation: Cancellation) -> None:
        self.answers, self.steps_run = answers, Counter[Step]()
        self._cancellation = cancellation
        self._on_trial: list[int | None] = [None]
        """For each call under way, the answer that a refusal in it would make lapse."""

    def starting(self, step: Step, context: Context) -> None:
        self._cancellation.check()
        self.steps_run[step] += 1
        self.answers.just_tried = None
        if isinstance(step, Refuse) and self._on_trial[-1] is not None:
            raise _RefusedError(self._on_trial[-1])

    def entering(self, part: Step | Routine, context: Context) -> None:
        if isinstance(part, Routine):
            tried = self.answers.just_tried
            self._on_trial.append(self._on_trial[-1] if tried is None else tried)

    def leaving(self, part: Step | Routine, context: Context) -> None:
        if isinstance(part, Routine):
            self._on_trial.pop()
            self.answers.just_tried = None


def _try(
    scenario: Scenario, rows: dict[Recorded, int], seed: int, number: int, watcher: _Watcher
) -> tuple[Records, GridState]:
    prepared, answers, started = scenario.prepared, watcher.answers, time.thread_time()
    dice = KeyedDice(seed, number, prepared.vocabulary.characters)
    if move := scenario.move:
        state, worlds = GridState(scenario.start.cells), Worlds(1)
        interpreter = Interpreter(prepared, state, dice, answers, watcher)
        act_alone(interpreter, move, worlds)
        holds = not scenario.condition or interpreter.value(scenario.condition, worlds)
        numbers = [holds, *(worlds[it] for it in move.action.results)]
    else:
        fight = RunningFight(scenario.start, dice, answers, watcher)
        while not fight.ending:
            fight.advance()
        state, numbers = fight.state, [_number(it, fight, dice) for it in rows]
    table, seconds = np.array(numbers, dtype=np.int64)[:, None], time.thread_time() - started
    warnings = tuple(answers.warnings)
    return Records(number, rows, table, watcher.steps_run, answers.used, warnings, seconds), state


def _number(recorded: Recorded, fight: RunningFight, dice: KeyedDice) -> Column:
    prepared, state, rules = fight.prepared, fight.state, fight.prepared.program.fight
    match recorded:
        case ("ending" | "winner" as what, _, _):
            return state.read(Worlds(1), ENDING if what == "ending" else WINNER, WHOLE_FIGHT)
        case ("length", _, _):
            return fight.time
        case ("dice", _, _):
            return dice.dice_thrown
        case ("tally", name, None):
            return state.read(Worlds(1), TallyTotal(name), WHOLE_FIGHT)
        case ("tally", name, int(who)):
            return state.read(Worlds(1), tally_of_each(name), who)
        case ("out", _, int(who)):
            return about(who, rules.out, prepared, state)
        case ("fate", _, int(who)):
            fates = enumerate(rules.fates.values())
            return next(index for index, test in fates if about(who, test, prepared, state))
        case ("health", _, int(who)):
            return about(who, rules.health.left, prepared, state) if rules.health else 0
    raise AssertionError(recorded)
