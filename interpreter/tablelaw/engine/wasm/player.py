"""Playing any stretch of a scenario's fights, by the fastest way that can finish each.

There are three: compiled with shortcuts, compiled without, and interpreted. They give the same
fights, so nothing depends on which was used.
"""

import random
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tablelaw.columns import Column
from tablelaw.engine.cancellation import Cancellation, CancelledError
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.fight import Checkpoint, RunningFight
from tablelaw.engine.run.interpreter import Interpreter
from tablelaw.engine.run.observer import NullObserver
from tablelaw.engine.run.play import act_alone
from tablelaw.engine.run.prepared import prepare
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.state import (
    ENDING,
    WHOLE_FIGHT,
    WINNER,
    GridState,
    TallyTotal,
    tally_of_each,
)
from tablelaw.engine.run.worlds import Worlds
from tablelaw.engine.wasm.compiler.dead_code import with_shortcuts
from tablelaw.engine.wasm.compiler.module import CompileOptions
from tablelaw.engine.wasm.generator import KeyedDice
from tablelaw.engine.wasm.instances import RulesInstance, TrappedError, compiled
from tablelaw.engine.wasm.records import Recorded, Records
from tablelaw.engine.wasm.scenario import GivenAnswers, Scenario, Starts
from tablelaw.faults import Fault
from tablelaw.language.program.steps import Refuse, Routine, Step

_THROWS_TO_TRY = (200_000, 4_000_000)
_MOST_SECONDS = 5


class FightPlayer:
    """Several threads may use one at once."""

    def __init__(
        self, scenario: Scenario, seed: int, cancellation: Cancellation | None = None
    ) -> None:
        self.scenario = scenario
        self._seed = seed
        self._cancellation = cancellation or Cancellation()
        action = scenario.move.action if scenario.move else None
        self._careful = CompileOptions(
            takes_answers=bool(scenario.answers),
            has_own_starts=bool(scenario.own_sheets or scenario.place_in_evening),
            hands_on=scenario.hands_on,
            action=action,
            condition=scenario.condition,
        )
        # Shortcuts take it that the sheets are the same in every fight.
        self._usual = self._careful
        if not scenario.own_sheets:
            self._usual = with_shortcuts(self._careful, scenario.prepared)
        self._only_fight: Records | None = None

    def play(self, fights: range, starts: Starts | None = None) -> Records:
        """Raises the first fault that any of them meets."""
        if self._only_fight:
            return _repeated(self._only_fight, fights)
        if self.scenario.own_sheets:
            starts = self.scenario.own_sheets(fights)
        parts = []
        while fights:
            parts.append(self._first_few(fights, starts))
            fights = fights[parts[-1].fights :]
        records = Records.joined(parts)
        are_all_alike = not (starts or self.scenario.move or records.has_dice)
        if records.fights == 1 and are_all_alike:
            self._only_fight = records
        return records

    def _first_few(self, fights: range, starts: Starts | None) -> Records:
        try:
            return self._compiled(self._usual, fights, starts)
        except TrappedError as trapped:
            if trapped.number > fights.start:  # Again, so that no step of that fight is counted.
                return self._first_few(range(fights.start, trapped.number), starts)
        try:
            records = self._compiled(self._careful, fights[:1], starts)
        except TrappedError:
            with self.scenario.interpreting:
                return self._interpreted(fights[:1], starts)
        self._usual = self._careful
        return records

    def _compiled(self, options: CompileOptions, fights: range, starts: Starts | None) -> Records:
        if not (rules := compiled(self.scenario.prepared.program, options)):
            raise TrappedError(fights.start)
        with rules.instance() as instance:
            return instance.play(self.scenario, self._seed, fights, self._cancellation, starts)

    def _interpreted(self, fight: range, starts: Starts | None) -> Records:
        scenario = self.scenario
        dice = fight.start
        if starts:
            own = starts.of(fight)
            scenario = replace(
                scenario, prepared=prepare(own.first_in(scenario.prepared.encounter))
            )
            dice = own.dice.item()
        records, _ = interpret(scenario, self._seed, dice, self._cancellation)
        return replace(records, first=fight.start)


