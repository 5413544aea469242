"""One encounter made ready to run: its sheets, its formulas, its dice and its starting state."""

from collections.abc import Hashable
from functools import cache, cached_property

import numpy as np

from tablelaw.columns import Column
from tablelaw.formulas.tree import (
    Constant,
)
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.fields import Field
from tablelaw.program.steps import Routine
from tablelaw.run.dice import DiceBag
from tablelaw.run.evaluate import Evaluator
from tablelaw.run.state import Cell, starting_cells, starting_tallies


class PreparedEncounter:
    def __init__(self, encounter: CheckedEncounter) -> None:
        self.encounter = encounter
        self.program = encounter.program
        self.vocabulary = encounter.vocabulary
        self.size = len(encounter.characters)
        self.evaluator = Evaluator(encounter)
        self.sheets = self.evaluator.sheets
        self.dice = DiceBag(self.program, self.evaluator)
        self.blank_frame = cache(_blank_frame)

    def starting_cells(self) -> dict[Cell, Column]:
        return dict(self._starting_cells)

    @cached_property
    def _starting_cells(self) -> dict[Cell, Column]:
        values = {
            field: self.sheets.given_or_default(field)
            for field in self.program.stored_fields("state")
        }
        for field in self.program.fields_in("fight_state"):
            values[field] = np.array([self.evaluator.outside_a_fight(field.default, {})])
        return starting_cells(values) | starting_tallies(self.program.tallies, self.size)


def prepare(encounter: CheckedEncounter) -> PreparedEncounter:
    """Finds the faults that show only once settings and sheets are known."""
    prepared = PreparedEncounter(encounter)
    prepared.dice.refuse_endless_dice()
    if encounter.characters:
        prepared.starting_cells()
        for field in encounter.program.fields_in("sheet"):
            prepared.sheets.traits(field)
    return prepared


def _blank_frame(routine: Routine) -> tuple[dict[Hashable, Column], list[Field]]:
    """What a call starts with, and the fields whose defaults have to be worked out each time."""
    fields = routine.fields.values()
    known: dict[Hashable, Column] = {
        it: it.default.value for it in fields if isinstance(it.default, Constant)
    }
    return known, [it for it in fields if it not in known]
