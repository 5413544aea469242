"""What people supply in place of chance and defaults: real dice, and choices."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeAlias

from tablelaw.columns import Column, distinct, smaller
from tablelaw.faults import Fault, Faults, Place
from tablelaw.names import Names, fold
from tablelaw.program.model import Program, every_step
from tablelaw.program.naming import look_up
from tablelaw.program.steps import Act, Choose, Roll
from tablelaw.read.nodes import Mapping, Scalar
from tablelaw.run.chance import RollResult
from tablelaw.run.context import Context
from tablelaw.run.distributions import Distributions
from tablelaw.run.pools import Pool
from tablelaw.run.state import WHOLE_FIGHT
from tablelaw.run.typed_dice import TypedFaces as TypedFaces
from tablelaw.run.typed_dice import from_faces, from_score
from tablelaw.run.worlds import Worlds


@dataclass(frozen=True)
class Decision:
    """The answer to an `act` step. What is left out falls to the rules' default."""

    action: Scalar | None
    target: Scalar | None
    place: Place
    options: Mapping | None = None


Answer: TypeAlias = Scalar | TypedFaces | Decision
"""A scalar is a roll's score, or the answer to a choice."""
AskingStep: TypeAlias = Roll | Choose | Act


class Answers:
    """Answers given beforehand, each used when its roll or choice next comes up."""

    def __init__(
        self,
        program: Program,
        rolls: Iterable[tuple[Scalar, Scalar | TypedFaces]] = (),
        choices: Iterable[tuple[Scalar, Scalar]] = (),
    ) -> None:
        self._warnings = Faults()
        self._queues: dict[tuple[str, str], list[Answer]] = {}
        self._used: set[tuple[tuple[str, str], int]] = set()
        for name, roll in rolls:
            key = ("roll", fold(look_up(name, program.rolls, "roll").name))
            self._queues.setdefault(key, []).append(roll)
        if choices := list(choices):
            self._queue_choices(program, choices)

    def _queue_choices(self, program: Program, choices: list[tuple[Scalar, Scalar]]) -> None:
        decisions: dict[str, list[Scalar]] = {"action": [], "target": []}
        known = Names((name, name) for name in [*_choice_names(program), *decisions])
        for name, answer in choices:
            if (found := look_up(name, known, "choice")) in decisions:
                decisions[found].append(answer)
            else:
                self._queues.setdefault(("choice", fold(found)), []).append(answer)
        for action, target in zip_longest(*decisions.values()):
            decision = Decision(action, target, (action or target).place)
            self._queues.setdefault(("choice", "action"), []).append(decision)

    def to(self, question: AskingStep, context: Context) -> Sequence[tuple[Column, Answer | None]]:
        """Each answer, with the worlds that it is for. None leaves it to chance or the default."""
        key = question_key(question)
        if (queue := self._queues.get(key)) is None:
            return [(True, None)]
        worlds, state = context.worlds, context.state
        asked = smaller(state.read(worlds, key, WHOLE_FIGHT), len(queue))
        state.write(worlds, key, WHOLE_FIGHT, asked + 1)
        self._used.update((key, index) for index in distinct(asked))
        return [(asked == index, [*queue, None][index]) for index in distinct(asked)]

    def leaves_out(self, loop: Worlds, who: Column) -> bool:
        """Whether a correction has taken someone out of a `for_each` that is under way."""
        return False

    def finish(self) -> tuple[Fault, ...]:
        """The warnings, with one for each answer that was never used."""
        for key, queue in self._queues.items():
            for index, answer in enumerate(queue):
                if (key, index) not in self._used:
                    self._warnings.warn(answer.place, f"This {key[0]} never came up.")
        return tuple(self._warnings)

    def rolled(
        self, answer: Answer, pools: Sequence[Pool], which: Column, known: Distributions
    ) -> RollResult:
        if isinstance(answer, TypedFaces):
            return from_faces(answer, pools[which], self._warnings)
        assert isinstance(answer, Scalar)
        return from_score(answer, pools[which], known, self._warnings)


def question_key(question: AskingStep) -> tuple[str, str]:
    if isinstance(question, Roll):
        return "roll", fold(question.name.name)
    return "choice", fold(question.name) if isinstance(question, Choose) else "action"


def _choice_names(program: Program) -> list[str]:
    return [step.name for step in every_step(program) if isinstance(step, Choose)]
