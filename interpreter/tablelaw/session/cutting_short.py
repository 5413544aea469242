"""Leaving off part of the way through an action, or through one pass of a `for_each`.

No step of the language does this. It is for a GM who says that whoever is acting is out.
"""

from tablelaw.formulas.tree import Variable
from tablelaw.program.steps import Routine, Step, Steps
from tablelaw.run.interpreter import Interpreter
from tablelaw.run.worlds import Worlds


class CutShortError(Exception):
    """Raised at a question. The fight goes on after the `block` in which `role` is `who`."""

    def __init__(self, block: Steps, role: Variable, who: int) -> None:
        self.block, self.role, self.who = block, role, who


class TableInterpreter(Interpreter):
    def _run(self, block: Steps, worlds: Worlds) -> None:
        depth = len(self._calls)
        try:
            super()._run(block, worlds)
        except CutShortError as cut:
            if block is not cut.block or worlds[cut.role] != cut.who:
                raise
            del self._calls[depth:]

    def _section(self, name: str, part: Step | Routine, block: Steps, worlds: Worlds) -> None:
        try:
            super()._section(name, part, block, worlds)
        except CutShortError:
            self.observer.leaving(part, self.context(worlds))
            raise
