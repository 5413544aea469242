"""Where dice come from: the one thing in which play and odds differ."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from tablelaw import limits
from tablelaw.columns import Column
from tablelaw.engine.dice.pools import Faces, Pool, ThrownDie
from tablelaw.engine.run.worlds import Worlds
from tablelaw.faults import error
from tablelaw.language.formulas.tree import Variable
from tablelaw.language.program.steps import Roll, Routine, Step


class RollResult(NamedTuple):
    outcome: Sequence[Column]
    """The score, and then each count of faces."""
    faces: tuple[int | str, ...] | None = None
    kept: Sequence[ThrownDie] | None = None
    """The dice themselves, if they are known and the same in every world."""
    hands: Column = None
    """Otherwise, for a roll that is read die by die, each world's number in `Worlds.hands`."""


class Chance(ABC):
    @abstractmethod
    def roll(self, step: Roll, worlds: Worlds, pools: Sequence[Pool], which: Column) -> RollResult:
        """Each world rolls `pools[which]`. This may split worlds."""

    def before(self, step: Step, worlds: Worlds) -> None:  # noqa: B027
        """Called before each step and each pass of a loop. This may merge worlds."""

    def calling(  # noqa: B027
        self, routine: Routine, frame: Worlds, shared: list[Variable], kept: list[Variable]
    ) -> None:
        """Called as a routine starts. The caller shares some rolls, and keeps some results."""

    def returning(self, frame: Worlds) -> None:  # noqa: B027
        """Called before a routine's changes go back to its caller. Either may reshape the frame."""

    def is_negligible(self, worlds: Worlds) -> bool:
        """Whether these worlds are so unlikely that a loop may leave them."""
        return False


class ThrownDice(Chance):
    """Real faces, for one world."""

    def __init__(self, seed: int | str) -> None:
        self._random = random.Random(seed)

    def roll(self, step: Roll, worlds: Worlds, pools: Sequence[Pool], which: Column) -> RollResult:
        (pool,) = pools
        shown: list[int | str] = []

        def next_side(faces: Faces) -> int:
            if len(shown) == limits.THROWS_IN_A_ROLL:
                raise error(step.place, f"This roll is still going after {len(shown):,} throws.")
            side = self._side(faces.sides)
            shown.append(faces.written[side])
            return side

        outcome, kept = pool.throw(next_side)
        return RollResult(outcome, tuple(shown), kept)

    def _side(self, sides: int) -> int:
        # Only random() is promised to give the same numbers in every version of Python.
        return int(self._random.random() * sides)
