"""Fights of one encounter that each begin with values of their own: wounds, or a whole sheet."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tablelaw.columns import Column, take
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.fields import Field


@dataclass(frozen=True)
class Starts:
    """A row for each fight. It is played as if the encounter's file gave that row's values."""

    first: int
    """The fight that the first row is for."""
    dice: NDArray[np.int64]
    """The number of the fight whose dice each throws."""
    given: Mapping[tuple[Field, int], Column]
    """By field and character."""

    def of(self, fights: range) -> "Starts":
        rows = slice(fights.start - self.first, fights.stop - self.first)
        given = {key: column[rows] for key, column in self.given.items()}
        return Starts(fights.start, self.dice[rows], given)

    def first_in(self, encounter: CheckedEncounter) -> CheckedEncounter:
        """The encounter as the first row has it."""
        for (field, who), column in self.given.items():
            value = bool(take(column, 0)) if field.type is YES_NO else take(column, 0)
            encounter = encounter.giving(who, {field: value})
        return encounter
