"""One turn, played from its checkpoint with the entries so far.

The interpreter cannot wait. At a question that has no answer yet the turn is abandoned, and it
is played again from its start when there is one. Corrections and latecomers are entries too, so
each takes effect at the very question where it was made, however often the turn is played.
"""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from tablelaw.columns import Column
from tablelaw.engine.dice.distributions import Distributions
from tablelaw.engine.dice.pools import Pool
from tablelaw.engine.run import chance
from tablelaw.engine.run.answers import Answer, Answers, AskingStep, RollAnswer
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.fight import Checkpoint, RunningFight
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.worlds import Worlds
from tablelaw.explain.trace import Event
from tablelaw.faults import NOWHERE, error
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program import steps
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program, every_step
from tablelaw.language.program.naming import look_up
from tablelaw.language.reading.nodes import typed
from tablelaw.names import fold
from tablelaw.session.corrections import DroppedTurns, correct, with_latecomers
from tablelaw.session.entries import (
    Arrival,
    ConditionChange,
    Correction,
    Interruption,
    PassAnswer,
    PassedOver,
    RecordEntry,
    Reply,
)
from tablelaw.session.made_up import MadeUpCondition
from tablelaw.session.questions import ActionPrompt, ChoicePrompt, OpenQuestion, Prompt, prompt_at
from tablelaw.session.recorder import TableRecorder
from tablelaw.session.replies import is_the_default, require_reply_to, spelt_out, taken_for_granted
from tablelaw.session.waiting import NO_OWNER, Horizon, KeyCounter, PlacedEntry, QuestionKey


@dataclass(frozen=True)
class TurnStart:
    checkpoint: Checkpoint
    counter: KeyCounter
    entries_used: int = 0
    made_up: tuple[MadeUpCondition, ...] = ()


@dataclass(frozen=True)
class PlayedTurn:
    start: TurnStart
    heading: str
    placed: tuple[PlacedEntry, ...]
    before_interruptions: tuple[Snapshot, ...]
    answers: tuple[tuple[AskingStep, Answer | None], ...]
    """As the interpreter was given them."""
    before_actions: dict[int, Snapshot]
    """By the entry that began each, counted from the start of the turn."""
    now: Snapshot
    outcome: "TurnStart | OpenQuestion"
    """The start of the next turn, or what this one is waiting for."""
    events: list[Event]
    made_up: tuple[MadeUpCondition, ...]
    counter: KeyCounter

    @cached_property
    def events_with_workings(self) -> list[Event]:
        """Workings take most of the time and few are read, so they wait until they are wanted."""
        start = replace(self.start, entries_used=0)
        entries = [placed.entry for placed in self.placed]
        return TurnPlayer(start, entries, detailed=True).play().events

    @property
    def entries_used(self) -> int:
        """Counted from the start of the fight."""
        return self.start.entries_used + len(self.placed)


NextEntry = Callable[[OpenQuestion, RunningFight], RecordEntry | None]
"""Gives the next entry once those of the record have run out, or None to wait for a person."""


class _UnansweredError(Exception):
    def __init__(self, question: OpenQuestion) -> None:
        self.question = question


