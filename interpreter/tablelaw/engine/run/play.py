"""The two things that can be run: one action by itself, and a fight turn by turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tablelaw import limits
from tablelaw.columns import Column
from tablelaw.engine.run.answers import Answers, RollAnswer
from tablelaw.engine.run.interpreter import Interpreter
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.state import FightState, GridState
from tablelaw.engine.run.worlds import Worlds
from tablelaw.faults import TablelawError, error
from tablelaw.language.formulas.tree import SELF, Formula, Value
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.naming import look_up
from tablelaw.language.program.steps import Routine
from tablelaw.language.program.vocabulary import Plain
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
        whom = targets_for(routine, who, prepared, GridState(prepared.starting_cells()))[0]
    return Move(routine, who, whom, encounter.options_for(routine))


def targets_for(
    action: Routine, actor: int, prepared: PreparedEncounter, state: FightState
) -> list[int]:
    """In listed order, but with those who are out, and then the actor, last."""
    assert action.can_target
    evaluator = prepared.evaluator
    context = evaluator.context(Worlds(1), state).binding(ACTOR, actor)
    fits = evaluator.compiled(action.can_target)(context.binding(TARGET, evaluator.everyone))
    fit = np.flatnonzero(np.broadcast_to(fits, (prepared.size, 1))).tolist()
    out = prepared.program.fight.out
    return sorted(fit, key=lambda who: (who == actor, about(who, out, prepared, state)))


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


def about(who: int, formula: Formula, prepared: PreparedEncounter, state: FightState) -> Column:
    """A formula about one character, in a single fight."""
    return prepared.evaluator.compiled(formula)(
        prepared.evaluator.context(Worlds(1), state).binding(SELF, who)
    )


def state_of_everyone(
    prepared: PreparedEncounter, state: FightState
) -> dict[str, dict[str, Plain]]:
    fields = prepared.program.fields_in("state")
    plain = prepared.vocabulary.plain
    return {
        character.name: {
            **{
                field.name: plain(state.read(Worlds(1), field, who), field.type) for field in fields
            },
            "out": bool(about(who, prepared.program.fight.out, prepared, state)),
        }
        for who, character in enumerate(prepared.encounter.characters)
    }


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
