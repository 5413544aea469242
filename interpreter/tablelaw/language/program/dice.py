"""Declared dice, and the names under which their rolls are kept."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tablelaw.faults import Place
from tablelaw.immutable import immutable
from tablelaw.language.formulas.tree import Formula, Variable
from tablelaw.language.formulas.types import WHOLE
from tablelaw.language.program.fields import Field
from tablelaw.names import Names

FACE = Variable("face", WHOLE)
SIDES = Variable("sides", WHOLE)


class Face(NamedTuple):
    """What one side of a die has on it."""

    number: int
    symbols: tuple[str, ...] = ()

    @property
    def written(self) -> int | str:
        """As it is typed and shown: `-1`, `success+advantage` or `2+skull`."""
        if not self.symbols:
            return self.number
        return "+".join([str(self.number), *self.symbols] if self.number else self.symbols)


@immutable
class Die:
    name: str
    place: Place
    sides: Formula | None
    faces: tuple[Face, ...]
    """Empty for a die that is numbered from 1 to its sides."""
    symbols: Names[Variable]
    """In its formulas, how many of each symbol the face has."""
    inputs: Names[Field]
    score: Formula
    explode: Formula
    reroll: Formula
    reroll_once: Formula
    house_rules: tuple[str, ...] = ()


class Handful(NamedTuple):
    """The dice of one kind in a roll."""

    die: Die
    dice: Formula
    sides: Formula
    inputs: tuple[Formula, ...]


@dataclass(eq=False)
class RollName:
    """Where a running action keeps its latest roll of one name."""

    name: str
    score: Variable
    made: Variable
    counts: dict[range | str, Variable] = field(default_factory=dict)
    """Only the numbers and symbols that some formula asks about are ever counted."""
    hand: Variable | None = None
    """Stands for the kept dice themselves, if some formula needs more than those counts."""

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (self.score, self.made, *self.counts.values(), *filter(None, [self.hand]))

    @property
    def reads_faces(self) -> bool:
        return bool(self.counts or self.hand)
