"""Answers the questions that the GM does not want to be asked."""

import secrets
from dataclasses import dataclass, field

from tablelaw.run.chance import ThrownDice
from tablelaw.run.worlds import Worlds
from tablelaw.session.entries import Reply, Rolled
from tablelaw.session.questions import NextTurn, Question, WhatAction, WhatChoice, WhatRoll


@dataclass(frozen=True)
class StandIn:
    rolls_dice: bool
    takes_over_from: Question | None = None
    """From this question to the end of the turn, everything is left to the rules."""
    finishes_fight: bool = False
    dice: ThrownDice = field(default_factory=lambda: ThrownDice(secrets.token_hex()))

    def answers(self, question: Question) -> bool:
        if self.finishes_fight:
            return True
        match question:
            case WhatRoll(pool=pool):
                return self.rolls_dice or not pool.dice or self._has_taken_over(question)
            case WhatChoice(answers=answers):
                return len(answers) == 1 or self._has_taken_over(question)
        return False

    def reply_to(self, question: Question) -> Reply:
        """The faces go into the record, so that playing it again needs no random numbers."""
        if isinstance(question, WhatRoll):
            thrown = self.dice.roll(question.step, Worlds(1), [question.pool], 0)
            return Rolled(question.name, " ".join(map(str, thrown.faces or ())))
        return question.reply(question.name)

    def _has_taken_over(self, question: Question) -> bool:
        first = self.takes_over_from
        if first is None or isinstance(first, NextTurn):
            return first is not None
        # What comes after an action belongs to the next character's turn.
        is_for_one_action = isinstance(first, WhatAction) or bool(first.during)
        return bool(question.during) or not is_for_one_action
