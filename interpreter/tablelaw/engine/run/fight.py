"""One fight, turn by turn. `fight`, examples and the table all play through this."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from tablelaw.engine.run.answers import Answers
from tablelaw.engine.run.chance import Chance
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.interpreter import ENDINGS, Interpreter
from tablelaw.engine.run.observer import Observer
from tablelaw.engine.run.play import turns
from tablelaw.engine.run.prepared import prepare
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.state import (
    ENDING,
    WHOLE_FIGHT,
    GridState,
    settled,
    starting_cells,
)
from tablelaw.engine.run.worlds import Worlds
from tablelaw.language.formulas.tree import Value
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.fields import Field
from tablelaw.language.program.steps import Ending, Routine


def verdict(ending: Ending, winner: str | None) -> str:
    return f"Victory for {winner}" if ending == "victory" else f"A {ending}"


@dataclass(frozen=True, eq=False)
class Checkpoint(Snapshot):
    """A fight between two turns. Any number of fights can go on from one."""

    turns_played: int = 0
    """The set-up counts as one."""
    steps_run: int = 0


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
        for cell, fresh in prepared.starting_cells.items():
            cells[cell] = np.concatenate([cells[cell], fresh[len(cells[cell]) :]])
        self.prepared = self._interpreter.prepared = prepared
        self.state = self._interpreter.state = GridState(cells)

    def perform(self, routine: Routine, actor: int, target: int = NOBODY) -> None:
        self._interpreter.perform(routine, Worlds(1), actor, target)
