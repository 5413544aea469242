"""What can be entered in the record of a fight. Values stay as the text that was typed."""

from dataclasses import dataclass, field
from typing import TypeAlias

from tablelaw.engine.run.answers import ActionAnswer, Answer, ChoiceAnswer, RollAnswer


@dataclass(frozen=True)
class PassAnswer(Answer):
    """Takes no action."""


@dataclass(frozen=True)
class TurnAnswer(Answer):
    """Starts the next turn, in rules with no `act` step."""


@dataclass(frozen=True)
class Correction:
    """With no name, the values are those of the whole fight. An empty value is the default."""

    name: str
    values: dict[str, str] = field(default_factory=dict)
    at_once: bool = False
    """The meaning that format 1 had: it settles a deferred change, and drops nobody's turn."""


@dataclass(frozen=True)
class Arrival:
    name: str
    side: str
    sheet: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class EarlyEnd:
    """Follows a correction that decided the fight. Nobody else acts in that turn."""

    name: str = ""


Reply: TypeAlias = ActionAnswer | PassAnswer | RollAnswer | ChoiceAnswer | TurnAnswer
Interruption: TypeAlias = Correction | Arrival | EarlyEnd
"""It takes effect at whichever question is open, and that question is then asked again."""
RecordEntry: TypeAlias = Reply | Interruption


def is_typed(entry: RecordEntry) -> bool:
    """Whether a person gave it, and would miss it."""
    return not entry.automatic if isinstance(entry, Reply) else not isinstance(entry, EarlyEnd)
