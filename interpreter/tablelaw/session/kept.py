"""Entries that were taken back by an undo or an amendment, and wait for their question."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tablelaw.names import listed, spoken
from tablelaw.run.answers import ActionAnswer, ChoiceAnswer, RollAnswer
from tablelaw.session.entries import Arrival, Correction, Interruption, PassAnswer, RecordEntry
from tablelaw.session.question_keys import Horizon, QuestionKey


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
                return f"{self.key.owner}'s {spoken(action) or 'usual action'}{on}"
            case PassAnswer():
                return f"{self.key.owner}'s pass"
            case Correction(name=name, values=values):
                changes = (
                    f"{spoken(it)} to {text or 'its default'}" for it, text in values.items()
                )
                whose = f"{name}'s " if name else ""
                return f"the correction of {whose}{listed(changes)}"
            case Arrival(name=name):
                return f"the arrival of {name}"
        return "the start of a turn"


class KeptEntries:
    """In the order in which they were made. Each is taken out as it is used."""

    def __init__(self, kept: Iterable[PlacedEntry] = ()) -> None:
        self._used: set[PlacedEntry] = set()
        self._hold(kept)

    def reply_to(self, key: QuestionKey) -> PlacedEntry | None:
        found = self._replies.get(key)
        return None if found in self._used else found

    def interruption_due(self, horizon: Horizon) -> PlacedEntry | None:
        """One is made at its own question, or else as soon as the fight is past that point."""
        waiting = (it for it in self._interruptions if it not in self._used and not it.is_offered)
        first = next(waiting, None)
        if first is None or first.key == horizon.open:
            return first
        earlier = (it for it in self._all[: self._all.index(first)] if it not in self._used)
        is_early = any(horizon.may_come_up(it.key) for it in (first, *earlier))
        return None if is_early else first

    def use(self, kept: PlacedEntry) -> None:
        self._used.add(kept)

    def offer(self, kept: PlacedEntry) -> None:
        """Gives back one that turned out not to fit."""
        self._hold(replace(it, is_offered=True) if it is kept else it for it in self._all)

    def sorted_out(self, horizon: Horizon | None) -> tuple[list[PlacedEntry], list[PlacedEntry]]:
        """Those that go on waiting, and those that are of no more use. No horizon is the end."""
        left = [it for it in self._all if it not in self._used]
        if horizon is None:
            return [], left
        # Someone who is out may yet be put back by a correction that is waiting.
        corrected = {it.entry.name for it in left if isinstance(it.entry, Correction)}
        is_out = horizon.is_out
        horizon = replace(horizon, is_out=lambda name: name not in corrected and is_out(name))
        waiting = {it for it in left if _interrupts(it) or horizon.may_come_up(it.key)}
        return [it for it in left if it in waiting], [it for it in left if it not in waiting]

    def _hold(self, kept: Iterable[PlacedEntry]) -> None:
        self._all = list(kept)
        self._replies = {it.key: it for it in reversed(self._all) if not _interrupts(it)}
        self._interruptions = [it for it in self._all if _interrupts(it)]


def _interrupts(placed: PlacedEntry) -> bool:
    return isinstance(placed.entry, Interruption)
