"""Text to a number, a yes or no, or words, once the declared type says which it must be."""

import re
from collections.abc import Iterator
from fractions import Fraction

from tablelaw import limits
from tablelaw.faults import Place, Source, error
from tablelaw.language.reading.nodes import Node, Scalar, as_scalar, items_in

_AS_TYPED = str.maketrans("−–—", "---", "\"'“”‘’„")
# `3,0` is three in much of the world. `1,000` could be one or a thousand, so it is refused.
_NUMBER = re.compile(r"([+-]?)\s*([0-9]{1,40}(?:\.[0-9]{0,40}|,[0-9]{1,2})?|\.[0-9]{1,40})")
_YES_NO = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}

_WORD = re.compile(r"[^,;|\s][^,;|\n]*")
_APOSTROPHES = str.maketrans("", "", "'’")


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


def words_as_typed(node: Node) -> Iterator[Scalar]:
    for item in map(as_scalar, items_in(node)):
        in_brackets = item.text.startswith("[") and item.text.endswith("]")  # As a file has it.
        for found in _WORD.finditer(item.text, in_brackets, len(item.text) - in_brackets):
            yield Scalar(found[0].strip(), item.place_at(found.start()))


def as_a_name(word: Scalar) -> Scalar:
    """Without apostrophes, which a name cannot have: Cat's Grace is `cats_grace`."""
    return Scalar(word.text.translate(_APOSTROPHES).strip(), word.place)


def listed_words(node: Node) -> Iterator[Scalar]:
    return map(as_a_name, words_as_typed(node))


def argument(called: str, value: object) -> Scalar:
    """`called` is the name of the Python argument. The command line puts its flag in its place."""
    return Scalar(_text(value), Place(Source(called, _text(value), is_argument=True)))


def named_argument(called: str, name: str, value: object) -> tuple[Scalar, Scalar]:
    """One item of an argument that maps names to values."""
    name = str(name)
    source = Source(called, f"{name}={_text(value)}", is_argument=True)
    return Scalar(name, Place(source)), Scalar(_text(value), Place(source, 1, len(name) + 2))


def _text(value: object) -> str:
    return "nobody" if value is None else str(value)
