"""Declared dice, and the names under which their rolls are kept."""

from dataclasses import dataclass, field

from tablelaw.faults import Place
from tablelaw.formulas.tree import Formula, Variable, built_in
from tablelaw.formulas.types import WHOLE
from tablelaw.names import Names
from tablelaw.program.fields import Field

FACE = built_in("face", WHOLE)
SIDES = built_in("sides", WHOLE)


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
