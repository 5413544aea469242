"""A record, played through as far as its steps go.

A playthrough never changes. Each step makes a new one, so a step that fails leaves nothing half
done, and a fork costs nothing.
"""

from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from tablelaw.engine.run.answers import RollAnswer
from tablelaw.engine.run.fight import Checkpoint, RunningFight, Snapshot, verdict
from tablelaw.faults import NOWHERE, TablelawError, error
from tablelaw.names import counted, listed
from tablelaw.session.entries import (
    Correction,
    EarlyEnd,
    Interruption,
    RecordEntry,
    Reply,
    is_typed,
)
from tablelaw.session.questions import ActionPrompt, RollPrompt
from tablelaw.session.record import FightRecord, UndoStep
from tablelaw.session.replies import AutoAnswers, refitted
from tablelaw.session.turn import OpenQuestion, PlayedTurn, TurnPlayer, TurnStart
from tablelaw.session.waiting import KeyCounter, PlacedEntry, WaitingEntries

_MOST_NAMED = 12


class EntrySource:
    """Adds to `entries` for as long as no person is needed."""

    def __init__(self, entries: list[RecordEntry], auto: AutoAnswers, kept: WaitingEntries) -> None:
        self._entries = entries
        self._auto = auto
        self._kept = kept
        self._taken: list[tuple[int, PlacedEntry]] = []
        """The kept entries that this turn has used, each with its new number."""

    def play(self, start: TurnStart) -> PlayedTurn:
        """Only playing it shows that a kept entry no longer fits. It is then merely offered."""
        self._start = start
        self._taken = []
        while True:
            try:
                return TurnPlayer(start, self._entries, self._next_entry).play()
            except TablelawError:
                if not self._taken:
                    raise
                number, unfit = self._taken.pop()
                del self._entries[number:]
                if is_typed(unfit.entry):
                    self._kept.offer(unfit)

    def _next_entry(self, question: OpenQuestion, fight: RunningFight) -> RecordEntry | None:
        prompt = question.prompt
        key = question.horizon.open
        fallen = self._just_put_out()
        if fallen and self._was_just_decided(fight.snapshot()):
            return EarlyEnd()
        if due := self._kept.interruption_due(question.horizon):
            return self._take(due, due.entry)
        kept = self._kept.reply_to(key)
        if kept and (not kept.is_offered or self._is_for_the_page_to_roll(kept)):
            assert not isinstance(kept.entry, Interruption)
            fresh = self._auto.faces(prompt, key) if isinstance(prompt, RollPrompt) else []
            if reply := refitted(kept.entry, kept.asked, prompt, fight, fresh):
                return self._take(kept, reply)
        if prompt.who in fallen and not isinstance(prompt, ActionPrompt):
            return self._auto.own_reply(prompt, key)  # Someone else's action still needs it.
        return self._auto.reply(prompt, key, was_typed=kept is not None and is_typed(kept.entry))

    def _take(self, kept: PlacedEntry, entry: RecordEntry) -> RecordEntry:
        self._kept.use(kept)
        self._taken.append((len(self._entries), kept))
        return entry

    def _is_for_the_page_to_roll(self, kept: PlacedEntry) -> bool:
        """Dice that the page rolled before an undo may have been read out, so they stand."""
        return isinstance(kept.entry, RollAnswer) and kept.entry.automatic and self._auto.rolls_dice

    def _just_put_out(self) -> list[int]:
        """By a correction that is the last entry."""
        start = self._start
        entries = self._entries
        if len(entries) == start.entries_used or not isinstance(entries[-1], Correction):
            return []
        before, after = (
            TurnPlayer(start, entries_so_far).play().now
            for entries_so_far in (entries[:-1], entries)
        )
        everyone = range(after.prepared.size)
        return [who for who in everyone if after.is_out(who) and not before.is_out(who)]

    def _was_just_decided(self, now: Snapshot) -> bool:
        """Whether the rules would end the fight because of the last entry."""
        start = self._start
        entries = self._entries
        everyone = range(now.prepared.size)
        # Whoever is only about to fall still has their simultaneous action.
        if any(now.is_out(who, ahead=True) and not now.is_out(who) for who in everyone):
            return False
        return _ends_unaided(start, entries) and not _ends_unaided(start, entries[:-1])


