"""The rules in force, checked and ready to run. Nothing changes them once they are built."""

from collections.abc import Iterator
from dataclasses import dataclass

from tablelaw.faults import Fault
from tablelaw.formulas.tree import Formula, NamedFormula, Table
from tablelaw.names import Names
from tablelaw.program.checks import EncounterCheck
from tablelaw.program.dice import Die, RollName
from tablelaw.program.fields import Field
from tablelaw.program.for_players import ForPlayers
from tablelaw.program.house_rule import HouseRule
from tablelaw.program.sheet_names import SheetNames
from tablelaw.program.steps import Routine, Step, walk
from tablelaw.program.vocabulary import Vocabulary
from tablelaw.read.document import Document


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
    side: Formula
    """The side that a character is on now."""
    fates: dict[str, Formula]
    """The ways that a character can end. Theirs is the first that holds, as the last one does."""


@dataclass(frozen=True, eq=False)
class Program:
    name: str
    ruleset: Document
    house_rules: tuple[HouseRule, ...]
    vocabulary: Vocabulary
    fields: Names[Field]
    """Settings, scene facts, the sheet, and both kinds of state."""
    formulas: Names[NamedFormula]
    formulas_with_arguments: Names[NamedFormula]
    """Each as it was first called, since it is checked anew for other kinds of value."""
    tables: Names[Table]
    dice: Names[Die]
    rolls: Names[RollName]
    actions: Names[Routine]
    procedures: Names[Routine]
    fight: FightRules
    sheet_names: SheetNames
    checks: tuple[EncounterCheck, ...]
    for_players: ForPlayers
    warnings: tuple[Fault, ...]

    def fields_in(self, *sections: str) -> list[Field]:
        return [each for each in self.fields.values() if each.section in sections]

    @property
    def tallies(self) -> list[str]:
        """Those of one name are counted together, whichever routine they belong to."""
        return list(dict.fromkeys(name for routine in self.routines for name in routine.tallies))

    @property
    def main_action(self) -> Routine:
        return next(iter(self.actions.values()))

    @property
    def routines(self) -> list[Routine]:
        fight = self.fight
        lists = [fight.setup, fight.turn, fight.join, fight.alone]
        return [*self.actions.values(), *self.procedures.values(), *lists]


def every_step(program: Program) -> Iterator[Step]:
    return walk(step for routine in program.routines for step in routine.steps)
