"""What can be entered in the record of a fight. Values stay as the text that was typed."""

from dataclasses import dataclass, field
from typing import TypeAlias

from tablelaw.engine.run.answers import ActionAnswer, Answer, ChoiceAnswer, RollAnswer


@dataclass(frozen=True)
class PassAnswer(Answer):
    """Takes no action."""


@dataclass(frozen=True)
class PassedOver(ChoiceAnswer):
    """The no to an optional choice that nobody was asked. It stays on offer beside the result."""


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
    moves_turns: bool = False
    """If it moves the clock, whoever has yet to finish this turn is due at the new time."""


@dataclass(frozen=True)
class ConditionChange:
    """Gives a condition or lifts it. With `lasts`, it is one that the GM has made up."""

    name: str
    condition: str
    is_lifted: bool = False
    giver: str = ""
    lasts: str = ""
    amount: str = ""


@dataclass(frozen=True)
class Arrival:
    name: str
    side: str
    sheet: dict[str, str] = field(default_factory=dict)
    like: str = ""
    """Someone in the fight. The latecomer starts with all that they did, but for `sheet`."""


@dataclass(frozen=True)
class EarlyEnd:
    """Follows a correction that decided the fight. Nobody else acts in that turn."""

    name: str = ""


Reply: TypeAlias = ActionAnswer | PassAnswer | RollAnswer | ChoiceAnswer | TurnAnswer
Interruption: TypeAlias = Correction | ConditionChange | Arrival | EarlyEnd
"""It takes effect at whichever question is open, and that question is then asked again."""
RecordEntry: TypeAlias = Reply | Interruption


def is_typed(entry: RecordEntry) -> bool:
    """Whether a person gave it, and would miss it."""
    return not entry.automatic if isinstance(entry, Reply) else not isinstance(entry, EarlyEnd)
