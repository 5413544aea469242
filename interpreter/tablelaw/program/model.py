"""The rules in force, checked and ready to run. Nothing changes them once they are built."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tablelaw.faults import Fault
from tablelaw.formulas.tree import Formula, NamedFormula, State, Table, Variable
from tablelaw.names import Names
from tablelaw.program.checks import EncounterCheck
from tablelaw.program.dice import Die, RollName
from tablelaw.program.fields import Field
from tablelaw.program.for_players import ForPlayers
from tablelaw.program.house_rule import HouseRule
from tablelaw.program.sheet_names import SheetNames
from tablelaw.program.steps import Routine, Set, Step, Tally, routines_reached, walk
from tablelaw.program.tactics import Tactics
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
class Position:
    """Where characters stand on a line, for the table to draw."""

    at: Formula
    unit: str
    edge: Formula | None
    """The ground ends this far either side of 0. Where this is 0, it does not end."""


@dataclass(frozen=True)
class FightRules:
    setup: Routine
    turn: Routine
    join: Routine
    alone: Routine
    sides: int | None
    clock: Clock
    health: Health | None
    position: Position | None
    out: Formula
    side: Formula
    """The side that a character is on now."""
    fates: dict[str, Formula]
    """The ways that a character can end. Theirs is the first that holds, as the last one does."""
    has_left: Variable | None
    """The state that `leave` sets, if anyone can leave."""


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
    tactics: Tactics
    sheet_names: SheetNames
    checks: tuple[EncounterCheck, ...]
    for_players: ForPlayers
    warnings: tuple[Fault, ...]

    def fields_in(self, *sections: str) -> list[Field]:
        return [each for each in self.fields.values() if each.section in sections]

    def stored_fields(self, *sections: str) -> list[Field]:
        """With those that tactics keep to themselves."""
        return [
            *self.fields_in(*sections),
            *(it for it in self.tactics.fields if it.section in sections),
        ]

    @cached_property
    def tallies(self) -> list[str]:
        """Those of one name are counted together, whichever routine they belong to."""
        declared = (name for routine in self.routines for name in routine.tallies)
        by_steps = (step.name for step in every_step(self) if isinstance(step, Tally))
        return list(dict.fromkeys([*declared, *by_steps]))

    @cached_property
    def lasting_state(self) -> list[Field]:
        """What a character takes on into their next fight, at the table and on a phone."""
        fight = self.fight
        set_up = (
            step for routine in routines_reached([fight.setup]) for step in walk(routine.steps)
        )
        of_one_fight = {
            step.target.variable
            for step in set_up
            if isinstance(step, Set) and step.target.variable not in step.value.reads
        }
        when_and_where = (fight.clock.due, fight.position and fight.position.at)
        of_one_fight |= {
            formula.variable for formula in when_and_where if isinstance(formula, State)
        }
        return [
            field
            for field in self.fields_in("state")
            if not (field in of_one_fight or field is fight.has_left or field.names_someone)
        ]

    @property
    def main_action(self) -> Routine:
        return next(iter(self.actions.values()))

    @property
    def routines(self) -> list[Routine]:
        fight = self.fight
        lists = [fight.setup, fight.turn, fight.join, fight.alone]
        return [*self.actions.values(), *self.procedures.values(), *lists]

    @property
    def every_routine(self) -> list[Routine]:
        """With the one that nobody wrote, for tactics."""
        return [*self.routines, *filter(None, [self.tactics.routine])]


def every_step(program: Program) -> Iterator[Step]:
    return walk(step for routine in program.every_routine for step in routine.steps)
