"""The fight's lists that the language runs by itself, such as `start_of_turn`.

Every ruleset has them, and house rules hook onto them as onto any other. One with nothing in it is
never called.
"""

from dataclasses import dataclass

from tablelaw.language.build.synthetic import call
from tablelaw.language.formulas.tree import Formula
from tablelaw.language.program.steps import Routine, Steps


@dataclass
class Moment:
    routine: Routine
    is_written: bool
    """Whether any file gives it steps."""
    first: Steps = ()
    last: Steps = ()
    """What the language does in it, before and after those."""

    @property
    def is_used(self) -> bool:
        return self.is_written or bool(self.first or self.last)

    def run(self, actor: Formula) -> Steps:
        return (call(self.routine, actor),) if self.is_used else ()
