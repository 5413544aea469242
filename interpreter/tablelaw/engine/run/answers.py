"""What people supply in place of chance and defaults: real dice, and choices."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from itertools import zip_longest
from typing import TypeAlias

from tablelaw.columns import Column, distinct, smaller
from tablelaw.engine.dice.distributions import Distributions, TooManyOutcomesError
from tablelaw.engine.dice.pools import Faces, Outcome, Pool, ThrownDie
from tablelaw.engine.run.chance import RollResult
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.state import WHOLE_FIGHT
from tablelaw.engine.run.worlds import Worlds
from tablelaw.faults import NOWHERE, Fault, Faults, Place, error
from tablelaw.language.formulas.tree import Value
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program, every_step
from tablelaw.language.program.naming import look_up
from tablelaw.language.program.steps import Act, Choose, Roll, Routine
from tablelaw.language.reading.nodes import Mapping, Scalar
from tablelaw.language.reading.scalars import bare, number_in, whole_number
from tablelaw.names import Names, counted, fold, listed

_FACE = re.compile(r"[^\s,]+")
_MOST_FACES_LISTED = 20
_TOP_FACE_IS_ZERO = (10, 100)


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
        worlds = context.worlds
        state = context.state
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

    def rolled(self, answer: Answer, pool: Pool, known: Distributions) -> RollResult:
        assert isinstance(answer, RollAnswer)
        if not answer.score:
            return from_faces(answer.located(answer.faces), pool, self._warnings)
        return from_score(answer.located(answer.score), pool, known, self._warnings)


def question_key(question: AskingStep) -> tuple[str, str]:
    if isinstance(question, Roll):
        return "roll", fold(question.name.name)
    return "choice", fold(question.name) if isinstance(question, Choose) else "action"


def _choice_names(program: Program) -> list[str]:
    return [step.name for step in every_step(program) if isinstance(step, Choose)]


def from_faces(typed: Scalar, pool: Pool, warnings: Faults) -> RollResult:
    given = [Scalar(face[0], typed.place_at(face.start())) for face in _FACE.finditer(typed.text)]
    if pool.is_plain and len(given) != pool.dice:
        for written in given if len(pool.kinds) == 1 else ():
            _side_showing(written, pool.kinds[0])  # A slip in a face may be what spoils the count.
        needed = f"{counted(pool.dice, 'face')}, not {len(given)}"
        raise error(typed.place, f"This roll is {pool}, so it needs {needed}.")
    unused = list(reversed(given))
    shown = list[int | str]()

    def next_side(faces: Faces) -> int:
        if not unused:
            advice = "Type each die's rerolls and explosions straight after it."
            raise error(typed.place, f"This roll of {pool} needs more faces. {advice}")
        side = _side_showing(unused.pop(), faces)
        shown.append(faces.written[side])
        return side

    outcome, kept = pool.throw(next_side)
    if unused:
        warnings.warn(unused[-1].place, "The roll ends before this face.")
        last_kind, _ = pool.handfuls[-1]
        shown += (
            last_kind.written[_side_showing(scalar, last_kind)] for scalar in reversed(unused)
        )
    return RollResult(outcome, tuple(shown), kept)


def from_score(written: Scalar, pool: Pool, known: Distributions, warnings: Faults) -> RollResult:
    score = whole_number(written, "A score")
    outcome = _outcome_with_fewest_counts(score, pool, known)
    if outcome is None:
        raise error(written.place, f"A roll of {pool} cannot score {score}.")
    if len(outcome) > 1:
        warnings.warn(
            written.place,
            "The rules count single faces of this roll, which a score does not show. As few "
            "as possible were taken to show; give the faces to be exact.",
        )
    return RollResult(outcome, None, _only_dice_that_score(score, pool))


def _side_showing(written: Scalar, faces: Faces) -> int:
    if not faces.listed:
        number = whole_number(written, "A face")
        if number == 0 and faces.sides in _TOP_FACE_IS_ZERO:
            number = faces.sides
        if not 1 <= number <= faces.sides:
            raise error(written.place, f"A d{faces.sides} cannot show {number}.")
        return number - 1
    parts = [Scalar(part, written.place) for part in bare(written).split("+") if part.strip()]
    numbers = [number for number in map(number_in, parts) if number is not None] or [Fraction(0)]
    symbols = sorted(fold(part.text) for part in parts if number_in(part) is None)
    for side, face in enumerate(faces.listed):
        if numbers == [face.number] and symbols == sorted(map(fold, face.symbols)):
            return side
    choices = list(map(str, dict.fromkeys(faces.written)))
    advice = f" Use {listed(choices, 'or')}." if len(choices) <= _MOST_FACES_LISTED else ""
    raise error(written.place, f"A {faces.name} die cannot show '{written.text[:60]}'.{advice}")


def _outcome_with_fewest_counts(score: int, pool: Pool, known: Distributions) -> Outcome | None:
    scores = [outcome[0] for faces in pool.kinds for outcome in faces.outcomes]
    explodes = any(any(faces.explodes) for faces in pool.kinds) and pool.keep > 0
    try:
        outcomes = known.of(pool).outcomes
    except TooManyOutcomesError:
        is_possible = explodes or pool.keep * min(scores) <= score <= pool.keep * max(scores)
    else:
        if len(matching := outcomes[outcomes[:, 0] == score]):
            return tuple(matching[0].tolist())
        # The chances of an exploding die are cut off, but its scores go on.
        is_possible = explodes and score > outcomes[-1, 0]
    return (score, *pool.nothing[1:]) if is_possible else None


def _only_dice_that_score(score: int, pool: Pool) -> list[ThrownDie] | None:
    """None if the score leaves the kept dice in doubt."""
    if pool.keep == 0:
        return []
    if pool.keep > 1 or any(any(faces.explodes) for faces in pool.kinds):
        return None
    dice = {
        faces.die_showing([side])
        for faces in pool.kinds
        for side in range(faces.sides)
        if faces.outcomes[side][0] == score and not faces.rerolls[side]
    }
    return list(dice) if len(dice) == 1 else None