def _repeated(only: Records, fights: range) -> Records:
    """A fight that throws no dice comes out the same every time."""
    return replace(
        only,
        first=fights.start,
        table=only.table.repeat(len(fights), axis=1),
        steps_run=Counter({step: times * len(fights) for step, times in only.steps_run.items()}),
        answers_used=Counter(dict.fromkeys(only.answers_used, len(fights))),
    )


def interpret(
    scenario: Scenario, seed: int, number: int, cancellation: Cancellation
) -> tuple[Records, GridState]:
    """It raises the fault, with its place, that compiled code only traps at."""
    refused: set[int] = set()
    while True:
        try:
            return _try(
                scenario, seed, number, _Watcher(GivenAnswers(scenario, refused), cancellation)
            )
        except _RefusedError as refusal:
            refused.update(refusal.args)


class _RefusedError(Exception):
    """The action of the answer with this number was refused, and so lapses."""


class _Watcher(NullObserver):
    def __init__(self, answers: GivenAnswers, cancellation: Cancellation) -> None:
        self.answers = answers
        self.steps_run = Counter[Step]()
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
    scenario: Scenario, seed: int, number: int, watcher: _Watcher
) -> tuple[Records, GridState]:
    prepared = scenario.prepared
    answers = watcher.answers
    started = time.perf_counter()
    dice = KeyedDice(seed, number, prepared.vocabulary.characters)
    if move := scenario.move:
        state = GridState(scenario.start.cells)
        worlds = Worlds(1)
        interpreter = Interpreter(prepared, state, dice, answers, watcher)
        act_alone(interpreter, move, worlds)
        holds = not scenario.condition or interpreter.value(scenario.condition, worlds)
        numbers = [holds, *(worlds[result] for result in move.action.results)]
    else:
        fight = RunningFight(scenario.start, dice, answers, watcher)
        while not fight.ending:
            fight.advance()
        state = fight.state
        end = fight.snapshot()
        numbers = [_number(row, end, dice) for row in scenario.rows]
    table = np.array(numbers, dtype=np.int64)[:, None]
    seconds = time.perf_counter() - started
    warnings = tuple(answers.warnings)
    ran = watcher.steps_run
    return Records(number, scenario.rows, table, ran, answers.used, warnings, seconds), state


def _number(recorded: Recorded, end: Snapshot, dice: KeyedDice) -> Column:
    program = end.prepared.program
    state = end.state
    rules = program.fight
    match recorded:
        case ("ending" | "winner" as what, _, _):
            return state.read(Worlds(1), ENDING if what == "ending" else WINNER, WHOLE_FIGHT)
        case ("length", _, _):
            return end.time
        case ("dice", _, _):
            return dice.dice_thrown
        case ("tally", name, None):
            return state.read(Worlds(1), TallyTotal(name), WHOLE_FIGHT)
        case ("tally", name, int(who)):
            return state.read(Worlds(1), tally_of_each(name), who)
        case ("out", _, int(who)):
            return end.is_out(who)
        case ("fate", _, int(who)):
            fates = enumerate(rules.fates.values())
            return next(index for index, test in fates if end.value(test, who))
        case ("health", _, int(who)):
            return end.value(rules.health.left, who) if rules.health else 0
        case ("state", name, int(who)):
            return end.field(program.fields[name], who, ahead=True)
    raise AssertionError(recorded)


def end_of_fight(scenario: Scenario, seed: int) -> tuple[Checkpoint, tuple[Fault, ...]] | None:
    """How it ends, and its warnings. None if it meets a fault or a limit."""
    rules = compiled(
        scenario.prepared.program, CompileOptions(takes_answers=bool(scenario.answers))
    )
    if not rules:
        return None
    cancellation = Cancellation()
    timer = threading.Timer(_MOST_SECONDS, cancellation.cancel)
    instance = RulesInstance(rules)
    timer.start()
    try:
        for throws in _THROWS_TO_TRY:
            fractions = np.fromiter(iter(random.Random(seed).random, None), float, throws)
            with suppress(TrappedError, CancelledError):
                listed = replace(scenario, fractions=fractions)
                records = instance.play(listed, seed, range(1, 2), cancellation)
                cells = instance.memory.read_cells(scenario.start)
                warnings = (*records.warnings, *scenario.unused(records.answers_used))
                return Checkpoint(scenario.prepared, cells), warnings
        return None
    finally:
        timer.cancel()
