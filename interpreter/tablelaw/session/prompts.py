"""A step that is waiting for its answer, in the interpreter's terms.

One is made at every question, even while a save is played again, so it holds only what is quick
to find. `questions.py` works out the rest for the one that is put to a person.
"""

from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from tablelaw.formulas.tree import Formula, Value
from tablelaw.formulas.types import NOBODY, YES_NO
from tablelaw.program import steps
from tablelaw.run.context import Context
from tablelaw.run.pools import Pool
from tablelaw.run.prepared import PreparedEncounter


@dataclass(frozen=True)
class _Prompt:
    kind: ClassVar[str]
    name: str
    who: int
    during: str
    """The heading of the action that is under way, if one is."""

    @property
    def is_forced(self) -> bool:
        """Whether a person could have no say in it."""
        return False


@dataclass(frozen=True)
class ActionPrompt(_Prompt):
    kind = "action"
    usual_action: steps.Routine
    usual_target: int


@dataclass(frozen=True)
class RollPrompt(_Prompt):
    kind = "roll"
    step: steps.Roll
    pool: Pool

    @property
    def is_forced(self) -> bool:
        return self.step.by_the_rules or not self.pool.dice


@dataclass(frozen=True)
class ChoicePrompt(_Prompt):
    kind = "choice"
    step: steps.Choose
    context: Context
    default: str
    answers: dict[str, Value]
    """Those that are allowed, and the default. Empty when the answer is a number."""

    @property
    def is_forced(self) -> bool:
        return len(self.answers) == 1


@dataclass(frozen=True)
class TurnPrompt(_Prompt):
    """Rules with no `act` step wait here, or their whole fight would pass in one go."""

    kind = "turn"


Prompt: TypeAlias = ActionPrompt | RollPrompt | ChoicePrompt | TurnPrompt


def prompt_at(
    step: steps.Step | None, during: str, prepared: PreparedEncounter, at: Context
) -> Prompt:
    def value(formula: Formula) -> int:
        return int(prepared.evaluator.compiled(formula)(at))

    def shown(formula: Formula) -> str:
        return prepared.evaluator.text((formula,), at)

    match step:
        case steps.Act(actor=actor, action=action, target=target):
            usual = prepared.program.actions[shown(action)]
            return ActionPrompt(shown(actor), value(actor), during, usual, value(target))
        case steps.Roll(name=roll, by=by):
            (pool,), _ = prepared.dice.pools(step, at)
            return RollPrompt(roll.name, value(by), during, step, pool)
        case steps.Choose(name=name, by=by, default=default):
            answers = _allowed_answers(step, prepared, at)
            if answers or prepared.vocabulary.choices(step.answer.type):
                answers.setdefault(shown(default), value(default))
            return ChoicePrompt(name, value(by), during, step, at, shown(default), answers)
    return TurnPrompt(prepared.program.fight.clock.unit, NOBODY, during)


def _allowed_answers(
    step: steps.Choose, prepared: PreparedEncounter, at: Context
) -> dict[str, Value]:
    vocabulary, of_type = prepared.vocabulary, step.answer.type
    codes = {name: vocabulary.code(name, of_type) for name in vocabulary.choices(of_type)}
    if of_type is YES_NO:
        codes = {"yes": True, "no": False}
    is_allowed = prepared.evaluator.compiled(step.allowed)
    return {
        name: code
        for name, code in codes.items()
        if code is not None and is_allowed(at.binding(step.answer, code))
    }