def _ends_unaided(start: TurnStart, entries: list[RecordEntry]) -> bool:
    """Whether the turn would settle the fight if nobody else acted in it."""
    auto = AutoAnswers(rolls_dice=True, seed="")

    def default(question: OpenQuestion, _: RunningFight) -> RecordEntry:
        assert not isinstance(question.prompt, ActionPrompt)
        return auto.own_reply(question.prompt, question.horizon.open)

    try:
        played = TurnPlayer(start, [*entries, EarlyEnd()], default).play()
    except TablelawError:
        return False
    return played.now.ending in ("victory", "draw")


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
        return [
            placed for placed in self.record.kept if is_typed(placed.entry) or not placed.is_offered
        ]

    @property
    def earlier_answer(self) -> Reply | None:
        """What was typed at the open question before it was undone or set aside."""
        undone = self.record.steps[self.record.done :]
        found = [step.entries[0] for step in undone[:1] if step.entries and step.amends is None]
        if self.open:
            found += (
                placed.entry for placed in self.record.kept if placed.key == self.open.horizon.open
            )
        return next(
            (entry for entry in found if isinstance(entry, Reply) and is_typed(entry)), None
        )

    def after(self, entry: RecordEntry | None, auto: AutoAnswers) -> "Playthrough":
        """Takes one step. With no entry, it goes as far as kept and automatic answers take it."""
        if self.open is None:
            raise error(NOWHERE, "The fight is over. Undo its last step to change how it ended.")
        kept, remarks = self._kept_and_undone()
        if entry is None:
            kept = [replace(placed, is_offered=False) for placed in kept]
        elif isinstance(entry, Reply) and is_typed(entry):
            key = self.open.horizon.open  # The question came back with what was typed for it.
            kept = [
                placed
                for placed in kept
                if placed.key != key or isinstance(placed.entry, Interruption)
            ]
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
        first = self.placed[-len(step.entries)]
        more = len(step.entries) - 1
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
        record = self.record
        waiting = WaitingEntries(kept)
        entries = [*record.entries()[:at], *([entry] if entry else [])]
        turns = self._play(entries, at, EntrySource(entries, auto, waiting))
        question = _open_in(turns)
        kept, of_no_use = waiting.sorted_out(question.horizon if question else None)
        if typed := [placed for placed in of_no_use if is_typed(placed.entry)]:
            remarks = [*remarks, f"No longer needed: {_named(typed)}."]
        step = UndoStep(tuple(entries[at:]), at if at < len(self.placed) else None, tuple(kept))
        steps = (*record.steps[: record.done], step)
        record = replace(record, steps=steps, done=len(steps), revision=record.revision + 1)
        record = replace(record, rolls_dice=auto.rolls_dice, remarks=tuple(remarks))
        return Playthrough(record, self.start, turns)

    def _kept_and_undone(self) -> tuple[list[PlacedEntry], list[str]]:
        """A new step takes the place of the first that was undone. The rest are offered again."""
        record = self.record
        kept = list(self.record.kept)
        if not (undone := record.steps[record.done :]):
            return kept, []
        ahead = self
        with suppress(TablelawError):  # Steps that cannot be redone have nothing to offer.
            ahead = self._with_done(len(record.steps))
        replaced = undone[0].entries if undone[0].amends is None else ()
        left_out = {id(entry) for entry in replaced if not is_typed(entry)}
        known = {_identity(known_entry) for known_entry in (*self.placed, *kept)}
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
        self, entries: list[RecordEntry], shared: int, next_entry: EntrySource | None = None
    ) -> tuple[PlayedTurn, ...]:
        """Keeps the finished turns that still stand, so a long fight is as quick as a short one."""
        still_stand = bisect_right(self.turns, shared, key=lambda turn: turn.entries_used)
        played = [
            played_turn
            for played_turn in self.turns[:still_stand]
            if isinstance(played_turn.outcome, TurnStart)
        ]
        start = played[-1].outcome if played else self.start
        while isinstance(start, TurnStart) and not start.checkpoint.ending:
            played.append(
                next_entry.play(start) if next_entry else TurnPlayer(start, entries).play()
            )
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
