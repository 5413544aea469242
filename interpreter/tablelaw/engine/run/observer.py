"""Watching the interpreter work. An observer changes nothing."""

from collections.abc import Sequence

from tablelaw.engine.dice.pools import Pool
from tablelaw.engine.run.chance import RollResult
from tablelaw.engine.run.context import Context
from tablelaw.language.program.steps import Choose, Roll, Routine, Step


class Observer:
    listens = True
    """Whether it has any use for steps that do nothing but `say`."""

    def starting(self, step: Step, context: Context) -> None:
        """Before any step, while the values that it will use are as it finds them."""

    def entering(self, part: Step | Routine, context: Context) -> None:
        """Before a named step, a house rule's change or a routine that does run."""

    def leaving(self, part: Step | Routine, context: Context) -> None: ...

    def rolled(
        self, step: Roll, pools: Sequence[Pool], rolled: RollResult, context: Context
    ) -> None: ...

    def chose(self, step: Choose, was_given: bool, context: Context) -> None: ...


class NullObserver(Observer):
    listens = False
