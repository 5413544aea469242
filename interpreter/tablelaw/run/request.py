"""What was asked for, before it is held against any one set of rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tablelaw.faults import TablelawError
from tablelaw.program.model import Program
from tablelaw.read.nodes import Scalar
from tablelaw.run.answers import Answers, RollAnswer
from tablelaw.run.play import Move, plan_move
from tablelaw.run.prepared import PreparedEncounter


@dataclass(frozen=True)
class Request:
    """What is left out falls to the rules' defaults, or to the dice."""

    action: Scalar | None = None
    actor: Scalar | None = None
    target: Scalar | None = None
    rolls: tuple[tuple[Scalar, RollAnswer], ...] = ()
    choices: tuple[tuple[Scalar, Scalar], ...] = ()

    def move(self, prepared: PreparedEncounter) -> Move:
        return plan_move(prepared, self.action, self.actor, self.target)

    def answers(self, program: Program) -> Answers:
        return Answers(program, self.rolls, self.choices)

    def among(self, programs: Sequence[Program], program: Program) -> "Request":
        """Without the rolls and choices that only the other programs have."""

        def is_kept(alone: Request) -> bool:
            return alone._suits(program) or not any(map(alone._suits, programs))

        rolls = tuple(it for it in self.rolls if is_kept(Request(rolls=(it,))))
        choices = tuple(it for it in self.choices if is_kept(Request(choices=(it,))))
        return replace(self, rolls=rolls, choices=choices)

    def _suits(self, program: Program) -> bool:
        try:
            self.answers(program)
        except TablelawError:
            return False
        return True


NOTHING_SPECIAL = Request()
