"""From the table's replies to the interpreter's answers, and whether an old one still fits."""

from collections.abc import Sequence
from dataclasses import replace

from tablelaw.faults import NOWHERE, error
from tablelaw.formulas.types import NOBODY
from tablelaw.run.answers import ActionAnswer, ChoiceAnswer, RollAnswer
from tablelaw.run.fight import RunningFight
from tablelaw.session.entries import PassAnswer, Reply, TurnAnswer
from tablelaw.session.prompts import ActionPrompt, ChoicePrompt, Prompt, RollPrompt

_KINDS: dict[type[Reply], str] = {
    ActionAnswer: "action",
    PassAnswer: "action",
    RollAnswer: "roll",
    ChoiceAnswer: "choice",
    TurnAnswer: "turn",
}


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
    now, everyone = fight.snapshot(), fight.prepared.vocabulary.characters
    named = (name for name in (reply.target, *reply.options.values()) if name in everyone)
    doubts = [f"{name} is out" for name in named if now.is_out(everyone.index(name))]
    action = fight.prepared.program.actions.get(reply.action)
    if action and action.offered and not now.value(action.offered, prompt.who):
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
        case RollPrompt(), RollAnswer(automatic=True) if now != asked:
            old = reply.faces.split()[: len(fresh)]
            return replace(reply, faces=" ".join([*old, *fresh[len(old) :]]))
        case ((RollPrompt() | ChoicePrompt()), _) if prompt.is_forced:
            return None
    return reply
