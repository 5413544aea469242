"""What people supply in place of chance and defaults: real dice, and choices."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import zip_longest
from typing import TypeAlias

from tablelaw.columns import Column, distinct, smaller
from tablelaw.faults import NOWHERE, Fault, Faults, Place
from tablelaw.formulas.tree import Value
from tablelaw.names import Names, fold
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.fields import Field
from tablelaw.program.model import Program, every_step
from tablelaw.program.naming import look_up
from tablelaw.program.steps import Act, Choose, Roll, Routine
from tablelaw.read.nodes import Mapping, Scalar
from tablelaw.run.chance import RollResult
from tablelaw.run.context import Context
from tablelaw.run.distributions import Distributions
from tablelaw.run.pools import Pool
from tablelaw.run.state import WHOLE_FIGHT
from tablelaw.run.typed_dice import from_faces, from_score
from tablelaw.run.worlds import Worlds


@dataclass(frozen=True)
class Answer:
    """From a flag, an example, a study or the table. Its values stay as the text that was typed."""

    name: str
    """That of the roll or the choice, or of the character who acts."""
    _: KW_ONLY
    automatic: bool = False
    """Whether it was left to the dice or the rules."""
    place: Place = field(default=NOWHERE, compare=False, repr=False)

    def located(self, text: str) -> Scalar:
        return Scalar(text, self.place)


@dataclass(frozen=True)
class ActionAnswer(Answer):
    """What is left empty falls to the rules' default."""

    action: str = ""
    target: str = ""
    options: dict[str, str] = field(default_factory=dict)
    target_place: Place | None = field(default=None, compare=False, repr=False, kw_only=True)

    def action_in(self, program: Program) -> Routine | None:
        return (
            look_up(self.located(self.action), program.actions, "action") if self.action else None
        )

    def target_in(self, encounter: CheckedEncounter) -> int | None:
        name = Scalar(self.target, self.target_place or self.place)
        return encounter.index_of(name) if self.target else None

    def options_for(self, action: Routine, encounter: CheckedEncounter) -> dict[Field, Value]:
        chosen = tuple(
            (self.located(name), self.located(text)) for name, text in self.options.items()
        )
        return encounter.options_for(action, Mapping(chosen, self.place) if chosen else None)


@dataclass(frozen=True)
class RollAnswer(Answer):
    """The score counts if there is one, and otherwise the faces."""

    faces: str = ""
    score: str = ""

    @staticmethod
    def showing(name: str, faces: Iterable[str], place: Place) -> "RollAnswer":
        """Spaces part the faces, so those inside one are closed up."""
        closed_up = ("+".join("_".join(part.split()) for part in face.split("+")) for face in faces)
        return RollAnswer(name, " ".join(closed_up), place=place)


@dataclass(frozen=True)
class ChoiceAnswer(Answer):
    answer: str = ""


AskingStep: TypeAlias = Roll | Choose | Act


class Answers:
    """Answers given beforehand, each used when its roll or choice next comes up."""

    def __init__(
        self,
        program: Program,
        rolls: Iterable[tuple[Scalar, RollAnswer]] = (),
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
                self._queues.setdefault(("choice", fold(found)), []).append(
                    ChoiceAnswer(found, answer.text, place=answer.place)
                )
        for action, target in zip_longest(*decisions.values()):
            decision = ActionAnswer(
                "", action.text if action else "", place=(action or target).place
            )
            if target:
                decision = replace(decision, target=target.text, target_place=target.place)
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
        assert isinstance(answer, RollAnswer)
        if not answer.score:
            return from_faces(answer.located(answer.faces), pools[which], self._warnings)
        return from_score(answer.located(answer.score), pools[which], known, self._warnings)


def question_key(question: AskingStep) -> tuple[str, str]:
    if isinstance(question, Roll):
        return "roll", fold(question.name.name)
    return "choice", fold(question.name) if isinstance(question, Choose) else "action"


def _choice_names(program: Program) -> list[str]:
    return [step.name for step in every_step(program) if isinstance(step, Choose)]
