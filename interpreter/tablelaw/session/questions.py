"""What a fight can be waiting for.

A prompt is the step that waits, in the interpreter's terms. One is made at every question, even
while a save is played again, so it holds only what is quick to find. A question is the prompt with
all that a person needs in order to answer, and is made only for the one that is put to them.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar, TypeAlias, assert_never

from tablelaw.engine.dice.pools import Pool
from tablelaw.engine.run.answers import ActionAnswer, ChoiceAnswer, RollAnswer
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.evaluate import Evaluator
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.worlds import Worlds
from tablelaw.faults import NOWHERE, TablelawError, error
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Formula, Value
from tablelaw.language.formulas.types import CHARACTER, NOBODY, SIDE, YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.fields import TARGET, Field
from tablelaw.language.program.steps import Routine
from tablelaw.names import spoken
from tablelaw.session.board import as_read, fate_of, health_of
from tablelaw.session.entries import Reply
from tablelaw.session.forms import FormField, Offer, at_its_default, holding
from tablelaw.session.waiting import Horizon


@dataclass(frozen=True, kw_only=True)
class Question:
    kind: ClassVar[str]
    name: str
    """That of the roll or the choice, or of the character who acts."""
    who: str | None
    """The character who is asked, or the side if it acts as one."""
    text: str
    during: str
    """The heading of the action that is under way, if one is."""
    about: str = ""
    """The roll that a choice comes before or after."""


@dataclass(frozen=True)
class ActionOffer:
    name: str
    about: str
    targets: tuple[Offer, ...]
    """The rules' own pick comes first. Empty if there is nothing to pick."""
    options: tuple[FormField, ...]
    results: tuple[str, ...]
    """What its odds describe."""
    titles: dict[str, str]
    """How each of those is headed."""
    title: str = ""
    """Empty unless the rules give it one."""


@dataclass(frozen=True, kw_only=True)
class ActionQuestion(Question):
    kind = "action"
    actions: tuple[ActionOffer, ...]
    usual_action: str
    earlier: ActionAnswer | None
    """What was answered before an undo or an amendment. The others have this too."""


@dataclass(frozen=True, kw_only=True)
class RollQuestion(Question):
    kind = "roll"
    dice: str
    """Such as "8d10"."""
    advice: str
    """How to type the faces."""
    is_numbered: bool
    needs_faces: bool
    """Whether the rules look at single faces, so that a score is not exact."""
    earlier: RollAnswer | None


@dataclass(frozen=True, kw_only=True)
class ChoiceQuestion(Question):
    kind = "choice"
    answers: tuple[Offer, ...]
    """Empty when the answer is a number."""
    default: str
    minimum: int | None
    maximum: int | None
    earlier: ChoiceAnswer | None


@dataclass(frozen=True, kw_only=True)
class TurnQuestion(Question):
    """Rules with no `act` step wait before each turn."""

    kind = "turn"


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
    """As the rules picked, which is what an entry with no target means in any record."""
    new_target: str = ""
    """In their place, if the GM has put them out while this waited."""

    def since(self, before: Snapshot, now: Snapshot) -> "ActionPrompt":
        usual = self.usual_target
        if self.usual_action.targets != "enemy" or not 0 <= usual < before.prepared.size:
            return self
        if before.is_out(usual) or not now.is_out(usual):
            return self
        another = now.aim(self.usual_action, self.who, NOBODY)
        return replace(self, new_target=_name(another, now) or "")

    def default_target(self, now: Snapshot) -> int:
        everyone = now.prepared.vocabulary.characters
        return everyone.index(self.new_target) if self.new_target else self.usual_target

    def target_for(self, action: Routine, now: Snapshot) -> str:
        """For an answer that names nobody. It is empty if the usual target will do."""
        if action.targets == "nobody":
            return ""
        aimed = self.default_target(now)
        if action is not self.usual_action:
            aimed = now.aim(action, self.who, aimed)
        return "" if aimed == self.usual_target else _name(aimed, now) or ""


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
    evaluator: Evaluator
    about: str

    @property
    def is_forced(self) -> bool:
        return len(self.answers) == 1

    @property
    def text(self) -> str:
        return self.evaluator.text(self.step.question, self.context)

    @property
    def offered(self) -> list[str]:
        """The answers that are worth putting to a person."""
        return [name for name in self.answers if self._is_offered(name)] or list(self.answers)

    def _is_offered(self, name: str) -> bool:
        with suppress(TablelawError):  # A fault in this must not stop the fight.
            if offered := self.step.display.offered:
                at = self.context.binding(self.step.answer, self.answers[name])
                return bool(self.evaluator.compiled(offered)(at))
        return True


