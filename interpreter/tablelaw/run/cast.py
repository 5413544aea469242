"""One encounter made ready to run: its sheets as columns, and its formulas compiled."""

from collections.abc import Hashable
from contextlib import suppress
from functools import cache, cached_property

import numpy as np

from tablelaw import limits
from tablelaw.faults import TablelawError
from tablelaw.formulas.tree import (
    LIST_POSITION,
    OWN_SIDE,
    SELF,
    Constant,
    Formula,
    Local,
    Value,
    Variable,
)
from tablelaw.formulas.types import CHARACTER
from tablelaw.rules.encounter import Encounter
from tablelaw.rules.program import Field, Routine, is_state
from tablelaw.rules.steps import Template
from tablelaw.run.columns import Column, SomebodyTest, everyone, single_if_uniform, take
from tablelaw.run.context import Budget, Compiled, Context, OverBudgetError
from tablelaw.run.dice import DiceBag
from tablelaw.run.evaluate import compile_formula
from tablelaw.run.state import Cell, FightStates, State, starting_cells
from tablelaw.run.worlds import Worlds

_FIXED = ("settings", "scene", "sheet", "fields")


class Cast:
    def __init__(self, encounter: Encounter) -> None:
        self.encounter = encounter
        self.program = encounter.program
        self.vocabulary = encounter.vocabulary
        self.size = len(encounter.characters)
        self.everyone = everyone(self.size)
        self.is_somebody = SomebodyTest().holds
        self._no_state = FightStates({})
        self.compiled = cache(self._compile)
        self.blank_frame = cache(_blank_frame)
        self._traits: dict[Variable, Column] = {
            OWN_SIDE: np.array([character.side for character in encounter.characters]),
            LIST_POSITION: np.arange(1, self.size + 1),
        }
        for catalogue in self.vocabulary.catalogues.values():
            for column in catalogue.fields.values():
                self._traits[column] = np.array([row[column] for row in catalogue.rows])
        self.dice = DiceBag(self)

    def fact(self, variable: Variable) -> Value:
        assert isinstance(variable, Field)
        return self.encounter.facts[variable]

    def traits(self, variable: Variable) -> Column:
        """A sheet field for every character, or a catalogue column for every entry."""
        if variable not in self._traits:
            assert isinstance(variable, Field)
            self._traits[variable] = self._given_or_default(variable)
        return self._traits[variable]

    def starting_cells(self) -> dict[Cell, Column]:
        return dict(self._starting_cells)

    @cached_property
    def _starting_cells(self) -> dict[Cell, Column]:
        values = {field: self._given_or_default(field) for field in self.program.fields_in("state")}
        for field in self.program.fields_in("fight_state"):
            values[field] = np.array([self.outside_a_fight(field.default, {})])
        return starting_cells(values)

    def context(self, worlds: Worlds, state: State) -> Context:
        return Context(worlds, state, Budget(limits.steps_in_a_turn(self.size)))

    def outside_a_fight(self, formula: Formula, bound: dict[Variable, Column]) -> Column:
        return self.compiled(formula)(self._no_fight(bound))

    def text(self, template: Template, context: Context) -> str:
        """As it reads in the first of the worlds."""

        def shown(formula: Formula) -> str:
            return self.vocabulary.text(take(self.compiled(formula)(context), 0), formula.type)

        return "".join(it if isinstance(it, str) else shown(it) for it in template)

    def _compile(self, formula: Formula) -> Compiled:
        return self._shortcut(formula, compile_formula(formula, self))

    def _no_fight(self, bound: dict[Variable, Column]) -> Context:
        context = self.context(Worlds(1), self._no_state)
        context.bound = bound
        return context

    def _given_or_default(self, field: Field) -> Column:
        values = [character.given.get(field) for character in self.encounter.characters]
        missing = [index for index, value in enumerate(values) if value is None]
        if missing:
            defaults = self.outside_a_fight(field.default, {SELF: np.array(missing)})
            for row, index in enumerate(missing):
                values[index] = take(defaults, row)
        return np.array(values)

    def _shortcut(self, formula: Formula, in_full: Compiled) -> Compiled:
        """What depends only on settings and one character's sheet is worked out just once."""
        varying = [variable for variable in formula.reads if not _is_fixed(variable)]
        if isinstance(formula, Local | Constant) or len(varying) > 1 or formula.group_depth > 1:
            return in_full
        if any(not _is_character(variable) for variable in varying):
            return in_full
        # A failure may be for a character, or in a branch, that never comes up.
        with suppress(TablelawError, OverBudgetError):
            bound = dict.fromkeys(varying, np.arange(self.size))
            known = single_if_uniform(in_full(self._no_fight(bound)))

            def looked_up(context: Context) -> Column:
                who = context.local(varying[0])
                return take(known, who) if self.is_somebody(who) else in_full(context)

            return looked_up if varying else lambda _: known
        return in_full


def _blank_frame(routine: Routine) -> tuple[dict[Hashable, Column], list[Field]]:
    """What a call starts with, and the fields whose defaults have to be worked out each time."""
    fields = routine.fields.values()
    known: dict[Hashable, Column] = {
        it: it.default.value for it in fields if isinstance(it.default, Constant)
    }
    return known, [it for it in fields if it not in known]


def _is_fixed(variable: Variable) -> bool:
    is_built_in = variable in (OWN_SIDE, LIST_POSITION)
    return is_built_in or (isinstance(variable, Field) and variable.section in _FIXED)


def _is_character(variable: Variable) -> bool:
    return variable.type is CHARACTER and not is_state(variable)
