"""What happened in a single fight, as a tree of events."""

from dataclasses import dataclass, field
from typing import Any, Literal

from tablelaw.program.vocabulary import Plain

EventKind = Literal[
    "turn", "action", "procedure", "step", "skipped", "house_rule",
    "value", "change", "test", "roll", "choice", "say", "note",
]  # fmt: skip

_HAVE_A_VALUE = ("value", "change", "test", "roll", "choice")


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
