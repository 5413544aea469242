"""The functions of plain values: each one's signature beside its meaning."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import reduce

from tablelaw import limits
from tablelaw.columns import Column, as_whole, larger, negated, smaller, where
from tablelaw.formulas.types import DECIMAL, WHOLE, YES_NO, Type

_ANY_NUMBER_OF = limits.FORMULA_CHARACTERS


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
