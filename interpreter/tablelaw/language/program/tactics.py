"""How characters decide when nobody chooses for them.

Every tactic is built into the program. Which one a character follows is a number on their sheet,
so trying other tactics needs no other program.
"""

from dataclasses import dataclass
from enum import IntEnum

from tablelaw.immutable import immutable
from tablelaw.language.program.fields import Field
from tablelaw.language.program.steps import Routine
from tablelaw.language.reading.nodes import Node
from tablelaw.names import Names

EVERYONE = "everyone"


@immutable
class Tactic:
    name: str
    about: str
    number: int
    parts: tuple[Field, ...]
    """For each thing that it decides, the field that holds its number: the target, the action or
    one choice."""
    picks_target: bool
    """Whether that is all that it does."""
    picks_at_random: bool
    """Whether it breaks ties by lot, so that the order of the list does not matter."""
    is_usual: bool
    """Whether it picks whom the rules would, with no tactic."""


@immutable
class Tactics:
    named: Names[Tactic]
    own: dict[Node, Tactic]
    """Those that one encounter writes out."""
    in_use: Field
    """Set for everyone, if anyone has a tactic. Otherwise a fight takes no step for them."""
    fields: tuple[Field, ...]
    """All that is stored for them. No file can give these."""
    routine: Routine | None
    """Picks the action and the target."""

    def has(self, given: "GivenTactic") -> bool:
        return given.written in self.own or given.tactic.name in self.named


class Breadth(IntEnum):
    """The later wins over the earlier."""

    EVERYONE = 0
    SIDE = 1
    GROUP = 2
    CHARACTER = 3


@dataclass(frozen=True)
class GivenTactic:
    who: str
    breadth: Breadth
    tactic: Tactic
    written: Node
    """Its name, or its lines."""

    @property
    def is_wide(self) -> bool:
        """Whether it is for a side or everyone, whoever they may be."""
        return self.breadth <= Breadth.SIDE
