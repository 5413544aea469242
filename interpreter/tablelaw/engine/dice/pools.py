"""The dice of one roll, and what they score when they are thrown one by one."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple, TypeAlias

from tablelaw.immutable import immutable
from tablelaw.language.program.dice import Face
from tablelaw.names import listed

Outcome: TypeAlias = tuple[int, ...]
"""A score, and then a count for each range of numbers or symbol that the rules ask about."""


@immutable
class Faces:
    """What each side of one kind of die does."""

    outcomes: tuple[Outcome, ...]
    explodes: tuple[bool, ...]
    rerolls: tuple[bool, ...]
    rerolls_once: tuple[bool, ...]
    listed: tuple[Face, ...] = ()
    """Empty for a die that is numbered from 1."""
    name: str = ""
    """Only a die with listed faces goes by its name."""

    @cached_property
    def sides(self) -> int:
        return len(self.outcomes)

    @cached_property
    def numbers(self) -> tuple[int, ...]:
        return tuple(face.number for face in self.listed) or tuple(range(1, self.sides + 1))

    @cached_property
    def written(self) -> tuple[int | str, ...]:
        return tuple(face.written for face in self.listed) or self.numbers

    @cached_property
    def is_plain(self) -> bool:
        return not any((*self.explodes, *self.rerolls, *self.rerolls_once))

    @cached_property
    def ever_stops(self) -> bool:
        return not all(map(max, self.explodes, self.rerolls))

    def throw(self, next_side: "NextSide") -> "ThrownDie":
        stood = []
        while True:
            side = next_side(self)
            if self.rerolls_once[side]:
                side = next_side(self)
            while self.rerolls[side]:
                side = next_side(self)
            stood.append(side)
            if not self.explodes[side]:
                return self.die_showing(stood)

    def die_showing(self, sides: list[int]) -> "ThrownDie":
        if len(sides) == 1:
            return ThrownDie(self.outcomes[sides[0]], (self.numbers[sides[0]],))
        outcome = _total(self.outcomes[side] for side in sides)
        return ThrownDie(outcome, tuple(self.numbers[side] for side in sides))


NextSide: TypeAlias = Callable[[Faces], int]
"""Throws a die once. Its sides count from 0."""


class ThrownDie(NamedTuple):
    outcome: Outcome
    numbers: tuple[int, ...]
    """Those that stood: more than one if it exploded."""

    def rank(self) -> tuple[int, int]:
        return self.outcome[0], sum(self.numbers)


class Pool(NamedTuple):
    handfuls: tuple[tuple[Faces, int], ...]
    """Each kind of die, and how many of it."""
    keep: int
    keeps_lowest: bool

    def __str__(self) -> str:
        rolled = [handful for handful in self.handfuls if handful[1]] or self.handfuls[:1]
        dice = (
            f"{n} {faces.name}" if faces.listed else f"{n}d{faces.sides}" for faces, n in rolled
        )
        kept = f", keeping the {'lowest' if self.keeps_lowest else 'highest'} {self.keep}"
        return listed(dice) + (kept if self.keep < self.dice else "")

    @property
    def dice(self) -> int:
        return sum(dice for _, dice in self.handfuls)

    @property
    def nothing(self) -> Outcome:
        return (0,) * len(self.handfuls[0][0].outcomes[0])

    @property
    def kinds(self) -> list[Faces]:
        return [faces for faces, dice in self.handfuls if dice]

    @property
    def is_plain(self) -> bool:
        return all(faces.is_plain for faces in self.kinds)

    @property
    def is_numbered(self) -> bool:
        return not any(faces.listed for faces in self.kinds)

    @property
    def typing_advice(self) -> str:
        """The ways to type each listed face."""
        return " ".join(
            f"A {faces.name} die shows {listed(map(str, dict.fromkeys(faces.written)), 'or')}."
            for faces in dict.fromkeys(self.kinds)
            if faces.listed
        )

    def throw(self, next_side: NextSide) -> tuple[Outcome, list[ThrownDie]]:
        kept = [faces.throw(next_side) for faces, dice in self.handfuls for _ in range(dice)]
        if self.keep < len(kept):
            # The sort is stable either way round, so of two equal dice the earlier is kept.
            kept = sorted(kept, key=ThrownDie.rank, reverse=not self.keeps_lowest)[: self.keep]
        return _total(die.outcome for die in kept) or self.nothing, kept


def _total(outcomes: Iterable[Outcome]) -> Outcome:
    return tuple(map(sum, zip(*outcomes, strict=True)))
