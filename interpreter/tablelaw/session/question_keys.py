"""What makes a question the same one, when a fight is played again with something changed.

It goes by whose action it falls in, and which of their actions that is. So "the damage roll in
Ava's third action" is found again even if she now acts on other ticks, or in another order.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

NO_OWNER = ""
"""Owns what is nobody's. Each turn of the fight counts as one of its actions."""


class QuestionKey(NamedTuple):
    owner: str
    """The character or side that is acting. Between actions, whoever is asked."""
    action: int
    """How many actions the owner has begun."""
    is_after: bool
    """Whether it comes after that action, and not in it."""
    kind: str
    name: str
    who: str
    repeat: int = 0
    """How many came before it that are alike in all else."""

    @property
    def stage(self) -> tuple[int, bool]:
        return self.action, self.is_after


@dataclass
class KeyCounter:
    """Counts actions and questions as a fight is played."""

    actions: dict[str, int] = field(default_factory=dict)
    asked: Counter[QuestionKey] = field(default_factory=Counter)
    acting: str | None = None
    """The owner of the latest action in this turn."""

    def for_next_turn(self) -> "KeyCounter":
        actions = self.actions | {NO_OWNER: self.actions.get(NO_OWNER, 0) + 1}
        current = {
            key: n for key, n in self.asked.items() if key.action == actions.get(key.owner, 0)
        }
        return KeyCounter(actions, Counter(current))

    def copy(self) -> "KeyCounter":
        return replace(self, actions=dict(self.actions), asked=Counter(self.asked))

    def key_of_action(self, owner: str) -> QuestionKey:
        return QuestionKey(owner, self.actions.get(owner, 0) + 1, False, "action", "", "")

    def key_of(self, kind: str, name: str, who: str, in_action: bool, between: str) -> QuestionKey:
        """`between` is its owner if no action is under way."""
        owner = self.acting if in_action and self.acting else between
        is_after = not (in_action and self.acting)
        key = QuestionKey(owner, self.actions.get(owner, 0), is_after, kind, name, who)
        return key._replace(repeat=self.asked[key])

    def count(self, answered: QuestionKey) -> None:
        if answered.kind == "action":
            self.actions[answered.owner], self.acting = answered.action, answered.owner
        self.asked[answered._replace(repeat=0)] += 1


@dataclass(frozen=True)
class Horizon:
    """How far a fight has got, to tell which questions can still come up."""

    counter: KeyCounter
    open: QuestionKey
    in_action: bool
    is_out: Callable[[str], bool]

    def may_come_up(self, key: QuestionKey) -> bool:
        counter, is_acting = self.counter, self.in_action and key.owner == self.counter.acting
        if key.repeat < counter.asked[key._replace(repeat=0)]:
            return False
        is_asked = key.owner == self.open.owner
        reached = (
            self.open.stage if is_asked else (counter.actions.get(key.owner, 0), not is_acting)
        )
        if self.is_out(key.owner):
            return key.stage == reached and (is_asked or is_acting)
        return key.stage >= reached
