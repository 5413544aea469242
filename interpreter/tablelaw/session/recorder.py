"""A recorder that also knows which entry each event came of, and what the GM broke in with."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from tablelaw.engine.dice.pools import Pool
from tablelaw.engine.run.chance import RollResult
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.state import GridState
from tablelaw.explain.recorder import Recorder
from tablelaw.explain.trace import Event, heading_of
from tablelaw.language.formulas.tree import Constant, Formula
from tablelaw.language.formulas.types import CHARACTER, DECIMAL, SIDE, WHOLE
from tablelaw.language.program import steps
from tablelaw.language.program.dice import RollName
from tablelaw.language.program.fields import ACTOR, TARGET
from tablelaw.names import spoken
from tablelaw.session.whereabouts import Whereabouts


class SaidPiece(NamedTuple):
    text: str
    kind: Literal["words", "name", "number"]
    whose: frozenset[str] | None = None
    """For a number, the characters whose fields it reads. None if that could be anyone."""


@dataclass(kw_only=True)
class SaidEvent(Event):
    """A line of the log, with what it takes to show it to those who may not see every number."""

    pieces: tuple[SaidPiece, ...]
    for_players: tuple[SaidPiece, ...]
    actors: frozenset[str]
    targets: frozenset[str]
    """Those of the routine that says it, and of its callers."""
    now: Snapshot


@dataclass
class NoteEvent(Event):
    """What the GM broke in with."""

    after: Snapshot | None = None
    """For a correction, how it left the fight."""


class TableRecorder(Recorder):
    def __init__(self, prepared: PreparedEncounter, detailed: bool) -> None:
        super().__init__(prepared, detailed)
        self.whereabouts = Whereabouts()
        self.steps_since_last_reply: set[steps.Step] = set()
        self._answered_by: tuple[str, int] | None = None
        self._broken_into: list[Event] = []
        self._hooked_rolls: dict[RollName, Event | None] = {}

    def starting(self, step: steps.Step, context: Context) -> None:
        self.whereabouts.starting(step, context)
        self.steps_since_last_reply.add(step)
        if isinstance(step, steps.HookedRoll):
            self._hooked_rolls[step.name] = None
        if isinstance(step, steps.Say):
            self._add(self._said(step, context))
        else:
            super().starting(step, context)

    def entering(self, part: steps.Step | steps.Routine, context: Context) -> None:
        super().entering(part, context)
        if isinstance(part, steps.Routine):
            is_action = self.prepared.program.actions.get(part.name) is part
            self.whereabouts.entering(part, is_action, context)

    def leaving(self, part: steps.Step | steps.Routine, context: Context) -> None:
        super().leaving(part, context)
        if isinstance(part, steps.Routine):
            self.whereabouts.leaving()

    def rolled(
        self, step: steps.Roll, pools: Sequence[Pool], rolled: RollResult, context: Context
    ) -> None:
        super().rolled(step, pools, rolled, context)
        if not step.by_the_rules:
            self._hooked_rolls[step.name] = self._open[-1].steps[-1]

    @property
    def roll_in_question(self) -> str:
        """What a choice is about, if it is hooked onto a roll."""
        if (hooked := self.whereabouts.hooked_roll) is None:
            return ""
        name = spoken(hooked.name.name)
        if (roll := self._hooked_rolls.get(hooked.name)) is None:
            return f"Before the {name} roll"
        faces = f" ({' '.join(map(str, roll.faces))})" if roll.faces else ""
        return f"After the {name} roll of {roll.value}{faces}"

    def answered(self, kind: str, entry: int) -> None:
        """The next event of this kind comes of that entry."""
        self._answered_by = kind, entry
        self.steps_since_last_reply = set()

    @contextmanager
    def note(self, name: str, entry: int | None) -> Iterator[NoteEvent]:
        """What happens inside stands by itself, and whatever was under way then goes on."""
        (root, *under_way) = self._open
        outside = self._broken_into
        root.steps.append(note := NoteEvent("note", name, entry=entry))
        self._open = [root, note]
        self._broken_into = [*outside, *under_way]
        with self.whereabouts.set_aside():
            yield note
        self._open = [root]
        self._broken_into = outside
        for event in under_way:
            text = "" if event.kind == "note" else event.text
            self._add(rest := replace(event, text=text, steps=[], entry=None, is_resumed=True))
            self._open.append(rest)

    @property
    def action_under_way(self) -> str:
        return next(map(heading_of, reversed(self.open_actions)), "")

    @property
    def open_actions(self) -> list[Event]:
        """The outermost first."""
        return [event for event in self._open if event.kind == "action"]

    @property
    def has_open_action(self) -> bool:
        """Even one that is waiting for a latecomer to come in."""
        return any(event.kind == "action" for event in (*self._open, *self._broken_into))

    def _add(self, event: Event) -> None:
        if self._answered_by and self._answered_by[0] == event.kind:
            event.entry = self._answered_by[1]
            self._answered_by = None
        super()._add(event)

    def _said(self, step: steps.Say, context: Context) -> SaidEvent:
        pieces = tuple(self._piece(piece, context) for piece in step.text)
        assert isinstance(context.state, GridState)
        calls = [event for event in self._open if event.kind in ("action", "procedure")]
        return SaidEvent(
            "say",
            "",
            "".join(piece.text for piece in pieces),
            pieces=pieces,
            for_players=tuple(self._piece(piece, context) for piece in step.for_players),
            now=Snapshot(self.prepared, context.state.cells()),
            actors=frozenset(call.actor for call in calls if call.actor),
            targets=frozenset(call.target for call in calls if call.target),
        )

    def _piece(self, piece: str | Formula, context: Context) -> SaidPiece:
        if isinstance(piece, str):
            return SaidPiece(piece, "words")
        text = self.text((piece,), context)
        if piece.type in (CHARACTER, SIDE):
            return SaidPiece(text, "name")
        if piece.type not in (WHOLE, DECIMAL) or isinstance(piece, Constant):
            return SaidPiece(text, "words")
        characters = [variable for variable in piece.reads if variable.type is CHARACTER]
        if piece.extent.group_depth or any(
            character not in (ACTOR, TARGET) for character in characters
        ):
            return SaidPiece(text, "number")
        names = (self._name(context.worlds[character]) for character in characters)
        return SaidPiece(text, "number", frozenset(filter(None, names)))
