"""Conditions that the GM makes up on the spot. Each has a name and an end, and nothing more."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.language.program.naming import one_of
from tablelaw.language.reading.nodes import typed
from tablelaw.language.reading.scalars import whole_number
from tablelaw.names import counted
from tablelaw.session.entries import ConditionChange
from tablelaw.session.waiting import KeyCounter

MadeUpLasts: TypeAlias = Literal["actions", "time", "fight", "until_lifted"]


@dataclass(frozen=True)
class MadeUpCondition:
    name: str
    holder: str
    lasts: MadeUpLasts = "until_lifted"
    ends_at: int = 0
    """A time, or a count of the holder's actions."""

    @staticmethod
    def of(entry: ConditionChange, now: Snapshot, counter: KeyCounter) -> "MadeUpCondition":
        lasts: MadeUpLasts = one_of(typed(entry.lasts), get_args(MadeUpLasts), "duration")
        amount = whole_number(typed(entry.amount or "0"), "How long it lasts")
        so_far = MadeUpCondition(entry.condition, entry.name, lasts)._count(now, counter)
        return MadeUpCondition(entry.condition, entry.name, lasts, so_far + amount)

    def has_ended(self, now: Snapshot, counter: KeyCounter) -> bool:
        return self.lasts in ("actions", "time") and self._count(now, counter) >= self.ends_at

    def remaining(self, now: Snapshot, counter: KeyCounter) -> str:
        left = self.ends_at - self._count(now, counter)
        if self.lasts == "time":
            return f"{counted(left, now.prepared.program.fight.clock.unit)} left"
        if self.lasts == "actions":
            return f"{counted(left, 'action')} left" if left else "until this action ends"
        return "for the fight" if self.lasts == "fight" else "until it is lifted"

    def _count(self, now: Snapshot, counter: KeyCounter) -> int:
        if self.lasts == "time":
            return now.time
        side = now.side_name(now.prepared.vocabulary.characters.index(self.holder))
        return sum(counter.actions.get(owner, 0) for owner in {self.holder, side})
