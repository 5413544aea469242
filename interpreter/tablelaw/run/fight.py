"""One fight, turn by turn. `fight`, examples and the table all play through this."""

from dataclasses import dataclass
from itertools import islice

from tablelaw.columns import Column
from tablelaw.formulas.types import SIDE
from tablelaw.program.steps import Ending, Routine
from tablelaw.run.answers import Answers
from tablelaw.run.chance import Chance
from tablelaw.run.interpreter import ENDINGS, Interpreter
from tablelaw.run.observer import Observer
from tablelaw.run.play import turns
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.state import ENDING, WHOLE_FIGHT, WINNER, Cell, GridState
from tablelaw.run.worlds import Worlds


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A fight between two turns. Any number of fights can go on from one."""

    prepared: PreparedEncounter
    cells: dict[Cell, Column]
    turns_played: int = 0
    """The set-up counts as one."""
    steps_run: int = 0

    @staticmethod
    def at_start(prepared: PreparedEncounter) -> "Checkpoint":
        return Checkpoint(prepared, prepared.starting_cells())


class RunningFight:
    """`answers` is asked at each roll, choice and action, and `chance` has what it leaves open."""

    def __init__(
        self, start: Checkpoint, chance: Chance, answers: Answers, observer: Observer
    ) -> None:
        self.prepared, self.state = start.prepared, GridState(start.cells)
        self._interpreter = Interpreter(
            self.prepared, self.state, chance, answers, observer, start.steps_run
        )
        self._turns_played = start.turns_played
        self._turns = islice(turns(self.prepared), start.turns_played, None)

    def advance(self) -> Routine:
        """Plays the set-up or the next turn, and says which."""
        routine = next(self._turns)
        self._interpreter.perform(routine, Worlds(1))
        self._turns_played += 1
        return routine

    def checkpoint(self) -> Checkpoint:
        steps_run = self._interpreter.steps_run
        return Checkpoint(self.prepared, self.state.cells(), self._turns_played, steps_run)

    @property
    def ending(self) -> Ending | None:
        return ENDINGS[int(self.state.read(Worlds(1), ENDING, WHOLE_FIGHT))]

    @property
    def winner(self) -> str | None:
        side = self.state.read(Worlds(1), WINNER, WHOLE_FIGHT)
        return self.prepared.vocabulary.text(side, SIDE) if self.ending == "victory" else None

    @property
    def time(self) -> int:
        return int(self._interpreter.value(self.prepared.program.fight.clock.now, Worlds(1)))
