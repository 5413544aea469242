"""A trace as lines of text: every working, or just the log."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from tablelaw.faults import printable
from tablelaw.names import listed, spoken
from tablelaw.program.vocabulary import plain_text
from tablelaw.run.trace import Event

_VALUE_COLUMN = 38
_CHANGES = {
    "replace": "In place of",
    "remove": "Removed:",
    "before": "Before",
    "after": "After",
    "before_roll": "Before the roll",
    "after_roll": "After the roll",
    "replace_roll": "In place of the roll",
}


class Line(NamedTuple):
    style: Literal["heading", "value", "aside", "say"]
    head: str
    working: str = ""
    credit: str = ""

    def __str__(self) -> str:
        return "  ".join(filter(None, (self.head, self.working, self.credit)))


def explain(events: Iterable[Event], depth: int = 0) -> Iterator[Line]:
    indent = "  " * depth
    for event in events:
        text, credit = printable(event.text), _credit(event.house_rules)
        match event.kind:
            case "step" if not text:
                yield from explain(event.steps, depth)
                continue
            case "turn" | "step":
                yield Line("heading", indent + text)
            case "action" | "procedure":
                yield Line("heading", indent + printable(_heading(event)))
            case "house_rule":
                yield Line("aside", f"{indent}{_CHANGES[text]} {spoken(event.name)}", "", credit)
            case "skipped":
                yield Line("aside", indent + text)
            case "say":
                yield Line("say", indent + text)
            case _:
                name = {"roll": "roll {}", "choice": "choose {}"}.get(event.kind, "{}")
                label = indent + name.format(event.name)
                head = f"{label:<{_VALUE_COLUMN - 1}} {plain_text(event.value):>7}"
                yield Line("value", printable(head), text, credit)
        yield from explain(event.steps, depth + 1)


def log(turns: Iterable[Event]) -> Iterator[Line]:
    """What the rules said, under the heading of each turn."""
    heading = None
    for turn in turns:
        lines = list(_said(turn.steps, ()))
        if lines and turn.text != heading:
            heading = turn.text
            yield Line("heading", printable(heading))
        yield from lines


def _said(events: Iterable[Event], house_rules: tuple[str, ...]) -> Iterator[Line]:
    for event in events:
        if event.kind == "say":
            yield Line("say", f"  {printable(event.text)}", "", _credit(house_rules))
        responsible = {"house_rule": event.house_rules, "action": ()}.get(event.kind, house_rules)
        yield from _said(event.steps, responsible)


def _heading(call: Event) -> str:
    on = f" on {call.target}" if call.target and call.kind == "action" else ""
    return f"{call.actor}: {call.text}{on}" if call.actor else call.text.capitalize()


def _credit(house_rules: tuple[str, ...]) -> str:
    plural = "s" if len(house_rules) > 1 else ""
    return printable(f"(house rule{plural} {listed(house_rules)})") if house_rules else ""
