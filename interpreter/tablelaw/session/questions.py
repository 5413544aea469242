"""What a fight can be waiting for."""

from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from tablelaw.formulas.tree import Formula
from tablelaw.formulas.types import NOBODY, YES_NO
from tablelaw.program import steps
from tablelaw.run.context import Context
from tablelaw.run.pools import Pool
from tablelaw.run.recorder import Recorder
from tablelaw.session.entries import Acted, Chose, Continued, Reply, Rolled


@dataclass(frozen=True)
class _Question:
    kind: ClassVar[str]
    reply: ClassVar[type[Reply]]
    name: str
    who: int
    during: str
    """The heading of the action that is under way, if one is."""


@dataclass(frozen=True)
class WhatAction(_Question):
    kind = "action"
    reply = Acted
    usual_action: str
    usual_target: int


@dataclass(frozen=True)
class WhatRoll(_Question):
    kind = "roll"
    reply = Rolled
    step: steps.Roll
    pool: Pool


@dataclass(frozen=True)
class WhatChoice(_Question):
    kind = "choice"
    reply = Chose
    text: str
    default: str
    answers: tuple[str, ...]
    """Empty when the answer is a number."""
    minimum: str
    maximum: str


@dataclass(frozen=True)
class NextTurn(_Question):
    """Rules with no `act` step wait here, or their whole fight would pass in one go."""

    kind = "turn"
    reply = Continued


Question: TypeAlias = WhatAction | WhatRoll | WhatChoice | NextTurn


def question_at(step: steps.Step | None, during: str, recorder: Recorder, at: Context) -> Question:
    prepared = recorder.prepared

    def value(formula: Formula) -> int:
        return int(prepared.evaluator.compiled(formula)(at))

    def shown(formula: Formula | None) -> str:
        return recorder.text((formula,), at) if formula else ""

    match step:
        case steps.Act(actor=actor, action=action, target=target):
            return WhatAction(shown(actor), value(actor), during, shown(action), value(target))
        case steps.Roll(name=roll, by=by):
            (pool,), _ = prepared.dice.pools(step, at)
            return WhatRoll(roll.name, value(by), during, step, pool)
        case steps.Choose(name=name, by=by):
            text, default = recorder.text(step.question, at), shown(step.default)
            answers = _allowed_answers(step, default, recorder, at)
            bounds = shown(step.minimum), shown(step.maximum)
            return WhatChoice(name, value(by), during, text, default, answers, *bounds)
    return NextTurn(prepared.program.fight.clock.unit, NOBODY, during)


def _allowed_answers(
    step: steps.Choose, default: str, recorder: Recorder, at: Context
) -> tuple[str, ...]:
    vocabulary, of_type = recorder.prepared.vocabulary, step.answer.type
    codes = {name: vocabulary.code(name, of_type) for name in vocabulary.choices(of_type)}
    if of_type is YES_NO:
        codes = {"yes": True, "no": False}
    is_allowed = recorder.prepared.evaluator.compiled(step.allowed)
    allowed = [name for name, code in codes.items() if is_allowed(at.binding(step.answer, code))]
    return tuple(dict.fromkeys([*allowed, default])) if codes else ()
