"""The rules in force, checked and ready to run. Nothing changes them once they are built."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from tablelaw.faults import Fault, Place
from tablelaw.formulas.tree import Formula, NamedFormula, Table, Value, Variable, built_in
from tablelaw.formulas.types import CHARACTER, WHOLE
from tablelaw.names import Names
from tablelaw.read.document import Document

if TYPE_CHECKING:
    from tablelaw.rules.stack import HouseRule
    from tablelaw.rules.steps import Step
    from tablelaw.rules.vocabulary import Vocabulary

ACTOR = built_in("actor", CHARACTER)
TARGET = built_in("target", CHARACTER)
FACE = built_in("face", WHOLE)
SIDES = built_in("sides", WHOLE)

STATE_SECTIONS = ("state", "fight_state")

Targets = Literal["enemy", "ally", "anyone", "nobody"]
Merge = Literal["add", "max", "any", "last"]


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

    @property
    def depth(self) -> int:
        return 2 + self.default.depth


def is_state(variable: Variable) -> bool:
    return isinstance(variable, Field) and variable.section in STATE_SECTIONS


@dataclass(frozen=True, eq=False)
class Die:
    name: str
    place: Place
    sides: Formula | None
    inputs: Names[Field]
    score: Formula
    explode: Formula
    reroll: Formula
    reroll_once: Formula
    house_rules: tuple[str, ...] = ()


@dataclass(eq=False)
class RollName:
    """Where a running action keeps its latest roll of one name."""

    name: str
    score: Variable
    made: Variable
    counts: dict[range, Variable] = field(default_factory=dict)
    """Only the faces that some formula asks about are ever counted."""

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (self.score, self.made, *self.counts.values())


@dataclass(eq=False)
class Routine:
    """An action, a procedure, or one of the fight's step lists."""

    name: str
    place: Place
    about: str = ""
    targets: Targets = "nobody"
    fields: Names[Field] = field(default_factory=Names)
    tallies: dict[str, Formula] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    rolls: frozenset[RollName] = frozenset()

    @property
    def options(self) -> list[Field]:
        return [each for each in self.fields.values() if each.section == "options"]

    @property
    def results(self) -> list[Field]:
        return [each for each in self.fields.values() if each.section == "results"]


@dataclass(frozen=True)
class Clock:
    unit: str
    now: Formula
    due: Formula | None
    order: Formula | None


@dataclass(frozen=True)
class Health:
    left: Formula
    full: Formula


@dataclass(frozen=True)
class FightRules:
    setup: Routine
    turn: Routine
    join: Routine
    alone: Routine
    sides: int | None
    clock: Clock
    health: Health | None
    out: Formula


@dataclass(frozen=True, eq=False)
class Program:
    name: str
    ruleset: Document
    house_rules: tuple[HouseRule, ...]
    vocabulary: Vocabulary
    fields: Names[Field]
    """Settings, scene facts, the sheet, and both kinds of state."""
    formulas: Names[NamedFormula]
    tables: Names[Table]
    dice: Names[Die]
    rolls: Names[RollName]
    actions: Names[Routine]
    procedures: Names[Routine]
    fight: FightRules
    warnings: tuple[Fault, ...]

    def fields_in(self, *sections: str) -> list[Field]:
        return [each for each in self.fields.values() if each.section in sections]

    @property
    def main_action(self) -> Routine:
        return next(iter(self.actions.values()))

    @property
    def routines(self) -> list[Routine]:
        fight = self.fight
        lists = [fight.setup, fight.turn, fight.join, fight.alone]
        return [*self.actions.values(), *self.procedures.values(), *lists]
