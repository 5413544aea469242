"""A record, played through as far as its steps go.

A playthrough never changes. Each step makes a new one, so a step that fails leaves nothing half
done, and a fork costs nothing.
"""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from tablelaw.engine.run.answers import ActionAnswer, RollAnswer
from tablelaw.engine.run.fight import Checkpoint, RunningFight, verdict
from tablelaw.engine.run.prepared import prepare
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.faults import NOWHERE, TablelawError, error
from tablelaw.names import counted, first_few
from tablelaw.session.board import Board, Condition, board_of
from tablelaw.session.entries import (
    ConditionChange,
    Correction,
    EarlyEnd,
    Interruption,
    RecordEntry,
    Reply,
    is_typed,
)
from tablelaw.session.foresight import Glimpse, changes_nothing, glimpse
from tablelaw.session.made_up import MadeUpCondition
from tablelaw.session.questions import ActionPrompt, ChoicePrompt, OpenQuestion
from tablelaw.session.record import FightRecord, UndoStep
from tablelaw.session.replies import AutoAnswers, refitted
from tablelaw.session.turn import PlayedTurn, TurnPlayer, TurnStart
from tablelaw.session.waiting import KeyCounter, PlacedEntry, QuestionKey, WaitingEntries

_MOST_NAMED = 12


