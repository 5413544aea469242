"""The two things that can be run: one action by itself, and a fight turn by turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tablelaw import limits
from tablelaw.engine.run.answers import Answers, RollAnswer
from tablelaw.engine.run.interpreter import Interpreter
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.worlds import Worlds
from tablelaw.faults import TablelawError, error
from tablelaw.language.formulas.tree import Value
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.naming import look_up
from tablelaw.language.program.steps import Routine
from tablelaw.language.reading.nodes import Scalar


@dataclass(frozen=True)
class Move:
    action: Routine
    actor: int
    target: int
    options: dict[Field, Value]

    def names(self, prepared: PreparedEncounter) -> tuple[str, str, str | None]:
        """Of the action, the actor and the target."""
        everyone = prepared.vocabulary.characters
        target = None if self.target == NOBODY else everyone[self.target]
        return self.action.name, everyone[self.actor], target


def plan_move(
    prepared: PreparedEncounter, action: Scalar | None, actor: Scalar | None, target: Scalar | None
) -> Move:
    """By default the main action, by the first character, on the first fit target."""
    encounter = prepared.encounter
    program = prepared.program
    routine = look_up(action, program.actions, "action") if action else program.main_action
    who = encounter.index_of(actor) if actor else 0
    whom = encounter.index_of(target) if target else NOBODY
    if routine.targets == "nobody":
        whom = NOBODY
    elif target is None:
        whom = Snapshot.at_start(prepared).targets_for(routine, who)[0]
    return Move(routine, who, whom, encounter.options_for(routine))


def act_alone(interpreter: Interpreter, move: Move, worlds: Worlds) -> None:
    interpreter.perform(interpreter.prepared.program.fight.alone, worlds, move.actor)
    interpreter.perform(move.action, worlds, move.actor, move.target, dict(move.options))


def turns(prepared: PreparedEncounter) -> Iterator[Routine]:
    """The set-up, and then turn after turn. The caller stops when the fight has ended."""
    fight = prepared.program.fight
    most = limits.turns_in_a_fight(prepared.size)
    yield fight.setup
    for _ in range(most):
        yield fight.turn
    raise error(
        fight.turn.place,
        f"The fight is still going after {most:,} runs of 'turn'. Make sure that it reaches an "
        "'end' step, such as a stalemate after so many rounds.",
    )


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

        rolls = tuple(roll for roll in self.rolls if is_kept(Request(rolls=(roll,))))
        choices = tuple(choice for choice in self.choices if is_kept(Request(choices=(choice,))))
        return replace(self, rolls=rolls, choices=choices)

    def _suits(self, program: Program) -> bool:
        try:
            self.answers(program)
        except TablelawError:
            return False
        return True


NOTHING_SPECIAL = Request()
