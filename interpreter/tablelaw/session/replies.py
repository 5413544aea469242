"""Whether an old reply still fits its question, and the replies that nobody is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from tablelaw.engine.run.answers import ActionAnswer, ChoiceAnswer, RollAnswer
from tablelaw.engine.run.chance import ThrownDice
from tablelaw.engine.run.fight import RunningFight
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.worlds import Worlds
from tablelaw.faults import NOWHERE, error
from tablelaw.language.formulas.types import NOBODY
from tablelaw.session.entries import PassAnswer, PassedOver, Reply, TurnAnswer
from tablelaw.session.orders import StandingOrders
from tablelaw.session.questions import (
    ActionPrompt,
    ChoicePrompt,
    OpenQuestion,
    Prompt,
    RollPrompt,
    TurnPrompt,
)

_KINDS: dict[type[Reply], str] = {
    ActionAnswer: "action",
    PassAnswer: "action",
    RollAnswer: "roll",
    ChoiceAnswer: "choice",
    PassedOver: "choice",
    TurnAnswer: "turn",
}

Leave: TypeAlias = Literal["turn", "fight"]
"""How much is left to the dice and the rules' defaults."""


def require_reply_to(prompt: Prompt, reply: Reply) -> None:
    if _KINDS[type(reply)] != prompt.kind or reply.name != prompt.name:
        raise error(NOWHERE, f"This answers '{reply.name}', but '{prompt.name}' comes next.")


def is_the_default(reply: Reply, prompt: Prompt) -> bool:
    """A choice's default is always open, even where the rules would not allow it by name."""
    return (
        isinstance(reply, ChoiceAnswer)
        and isinstance(prompt, ChoicePrompt)
        and reply.answer in ("", prompt.default)
    )


def spelt_out(reply: Reply, prompt: Prompt, everyone: Sequence[str]) -> Reply:
    """An action that was left to a tactic, as it fell this time."""
    if not isinstance(reply, ActionAnswer) or not isinstance(prompt, ActionPrompt):
        return reply
    usual = "" if prompt.usual_target == NOBODY else everyone[prompt.usual_target]
    action = reply.action or prompt.usual_action.name
    return replace(reply, action=action, target=reply.target or usual)


def taken_for_granted(reply: Reply, prompt: Prompt, fight: RunningFight) -> str:
    """If this is no longer the same, the reply was given to a different question."""
    if isinstance(prompt, RollPrompt):
        return str(prompt.pool)
    if not isinstance(reply, ActionAnswer) or not (reply.action or reply.target):
        return ""
    now = fight.snapshot()
    everyone = fight.prepared.vocabulary.characters
    named = (name for name in (reply.target, *reply.options.values()) if name in everyone)
    doubts = [f"{name} is out" for name in named if now.is_out(everyone.index(name))]
    action = fight.prepared.program.actions.get(reply.action)
    if action and not now.offers(action, prompt.who):
        doubts.append("it is not on offer")
    return ", ".join(doubts)


def refitted(
    reply: Reply, asked: str, prompt: Prompt, fight: RunningFight, fresh: list[str]
) -> Reply | None:
    """A kept reply as it can be used now, or None if the question must be put again.

    `fresh` is a new throw of the roll. It makes up for dice that the page's old roll lacks.
    """
    reply, now = replace(reply, name=prompt.name), taken_for_granted(reply, prompt, fight)
    match prompt, reply:
        case ActionPrompt(), _ if now not in ("", asked):
            return None
        case ActionPrompt(), ActionAnswer(action=name, target=""):
            action = fight.prepared.program.actions.get(name, prompt.usual_action)
            return replace(reply, target=prompt.target_for(action, fight.snapshot()))
        case RollPrompt(), RollAnswer(automatic=True) if now != asked:
            old = reply.faces.split()[: len(fresh)]
            return replace(reply, faces=" ".join([*old, *fresh[len(old) :]]))
        case ((RollPrompt() | ChoicePrompt()), _) if prompt.is_forced:
            return None
    return reply