class EntrySource:
    """Adds to `entries` for as long as no person is needed."""

    def __init__(self, entries: list[RecordEntry], auto: AutoAnswers, kept: WaitingEntries) -> None:
        self._entries = entries
        self._auto = auto
        self._kept = kept
        self._taken: list[tuple[int, PlacedEntry | QuestionKey]] = []
        """The kept and standing answers that this turn has used, each with its new number."""
        self._unfit: set[QuestionKey] = set()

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
                if isinstance(unfit, QuestionKey):
                    self._unfit.add(unfit)
                elif is_typed(unfit.entry):
                    self._kept.offer(unfit)

    def _next_entry(self, question: OpenQuestion, fight: RunningFight) -> RecordEntry | None:
        prompt = question.prompt
        fallen = self._just_put_out()
        if fallen and self._was_just_decided(fight.snapshot()):
            return EarlyEnd()
        if due := self._kept.interruption_due(question.horizon):
            return self._take(due, due.entry)
        kept = self._kept.reply_to(question.horizon)
        if kept and (not kept.is_offered or self._is_for_the_page_to_roll(kept)):
            assert not isinstance(kept.entry, Interruption)
            fresh = self._auto.faces(question)
            if reply := refitted(kept.entry, kept.asked, prompt, fight, fresh):
                return self._take(kept, reply)
        if prompt.who in fallen and not isinstance(prompt, ActionPrompt):
            is_set_off_by_it = isinstance(self._entries[-1], ConditionChange) and not prompt.during
            if not is_set_off_by_it:
                return self._auto.own_reply(question)  # Someone else's action still needs it.
        return self._unasked(question, fight.snapshot(), kept is not None and is_typed(kept.entry))

    def _unasked(self, question: OpenQuestion, now: Snapshot, was_typed: bool) -> Reply | None:
        """An answer for always that the rules turn out to refuse is asked after all."""
        auto = self._auto
        if question.horizon.open in self._unfit:
            auto = replace(auto, orders=replace(auto.orders, always=()))
        elif auto.orders.answer_to(*question.horizon.open.asked_of):
            self._taken.append((len(self._entries), question.horizon.open))
        if reply := auto.reply(question, now, was_typed):
            return reply
        prompt = question.prompt
        if not (auto.orders.asks_less and isinstance(prompt, ChoicePrompt)):
            return None
        is_needless = changes_nothing(self._start, self._entries, prompt)
        return auto.own_reply(question) if is_needless else None

    def _take(self, kept: PlacedEntry, entry: RecordEntry) -> RecordEntry:
        self._kept.use(kept)
        self._taken.append((len(self._entries), kept))
        return entry

    def _is_for_the_page_to_roll(self, kept: PlacedEntry) -> bool:
        """Dice that the page rolled before an undo may have been read out, so they stand."""
        return isinstance(kept.entry, RollAnswer) and kept.entry.automatic and self._auto.rolls_dice

    def _just_put_out(self) -> list[int]:
        """By the last entry, if that is a correction or a change of condition."""
        start = self._start
        entries = self._entries
        last = entries[-1] if len(entries) > start.entries_used else None
        if not isinstance(last, Correction | ConditionChange):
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
        return auto.own_reply(question)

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
        checkpoint = Checkpoint.at_start(prepare(record.encounter.checked()))
        made_up = tuple(
            MadeUpCondition(name, holder)
            for holder in checkpoint.prepared.vocabulary.characters
            for name in record.encounter.made_up.get(holder, ())
        )
        start = TurnStart(checkpoint, KeyCounter(), 0, made_up)
        return Playthrough(record, start)._moved_to(record)

    @property
    def now(self) -> Snapshot:
        return self.turns[-1].now

    @property
    def open(self) -> OpenQuestion | None:
        """None when the fight is over."""
        return _open_in(self.turns)

    @property
    def board(self) -> Board:
        turn = self.turns[-1]
        made_up: dict[str, list[Condition]] = {}
        for each in turn.made_up:
            remaining = each.remaining(turn.now, turn.counter)
            shown = Condition(each.name, "", False, False, each.name, remaining=remaining)
            made_up.setdefault(each.holder, []).append(shown)
        return board_of(turn.now, made_up)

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
        is_opening = any(step.is_opening for step in self.record.steps[:1])
        was_forced = any(placed.was_forced for placed in self.placed[:1])
        return self.record.done > (1 if is_opening or was_forced else 0)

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
                placed.entry for placed in self.record.kept if self.open.horizon.is_open(placed.key)
            )
        return next(
            (entry for entry in found if isinstance(entry, Reply) and is_typed(entry)), None
        )

    def after(
        self, entry: RecordEntry | None, auto: AutoAnswers, ahead: Sequence[PlacedEntry] = ()
    ) -> "Playthrough":
        """Takes one step. With no entry, it goes as far as kept and automatic answers take it.

        `ahead` answers questions that are still to come.
        """
        if self.open is None:
            raise error(NOWHERE, "The fight is over. Undo its last step to change how it ended.")
        kept, remarks = self._kept_and_undone()
        if entry is None:
            kept = [replace(placed, is_offered=False) for placed in kept]
        elif isinstance(entry, Reply) and is_typed(entry):
            is_open = self.open.horizon.is_open  # It came back with what was typed for it.
            kept = [
                placed
                for placed in kept
                if not is_open(placed.key) or isinstance(placed.entry, Interruption)
            ]
        return self._stepped(len(self.placed), entry, auto, [*ahead, *kept], remarks)

    def under_orders(self, auto: AutoAnswers, is_opening: bool = False) -> "Playthrough":
        """A step that changes the standing orders, and goes as far as they take it."""
        stepped = self._stepped(len(self.placed), None, auto, *self._kept_and_undone())
        *earlier, last = stepped.record.steps
        steps = (*earlier, replace(last, is_opening=is_opening))
        return replace(stepped, record=replace(stepped.record, steps=steps))

    def glimpse_of(self, plan: ActionAnswer, auto: AutoAnswers) -> Glimpse:
        return glimpse(self.turns[-1].start, self.record.entries(), plan, auto)

    def amended(self, number: int, reply: Reply, auto: AutoAnswers) -> "Playthrough":
        """Another answer to an earlier question. All that came after is kept."""
        kept, remarks = self._kept_and_undone()
        later = filter(_is_worth_keeping, self.placed[number + 1 :])
        stepped = self._stepped(number, reply, auto, [*later, *kept], remarks)
        old = self.placed[number]
        said = f"Answered {stepped.placed[number]}." if old.offer else f"Amended {old}."
        return stepped.remarking(said, *stepped.record.remarks)

    def without_kept(self) -> "Playthrough":
        if not (waiting := self.waiting):
            raise error(NOWHERE, "No answers are waiting.")
        record = self.record
        steps = (*record.steps[: record.done], UndoStep((), orders=record.orders))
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
        is_new_orders = step.orders != self.record.orders_after(self.record.done - 1)
        if is_new_orders and not any(map(is_typed, step.entries[:1])):
            return "the change to what is asked"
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
        amends = at if at < len(self.placed) else None
        step = UndoStep(tuple(entries[at:]), amends, tuple(kept), auto.orders)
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
    return first_few([*map(str, placed)], _MOST_NAMED)
