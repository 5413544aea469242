"""The two things that can be run: one action by itself, and a fight turn by turn."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tablelaw import limits
from tablelaw.columns import Column
from tablelaw.faults import error
from tablelaw.formulas.tree import SELF, Formula, Value
from tablelaw.formulas.types import NOBODY
from tablelaw.program.fields import ACTOR, TARGET, Field
from tablelaw.program.naming import look_up
from tablelaw.program.steps import Routine
from tablelaw.program.vocabulary import Plain
from tablelaw.read.nodes import Scalar
from tablelaw.run.interpreter import Interpreter
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.state import FightState, GridState
from tablelaw.run.worlds import Worlds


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
    encounter, program = prepared.encounter, prepared.program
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
    fight, most = prepared.program.fight, limits.turns_in_a_fight(prepared.size)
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
    fields, plain = prepared.program.fields_in("state"), prepared.vocabulary.plain
    return {
        character.name: {
            **{it.name: plain(state.read(Worlds(1), it, who), it.type) for it in fields},
            "out": bool(about(who, prepared.program.fight.out, prepared, state)),
        }
        for who, character in enumerate(prepared.encounter.characters)
    }
