"""What is to be played many times over: how it starts, and the answers that it is given."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tablelaw.columns import Column
from tablelaw.faults import Fault
from tablelaw.formulas.tree import Formula
from tablelaw.program.steps import Act
from tablelaw.run.answers import Answer, Answers, AskingStep, question_key
from tablelaw.run.context import Context
from tablelaw.run.fight import Checkpoint
from tablelaw.run.play import Move
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.request import NOTHING_SPECIAL, Request

ACTION = ("choice", "action")
"""The key of every `act` step."""


class Given(NamedTuple):
    """An answer that is used once in each fight, by the first question with its key."""

    key: tuple[str, str]
    answer: Answer | None
    """None leaves that question to the dice or the default."""
    actor: int | None = None
    """For an action, the only character whose action it can be."""


@dataclass(frozen=True, eq=False)
class Scenario:
    prepared: PreparedEncounter
    request: Request = NOTHING_SPECIAL
    midway: Checkpoint | None = None
    given: tuple[Given, ...] = ()
    """These come before the request's."""
    move: Move | None = None
    """With a move, that one action is played, and not a fight."""
    condition: Formula | None = None
    """A test of the move's results."""
    interpreting: threading.Lock = field(default_factory=threading.Lock, init=False)
    """The interpreter's caches are for one thread at a time."""

    @cached_property
    def start(self) -> Checkpoint:
        return self.midway or Checkpoint.at_start(self.prepared)

    @cached_property
    def answers(self) -> Sequence[Given]:
        return GivenAnswers(self).given

    def unused(self, used: Set[int]) -> list[Fault]:
        """A warning for each of the request's answers that is not among these."""
        asked = list(enumerate(self.answers))[len(self.given) :]
        return [
            Fault(it.answer.place, f"This {it.key[0]} never came up.", "warning")
            for index, it in asked
            if it.answer and index not in used
        ]


class GivenAnswers(Answers):
    """For one fight in the interpreter, as `runtime/answers.wat` is for compiled fights."""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(
            scenario.prepared.program, scenario.request.rolls, scenario.request.choices
        )
        queued = (Given(key, answer) for key, queue in self._queues.items() for answer in queue)
        self.given = [*scenario.given, *queued]
        self.used: set[int] = set()
        self._evaluator = scenario.prepared.evaluator

    @property
    def warnings(self) -> Iterable[Fault]:
        return self._warnings

    def to(self, question: AskingStep, context: Context) -> Sequence[tuple[Column, Answer | None]]:
        for index, (key, answer, actor) in enumerate(self.given):
            if index in self.used or key != question_key(question):
                continue
            if actor is None or self._is_acting(actor, question, context):
                self.used.add(index)
                return [(True, answer)]
        return [(True, None)]

    def _is_acting(self, who: int, step: AskingStep, context: Context) -> bool:
        return isinstance(step, Act) and self._evaluator.compiled(step.actor)(context) == who
