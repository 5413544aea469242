"""Exact arithmetic on columns. Whole numbers are 64-bit; anything else is a `Fraction`."""

from fractions import Fraction

import numpy as np

from tablelaw import limits
from tablelaw.columns import Array, Column, anywhere, as_whole, least, most, where
from tablelaw.engine.run.context import Context
from tablelaw.faults import Place

_TOO_LARGE = f"This comes to a number past the limit of {limits.WHOLE_NUMBER:,} either way."
_denominators = np.frompyfunc(lambda number: number.denominator, 1, 1)


def within_limit(context: Context, number: Column, place: Place) -> Column:
    if type(number) is int and abs(number) <= limits.WHOLE_NUMBER:
        return number
    if _has_fractions(number):
        too_fine = _denominators(number) > limits.DENOMINATOR
        context.fail_where(too_fine, place, "This fraction is too fine to keep exact. Round it.")
        number = where(too_fine, 0, number)
    if least(number) >= -limits.WHOLE_NUMBER and most(number) <= limits.WHOLE_NUMBER:
        return number
    too_large = abs(number) > limits.WHOLE_NUMBER
    context.fail_where(too_large, place, _TOO_LARGE)
    return where(too_large, 0, number)


def multiply(context: Context, left: Column, right: Column, place: Place) -> Column:
    if _magnitude(left) * _magnitude(right) <= limits.WHOLE_NUMBER:
        return within_limit(context, left * right, place)
    # Python's own integers cannot wrap round.
    product = within_limit(context, _unbounded(left) * _unbounded(right), place)
    is_whole = not _has_fractions(left) and not _has_fractions(right)
    return as_whole(product) if is_whole else product


def divide(context: Context, left: Column, right: Column, place: Place) -> Column:
    return within_limit(context, Fraction(1) * left / divisor(context, right, place), place)


def divisor(context: Context, number: Column, place: Place) -> Column:
    is_zero = number == 0
    if not anywhere(is_zero):
        return number
    context.fail_where(
        is_zero, place, "This is 0, and nothing can be divided by 0. Test it with 'if'."
    )
    return where(is_zero, 1, number)


def _has_fractions(number: Column) -> bool:
    return number.dtype == object if isinstance(number, Array) else type(number) is Fraction


def _magnitude(number: Column) -> float:
    return max(-float(least(number)), float(most(number)))


def _unbounded(number: Column) -> Column:
    return number.astype(object) if isinstance(number, Array) else number