class TurnPlayer(Answers):
    """Reads `entries` from where the turn starts, and adds to them whatever `supply` gives."""

    def __init__(
        self,
        start: TurnStart,
        entries: list[RecordEntry],
        next_entry: NextEntry | None = None,
        detailed: bool = False,
    ) -> None:
        prepared = start.checkpoint.prepared
        never_thrown = chance.ThrownDice(0)
        super().__init__(prepared.program)
        self._start = start
        self._entries = entries
        self._next_entry_from = next_entry
        self._counter = start.counter.copy()
        self._made_up = list(start.made_up)
        self._placed = list[PlacedEntry]()
        self._recorder = TableRecorder(prepared, detailed)
        self._dropped = DroppedTurns()
        self._fight = RunningFight(start.checkpoint, never_thrown, self, self._recorder)
        self._before_interruptions: list[Snapshot] = []
        self._answers: list[tuple[AskingStep, Answer | None]] = []
        self._before_actions: dict[int, Snapshot] = {}
        self._has_acts = _has_an_act_step(prepared.program)

    def play(self) -> PlayedTurn:
        outcome: TurnStart | OpenQuestion
        fight = self._fight
        try:
            if self._start.checkpoint.turns_played and not self._has_acts:
                self._reply_at(None, Worlds(1))
            fight.advance()
            self._end_what_was_made_up()
            counter = self._counter.for_next_turn()
            outcome = TurnStart(fight.checkpoint(), counter, self._next, tuple(self._made_up))
        except _UnansweredError as unanswered:
            outcome = unanswered.question
        events = [
            event
            for top in self._recorder.take_events()
            for event in (top.steps if top.kind == "procedure" else [top])
        ]
        now = outcome.checkpoint if isinstance(outcome, TurnStart) else fight.snapshot()
        return PlayedTurn(
            self._start,
            fight.heading,
            tuple(self._placed),
            tuple(self._before_interruptions),
            tuple(self._answers),
            self._before_actions,
            now,
            outcome,
            events,
            tuple(self._made_up),
            self._counter,
        )

    @property
    def steps_since_last_reply(self) -> set[steps.Step]:
        return self._recorder.steps_since_last_reply

    def to(self, question: AskingStep, context: Context) -> Sequence[tuple[Column, Answer | None]]:
        prompt, reply = self._reply_at(question, context.worlds)
        if reply is None:
            return []
        if isinstance(prompt, ActionPrompt):
            self._before_actions[len(self._placed) - 1] = self._fight.snapshot()
        if isinstance(reply, PassAnswer):
            self._pass(prompt)
            return []
        self._recorder.answered(prompt.kind, len(self._placed) - 1)
        reply = spelt_out(reply, prompt, self._fight.prepared.vocabulary.characters)
        answer = None if is_the_default(reply, prompt) else reply
        self._answers.append((question, answer))
        return [(True, answer)]

    def leaves_out(self, loop: Worlds, who: Column) -> bool:
        return self._dropped.leaves_out(loop, int(who))

    def rolled(self, answer: Answer, pool: Pool, known: Distributions) -> chance.RollResult:
        """Faces left over are only a warning elsewhere, but here the GM can type them again."""
        earlier = len(self.finish())
        rolled = super().rolled(answer, pool, known)
        if isinstance(answer, RollAnswer) and not answer.score and self.finish()[earlier:]:
            raise error(NOWHERE, f"This is more faces than a roll of {pool} can use.")
        return rolled

    @property
    def _next(self) -> int:
        return self._start.entries_used + len(self._placed)

    def _reply_at(self, step: steps.Step | None, worlds: Worlds) -> tuple[Prompt, Reply | None]:
        """No reply means that a correction has dropped the action."""
        fight = self._fight
        earlier = len(self._before_interruptions)
        while True:
            during = self._recorder.action_under_way
            if not self._recorder.has_open_action:
                self._end_what_was_made_up()
            about = self._recorder.roll_in_question
            prompt = prompt_at(step, during, about, fight.prepared, fight.context(worlds))
            if isinstance(prompt, ActionPrompt) and self._dropped.drops(prompt, fight, worlds):
                return prompt, None
            if isinstance(prompt, ActionPrompt) and self._before_interruptions[earlier:]:
                prompt = prompt.since(self._before_interruptions[earlier], fight.snapshot())
            key = plain = self._key_of(prompt)
            if not plain.begins_an_action:
                within = self._recorder.whereabouts.path(fight.prepared.vocabulary)
                key = self._counter.at(plain, within)
            entry = self._entry_for(prompt, key, plain, worlds)
            if not isinstance(entry, Interruption):
                break
            self._placed.append(PlacedEntry(entry, key, fight.heading))
            before = fight.snapshot()
            self._before_interruptions.append(before)
            self._interrupt(entry, worlds)
            if fight.ending and not before.ending and not isinstance(entry, Arrival):
                self._dropped.everyone = True
            is_as_in_format_1 = isinstance(entry, Correction) and entry.at_once
            if not is_as_in_format_1 and not isinstance(prompt, ActionPrompt):
                self._cut_short_if_need_be(before, worlds)
        require_reply_to(prompt, entry)
        asked = taken_for_granted(entry, prompt, fight)
        placed = PlacedEntry(entry, key, fight.heading, asked, prompt.is_forced)
        if isinstance(entry, PassedOver) and isinstance(prompt, ChoicePrompt):
            placed = replace(placed, offer=(prompt.text, prompt.about))
        self._placed.append(placed)
        self._counter.count(key)
        return prompt, entry

    def _entry_for(
        self, prompt: Prompt, key: QuestionKey, plain: QuestionKey, worlds: Worlds
    ) -> RecordEntry:
        if self._next == len(self._entries):
            now = self._fight.snapshot()
            everyone = self._fight.prepared.vocabulary.characters
            takes_turns = self._fight.prepared.program.fight.takes_turns
            horizon = Horizon(
                self._counter,
                key,
                plain,
                self._recorder.has_open_action,
                lambda name: name in everyone and now.is_out(everyone.index(name)),
                lambda name: bool(now.value(takes_turns, everyone.index(name))),
            )
            question = OpenQuestion(prompt, horizon, worlds)
            if (
                entry := self._next_entry_from and self._next_entry_from(question, self._fight)
            ) is None:
                raise _UnansweredError(question)
            self._entries.append(entry)
        return self._entries[self._next]

    def _key_of(self, prompt: Prompt) -> QuestionKey:
        vocabulary = self._fight.prepared.vocabulary
        who = "" if prompt.who == NOBODY else vocabulary.characters[prompt.who]
        if isinstance(prompt, ActionPrompt):
            if prompt.usual_action.whole_sides and who:
                who = self._fight.snapshot().side_name(prompt.who)
            if not prompt.during:
                return self._counter.key_of_action(who)
        between = who if self._has_acts else NO_OWNER
        return self._counter.key_of(prompt.kind, prompt.name, who, bool(prompt.during), between)

    def _interrupt(self, entry: Interruption, worlds: Worlds) -> None:
        fight = self._fight
        if isinstance(entry, Arrival):
            self._bring_in(entry)
        elif isinstance(entry, Correction):
            with nullcontext() if entry.at_once else self._dropped.watching(fight, worlds):
                with self._recorder.note("correction", len(self._placed) - 1) as note:
                    note.text = correct(fight, entry)
                    if (taking_stock := fight.prepared.program.after_a_correction).steps:
                        fight.perform(taking_stock, NOBODY)
                    note.after = fight.snapshot()
                self._recorder.prepared = fight.prepared
        elif isinstance(entry, ConditionChange):
            with self._dropped.watching(fight, worlds):
                self._change_condition(entry)
        else:
            self._dropped.everyone = True

    def _change_condition(self, entry: ConditionChange) -> None:
        fight = self._fight
        encounter = fight.prepared.encounter
        holder = encounter.index_of(typed(entry.name))
        same = (entry.name, fold(entry.condition))
        others = [each for each in self._made_up if (each.holder, fold(each.name)) != same]
        with self._recorder.note("correction", len(self._placed) - 1) as note:
            if entry.lasts or others != self._made_up:
                title = entry.condition
                self._made_up = others
                if not entry.is_lifted:
                    others.append(MadeUpCondition.of(entry, fight.snapshot(), self._counter))
            else:
                conditions = encounter.program.conditions
                condition = look_up(typed(entry.condition), conditions, "condition")
                assert condition.by_hand
                title = condition.title
                giver = encounter.index_of(typed(entry.giver or entry.name))
                fight.perform(condition.by_hand[entry.is_lifted], holder, giver)
            verb, way = ("lifts", "from") if entry.is_lifted else ("gives", "to")
            note.text = f"The GM {verb} the {title} condition {way} {entry.name}."

    def _end_what_was_made_up(self) -> None:
        for condition in list(self._made_up):
            if condition.has_ended(self._fight.snapshot(), self._counter):
                self._made_up.remove(condition)
                with self._recorder.note("condition_ends", None) as note:
                    note.actor = condition.holder
                    note.text = f"{condition.holder} loses the {condition.name} condition."

    def _cut_short_if_need_be(self, before: Snapshot, worlds: Worlds) -> None:
        actions = self._recorder.open_actions
        if cut := self._dropped.part_to_cut(before, self._fight, worlds, actions):
            name = self._fight.prepared.vocabulary.characters[cut.who]
            if any(action.actor == name for action in actions):
                with self._recorder.note("cut_short", None) as note:
                    note.text = f"{name}'s action goes no further."
            raise cut

    def _bring_in(self, entry: Arrival) -> None:
        fight = self._fight
        first = self._fight.prepared.size
        number = len(self._placed) - 1
        fight.go_on_with(with_latecomers(fight.prepared.encounter, entry))
        self._recorder.prepared = fight.prepared
        for who in range(first, fight.prepared.size):
            with self._recorder.note("arrival", number) as note:
                name = fight.prepared.vocabulary.characters[who]
                note.actor = name
                note.text = f"{name} arrives, on the side of {entry.side}."
                fight.perform(fight.prepared.program.fight.join, who)

    def _pass(self, prompt: Prompt) -> None:
        """Where the clock says when each is due, one who passed would be due again at once."""
        with self._recorder.note("pass", len(self._placed) - 1) as note:
            note.text = f"No action from {self._placed[-1].key.who or self._placed[-1].key.owner}."
        due = self._fight.prepared.program.fight.clock.due
        now = self._fight.snapshot()
        if (
            isinstance(due, tree.State)
            and due.owner
            and now.value(due, prompt.who, True) <= now.time
        ):
            assert isinstance(due.variable, Field)
            self._fight.overwrite(due.variable, prompt.who, now.time + 1)


@lru_cache(maxsize=16)
def _has_an_act_step(program: Program) -> bool:
    return any(isinstance(step, steps.Act) for step in every_step(program))
