"""Text to a number or a yes/no, once the declared type says which is wanted."""

import re
from fractions import Fraction

from tablelaw import limits
from tablelaw.faults import error
from tablelaw.read.nodes import Scalar

_AS_TYPED = str.maketrans("−–—", "---", "\"'“”‘’„")
# `3,0` is three in much of the world. `1,000` could be one or a thousand, so it is refused.
_NUMBER = re.compile(r"([+-]?)\s*([0-9]{1,40}(?:\.[0-9]{0,40}|,[0-9]{1,2})?|\.[0-9]{1,40})")
_YES_NO = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


def bare(scalar: Scalar) -> str:
    """The text without the quotation marks and long dashes that a word processor adds."""
    return scalar.text.translate(_AS_TYPED).strip()


def number_in(scalar: Scalar) -> Fraction | None:
    found = _NUMBER.fullmatch(bare(scalar))
    return Fraction(found[1] + found[2].replace(",", ".")) if found else None


def yes_no_in(scalar: Scalar) -> bool | None:
    return _YES_NO.get(bare(scalar).lower())


def decimal(scalar: Scalar, what: str) -> Fraction:
    return _number(scalar, f"{what} must be a number in digits, such as 3 or 1.5")


def whole_number(scalar: Scalar, what: str) -> int:
    wanted = f"{what} must be a whole number in digits, such as 3"
    number = _number(scalar, wanted)
    if number.denominator != 1:
        raise error(scalar.place, f"{wanted}, not '{scalar.text}'.")
    return int(number)


def yes_no(scalar: Scalar, what: str) -> bool:
    answer = yes_no_in(scalar)
    if answer is None:
        raise error(scalar.place, f"{what} must be yes or no, not '{scalar.text[:60]}'.")
    return answer


def _number(scalar: Scalar, wanted: str) -> Fraction:
    number = number_in(scalar)
    if number is None:
        raise error(scalar.place, f"{wanted}, not '{scalar.text[:60]}'.")
    if abs(number) > limits.WHOLE_NUMBER:
        raise error(scalar.place, f"This number is past the limit of {limits.WHOLE_NUMBER:,}.")
    return number
