"""One turn, played from its snapshot with the entries so far.

The interpreter cannot wait. At a question that has no answer yet the turn is abandoned, and it
is played again from its start when there is one. Corrections and latecomers are entries too, so
each takes effect at the very question where it was made, however often the turn is played.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from tablelaw.build.encounter import with_values
from tablelaw.columns import Column
from tablelaw.faults import error
from tablelaw.names import Names, listed, spoken
from tablelaw.program import steps
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.fields import Field, is_state
from tablelaw.program.model import Program, every_step
from tablelaw.program.steps import Routine
from tablelaw.run import answers, chance
from tablelaw.run.answers import Answer, Answers, Decision, TypedFaces
from tablelaw.run.context import Context
from tablelaw.run.distributions import Distributions
from tablelaw.run.interpreter import Interpreter
from tablelaw.run.pools import Pool
from tablelaw.run.prepared import PreparedEncounter, prepare
from tablelaw.run.recorder import Recorder
from tablelaw.run.state import WHOLE_FIGHT, GridState, starting_cells
from tablelaw.run.trace import Event
from tablelaw.run.trace_lines import explain
from tablelaw.run.worlds import Worlds
from tablelaw.session.entries import (
    TYPED,
    Acted,
    Chose,
    Corrected,
    Entry,
    Joined,
    Reply,
    Rolled,
    typed,
    typed_fields,
)
from tablelaw.session.latecomers import with_latecomers
from tablelaw.session.questions import Question, question_at
from tablelaw.session.snapshot import Snapshot
from tablelaw.session.stand_in import StandIn


@dataclass(frozen=True)
class Turn:
    tell: Callable[[], Event]
    after: Snapshot
    entries_used: int
    """Counted from the start of the fight."""
    question: Question | None
    """What the turn is waiting for. None once it is over."""

    @cached_property
    def event(self) -> Event:
        return self.tell()


def replayed(start: Snapshot, entries: list[Entry], used: int, routine: Routine) -> Turn:
    """Workings take most of the time and few are read, so they wait until they are asked for."""

    def played(detailed: bool) -> Turn:
        return TurnPlayer(start, entries, used, None, detailed).play(routine)

    return replace(played(detailed=False), tell=lambda: played(detailed=True).event)


class _UnansweredError(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class _Scribe(Recorder):
    def note(self, text: str) -> None:
        self._add(Event("say", "", text))

    def action_under_way(self) -> str:
        actions = (event for event in reversed(self._open) if event.kind == "action")
        return next((line.head for line in explain(actions)), "")


class TurnPlayer(Answers):
    """Reads `entries` from `used` onwards, and adds to them whatever the stand-in answers."""

    def __init__(
        self,
        start: Snapshot,
        entries: list[Entry],
        used: int,
        stand_in: StandIn | None,
        detailed: bool = True,
    ) -> None:
        super().__init__(start.prepared.program)
        self._entries, self._next, self._stand_in = entries, used, stand_in
        self._scribe = _Scribe(start.prepared, detailed)
        never_thrown = chance.ThrownDice(0)
        state = GridState(start.cells)
        self._interpreter = Interpreter(start.prepared, state, never_thrown, self, self._scribe)

    def play(self, routine: Routine) -> Turn:
        program, question = self._prepared.program, None
        try:
            if routine is program.fight.turn and not _has_an_act_step(program):
                self._reply_at(None, Worlds(1))
            self._interpreter.perform(routine, Worlds(1))
        except _UnansweredError as unanswered:
            question = unanswered.question
        after = self._snapshot()
        heading = "Start" if routine is program.fight.setup else after.time
        events = [
            event
            for top in self._scribe.take_events()
            for event in (top.steps if top.name == routine.name else [top])
        ]
        told = Event("turn", routine.name, heading, steps=events)
        return Turn(lambda: told, after, self._next, question)

    def to(
        self, question: answers.Question, context: Context
    ) -> Sequence[tuple[Column, Answer | None]]:
        return [(True, _as_answer(self._reply_at(question, context.worlds)))]

    def rolled(
        self, answer: Answer, pools: Sequence[Pool], which: Column, known: Distributions
    ) -> chance.RollResult:
        """Faces left over are only a warning elsewhere, but here the GM can type them again."""
        earlier = len(self.finish())
        rolled = super().rolled(answer, pools, which, known)
        if isinstance(answer, TypedFaces) and self.finish()[earlier:]:
            raise error(TYPED, f"This is more faces than a roll of {pools[0]} can use.")
        return rolled

    @property
    def _prepared(self) -> PreparedEncounter:
        return self._interpreter.prepared

    def _snapshot(self) -> Snapshot:
        assert isinstance(self._interpreter.state, GridState)
        return Snapshot(self._prepared, self._interpreter.state.cells())

    def _reply_at(self, step: steps.Step | None, worlds: Worlds) -> Reply:
        entry = self._take_entry()
        while isinstance(entry, Corrected | Joined):
            if isinstance(entry, Corrected):
                self._correct(entry)
            else:
                self._bring_in(entry)
            entry = self._take_entry()
        at = self._prepared.evaluator.context(worlds, self._interpreter.state)
        question = question_at(step, self._scribe.action_under_way(), self._scribe, at)
        if entry is None:
            if self._stand_in is None or not self._stand_in.answers(question):
                raise _UnansweredError(question)
            self._entries.append(entry := self._stand_in.reply_to(question))
            self._next += 1
        if not isinstance(entry, question.reply) or entry.name != question.name:
            raise error(TYPED, f"This answers '{entry.name}', but '{question.name}' comes next.")
        return entry

    def _take_entry(self) -> Entry | None:
        if self._next == len(self._entries):
            return None
        self._next += 1
        return self._entries[self._next - 1]

    def _correct(self, entry: Corrected) -> None:
        encounter = self._prepared.encounter
        who = encounter.index_of(typed(entry.name)) if entry.name else WHOLE_FIGHT
        known = Names((it.name, it) for it in correctable(encounter.program, bool(entry.name)))
        values = encounter.vocabulary.read_fields(typed_fields(entry.values), known, "field")
        for field, value in values.items():
            if is_state(field):
                # The GM's word also takes the place of any change that has yet to settle.
                for cell, column in starting_cells({field: np.array([value])}).items():
                    self._interpreter.state.write(Worlds(1), cell, who, column.item())
            else:
                name = f"{entry.name}.{field.name}" if entry.name else field.name
                text = encounter.vocabulary.text(value, field.type)
                self._go_on_with(
                    with_values(self._prepared.encounter, [(typed(name), typed(text))])
                )
        changes = listed(f"{spoken(name)} to {text}" for name, text in entry.values.items())
        whose = f"{entry.name}'s " if entry.name else ""
        self._scribe.note(f"The GM sets {whose}{changes}.")

    def _bring_in(self, entry: Joined) -> None:
        encounter, first = self._prepared.encounter, self._prepared.size
        self._go_on_with(with_latecomers(encounter, entry))
        for who in range(first, self._prepared.size):
            name = self._prepared.encounter.characters[who].name
            self._scribe.note(f"{name} arrives, on the side of {entry.side}.")
            self._interpreter.perform(encounter.program.fight.join, Worlds(1), who)

    def _go_on_with(self, encounter: CheckedEncounter) -> None:
        """Goes on with other sheets or more characters, and the state as it stands."""
        prepared, cells = prepare(encounter), self._snapshot().cells
        for cell, fresh in prepared.starting_cells().items():
            cells[cell] = np.concatenate([cells[cell], fresh[len(cells[cell]) :]])
        self._interpreter.prepared = self._scribe.prepared = prepared
        self._interpreter.state = GridState(cells)


def correctable(program: Program, of_a_character: bool) -> list[Field]:
    sections = ("state", "sheet") if of_a_character else ("fight_state", "scene", "settings")
    return [field for section in sections for field in program.fields_in(section)]


@lru_cache(maxsize=16)
def _has_an_act_step(program: Program) -> bool:
    return any(isinstance(step, steps.Act) for step in every_step(program))


def _as_answer(reply: Reply) -> Answer | None:
    match reply:
        case Acted(action=action, target=target, options=options):
            named = (typed(name) if name else None for name in (action, target))
            return Decision(next(named), next(named), TYPED, typed_fields(options))
        case Rolled(score="", faces=faces):
            return TypedFaces(tuple(map(typed, faces.replace(",", " ").split())), TYPED)
        case Rolled(score=text) | Chose(answer=text) if text:
            return typed(text)
    return None
