"""A record, played through as far as its steps go.

A playthrough never changes. Each step makes a new one, so a step that fails leaves nothing half
done, and a fork costs nothing.
"""

from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from tablelaw.faults import NOWHERE, TablelawError, error
from tablelaw.names import counted, listed
from tablelaw.run.fight import Checkpoint
from tablelaw.run.snapshot import Snapshot, verdict
from tablelaw.session.auto_answers import AutoAnswers
from tablelaw.session.entries import EarlyEnd, Interruption, RecordEntry, Reply, is_typed
from tablelaw.session.kept import KeptEntries, PlacedEntry
from tablelaw.session.question_keys import KeyCounter
from tablelaw.session.record import FightRecord, UndoStep
from tablelaw.session.supply import EntrySupply
from tablelaw.session.turn import OpenQuestion, PlayedTurn, TurnPlayer, TurnStart

_MOST_NAMED = 12


@dataclass(frozen=True)
class Playthrough:
    record: FightRecord
    start: TurnStart
    turns: tuple[PlayedTurn, ...] = ()

    @staticmethod
    def of(record: FightRecord) -> "Playthrough":
        start = TurnStart(Checkpoint.at_start(record.encounter.prepared()), KeyCounter())
        return Playthrough(record, start)._moved_to(record)

    @property
    def now(self) -> Snapshot:
        return self.turns[-1].now

    @property
    def open(self) -> OpenQuestion | None:
        """None when the fight is over."""
        return _open_in(self.turns)

    @property
    def verdict(self) -> str:
        """Empty until the fight is over."""
        ending = None if self.open else self.now.ending
        return verdict(ending, self.now.winner) if ending else ""

    @cached_property
    def placed(self) -> list[PlacedEntry]:
        """Every entry that stands, by its number."""
        return [placed for turn in self.turns for placed in turn.placed]

    @property
    def can_undo(self) -> bool:
        """Not back to a question that nobody is ever asked."""
        return self.record.done > (1 if self.placed and self.placed[0].was_forced else 0)

    @property
    def waiting(self) -> list[PlacedEntry]:
        """What is kept and worth telling of: not the page's own dice from before an undo."""
        return [it for it in self.record.kept if is_typed(it.entry) or not it.is_offered]

    @property
    def earlier_answer(self) -> Reply | None:
        """What was typed at the open question before it was undone or set aside."""
        undone = self.record.steps[self.record.done :]
        found = [step.entries[0] for step in undone[:1] if step.entries and step.amends is None]
        if self.open:
            found += (it.entry for it in self.record.kept if it.key == self.open.horizon.open)
        return next((it for it in found if isinstance(it, Reply) and is_typed(it)), None)

    def after(self, entry: RecordEntry | None, auto: AutoAnswers) -> "Playthrough":
        """Takes one step. With no entry, it goes as far as kept and automatic answers take it."""
        if self.open is None:
            raise error(NOWHERE, "The fight is over. Undo its last step to change how it ended.")
        kept, remarks = self._kept_and_undone()
        if entry is None:
            kept = [replace(it, is_offered=False) for it in kept]
        elif isinstance(entry, Reply) and is_typed(entry):
            key = self.open.horizon.open  # The question came back with what was typed for it.
            kept = [it for it in kept if it.key != key or isinstance(it.entry, Interruption)]
        return self._stepped(len(self.placed), entry, auto, kept, remarks)

    def amended(self, number: int, reply: Reply, auto: AutoAnswers) -> "Playthrough":
        """Another answer to an earlier question. All that came after is kept."""
        kept, remarks = self._kept_and_undone()
        later = filter(_is_worth_keeping, self.placed[number + 1 :])
        stepped = self._stepped(number, reply, auto, [*later, *kept], remarks)
        return stepped.remarking(f"Amended {self.placed[number]}.", *stepped.record.remarks)

    def without_kept(self) -> "Playthrough":
        if not (waiting := self.waiting):
            raise error(NOWHERE, "No answers are waiting.")
        record = self.record
        steps = (*record.steps[: record.done], UndoStep(()))
        record = replace(record, steps=steps, done=len(steps), revision=record.revision + 1)
        return replace(self, record=record).remarking(f"Let go of {_named(waiting)}.")

    def undone(self) -> "Playthrough":
        if not self.can_undo:
            raise error(NOWHERE, "There is nothing to undo.")
        return self._with_done(self.record.done - 1).remarking(f"Undid {self.last_step}.")

    def redone(self) -> "Playthrough":
        if self.record.done == len(self.record.steps):
            raise error(NOWHERE, "There is nothing to redo.")
        redone = self._with_done(self.record.done + 1)
        return redone.remarking(f"Redid {redone.last_step}.")

    def rewound(self, number: int) -> "Playthrough":
        """As it stood when that entry was asked for. Only for looking at."""
        return replace(self, turns=self._play(self.record.entries()[:number], number))

    @property
    def last_step(self) -> str:
        """In words. Empty if there is none."""
        if not self.record.done:
            return ""
        step = self.record.steps[self.record.done - 1]
        if not step.entries:
            return "the change to the answers that were waiting"
        first, more = self.placed[-len(step.entries)], len(step.entries) - 1
        if step.amends is not None:
            return f"the amendment to {first}"
        return f"{first}, and {counted(more, 'answer')} that came with it" if more else str(first)

    def _stepped(
        self,
        at: int,
        entry: RecordEntry | None,
        auto: AutoAnswers,
        kept: list[PlacedEntry],
        remarks: list[str],
    ) -> "Playthrough":
        record, waiting = self.record, KeptEntries(kept)
        entries = [*record.entries()[:at], *([entry] if entry else [])]
        turns = self._play(entries, at, EntrySupply(entries, auto, waiting))
        question = _open_in(turns)
        kept, of_no_use = waiting.sorted_out(question.horizon if question else None)
        if typed := [it for it in of_no_use if is_typed(it.entry)]:
            remarks = [*remarks, f"No longer needed: {_named(typed)}."]
        step = UndoStep(tuple(entries[at:]), at if at < len(self.placed) else None, tuple(kept))
        steps = (*record.steps[: record.done], step)
        record = replace(record, steps=steps, done=len(steps), revision=record.revision + 1)
        record = replace(record, rolls_dice=auto.rolls_dice, remarks=tuple(remarks))
        return Playthrough(record, self.start, turns)

    def _kept_and_undone(self) -> tuple[list[PlacedEntry], list[str]]:
        """A new step takes the place of the first that was undone. The rest are offered again."""
        record, kept = self.record, list(self.record.kept)
        if not (undone := record.steps[record.done :]):
            return kept, []
        ahead = self
        with suppress(TablelawError):  # Steps that cannot be redone have nothing to offer.
            ahead = self._with_done(len(record.steps))
        replaced = undone[0].entries if undone[0].amends is None else ()
        left_out = {id(it) for it in replaced if not is_typed(it)}
        known = {_identity(it) for it in (*self.placed, *kept)}
        remarks = []
        for each in filter(_is_worth_keeping, (*ahead.placed, *ahead.record.kept)):
            if id(each.entry) in left_out or _identity(each) in known:
                continue
            if replaced and each.entry is replaced[0] and isinstance(each.entry, Interruption):
                remarks.append(f"Going on without {each}, which was undone.")
            else:
                kept.append(replace(each, is_offered=True))
        if any(step.amends is not None for step in undone):
            remarks.append("Going on without the amendment that was undone.")
        return kept, remarks

    def remarking(self, *remarks: str) -> "Playthrough":
        return replace(self, record=replace(self.record, remarks=remarks))

    def _with_done(self, done: int) -> "Playthrough":
        return self._moved_to(replace(self.record, done=done, revision=self.record.revision + 1))

    def _moved_to(self, record: FightRecord) -> "Playthrough":
        entries = record.entries()
        pairs = zip(self.placed, entries, strict=False)
        shared = sum(1 for _ in takewhile(lambda pair: pair[0].entry is pair[1], pairs))
        return Playthrough(record, self.start, self._play(entries, shared))

    def _play(
        self, entries: list[RecordEntry], shared: int, supply: EntrySupply | None = None
    ) -> tuple[PlayedTurn, ...]:
        """Keeps the finished turns that still stand, so a long fight is as quick as a short one."""
        still_stand = bisect_right(self.turns, shared, key=lambda turn: turn.entries_used)
        played = [it for it in self.turns[:still_stand] if isinstance(it.outcome, TurnStart)]
        start = played[-1].outcome if played else self.start
        while isinstance(start, TurnStart) and not start.checkpoint.ending:
            played.append(supply.play(start) if supply else TurnPlayer(start, entries).play())
            start = played[-1].outcome
        if played[-1].entries_used < len(entries):
            raise error(NOWHERE, "There are steps after the end of the fight.")
        return tuple(played)


def _open_in(turns: tuple[PlayedTurn, ...]) -> OpenQuestion | None:
    return turns[-1].outcome if isinstance(turns[-1].outcome, OpenQuestion) else None


def _is_worth_keeping(placed: PlacedEntry) -> bool:
    return not placed.was_forced and not isinstance(placed.entry, EarlyEnd)


def _identity(placed: PlacedEntry) -> object:
    """A question has one reply, but can be broken into many times."""
    is_reply = isinstance(placed.entry, Reply)
    return placed.key if is_reply else (placed.key, repr(placed.entry))


def _named(placed: list[PlacedEntry]) -> str:
    more = [f"{len(placed) - _MOST_NAMED:,} more"] if len(placed) > _MOST_NAMED else []
    return listed([*map(str, placed[:_MOST_NAMED]), *more])
