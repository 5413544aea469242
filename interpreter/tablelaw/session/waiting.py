"""Entries that an undo or an amendment took back, and how each finds its question again.

A question is known by whose action it falls in, and which of their actions that is. So "the damage
roll in Ava's third action" is found again even if she now acts on other ticks, or in another order.
Inside the action it is known by its whereabouts, so that it stays with its blow and its target.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tablelaw.engine.run.answers import ActionAnswer, ChoiceAnswer, RollAnswer
from tablelaw.names import listed, spoken
from tablelaw.session.entries import (
    Arrival,
    ConditionChange,
    Correction,
    Interruption,
    PassAnswer,
    RecordEntry,
)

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
    within: str = ""
    """Its whereabouts. A plain key has none: dice are seeded by that, and older saves hold it."""

    @property
    def begins_an_action(self) -> bool:
        """One taken inside another, as a reaction, is a question of that other."""
        return self.kind == "action" and not self.who

    @property
    def asked_of(self) -> tuple[str, str, str]:
        """Its kind, its name and who is asked, by which an answer for always is found."""
        if self.kind == "action":
            return self.kind, "", self.who or self.owner
        return self.kind, self.name, self.who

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
        return self.at(key, "")

    def at(self, key: QuestionKey, within: str) -> QuestionKey:
        """The next question like this one, at those whereabouts."""
        first = key._replace(repeat=0, within=within)
        return first._replace(repeat=self.asked[first])

    def count(self, answered: QuestionKey) -> None:
        if answered.begins_an_action:
            self.actions[answered.owner] = answered.action
            self.acting = answered.owner
        self.asked.update({answered._replace(repeat=0, within=at) for at in (answered.within, "")})


@dataclass(frozen=True)
class Horizon:
    """How far a fight has got, to tell which questions can still come up."""

    counter: KeyCounter
    open: QuestionKey
    plain: QuestionKey
    """The same without its whereabouts."""
    in_action: bool
    is_out: Callable[[str], bool]
    takes_turns: Callable[[str], bool]
    """Of someone who is out. Their rolls between actions then wait, as death saves must."""

    def is_open(self, key: QuestionKey) -> bool:
        return key in (self.open, self.plain)

    def may_come_up(self, key: QuestionKey) -> bool:
        counter = self.counter
        is_acting = self.in_action and key.owner == self.counter.acting
        if key.repeat < counter.asked[key._replace(repeat=0)]:
            return False
        is_asked = key.owner == self.open.owner
        reached = (
            self.open.stage if is_asked else (counter.actions.get(key.owner, 0), not is_acting)
        )
        if self.is_out(key.owner):
            return key.stage == reached and (is_asked or is_acting or self.takes_turns(key.owner))
        return key.stage >= reached


@dataclass(frozen=True, eq=False)
class PlacedEntry:
    """An entry, with the question at which it was made."""

    entry: RecordEntry
    key: QuestionKey
    time: str
    asked: str = ""
    """What it took for granted: a roll's dice, or who among an action's targets was out."""
    was_forced: bool = False
    """Nothing else could have been answered, so it is not worth keeping."""
    is_offered: bool = False
    """While it is kept: it is shown with its question, and not used unasked."""
    offer: tuple[str, str] | None = None
    """For an optional choice that was passed over: its question, and what that is about."""

    def __str__(self) -> str:
        return f"{self._what()} ({self.time.lower()})"

    def _what(self) -> str:
        whose = f"{self.key.who}'s " if self.key.who else "the "
        match self.entry:
            case RollAnswer(name=name, faces=faces, score=score):
                return f"{whose}{spoken(name)} roll of {score or faces or 'no dice'}"
            case ChoiceAnswer(name=name, answer=answer):
                return f"{whose}{spoken(name)}: {answer or 'the default'}"
            case ActionAnswer(action=action, target=target):
                on = f" on {target}" if target else ""
                return f"{self.key.who or self.key.owner}'s {spoken(action) or 'usual action'}{on}"
            case PassAnswer():
                return f"{self.key.who or self.key.owner}'s pass"
            case Correction(name=name, values=values):
                changes = (
                    f"{spoken(corrected)} to {text or 'its default'}"
                    for corrected, text in values.items()
                )
                whose = f"{name}'s " if name else ""
                return f"the correction of {whose}{listed(changes)}"
            case ConditionChange(name=name, condition=condition, is_lifted=True):
                return f"the lifting of {spoken(condition)} from {name}"
            case ConditionChange(name=name, condition=condition):
                return f"the giving of {spoken(condition)} to {name}"
            case Arrival(name=name):
                return f"the arrival of {name}"
        return "the start of a turn"


class WaitingEntries:
    """In the order in which they were made. Each is taken out as it is used."""

    def __init__(self, kept: Iterable[PlacedEntry] = ()) -> None:
        self._used: set[PlacedEntry] = set()
        self._hold(kept)

    def reply_to(self, horizon: Horizon) -> PlacedEntry | None:
        found = self._replies.get(horizon.open) or self._replies.get(horizon.plain)
        return None if found in self._used else found

    def interruption_due(self, horizon: Horizon) -> PlacedEntry | None:
        """One is made at its own question, or else as soon as the fight is past that point."""
        waiting = (
            interruption
            for interruption in self._interruptions
            if interruption not in self._used and not interruption.is_offered
        )
        first = next(waiting, None)
        if first is None or horizon.is_open(first.key):
            return first
        earlier = (
            placed for placed in self._all[: self._all.index(first)] if placed not in self._used
        )
        is_early = any(horizon.may_come_up(placed.key) for placed in (first, *earlier))
        return None if is_early else first

    def use(self, kept: PlacedEntry) -> None:
        self._used.add(kept)

    def offer(self, kept: PlacedEntry) -> None:
        """Gives back one that turned out not to fit."""
        self._hold(
            replace(placed, is_offered=True) if placed is kept else placed for placed in self._all
        )

    def sorted_out(self, horizon: Horizon | None) -> tuple[list[PlacedEntry], list[PlacedEntry]]:
        """Those that go on waiting, and those that are of no more use. No horizon is the end."""
        left = [placed for placed in self._all if placed not in self._used]
        if horizon is None:
            return [], left
        # Someone who is out may yet be put back by a correction that is waiting.
        corrected = {placed.entry.name for placed in left if isinstance(placed.entry, Correction)}
        is_out = horizon.is_out
        horizon = replace(horizon, is_out=lambda name: name not in corrected and is_out(name))
        waiting: list[PlacedEntry] = []
        of_no_use: list[PlacedEntry] = []
        for placed in left:
            is_of_use = _interrupts(placed) or horizon.may_come_up(placed.key)
            (waiting if is_of_use else of_no_use).append(placed)
        return waiting, of_no_use

    def _hold(self, kept: Iterable[PlacedEntry]) -> None:
        self._all = list(kept)
        self._replies = {
            placed.key: placed for placed in reversed(self._all) if not _interrupts(placed)
        }
        self._interruptions = [placed for placed in self._all if _interrupts(placed)]


def _interrupts(placed: PlacedEntry) -> bool:
    return isinstance(placed.entry, Interruption)