@dataclass(frozen=True)
class AutoAnswers:
    rolls_dice: bool
    seed: str
    lots_seed: str = ""
    """For the lots that tactics draw. They are never kept, so they must fall the same again."""
    leave: Leave | None = None
    left_from: Prompt | None = None
    """The question that was open when it was left."""
    orders: StandingOrders = field(default_factory=StandingOrders)

    def reply(self, question: OpenQuestion, now: Snapshot, was_typed: bool) -> Reply | None:
        """None if a person must answer. A roll that they typed before is theirs to type again."""
        prompt = question.prompt
        if prompt.is_forced:
            return self.own_reply(question)
        is_left_to_rules = self._is_left_to_rules(question, now)
        if not is_left_to_rules and (reply := self._as_always(question, now)):
            return reply
        is_rolled = isinstance(prompt, RollPrompt) and self.rolls_dice and not was_typed
        if is_rolled or is_left_to_rules or self._is_left(prompt):
            return self.own_reply(question)
        if not (self.orders.asks_less and isinstance(prompt, ChoicePrompt)):
            return None
        if len(offered := prompt.offered) == 1:
            return ChoiceAnswer(prompt.name, offered[0], automatic=True)
        if prompt.step.is_a_way_to_spend:
            return PassedOver(prompt.name, "no", automatic=True)
        return self.own_reply(question) if prompt.step.display.is_optional else None

    def _as_always(self, question: OpenQuestion, now: Snapshot) -> Reply | None:
        """None if there is no such answer, or it cannot be given just now."""
        prompt = question.prompt
        always = self.orders.answer_to(*question.horizon.open.asked_of)
        if always is None:
            return None
        if not always.answer:
            return self.own_reply(question)
        if isinstance(prompt, ActionPrompt):
            action = now.prepared.program.actions.get(always.answer)
            if action and now.offers(action, prompt.who):
                target = prompt.target_for(action, now)
                return ActionAnswer(
                    prompt.name, action.name, target, always.options, automatic=True
                )
        if isinstance(prompt, ChoicePrompt) and (
            not prompt.answers or always.answer in prompt.offered
        ):
            return ChoiceAnswer(prompt.name, always.answer, automatic=True)
        return None

    def own_reply(self, question: OpenQuestion) -> Reply:
        match prompt := question.prompt:
            case RollPrompt():
                return RollAnswer(prompt.name, " ".join(self.faces(question)), automatic=True)
            case ActionPrompt():
                return ActionAnswer(prompt.name, target=prompt.new_target, automatic=True)
            case ChoicePrompt():
                return ChoiceAnswer(prompt.name, automatic=True)
            case TurnPrompt():
                return TurnAnswer(prompt.name, automatic=True)

    def faces(self, question: OpenQuestion) -> list[str]:
        """They go into the record, so that playing it again needs no random numbers.

        Each question has dice of its own, so one more roll early on changes no later one.
        """
        if not isinstance(prompt := question.prompt, RollPrompt):
            return []
        seed = self.lots_seed if prompt.step.by_the_rules else self.seed
        dice = ThrownDice(f"{seed} {question.horizon.plain[:-1]}")
        return list(map(str, dice.roll(prompt.step, Worlds(1), [prompt.pool], 0).faces or ()))

    def _is_left_to_rules(self, question: OpenQuestion, now: Snapshot) -> bool:
        """A question that is nobody's goes with the action that it falls in."""
        prompt = question.prompt
        if not self.orders.left_to_rules:
            return False
        if prompt.who != NOBODY:
            is_for_a_side = isinstance(prompt, ActionPrompt) and prompt.usual_action.whole_sides
            leaves = self.orders.leaves_side_of if is_for_a_side else self.orders.leaves
            return leaves(prompt.who, now)
        owner = question.horizon.open.owner
        everyone = now.prepared.vocabulary.characters
        if owner in everyone:
            return self.orders.leaves(everyone.index(owner), now)
        return owner in self.orders.left_to_rules

    def _is_left(self, prompt: Prompt) -> bool:
        first = self.left_from
        if self.leave != "turn" or first is None:
            return self.leave == "fight"
        if not isinstance(prompt, RollPrompt | ChoicePrompt):
            return False
        # What comes after an action belongs to the next character's turn.
        is_for_one_action = isinstance(first, ActionPrompt) or bool(first.during)
        return bool(prompt.during) or not is_for_one_action
