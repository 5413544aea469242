"""The two things that can be run: one action by itself, and a fight turn by turn."""

from collections.abc import Iterator
from dataclasses import dataclass

from tablelaw import limits
from tablelaw.faults import error
from tablelaw.formulas.tree import NOBODY, SELF, Formula, Value
from tablelaw.read.nodes import Scalar
from tablelaw.rules.naming import look_up
from tablelaw.rules.program import Field, Routine
from tablelaw.rules.vocabulary import Plain
from tablelaw.run.cast import Cast
from tablelaw.run.columns import Column
from tablelaw.run.interpreter import Interpreter
from tablelaw.run.state import FightStates, State
from tablelaw.run.worlds import Worlds


@dataclass(frozen=True)
class Move:
    action: Routine
    actor: int
    target: int
    options: dict[Field, Value]

    def names(self, cast: Cast) -> tuple[str, str, str | None]:
        """Of the action, the actor and the target."""
        everyone = cast.vocabulary.characters
        target = None if self.target == NOBODY else everyone[self.target]
        return self.action.name, everyone[self.actor], target


def plan_move(
    cast: Cast, action: Scalar | None, actor: Scalar | None, target: Scalar | None
) -> Move:
    """By default the main action, by the first character, on the first fit target."""
    encounter, program = cast.encounter, cast.program
    routine = look_up(action, program.actions, "action") if action else program.main_action
    who = encounter.index_of(actor) if actor else 0
    whom = encounter.index_of(target) if target else NOBODY
    if routine.targets == "nobody":
        whom = NOBODY
    elif target is None:
        whom = targets_for(routine, who, cast, FightStates(cast.starting_cells()))[0]
    return Move(routine, who, whom, encounter.options_for(routine))


def targets_for(action: Routine, actor: int, cast: Cast, state: State) -> list[int]:
    """In listed order, but with those who are out, and then the actor, last."""
    characters = cast.encounter.characters
    fit = [
        index
        for index, character in enumerate(characters)
        if action.targets == "anyone"
        or (character.side == characters[actor].side) == (action.targets == "ally")
    ]
    out = cast.program.fight.out
    return sorted(fit, key=lambda who: (who == actor, about(who, out, cast, state)))


def act_alone(interpreter: Interpreter, move: Move, worlds: Worlds) -> None:
    interpreter.perform(interpreter.cast.program.fight.alone, worlds, move.actor)
    interpreter.perform(move.action, worlds, move.actor, move.target, dict(move.options))


def turns(cast: Cast) -> Iterator[Routine]:
    """The set-up, and then turn after turn. The caller stops when the fight has ended."""
    fight, most = cast.program.fight, limits.turns_in_a_fight(cast.size)
    yield fight.setup
    for _ in range(most):
        yield fight.turn
    raise error(
        fight.turn.place,
        f"The fight is still going after {most:,} runs of 'turn'. Make sure that it reaches an "
        "'end' step, such as a stalemate after so many rounds.",
    )


def about(who: int, formula: Formula, cast: Cast, state: State) -> Column:
    """A formula about one character, in a single fight."""
    return cast.compiled(formula)(cast.context(Worlds(1), state).binding(SELF, who))


def state_of_everyone(cast: Cast, state: State) -> dict[str, dict[str, Plain]]:
    fields, plain = cast.program.fields_in("state"), cast.vocabulary.plain
    return {
        character.name: {
            **{it.name: plain(state.read(Worlds(1), it, who), it.type) for it in fields},
            "out": bool(about(who, cast.program.fight.out, cast, state)),
        }
        for who, character in enumerate(cast.encounter.characters)
    }
