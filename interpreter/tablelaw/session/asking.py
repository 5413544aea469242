"""From the step that is waiting to the question that a person is asked."""

from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from tablelaw.faults import NOWHERE, TablelawError, error
from tablelaw.formulas import tree
from tablelaw.formulas.types import CHARACTER, NOBODY, SIDE
from tablelaw.names import spoken
from tablelaw.program import steps
from tablelaw.program.fields import TARGET, Field
from tablelaw.program.steps import Routine
from tablelaw.run.answers import ActionAnswer, ChoiceAnswer, RollAnswer
from tablelaw.run.play import targets_for
from tablelaw.run.snapshot import Snapshot
from tablelaw.session.board import as_read, fate_of, health_of
from tablelaw.session.entries import Reply
from tablelaw.session.form_fields import FormField, Offer, at_its_default, holding
from tablelaw.session.prompts import ActionPrompt, ChoicePrompt, Prompt, RollPrompt, TurnPrompt
from tablelaw.session.questions import (
    ActionOffer,
    ActionQuestion,
    ChoiceQuestion,
    Question,
    RollQuestion,
    TurnQuestion,
)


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
    aimed += ((_aimed_by(it, action), plan.options.get(it.name, "")) for it in action.options)
    for aiming, name in aimed:
        is_actor = name and now.prepared.vocabulary.code(name, CHARACTER) == prompt.who
        if aiming and aiming.targets == "enemy" and is_actor:
            raise error(NOWHERE, f"{prompt.name} cannot be their own enemy. Pick another target.")


def _name(who: int, now: Snapshot) -> str | None:
    return None if who == NOBODY else now.prepared.vocabulary.characters[who]


def _side(who: int, now: Snapshot) -> str:
    return now.prepared.vocabulary.text(now.side_of(who), SIDE)


def _action(prompt: ActionPrompt, now: Snapshot, earlier: ActionAnswer | None) -> ActionQuestion:
    who, text = prompt.name, f"{prompt.name} acts"
    if prompt.usual_action.whole_sides:
        who = _side(prompt.who, now)
        text = f"{who[:1].upper()}{who[1:]} to act"
    offered = (it for it in now.prepared.program.actions.values() if _is_offered(it, prompt, now))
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
        if action.offered and action is not prompt.usual_action:
            return bool(now.value(action.offered, prompt.who))
    return True


def _offer(action: Routine, prompt: ActionPrompt, now: Snapshot) -> ActionOffer:
    options = tuple(_option(it, action, prompt, now) for it in action.options)
    results = tuple(it.name for it in action.results)
    return ActionOffer(action.name, action.about, _targets(action, prompt, now), options, results)


def _targets(action: Routine, prompt: ActionPrompt, now: Snapshot) -> tuple[Offer, ...]:
    if action.targets == "nobody":
        return ()
    fit = targets_for(action, prompt.who, now.prepared, now.state)
    fit.sort(key=lambda who: who != prompt.usual_target)
    if not action.whole_sides:
        return tuple(_character(who, now) for who in fit)
    firsts = {
        side: next(it for it in fit if _side(it, now) == side)
        for side in (_side(it, now) for it in fit)
    }
    if list(firsts.values()) == [prompt.usual_target]:
        return ()
    return tuple(Offer(now.prepared.vocabulary.characters[it], side) for side, it in firsts.items())


def _character(who: int, now: Snapshot) -> Offer:
    name, hint = now.prepared.vocabulary.characters[who], ""
    with suppress(TablelawError):  # The board says what is wrong.
        hint = fate_of(who, now) or str(health_of(who, now) or "")
    return Offer(name, name, hint)


def _option(option: Field, action: Routine, prompt: ActionPrompt, now: Snapshot) -> FormField:
    encounter, vocabulary = now.prepared.encounter, now.prepared.vocabulary
    shown = at_its_default(option, vocabulary)
    if option in encounter.options:
        shown = holding(option, encounter.options[option], vocabulary)
    if option.type is not CHARACTER:
        return shown
    aiming = _aimed_by(option, action)
    fit = _targets(aiming, prompt, now) if aiming else ()
    fit = fit or tuple(_character(who, now) for who in range(now.prepared.size))
    unlisted = [it for it in shown.choices if it.value == shown.value]
    if _is_the_target(option.default):
        unlisted = [Offer("", "the same target")]
    return replace(
        shown,
        choices=(*(it for it in unlisted if all(it.value != other.value for other in fit)), *fit),
    )


def _aimed_by(option: Field, action: Routine) -> Routine | None:
    """The action whose target this option stands for, if it stands for one."""
    for step in steps.walk(action.steps):
        is_call_of_an_action = isinstance(step, steps.Do) and step.routine.targets != "nobody"
        if isinstance(step, steps.Do) and is_call_of_an_action and _is_just(step.target, option):
            return step.routine
    return action if _is_the_target(option.default) else None


def _is_just(formula: tree.Formula, variable: tree.Variable) -> bool:
    return isinstance(formula, tree.Local) and formula.variable is variable


def _is_the_target(formula: tree.Formula) -> bool:
    return _is_just(formula, TARGET)


def _roll(prompt: RollPrompt, now: Snapshot, earlier: RollAnswer | None) -> RollQuestion:
    who, pool = _name(prompt.who, now), prompt.pool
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
    step, evaluator, at = prompt.step, now.prepared.evaluator, prompt.context
    minimum, maximum = (
        int(evaluator.compiled(it)(at)) if it else None for it in (step.minimum, step.maximum)
    )
    offers = {name: _answer(name, prompt, now) for name in prompt.answers}
    answers = tuple(filter(None, offers.values())) or tuple(Offer(it, it) for it in offers)
    is_default_offered = offers.get(prompt.default) or not answers
    return ChoiceQuestion(
        name=prompt.name,
        who=_name(prompt.who, now),
        text=evaluator.text(step.question, at),
        during=prompt.during,
        answers=answers,
        default=prompt.default if is_default_offered else answers[0].value,
        minimum=minimum,
        maximum=maximum,
        earlier=earlier,
    )


def _answer(name: str, prompt: ChoicePrompt, now: Snapshot) -> Offer | None:
    step, evaluator, code = prompt.step, now.prepared.evaluator, prompt.answers[name]
    at, display = prompt.context.binding(step.answer, code), step.display
    offer = Offer(name, as_read(name, step.answer.type))
    if step.answer.type is CHARACTER and code != NOBODY:
        offer = _character(int(code), now)
    elif step.answer.type is not SIDE:
        offer = replace(offer, label=offer.label.capitalize())
    with suppress(TablelawError):  # A hint that cannot be worked out must not stop the fight.
        if display.offered and not evaluator.compiled(display.offered)(at):
            return None
        offer = replace(offer, hint=evaluator.text(display.hint, at) or offer.hint)
    return offer
