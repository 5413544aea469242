"""The functions, of plain values and over groups: each one's signature beside its meaning.

The meaning of one over a group takes two grids of members by worlds: who is included, and each
one's value.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import reduce

import numpy as np

from tablelaw import limits
from tablelaw.columns import (
    Column,
    as_whole,
    larger,
    negated,
    single_if_uniform,
    smaller,
    take,
    where,
)
from tablelaw.language.formulas.types import CHARACTER, DECIMAL, NOBODY, WHOLE, YES_NO, Type

_ANY_NUMBER_OF = limits.FORMULA_CHARACTERS

BEYOND_ANY_NUMBER = 4 * limits.WHOLE_NUMBER


@dataclass(frozen=True)
class FunctionDefinition:
    name: str
    example: str
    meaning: Callable[..., Column]
    takes: Type = DECIMAL
    fewest: int = 1
    most: int = 1
    gives: Type | None = None
    """None gives the type that it took."""


# Each rounding can take a top and a bottom, so that a rounded division needs no fractions.
def _round_down(top: Column, bottom: Column = 1) -> Column:
    return as_whole(top // bottom)


def _round_up(top: Column, bottom: Column = 1) -> Column:
    return as_whole(-(-top // bottom))


def _round(top: Column, bottom: Column = 1) -> Column:
    size = _round_down(2 * abs(top) + abs(bottom), 2 * abs(bottom))
    return where((top < 0) != (bottom < 0), -size, size)


class Function(Enum):
    MIN = FunctionDefinition(
        "min", "min(a, b)", lambda *values: reduce(smaller, values), fewest=2, most=_ANY_NUMBER_OF
    )
    MAX = FunctionDefinition(
        "max", "max(a, b)", lambda *values: reduce(larger, values), fewest=2, most=_ANY_NUMBER_OF
    )
    ABS = FunctionDefinition("abs", "abs(a - b)", abs)
    ROUND = FunctionDefinition("round", "round(a / 2)", _round, gives=WHOLE)
    ROUND_DOWN = FunctionDefinition("round_down", "round_down(a / 2)", _round_down, gives=WHOLE)
    ROUND_UP = FunctionDefinition("round_up", "round_up(a / 2)", _round_up, gives=WHOLE)
    NEGATIVE = FunctionDefinition("-", "-a", operator.neg)
    NOT = FunctionDefinition("not", "not a", negated, takes=YES_NO)


ROUNDINGS = (Function.ROUND, Function.ROUND_DOWN, Function.ROUND_UP)
PREFIXES = (Function.NEGATIVE, Function.NOT)
"""These are written before their value, with no brackets."""


@dataclass(frozen=True)
class GroupDefinition:
    name: str
    takes: Type | None
    """The type of the value for each member. None takes no value."""
    gives: Type | None
    """None gives the type that it took."""
    meaning: Callable[[Column, Column], Column]
    phrase: str
    """For explanations. `scores` lists the members, each with its value."""


def _count(included: Column, _: Column) -> Column:
    return included.sum(axis=0)


def _sum(included: Column, values: Column) -> Column:
    return (included * values).sum(axis=0)


def _any(included: Column, values: Column) -> Column:
    return (included & values).any(axis=0)


def _all(included: Column, values: Column) -> Column:
    return ~(included & np.logical_not(values)).any(axis=0)


def _first(included: Column, _: Column = None) -> Column:
    # Many times faster than argmax, which walks the grid against its grain.
    characters = len(included)
    countdown = np.arange(characters, 0, -1, dtype=np.min_scalar_type(characters))[:, None]
    from_end = single_if_uniform((included.view(np.uint8) * countdown).max(axis=0))
    return take(np.append(NOBODY, characters - np.arange(1, characters + 1)), from_end)


def _nth(included: Column, values: Column) -> Column:
    return _first(included & (included.cumsum(axis=0) == values))


def _highest(included: Column, values: Column) -> Column:
    # Pushing the others out of the way is much faster than choosing with `where`.
    best = (values - ~included * BEYOND_ANY_NUMBER).max(axis=0)
    has_members = included.any(axis=0)
    return best if has_members.all() else np.where(has_members, best, 0)


def _lowest(included: Column, values: Column) -> Column:
    return -_highest(included, -values)


def _with_highest(included: Column, values: Column) -> Column:
    return _first(included & (values == _highest(included, values)))


def _with_lowest(included: Column, values: Column) -> Column:
    return _with_highest(included, -values)


class GroupFunction(Enum):
    COUNT = GroupDefinition("count", None, WHOLE, _count, "the count of {members}")
    FIRST = GroupDefinition("first", None, CHARACTER, _first, "the first of {members}")
    NTH = GroupDefinition("nth", WHOLE, CHARACTER, _nth, "number {number} of {members}")
    SUM = GroupDefinition("sum", DECIMAL, None, _sum, "the total {value} of {scores}")
    HIGHEST = GroupDefinition("highest", DECIMAL, None, _highest, "the highest {value} of {scores}")
    LOWEST = GroupDefinition("lowest", DECIMAL, None, _lowest, "the lowest {value} of {scores}")
    WITH_HIGHEST = GroupDefinition(
        "with_highest",
        DECIMAL,
        CHARACTER,
        _with_highest,
        "the one with the highest {value} of {scores}",
    )
    WITH_LOWEST = GroupDefinition(
        "with_lowest",
        DECIMAL,
        CHARACTER,
        _with_lowest,
        "the one with the lowest {value} of {scores}",
    )
    ANY = GroupDefinition("any", YES_NO, None, _any, "{test} holds for any of {members}")
    ALL = GroupDefinition("all", YES_NO, None, _all, "{test} holds for all of {members}")
