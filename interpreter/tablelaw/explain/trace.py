"""What happened in a single fight: as a tree of events, and as lines of text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from tablelaw.faults import printable
from tablelaw.language.program.steps import VERBS
from tablelaw.language.program.vocabulary import Plain, plain_text
from tablelaw.names import listed, spoken

EventKind = Literal[
    "turn", "action", "procedure", "step", "skipped", "house_rule",
    "value", "change", "test", "roll", "choice", "say", "note",
]  # fmt: skip

_HAVE_A_VALUE = ("value", "change", "test", "roll", "choice")

_VALUE_COLUMN = 38
_CHANGES = {**dict[str, str](VERBS.items()), "remove": "Removed:"}


@dataclass
class Event:
    """One line of an explanation, and the lines under it."""

    kind: EventKind
    name: str
    text: str = ""
    """A heading, a line of the log, or the working behind `value`."""
    value: Plain = None
    actor: str | None = None
    target: str | None = None
    dice: int | None = None
    faces: tuple[int | str, ...] | None = None
    house_rules: tuple[str, ...] = ()
    steps: list["Event"] = field(default_factory=list)
    entry: int | None = None
    """At the table: the entry that it came of, counted from the start of the turn."""
    is_resumed: bool = False
    """At the table: it is the rest of an event that a "note" from the GM broke into."""
    condition: str | None = None
    """See `Program.condition_behind`."""

    def to_json(self) -> dict[str, Any]:
        shown: dict[str, Any] = {"kind": self.kind, "name": self.name, "text": self.text}
        if self.kind in _HAVE_A_VALUE:
            shown["value"] = self.value
        optional = {
            "actor": self.actor,
            "target": self.target,
            "dice": self.dice,
            "faces": None if self.faces is None else list(self.faces),
            "house_rules": list(self.house_rules) or None,
            "steps": [step.to_json() for step in self.steps] or None,
        }
        return shown | {key: value for key, value in optional.items() if value is not None}


class Line(NamedTuple):
    style: Literal["heading", "value", "aside", "say"]
    head: str
    working: str = ""
    credit: str = ""

    def __str__(self) -> str:
        return "  ".join(filter(None, (self.head, self.working, self.credit)))


class WorkingRow(NamedTuple):
    """A line of an explanation before it is laid out."""

    style: Literal["heading", "value", "test", "aside", "say"]
    depth: int
    label: str
    value: str = ""
    working: str = ""
    credit: str = ""


def events_within(events: Iterable[Event]) -> Iterator[Event]:
    for event in events:
        yield event
        yield from events_within(event.steps)


def events_in(events: Iterable[Event], kind: str) -> Iterator[Event]:
    return (event for event in events_within(events) if event.kind == kind)


def explain(events: Iterable[Event]) -> Iterator[Line]:
    for row in working_rows(events, 0):
        label = "  " * row.depth + row.label
        if row.style == "value" or row.style == "test":
            head = f"{label:<{_VALUE_COLUMN - 1}} {row.value:>7}"
            yield Line("value", head, row.working, row.credit)
        else:
            yield Line(row.style, label, "", row.credit)


def working_rows(events: Iterable[Event], depth: int = 0) -> Iterator[WorkingRow]:
    for event in events:
        text = printable(event.text)
        credit = _credit(event.house_rules)
        match event.kind:
            case "step" if event.condition:
                yield WorkingRow("heading", depth, f"The {printable(event.condition)} condition")
            case "step" | "note" if not text:
                yield from working_rows(event.steps, depth)
                continue
            case "turn" | "step":
                yield WorkingRow("heading", depth, text)
            case "action" | "procedure":
                yield WorkingRow("heading", depth, heading_of(event))
            case "house_rule":
                label = f"{_CHANGES[text]} {spoken(event.name)}"
                yield WorkingRow("aside", depth, label, credit=credit)
            case "skipped":
                yield WorkingRow("aside", depth, text)
            case "say" | "note":
                yield WorkingRow("say", depth, text)
            case _:
                name = {"roll": "roll {}", "choice": "choose {}"}.get(event.kind, "{}")
                label = printable(name.format(event.name))
                value = printable(plain_text(event.value))
                style: Literal["test", "value"] = "test" if event.kind == "test" else "value"
                yield WorkingRow(style, depth, label, value, text, credit)
        yield from working_rows(event.steps, depth + 1)


def log(turns: Iterable[Event]) -> Iterator[Line]:
    """What the rules said, under the heading of each turn."""
    heading = None
    for turn in turns:
        lines = list(_said(turn.steps, (), ""))
        if lines and turn.text != heading:
            heading = turn.text
            yield Line("heading", printable(heading))
        yield from lines


def _said(events: Iterable[Event], house_rules: tuple[str, ...], condition: str) -> Iterator[Line]:
    for event in events:
        if event.kind == "say" or (event.kind == "note" and event.text):
            yield Line("say", f"  {printable(event.text)}", "", _credit(house_rules, condition))
        responsible = {"house_rule": event.house_rules, "action": ()}.get(event.kind, house_rules)
        behind = condition if event.condition is None else event.condition
        yield from _said(event.steps, responsible, behind)


def heading_of(call: Event) -> str:
    on = f" on {call.target}" if call.target and call.kind == "action" else ""
    return printable(f"{call.actor}: {call.text}{on}" if call.actor else call.text.capitalize())


def _credit(house_rules: tuple[str, ...], condition: str = "") -> str:
    causes = [condition] if condition else []
    if house_rules:
        plural = "s" if len(house_rules) > 1 else ""
        causes.append(f"house rule{plural} {listed(house_rules)}")
    return printable(f"({', '.join(causes)})") if causes else ""
