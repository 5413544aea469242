"""Declared variables: settings, the sheet, state, and an action's own values."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tablelaw.faults import Place
from tablelaw.language.formulas.tree import SELF, Constant, Formula, Local, State, Value, Variable
from tablelaw.language.formulas.types import CHARACTER, SIDE, YES_NO

ACTOR = Variable("actor", CHARACTER)
TARGET = Variable("target", CHARACTER)

STATE_SECTIONS = ("state", "fight_state")

Merge = Literal["add", "max", "any", "last"]
Resets = Literal["fight", "round", "own_turn", "any_turn"]


@dataclass(eq=False)
class GivenFlag(Variable):
    """Whether a field has the value that people gave it, and not its default."""

    of: "Field"


@dataclass(eq=False)
class Field(Variable):
    """A declared variable."""

    section: str
    """The key that it was declared under, such as `sheet` or `results`."""
    place: Place
    default: Formula
    about: str = ""
    required: bool = False
    minimum: Value | None = None
    maximum: Value | None = None
    deferred: Merge | None = None
    hidden: bool = False
    house_rules: tuple[str, ...] = ()
    resets: Resets | None = None
    """When state goes back to its default. With None, it goes on into the next fight."""
    is_shared: bool = False
    """Whether everyone on a side holds the same value."""
    stands_in: bool = False
    """Whether it lends its entry's columns to the sheet fields of the same names."""
    pays_costs: bool = False
    is_a_trait: bool = False
    """A rule has moved it from the sheet into state, so each character still has their own."""

    @cached_property
    def at_first(self) -> "Field":
        """For a trait: state that keeps what it was as the character came into the fight."""
        start = State(self.type, self.place, self, Local(CHARACTER, self.place, SELF))
        return Field(f"{self.name} at first", self.type, "state", self.place, start, hidden=True)

    @cached_property
    def is_given(self) -> GivenFlag:
        return GivenFlag(f"given {self.name}", YES_NO, self)

    @property
    def usual(self) -> Value | None:
        """Its default, unless that has to be worked out."""
        return self.default.value if isinstance(self.default, Constant) else None

    @property
    def names_someone(self) -> bool:
        """Such a value means nothing in another fight."""
        return self.type in (CHARACTER, SIDE)

    @property
    def depth(self) -> int:
        return 2 + self.default.extent.depth


def is_state(variable: Variable) -> bool:
    return isinstance(variable, Field) and variable.section in STATE_SECTIONS


def reads_only_settings(formula: Formula) -> bool:
    """Whether its value needs no characters and no fight."""
    are_settings = (
        isinstance(read, Field) and read.section == "settings" for read in formula.reads
    )
    return not formula.extent.group_depth and all(are_settings)
