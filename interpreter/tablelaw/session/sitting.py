"""A fight that waits for people.

Its record is its opening and the steps taken since; all else is found by playing that record.
A sitting never changes. Each step makes a new one, so a step that fails leaves nothing half done.
"""

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import islice

from tablelaw.faults import error
from tablelaw.odds.exact import Odds, exact_odds
from tablelaw.run.answers import Answers
from tablelaw.run.play import plan_move, turns
from tablelaw.session.entries import TYPED, Acted, Entry, Joined, Step, typed, typed_fields
from tablelaw.session.opening import Opening
from tablelaw.session.questions import Question
from tablelaw.session.snapshot import Snapshot
from tablelaw.session.stand_in import StandIn
from tablelaw.session.turn import Turn, TurnPlayer, replayed


@dataclass(frozen=True)
class Record:
    opening: Opening
    steps: tuple[Step, ...] = ()
    done: int = 0
    """The steps after these have been undone."""
    revision: int = 0
    """Goes up with every change, even an undo, to show up a screen that is out of date."""
    rolls_dice: bool = False

    def entries(self) -> list[Entry]:
        return [entry for step in self.steps[: self.done] for entry in step.entries]


@dataclass(frozen=True)
class Sitting:
    record: Record
    start: Snapshot
    turns: tuple[Turn, ...] = ()

    @staticmethod
    def resume(record: Record) -> "Sitting":
        prepared = record.opening.prepared()
        return Sitting(record, Snapshot(prepared, prepared.starting_cells()))._moved_to(record)

    @staticmethod
    def begin(opening: Opening, stand_in: StandIn) -> "Sitting":
        sitting = Sitting.resume(Record(opening, rolls_dice=stand_in.rolls_dice))
        question = sitting.question
        if question and stand_in.answers(question):
            return sitting.after(stand_in.reply_to(question), stand_in)
        return sitting

    @property
    def now(self) -> Snapshot:
        return self.turns[-1].after

    @property
    def question(self) -> Question | None:
        """None when the fight is over."""
        return self.turns[-1].question

    @property
    def takes_latecomers(self) -> bool:
        """Not during the set-up, which would count them in a second time."""
        return self.question is not None and len(self.turns) > 1

    def after(self, entry: Entry, stand_in: StandIn) -> "Sitting":
        """Takes one step, and forgets any that were undone."""
        if self.question is None:
            raise error(TYPED, "The fight is over. Undo its last step to change how it ended.")
        if isinstance(entry, Joined) and not self.takes_latecomers:
            raise error(TYPED, "A latecomer can join once the fight has begun.")
        record, entries = self.record, self.record.entries()
        earlier = len(entries)
        entries.append(entry)
        played = self._play(entries, stand_in)
        steps = (*record.steps[: record.done], Step(tuple(entries[earlier:])))
        record = Record(record.opening, steps, len(steps), record.revision + 1, stand_in.rolls_dice)
        return Sitting(record, self.start, played)

    def undone(self) -> "Sitting":
        return self._with_done(self.record.done - 1, "undo")

    def redone(self) -> "Sitting":
        return self._with_done(self.record.done + 1, "redo")

    def odds(self, plan: Acted) -> Odds:
        """Of an action taken now, with any choice inside it left to its default."""
        prepared = self.now.prepared
        target = typed(plan.target) if plan.target else None
        move = plan_move(prepared, typed(plan.action), typed(plan.name), target)
        options = prepared.encounter.options_for(move.action, typed_fields(plan.options))
        move = replace(move, options=options)
        return exact_odds(prepared, move, Answers(prepared.program), midway=self.now.cells)

    def _with_done(self, done: int, verb: str) -> "Sitting":
        if not 0 <= done <= len(self.record.steps):
            raise error(TYPED, f"There is nothing to {verb}.")
        return self._moved_to(replace(self.record, done=done, revision=self.record.revision + 1))

    def _moved_to(self, record: Record) -> "Sitting":
        return Sitting(record, self.start, self._play(record.entries(), None))

    def _play(self, entries: list[Entry], stand_in: StandIn | None) -> tuple[Turn, ...]:
        """Keeps the finished turns that still stand, so a long fight is as quick as a short one."""
        still_stand = bisect_right(self.turns, len(entries), key=lambda turn: turn.entries_used)
        played = list(self.turns[:still_stand])
        if played and played[-1].question:
            played.pop()
        now, used = (played[-1].after, played[-1].entries_used) if played else (self.start, 0)
        routines = islice(turns(self.start.prepared), len(played), None)
        while not now.verdict:
            if stand_in:
                turn = TurnPlayer(now, entries, used, stand_in).play(next(routines))
            else:
                turn = replayed(now, entries, used, next(routines))
            played.append(turn)
            now, used = turn.after, turn.entries_used
            if turn.question:
                break
        if used < len(entries):
            raise error(TYPED, "There are steps after the end of the fight.")
        return tuple(played)
