"""The rules in force, checked and ready to run. Nothing changes them once they are built."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from tablelaw.faults import Fault, Place
from tablelaw.language.formulas.tree import Formula, NamedFormula, State, Table, Variable
from tablelaw.language.program.dice import Die, RollName
from tablelaw.language.program.fields import Field
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.program.steps import (
    Changed,
    Named,
    Routine,
    Set,
    Step,
    Tally,
    Template,
    routines_reached,
    walk,
)
from tablelaw.language.program.tactics import Tactics
from tablelaw.language.program.vocabulary import Vocabulary
from tablelaw.language.reading.document import Document
from tablelaw.names import Names


@dataclass(frozen=True)
class EncounterCheck:
    when: Formula
    """About one character, as a named formula is. It holds if something is amiss."""
    message: Template
    severity: Literal["error", "warning"]


@dataclass(frozen=True)
class DiceField:
    """Holds dice such as `2d8+4`, which the rules see as three number fields."""

    name: str
    dice: Field
    sides: Field
    bonus: Field | None


@dataclass(frozen=True)
class SheetNames:
    others: Names[str]
    """Each other name, and the field, dice field, `name` or `count` that it means."""
    dice_fields: Names[DiceField]


@dataclass(frozen=True)
class Presentation:
    title: str = ""
    in_words: Template = ()
    """The ruleset's own sentence. Its formulas read nothing but settings."""
    hidden: bool = False
    on_card: Formula | None = None
    """Of a character: whether their card shows it."""


@dataclass(frozen=True)
class ForPlayers:
    by_name: dict[Place | str, Presentation] = field(default_factory=dict)
    """A formula is found by its name, and anything else by the place where it is named."""

    def of(self, part: Variable | NamedFormula | Routine | Named | Changed) -> Presentation:
        if isinstance(part, NamedFormula):
            return self.by_name.get(part.name, Presentation())
        if isinstance(part, Field | Routine | Named | Changed):
            return self.by_name.get(part.place, Presentation())
        return Presentation()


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
            *(stored for stored in self.tactics.fields if stored.section in sections),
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
