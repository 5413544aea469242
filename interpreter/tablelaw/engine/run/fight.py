"""One fight, turn by turn. `fight`, examples and the table all play through this."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from tablelaw.columns import Column, take
from tablelaw.engine.run.answers import Answers
from tablelaw.engine.run.chance import Chance
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.interpreter import ENDINGS, Interpreter
from tablelaw.engine.run.observer import Observer
from tablelaw.engine.run.play import turns
from tablelaw.engine.run.prepared import PreparedEncounter, prepare
from tablelaw.engine.run.state import (
    ENDING,
    WHOLE_FIGHT,
    WINNER,
    Cell,
    GridState,
    settled,
    starting_cells,
)
from tablelaw.engine.run.worlds import Worlds
from tablelaw.language.formulas.tree import SELF, Formula, Value
from tablelaw.language.formulas.types import NOBODY, SIDE
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.steps import Ending, Routine, Template


@dataclass(frozen=True, eq=False)
class Snapshot:
    prepared: PreparedEncounter
    cells: dict[Cell, Column]

    @cached_property
    def state(self) -> GridState:
        """For reading only."""
        return GridState(self.cells)

    def value(self, formula: Formula, who: int = WHOLE_FIGHT, ahead: bool = False) -> Column:
        """`who` is its `self` or `actor`. `ahead` gives it as deferred changes will leave it."""
        context = self._about(who)
        compiled = self.prepared.evaluator.compiled(formula)
        return compiled(context.looking_ahead() if ahead else context)

    def text(self, template: Template, who: int) -> str:
        return self.prepared.evaluator.text(template, self._about(who))

    def _about(self, who: int) -> Context:
        context = self.prepared.evaluator.context(Worlds(1), self.state)
        return context.binding(SELF, who).binding(ACTOR, who)

    def field(self, field: Field, who: int = WHOLE_FIGHT, ahead: bool = False) -> Value:
        value: Value
        if field in self.cells:
            value = take(self.cells[settled(field) if ahead else field], who)
        elif field.section == "sheet":
            value = take(self.prepared.sheets.traits(field), who)
        else:
            value = self.prepared.sheets.fact(field)
        return value

    def aim(self, action: Routine, who: int, usual_target: int) -> int:
        assert action.aim is not None
        context = self._about(who).binding(TARGET, usual_target)
        return int(self.prepared.evaluator.compiled(action.aim)(context))

    def offers(self, action: Routine, who: int) -> bool:
        return not action.offered or bool(self.value(action.offered, who))

    def is_out(self, who: int, ahead: bool = False) -> bool:
        return bool(self.value(self.prepared.program.fight.out, who, ahead))

    def side_of(self, who: int) -> int:
        return int(self.value(self.prepared.program.fight.side, who))

    def side_name(self, who: int) -> str:
        return self.prepared.vocabulary.text(self.side_of(who), SIDE)

    def on_side_of(self, who: int) -> list[int]:
        """Everyone on their side, they and those who are out included."""
        side = self.side_of(who)
        return [member for member in range(self.prepared.size) if self.side_of(member) == side]

    @property
    def time(self) -> int:
        return int(self.value(self.prepared.program.fight.clock.now))

    @property
    def ending(self) -> Ending | None:
        return ENDINGS[int(take(self.cells.get(ENDING, 0), WHOLE_FIGHT))]

    @property
    def winner(self) -> str | None:
        if self.ending != "victory":
            return None
        return self.prepared.vocabulary.text(take(self.cells[WINNER], WHOLE_FIGHT), SIDE)


def verdict(ending: Ending, winner: str | None) -> str:
    return f"Victory for {winner}" if ending == "victory" else f"A {ending}"


@dataclass(frozen=True, eq=False)
class Checkpoint(Snapshot):
    """A fight between two turns. Any number of fights can go on from one."""

    turns_played: int = 0
    """The set-up counts as one."""
    steps_run: int = 0

    @staticmethod
    def at_start(prepared: PreparedEncounter) -> "Checkpoint":
        return Checkpoint(prepared, prepared.starting_cells())


class RunningFight:
    """`answers` is asked at each roll, choice and action, and `chance` has what it leaves open.

    To fork a fight, start another from its `checkpoint`. While `answers` is being asked, it may
    look at the fight and change it. If it has no answer yet it raises, and the turn is played
    again from the last checkpoint once it has one.
    """

    def __init__(
        self,
        start: Checkpoint,
        chance: Chance,
        answers: Answers,
        observer: Observer,
    ) -> None:
        self.prepared = start.prepared
        self.state = GridState(start.cells)
        self._interpreter = Interpreter(
            self.prepared, self.state, chance, answers, observer, start.steps_run
        )
        self._turns_played = start.turns_played
        self._turns = islice(turns(self.prepared), start.turns_played, None)
        self._is_set_up = False

    def advance(self) -> Routine:
        """Plays the set-up or the next turn, and says which."""
        routine = next(self._turns)
        self._is_set_up = routine is self.prepared.program.fight.setup
        self._interpreter.perform(routine, Worlds(1))
        self._turns_played += 1
        return routine

    # How it stands

    def checkpoint(self) -> Checkpoint:
        """Only between turns."""
        steps_run = self._interpreter.steps_run
        return Checkpoint(self.prepared, self.state.cells(), self._turns_played, steps_run)

    def snapshot(self) -> Snapshot:
        return Snapshot(self.prepared, self.state.cells())

    def context(self, worlds: Worlds) -> Context:
        """For working out a formula without using up the steps that the rules may take."""
        return self.prepared.evaluator.context(worlds, self.state)

    @property
    def ending(self) -> Ending | None:
        return ENDINGS[int(self.state.read(Worlds(1), ENDING, WHOLE_FIGHT))]

    @property
    def time(self) -> int:
        now = self.prepared.evaluator.compiled(self.prepared.program.fight.clock.now)
        return int(now(self.context(Worlds(1))))

    @property
    def heading(self) -> str:
        """Of the turn that is being played, or has just been."""
        unit = self.prepared.program.fight.clock.unit
        return "Start" if self._is_set_up else f"{unit.capitalize()} {self.time}"

    # Changes from outside the rules

    def overwrite(self, field: Field, who: int, value: Value) -> None:
        """At once, and in place of any change that has yet to settle."""
        for cell, column in starting_cells({field: np.array([value])}).items():
            self.state.write(Worlds(1), cell, who, column.item())

    def overwrite_pending(self, field: Field, who: int, value: Value) -> None:
        """Changes what a deferred change will settle to."""
        self.state.write(Worlds(1), settled(field), who, value)

    def go_on_with(self, encounter: CheckedEncounter) -> None:
        """Other sheets or settings, or more characters, with the state as it stands."""
        prepared = prepare(encounter)
        cells = self.state.cells()
        for cell, fresh in prepared.starting_cells().items():
            cells[cell] = np.concatenate([cells[cell], fresh[len(cells[cell]) :]])
        self.prepared = self._interpreter.prepared = prepared
        self.state = self._interpreter.state = GridState(cells)

    def perform(self, routine: Routine, actor: int, target: int = NOBODY) -> None:
        self._interpreter.perform(routine, Worlds(1), actor, target)
