"""Numbers, dice and ticks as people write them on a character sheet."""

import re
from decimal import Decimal
from typing import NamedTuple

from tablelaw.read.nodes import Scalar
from tablelaw.read.scalars import bare, number_in

_FILLED_DOTS, _EMPTY_DOTS = "●•⬤⚫◉∙★■◆", "○◦◯⚪☆□◇"
_DOTS = re.compile(rf"[{_FILLED_DOTS}\s\ufe0f]*+[{_EMPTY_DOTS}\s\ufe0f]*+")
_EXPONENT = re.compile(r"[+-]?\d{1,20}(?:[.,]\d{1,20})?[eE][+-]?\d{1,2}")
_REMARK = re.compile(r"\(((?:[^()]|\([^()]*+\))*+)\)|\[([^\[\]]*+)\]")
_DICE = re.compile(r"(\d{1,9})?\s*+d\s*+(\d{1,9})(?:\s*+([+-])\s*+(\d{1,15}))?", re.IGNORECASE)
_WORDS = re.compile(r"(?:[\s,]++[^\W\d_]{2,}+[./]?)*+")
_LEADING_NUMBER = re.compile(r"([+-]?\s*+\d++)\s*+(\D++)")
_STARTS_LIKE_A_NUMBER = re.compile(rf"[(+\-\s]*+(?:[dD.]?\d|[{_FILLED_DOTS}{_EMPTY_DOTS}])")
_NOTHING = re.compile(r"-++|n/a", re.IGNORECASE)
_TICKS = {
    **dict.fromkeys(("y", "x", "1", "✓", "✔", "☑", "☒", "✅"), "yes"),
    **dict.fromkeys(("n", "0", "☐"), "no"),
}
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_LONGEST = 1_000


class Dice(NamedTuple):
    """None stands for a part that is not written."""

    dice: int
    sides: int | None
    bonus: int | None


def says_nothing(cell: Scalar) -> bool:
    return bool(_NOTHING.fullmatch(bare(cell)))


def starts_like_a_number(cell: Scalar) -> bool:
    return bool(_STARTS_LIKE_A_NUMBER.match(bare(cell)))


def is_one_dot(text: str) -> bool:
    return len(text) == 1 and text in _FILLED_DOTS + _EMPTY_DOTS


def without_remarks(text: str) -> tuple[str, list[str]]:
    """The text outside brackets, less any mark of a footnote, and what each pair holds."""
    if len(text) > _LONGEST:
        return text, []
    text = text.translate(_FROM_FULL_WIDTH)
    remarks = [(found[1] or found[2] or "").strip() for found in _REMARK.finditer(text)]
    return _REMARK.sub(" ", text).strip().rstrip("*†‡ "), remarks


def digits(cell: Scalar) -> tuple[str, str] | None:
    """The number in digits, and any words after it: `59 (7d10+21)`, `●●○`, `4E+00`, `9 hp`."""
    text, remarks = without_remarks(bare(cell))
    if not text or not starts_like_a_number(cell):
        return None
    if number_in(Scalar(text, cell.place)) is not None:
        return text, ""
    if _DOTS.fullmatch(text):
        return str(sum(map(text.count, _FILLED_DOTS))), ""
    if _EXPONENT.fullmatch(text):
        return f"{Decimal(text.replace(',', '.')):f}", ""
    if _DICE.fullmatch(text) and len(remarks) == 1:  # Dice, and then what they come to.
        text = remarks[0]
    if found := _LEADING_NUMBER.fullmatch(text):
        return found[1], found[2]
    return (text, "") if text.isdecimal() else None


def dice_in(cell: Scalar) -> Dice | None:
    """`2d8+4`, `d8 - 1` or `13 (2d8 + 4)`, perhaps with words after it; or a bare number."""
    text, remarks = without_remarks(bare(cell))
    if not (found := _DICE.match(text)):
        number, words = digits(cell) or ("", "")
        flat = number_in(Scalar(number, cell.place))
        if flat is None or flat.denominator != 1 or not _WORDS.fullmatch(f" {words}".rstrip()):
            return None
        if not any(map(_DICE.search, remarks)):
            return Dice(0, None, int(flat))
        text = remarks[0]
        if len(remarks) > 1 or not (found := _DICE.match(text)):
            return None
    if not _WORDS.fullmatch(text, found.end()):
        return None
    bonus = int(found[3] + found[4]) if found[3] else None
    return Dice(int(found[1] or 1), int(found[2]), bonus)


def tick(cell: Scalar) -> str:
    """A tick, a letter or a digit as yes or no. Anything else loses only its remark."""
    text, _ = without_remarks(bare(cell))
    return _TICKS.get(text.lower().rstrip("\ufe0f"), text or cell.text)