@dataclass(frozen=True)
class TurnPrompt(_Prompt):
    """Rules with no `act` step wait here, or their whole fight would pass in one go."""

    kind = "turn"


Prompt: TypeAlias = ActionPrompt | RollPrompt | ChoicePrompt | TurnPrompt


@dataclass(frozen=True)
class OpenQuestion:
    prompt: Prompt
    horizon: Horizon
    worlds: Worlds


def prompt_at(
    step: steps.Step | None, during: str, about: str, prepared: PreparedEncounter, at: Context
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
            asked = step, at, shown(default), answers, prepared.evaluator, about
            return ChoicePrompt(name, value(by), during, *asked)
    return TurnPrompt(prepared.program.fight.clock.unit, NOBODY, during)


def _allowed_answers(
    step: steps.Choose, prepared: PreparedEncounter, at: Context
) -> dict[str, Value]:
    vocabulary = prepared.vocabulary
    of_type = step.answer.type
    codes = {name: vocabulary.code(name, of_type) for name in vocabulary.choices(of_type)}
    if of_type is YES_NO:
        codes = {"yes": True, "no": False}
    is_allowed = prepared.evaluator.compiled(step.allowed)
    return {
        name: code
        for name, code in codes.items()
        if code is not None and is_allowed(at.binding(step.answer, code))
    }


def question_for(prompt: Prompt, now: Snapshot, earlier: Reply | None) -> Question:
    match prompt:
        case ActionPrompt():
            return _action(prompt, now, earlier if isinstance(earlier, ActionAnswer) else None)
        case RollPrompt():
            return _roll(prompt, now, earlier if isinstance(earlier, RollAnswer) else None)
        case ChoicePrompt():
            return _choice(prompt, now, earlier if isinstance(earlier, ChoiceAnswer) else None)
        case TurnPrompt():
            return TurnQuestion(name=prompt.name, who=None, text="Ready to go on", during="")
        case _:
            assert_never(prompt)


def refuse_own_enemy(plan: ActionAnswer, prompt: ActionPrompt, now: Snapshot) -> None:
    """A GM may have reason to name someone who is not on offer, but not the actor."""
    action = now.prepared.program.actions.get(plan.action, prompt.usual_action)
    aimed: list[tuple[Routine | None, str]] = [(action, plan.target)]
    aimed += (
        (_aimed_by(option, action), plan.options.get(option.name, "")) for option in action.options
    )
    for aiming, name in aimed:
        is_actor = name and now.prepared.vocabulary.code(name, CHARACTER) == prompt.who
        if aiming and aiming.targets == "enemy" and is_actor:
            raise error(NOWHERE, f"{prompt.name} cannot be their own enemy. Pick another target.")


def _name(who: int, now: Snapshot) -> str | None:
    return None if who == NOBODY else now.prepared.vocabulary.characters[who]


def _action(prompt: ActionPrompt, now: Snapshot, earlier: ActionAnswer | None) -> ActionQuestion:
    who = prompt.name
    text = f"{prompt.name} acts"
    if prompt.usual_action.whole_sides:
        who = now.side_name(prompt.who)
        text = f"{who[:1].upper()}{who[1:]} to act"
    offered = (
        action
        for action in now.prepared.program.actions.values()
        if _is_offered(action, prompt, now)
    )
    return ActionQuestion(
        name=prompt.name,
        who=who,
        text=text,
        during=prompt.during,
        actions=tuple(_offer(action, prompt, now) for action in offered),
        usual_action=prompt.usual_action.name,
        earlier=earlier,
    )


def _is_offered(action: Routine, prompt: ActionPrompt, now: Snapshot) -> bool:
    with suppress(TablelawError):
        if action is prompt.usual_action:
            return not action.possible or bool(now.value(action.possible, prompt.who))
        return now.offers(action, prompt.who)
    return True


def _offer(action: Routine, prompt: ActionPrompt, now: Snapshot) -> ActionOffer:
    options = tuple(_option(option, action, prompt, now) for option in action.options)
    wording = now.prepared.program.for_players
    titles = {each.name: wording.of(each).title or spoken(each.name) for each in action.results}
    targets = _targets(action, prompt, now)
    title = wording.of(action).title
    return ActionOffer(action.name, action.about, targets, options, tuple(titles), titles, title)


def _targets(action: Routine, prompt: ActionPrompt, now: Snapshot) -> tuple[Offer, ...]:
    if action.targets == "nobody":
        return ()
    fit = now.targets_for(action, prompt.who)
    default = prompt.default_target(now)
    fit.sort(key=lambda who: who != default)
    if not action.whole_sides:
        return tuple(_character(who, now, seen_by=prompt.who) for who in fit)
    firsts = {
        side: next(member for member in fit if now.side_name(member) == side)
        for side in (now.side_name(member) for member in fit)
    }
    if list(firsts.values()) == [default]:
        return ()
    return tuple(
        Offer(now.prepared.vocabulary.characters[first], side) for side, first in firsts.items()
    )


def _character(who: int, now: Snapshot, seen_by: int = NOBODY) -> Offer:
    name = now.prepared.vocabulary.characters[who]
    hint = ""
    with suppress(TablelawError):  # The board says what is wrong.
        hint = fate_of(who, now) or str(health_of(who, now) or "")
        if (position := now.prepared.program.fight.position) and seen_by not in (NOBODY, who):
            gap = abs(now.value(position.at, who) - now.value(position.at, seen_by))
            hint = ", ".join(filter(None, (hint, f"{gap} {position.unit} away")))
    return Offer(name, name, hint)


def _option(option: Field, action: Routine, prompt: ActionPrompt, now: Snapshot) -> FormField:
    encounter = now.prepared.encounter
    vocabulary = now.prepared.vocabulary
    shown = at_its_default(option, vocabulary)
    if option in encounter.options:
        shown = holding(option, encounter.options[option], vocabulary)
    if option.type is not CHARACTER:
        return shown
    aiming = _aimed_by(option, action)
    fit = _targets(aiming, prompt, now) if aiming else ()
    fit = fit or tuple(_character(who, now) for who in range(now.prepared.size))
    unlisted = [choice for choice in shown.choices if choice.value == shown.value]
    if tree.is_variable(option.default, TARGET):
        unlisted = [Offer("", "the same target")]
    return replace(
        shown,
        choices=(
            *(offer for offer in unlisted if all(offer.value != other.value for other in fit)),
            *fit,
        ),
    )


def _aimed_by(option: Field, action: Routine) -> Routine | None:
    """The action whose target this option stands for, if it stands for one."""
    for call in (step for step in steps.walk(action.steps) if isinstance(step, steps.Do)):
        if call.routine.targets != "nobody" and tree.is_variable(call.target, option):
            return call.routine
    return action if tree.is_variable(option.default, TARGET) else None


def _roll(prompt: RollPrompt, now: Snapshot, earlier: RollAnswer | None) -> RollQuestion:
    who = _name(prompt.who, now)
    pool = prompt.pool
    again = "" if pool.is_plain else "Put a die's rerolls and explosions straight after it."
    advice = ("Each die, with spaces between.", pool.typing_advice, again)
    return RollQuestion(
        name=prompt.name,
        who=who,
        text=f"{f'{who} rolls' if who else 'Roll'} {pool} for {spoken(prompt.name)}",
        during=prompt.during,
        dice=str(pool),
        advice=" ".join(filter(None, advice)),
        is_numbered=pool.is_numbered,
        needs_faces=prompt.step.name.reads_faces and pool.dice > 1,
        earlier=earlier,
    )


def _choice(prompt: ChoicePrompt, now: Snapshot, earlier: ChoiceAnswer | None) -> ChoiceQuestion:
    step = prompt.step
    evaluator = now.prepared.evaluator
    at = prompt.context
    minimum, maximum = (
        int(evaluator.compiled(formula)(at)) if formula else None
        for formula in (step.minimum, step.maximum)
    )
    offered = prompt.offered
    answers = tuple(_answer(name, prompt, now) for name in offered)
    is_default_offered = prompt.default in offered or not answers
    return ChoiceQuestion(
        name=prompt.name,
        who=_name(prompt.who, now),
        text=prompt.text,
        during=prompt.during,
        about=prompt.about,
        answers=answers,
        default=prompt.default if is_default_offered else answers[0].value,
        minimum=minimum,
        maximum=maximum,
        earlier=earlier,
    )


def _answer(name: str, prompt: ChoicePrompt, now: Snapshot) -> Offer:
    step = prompt.step
    evaluator = now.prepared.evaluator
    code = prompt.answers[name]
    at = prompt.context.binding(step.answer, code)
    offer = Offer(name, as_read(name, step.answer.type))
    if step.answer.type is CHARACTER and code != NOBODY:
        offer = _character(int(code), now)
    elif step.answer.type is not SIDE:
        offer = replace(offer, label=offer.label.capitalize())
    with suppress(TablelawError):  # A hint that cannot be worked out must not stop the fight.
        offer = replace(offer, hint=evaluator.text(step.display.hint, at) or offer.hint)
    return offer
