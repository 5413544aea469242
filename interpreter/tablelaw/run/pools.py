"""A handful of dice, and what it scores when it is thrown die by die."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

Outcome: TypeAlias = tuple[int, ...]
"""A score, and then a count for each range of faces that the rules ask about."""


@dataclass(frozen=True, eq=False)
class Faces:
    """What each face of one kind of die does. Face 1 comes first."""

    outcomes: tuple[Outcome, ...]
    explodes: tuple[bool, ...]
    rerolls: tuple[bool, ...]
    rerolls_once: tuple[bool, ...]

    @property
    def sides(self) -> int:
        return len(self.outcomes)

    @property
    def nothing(self) -> Outcome:
        return (0,) * len(self.outcomes[0])

    @property
    def is_plain(self) -> bool:
        return not any((*self.explodes, *self.rerolls, *self.rerolls_once))

    @cached_property
    def ever_stops(self) -> bool:
        return not all(map(max, self.explodes, self.rerolls))


class Pool(NamedTuple):
    faces: Faces
    dice: int
    keep: int
    keeps_lowest: bool

    def __str__(self) -> str:
        kept = f", keeping the {'lowest' if self.keeps_lowest else 'highest'} {self.keep}"
        return f"{self.dice}d{self.faces.sides}{kept if self.keep < self.dice else ''}"

    def throw(self, next_face: Callable[[], int]) -> Outcome:
        thrown = [self._throw_one(next_face) for _ in range(self.dice)]
        kept = sorted(thrown, reverse=not self.keeps_lowest)[: self.keep]
        return _total([self.faces.nothing, *kept])

    def _throw_one(self, next_face: Callable[[], int]) -> Outcome:
        faces, scored = self.faces, []
        while True:
            face = next_face() - 1
            if faces.rerolls_once[face]:
                face = next_face() - 1
            while faces.rerolls[face]:
                face = next_face() - 1
            scored.append(faces.outcomes[face])
            if not faces.explodes[face]:
                return _total(scored)


def _total(outcomes: list[Outcome]) -> Outcome:
    return tuple(map(sum, zip(*outcomes, strict=True)))
