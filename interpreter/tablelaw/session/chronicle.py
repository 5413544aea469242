"""The story of a fight so far, cut into passages that each open into their explanation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from tablelaw.run.trace import Event
from tablelaw.run.trace_lines import Line, explain, log
from tablelaw.session.sitting import Sitting

_LINES_OF_NEWS = 3


@dataclass(frozen=True)
class Passage:
    """One action, or whatever happened between two."""

    time: str
    events: tuple[Event, ...]

    @property
    def heading(self) -> str:
        return next(self.explanation).head if self.events[0].kind == "action" else ""

    @property
    def said(self) -> list[Line]:
        lines = log([Event("turn", "", steps=list(self.events))])
        return [line for line in lines if line.style == "say"]

    @property
    def rolls(self) -> list[Event]:
        return [event for event in _within(self.events) if event.kind == "roll"]

    @property
    def explanation(self) -> Iterator[Line]:
        return explain(self.events)

    @property
    def has_working(self) -> bool:
        return any(event.kind != "say" for event in self.events)


def latest_first(sitting: Sitting) -> Iterator[Passage]:
    for turn in reversed(sitting.turns):
        yield from reversed(_passages(turn.event))


def latest_news(recent: Iterable[Passage]) -> list[str]:
    """What has been said since the latest action began. `recent` has the latest first."""
    said: list[str] = []
    for passage in recent:
        said[:0] = (line.head.strip() for line in passage.said)
        if passage.heading:
            break
    return said[-_LINES_OF_NEWS:]


def in_order(sitting: Sitting) -> Iterator[Passage]:
    for turn in sitting.turns:
        yield from _passages(turn.event)


def _passages(turn: Event) -> list[Passage]:
    found: list[Passage] = []
    for is_action, events in groupby(_unwrapped(turn.steps), lambda it: it.kind == "action"):
        if is_action:
            found += (Passage(turn.text, (action,)) for action in events)
        elif (between := Passage(turn.text, tuple(events))).said or between.rolls:
            found.append(between)
    return found


def _unwrapped(events: Iterable[Event]) -> Iterator[Event]:
    """Opens up each step that holds an action, so that the action stands by itself."""
    for event in events:
        if event.kind != "action" and any(it.kind == "action" for it in _within(event.steps)):
            yield from _unwrapped(event.steps)
        else:
            yield event


def _within(events: Iterable[Event]) -> Iterator[Event]:
    for event in events:
        yield event
        yield from _within(event.steps)
