"""What never changes in a fight, as columns: settings, scene facts, sheets and catalogues."""

from collections.abc import Callable, Mapping

import numpy as np

from tablelaw.columns import Column, take
from tablelaw.engine.run.state import Cell, FightState, field_of
from tablelaw.engine.run.worlds import Worlds
from tablelaw.language.formulas.tree import (
    GROUP,
    LIST_POSITION,
    OWN_SIDE,
    SELF,
    Formula,
    Value,
    Variable,
)
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.fields import Field, GivenFlag

_FIXED = ("settings", "scene", "sheet", "fields")


class Sheets:
    def __init__(
        self,
        encounter: CheckedEncounter,
        work_out: Callable[[Formula, dict[Variable, Column]], Column],
    ) -> None:
        """`work_out` is for defaults, which are formulas of other fields of the sheet."""
        self._encounter = encounter
        self._work_out = work_out
        self._traits: dict[Variable, Column] = {
            OWN_SIDE: np.array([character.side for character in encounter.characters]),
            GROUP: np.array([character.group for character in encounter.characters]),
            LIST_POSITION: np.arange(1, len(encounter.characters) + 1),
        }
        for catalogue in encounter.vocabulary.catalogues.values():
            for column in catalogue.fields.values():
                self._traits[column] = np.array([row[column] for row in catalogue.rows])

    def fact(self, variable: Variable) -> Value:
        assert isinstance(variable, Field)
        return self._encounter.facts[variable]

    def traits(self, variable: Variable) -> Column:
        """A field as it starts for every character, or a catalogue column for every entry."""
        if variable not in self._traits:
            self._traits[variable] = self._given_or_default(variable)
        return self._traits[variable]

    def give(self, columns: Mapping[Field, Column]) -> None:
        """For a crowd too large to write out sheet by sheet. Nothing may have been read yet."""
        self._traits.update(columns.items())

    def _given_or_default(self, field: Variable) -> Column:
        characters = self._encounter.characters
        if isinstance(field, GivenFlag):
            return np.array([field.of in character.given for character in characters])
        assert isinstance(field, Field)
        if field.section == "fight_state":
            return np.array([self._work_out(field.default, {})])
        usual = field.usual
        values = [character.given.get(field, usual) for character in characters]
        missing = [index for index, value in enumerate(values) if value is None]
        if missing:
            defaults = self._work_out(field.default, {SELF: np.array(missing)})
            for row, index in enumerate(missing):
                values[index] = take(defaults, row)
        return np.array(values)


class StartingState(FightState):
    """What a default sees: the state as the fight begins."""

    def __init__(self, sheets: Sheets) -> None:
        super().__init__({})
        self._sheets = sheets

    def read(self, worlds: Worlds, cell: Cell, who: Column) -> Column:
        field = field_of(cell)
        assert field
        return take(self._sheets.traits(field), who)

    def write(self, worlds: Worlds, cell: Cell, who: Column, value: Column) -> None:
        raise TypeError("A formula changes nothing.")


def is_fixed(variable: Variable) -> bool:
    is_built_in = variable in (OWN_SIDE, LIST_POSITION, GROUP) or isinstance(variable, GivenFlag)
    return is_built_in or (isinstance(variable, Field) and variable.section in _FIXED)
