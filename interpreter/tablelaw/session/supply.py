"""Playing a turn on past the end of the record, with kept entries and automatic answers."""

from tablelaw.faults import TablelawError
from tablelaw.run.answers import RollAnswer
from tablelaw.run.fight import RunningFight
from tablelaw.run.snapshot import Snapshot
from tablelaw.session.auto_answers import AutoAnswers
from tablelaw.session.entries import Correction, EarlyEnd, Interruption, RecordEntry, is_typed
from tablelaw.session.kept import KeptEntries, PlacedEntry
from tablelaw.session.prompts import ActionPrompt, RollPrompt
from tablelaw.session.replies import refitted
from tablelaw.session.turn import OpenQuestion, PlayedTurn, TurnPlayer, TurnStart


class EntrySupply:
    """Adds to `entries` for as long as no person is needed."""

    def __init__(self, entries: list[RecordEntry], auto: AutoAnswers, kept: KeptEntries) -> None:
        self._entries, self._auto, self._kept = entries, auto, kept
        self._taken: list[tuple[int, PlacedEntry]] = []
        """The kept entries that this turn has used, each with its new number."""

    def play(self, start: TurnStart) -> PlayedTurn:
        """Only playing it shows that a kept entry no longer fits. It is then merely offered."""
        self._start, self._taken = start, []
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
        prompt, key = question.prompt, question.horizon.open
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
        start, entries = self._start, self._entries
        if len(entries) == start.entries_used or not isinstance(entries[-1], Correction):
            return []
        before, after = (TurnPlayer(start, it).play().now for it in (entries[:-1], entries))
        everyone = range(after.prepared.size)
        return [who for who in everyone if after.is_out(who) and not before.is_out(who)]

    def _was_just_decided(self, now: Snapshot) -> bool:
        """Whether the rules would end the fight because of the last entry."""
        start, entries, everyone = self._start, self._entries, range(now.prepared.size)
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
