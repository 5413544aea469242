"""Answers the questions that the GM does not want to be asked."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from tablelaw.run.answers import ActionAnswer, ChoiceAnswer, RollAnswer
from tablelaw.run.chance import ThrownDice
from tablelaw.run.worlds import Worlds
from tablelaw.session.entries import Reply, TurnAnswer
from tablelaw.session.prompts import ActionPrompt, ChoicePrompt, Prompt, RollPrompt, TurnPrompt
from tablelaw.session.question_keys import QuestionKey

Leave: TypeAlias = Literal["turn", "fight"]
"""How much is left to the dice and the rules' defaults."""


@dataclass(frozen=True)
class AutoAnswers:
    rolls_dice: bool
    seed: str
    lots_seed: str = ""
    """For the lots that tactics draw. They are never kept, so they must fall the same again."""
    leave: Leave | None = None
    left_from: Prompt | None = None
    """The question that was open when it was left."""

    def reply(self, prompt: Prompt, key: QuestionKey, was_typed: bool) -> Reply | None:
        """None if a person must answer. A roll that they typed before is theirs to type again."""
        is_rolled = isinstance(prompt, RollPrompt) and self.rolls_dice and not was_typed
        if is_rolled or prompt.is_forced or self._is_left(prompt):
            return self.own_reply(prompt, key)
        return None

    def own_reply(self, prompt: Prompt, key: QuestionKey) -> Reply:
        match prompt:
            case RollPrompt():
                return RollAnswer(prompt.name, " ".join(self.faces(prompt, key)), automatic=True)
            case ActionPrompt():
                return ActionAnswer(prompt.name, automatic=True)
            case ChoicePrompt():
                return ChoiceAnswer(prompt.name, automatic=True)
            case TurnPrompt():
                return TurnAnswer(prompt.name, automatic=True)

    def faces(self, prompt: RollPrompt, key: QuestionKey) -> list[str]:
        """They go into the record, so that playing it again needs no random numbers.

        Each question has dice of its own, so one more roll early on changes no later one.
        """
        dice = ThrownDice(
            f"{self.lots_seed if prompt.step.by_the_rules else self.seed} {tuple(key)}"
        )
        return list(map(str, dice.roll(prompt.step, Worlds(1), [prompt.pool], 0).faces or ()))

    def _is_left(self, prompt: Prompt) -> bool:
        first = self.left_from
        if self.leave != "turn" or first is None:
            return self.leave == "fight"
        if not isinstance(prompt, RollPrompt | ChoicePrompt):
            return False
        # What comes after an action belongs to the next character's turn.
        is_for_one_action = isinstance(first, ActionPrompt) or bool(first.during)
        return bool(prompt.during) or not is_for_one_action
