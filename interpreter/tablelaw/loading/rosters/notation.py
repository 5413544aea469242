"""Numbers, dice and ticks as people write them on a character sheet."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import zip_longest
from typing import NamedTuple

from tablelaw.language.reading.nodes import Node, Scalar, as_scalar
from tablelaw.language.reading.scalars import bare, number_in

_FILLED_DOTS = "●•⬤⚫◉∙★■◆"
_EMPTY_DOTS = "○◦◯⚪☆□◇"
_DOTS = re.compile(rf"[{_FILLED_DOTS}\s\ufe0f]*+[{_EMPTY_DOTS}\s\ufe0f]*+")
_EXPONENT = re.compile(r"[+-]?\d{1,20}(?:[.,]\d{1,20})?[eE][+-]?\d{1,2}")
_REMARK = re.compile(r"\(((?:[^()]|\([^()]*+\))*+)\)|\[([^\[\]]*+)\]")
_DICE = re.compile(r"(\d{1,9})?\s*+d\s*+(\d{1,9})(?:\s*+([+-])\s*+(\d{1,15}))?", re.IGNORECASE)
_TERM = re.compile(r"([+-]?)\s*+(?:(\d{1,9})?\s*+d\s*+(\d{1,9})|(\d{1,15}))", re.IGNORECASE)
_ONE_TERM = r"(?:(?:\d{1,9} ?|\b)d ?\d{1,9}|\d{1,15})(?!\d)"
_SUM = re.compile(rf"{_ONE_TERM}(?: ?[+-] ?{_ONE_TERM})*+", re.IGNORECASE)
_WORDS = re.compile(r"(?:[\s,]++[^\W\d_]{2,}+[./]?)*+")
_LEADING_NUMBER = re.compile(r"([+-]?\s*+\d++)\s*+(\D++)")
_STARTS_LIKE_A_NUMBER = re.compile(rf"[(+\-\s]*+(?:[dD.]?\d|[{_FILLED_DOTS}{_EMPTY_DOTS}])")
_SPACES = re.compile(r"[^\S\n]++")
_NOTHING = re.compile(r"-++|n/a", re.IGNORECASE)
_FORMULA_ERROR = re.compile(r"#N/A|#[A-Z][A-Z/0]*[!?]|Err:\d{3}")
_NO_NUMBER = re.compile(r"na|nan|nil|none|null|\?++", re.IGNORECASE)
_SEVERAL_NUMBERS = re.compile(r"[+-]?\d++(?![.,]\d)\D++\d")
_NUMBERS_UNDER_LABELS = re.compile(r"(?:\s*+[,;]\s*+[^\W\d][^\d,;]*+\d++)++$")
_RANGE_OR_MULTIPLIER = re.compile(r"\s*+/\s*+(?:\d++-\d++|[x×]\d)")
_LABEL = r"[^\W\d_][^\d,;:/+()●•○]*?"
_RATING = rf"[+-]?\d{{1,9}}|[{_FILLED_DOTS}]++[{_EMPTY_DOTS}]*+"
_RATED = re.compile(rf"({_LABEL})\s*+:?\s*+({_RATING})|({_RATING})\s*+({_LABEL})")
_BETWEEN_RATINGS = re.compile(r"[,;/\n]")
_BONUS_IN_WORDS = re.compile(r"(?<![\w+/-])(?<!\d )([+-]\d{1,3})\b ?((?:[^\W\d]++ ?){0,3})")
_TICKS = {
    **dict.fromkeys(("y", "x", "1", "✓", "✔", "☑", "☒", "✅"), "yes"),
    **dict.fromkeys(("n", "0", "☐"), "no"),
}
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_LONGEST = 1_000
_LONGEST_PROSE = 10_000
_MOST_ROLLS = 12


class Dice(NamedTuple):
    """None stands for a part that is not written."""

    dice: int
    sides: int | None
    bonus: int | None
    more: tuple[tuple[int, int], ...] = ()
    """The dice and sides of each further kind."""


class RollInWords(NamedTuple):
    """As in `Claw +7 to hit, for 1d6+5`."""

    bonus: Scalar
    label: str
    """The words straight after the bonus."""
    dice: Scalar | None


def says_nothing(cell: Scalar) -> bool:
    return bool(_NOTHING.fullmatch(bare(cell)))


def is_a_formula_error(cell: Scalar) -> bool:
    return bool(_FORMULA_ERROR.fullmatch(cell.text))


def says_no_number(cell: Scalar) -> bool:
    return bool(_NO_NUMBER.fullmatch(bare(cell)))


def could_be_several_numbers(cell: Scalar) -> bool:
    """`5/12`, `2d8` or `11 on foot, 12 mounted`."""
    return bool(_SEVERAL_NUMBERS.match(without_remarks(bare(cell))[0]))


def has_second_number(cell: Node) -> bool:
    """`7 [12]` or `17, touch 12`, of which only the first is read."""
    text, remarks = without_remarks(_short(cell))
    is_in_brackets = any(remark.lstrip("+-").isdecimal() for remark in remarks) and not _DICE.match(
        text
    )
    return is_in_brackets or bool(text[:1].isdecimal() and _NUMBERS_UNDER_LABELS.search(text))


def is_only_dice(cell: Node) -> bool:
    return bool(_DICE.fullmatch(_short(cell)))


def ratings(cell: Scalar) -> list[tuple[str, Scalar]]:
    """Each label with its number, in `Brawl 2, Melee 3`, in `2L/3B` or in `4 (Epic 2)`."""
    text, remarks = without_remarks(_short(cell))
    found = []
    for each in (text, *remarks):
        parts = [
            _RATED.fullmatch(piece.strip())
            for piece in _BETWEEN_RATINGS.split(each)
            if piece.strip()
        ]
        found += [part for part in parts if part] if all(parts) else []
    return [
        (dice_match[1] or dice_match[4], Scalar(dice_match[2] or dice_match[3], cell.place))
        for dice_match in found
    ]


def rolls_in_words(cell: Scalar, called: str) -> list[RollInWords]:
    """Each signed number, with what it deals: `called` is the rules' own name for that."""
    text = bare(cell)[:_LONGEST_PROSE]
    bonuses = list(_BONUS_IN_WORDS.finditer(text))
    rolls = []
    for bonus, following in zip_longest(bonuses[:_MOST_ROLLS], bonuses[1 : _MOST_ROLLS + 1]):
        dealt = _dealt(text[bonus.end(1) : following.start() if following else None], called)
        written = Scalar(dealt, cell.place) if dealt else None
        rolls.append(RollInWords(Scalar(bonus[1], cell.place), bonus[2].strip(), written))
    return rolls


def _dealt(text: str, called: str) -> str:
    """The first dice, unless a plain number comes before them that is called by that name."""
    sums = list(_SUM.finditer(text))
    is_named = re.compile(rf" (?:[^\W\d]++ ){{0,3}}?{re.escape(called)}\b", re.IGNORECASE)
    dealt = (found for found in sums if _DICE.search(found[0]) or is_named.match(text, found.end()))
    return next((found[0] for found in dealt), "")


def says_more_than(cell: Scalar, read: Iterable[str]) -> bool:
    """Whether it holds anything beside what was read from it, but for one word that names it."""
    rest = bare(cell)
    for text in read:
        rest = rest.replace(text, " ", 1)
    return any(map(str.isdigit, rest)) or len(re.findall(r"\w+", rest)) > 1


def dice_among(text: str) -> list[str]:
    return [found[0] for found in _SUM.finditer(text[:_LONGEST_PROSE]) if _DICE.search(found[0])]


def has_other_dice(cell: Scalar, read: str) -> bool:
    dice = {found.group(1, 2) for found in _DICE.finditer(read)}
    return any(
        found.group(1, 2) not in dice for found in _DICE.finditer(cell.text[:_LONGEST_PROSE])
    )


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
    text, remarks = without_remarks(_short(cell))
    if not text or not starts_like_a_number(cell):
        return None
    if number_in(Scalar(text, cell.place)) is not None:
        return text, ""
    text = _NUMBERS_UNDER_LABELS.sub("", text)  # As in '17, touch 12'.
    if _DOTS.fullmatch(text):
        return str(sum(map(text.count, _FILLED_DOTS))), ""
    if _EXPONENT.fullmatch(text):
        return f"{Decimal(text.replace(',', '.')):f}", ""
    if _DICE.fullmatch(text) and len(remarks) == 1:  # Dice, and then what they come to.
        text = remarks[0]
    if found := _LEADING_NUMBER.fullmatch(text):
        return found[1], found[2]
    return (text, "") if text.lstrip("+-").isdecimal() else None


def dice_in(cell: Scalar) -> Dice | None:
    """`2d8+4`, `d8 - 1`, `13 (2d8 + 4)` or `1d8/x3`, perhaps with words after it; or a number."""
    text, remarks = without_remarks(_RANGE_OR_MULTIPLIER.sub("", _short(cell)))
    if (whole := _SUM.fullmatch(text)) and _DICE.search(text):
        return _summed(whole[0])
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
    end = max(found.end(), (_SUM.match(text) or found).end())
    return _summed(text[:end]) if _WORDS.fullmatch(text, end) else None


def _summed(text: str) -> Dice | None:
    """Dice of one size are one kind. None if any dice are taken away."""
    kinds: dict[int, int] = {}
    bonuses = []
    for sign, dice, sides, number in _TERM.findall(text):
        if sides and sign == "-":
            return None
        if sides:
            kinds[int(sides)] = kinds.get(int(sides), 0) + int(dice or 1)
        else:
            bonuses.append(int(sign + number))
    first, *more = ((dice, sides) for sides, dice in kinds.items())
    return Dice(*first, sum(bonuses) if bonuses else None, tuple(more))


def tick(cell: Scalar) -> str:
    """A tick, a letter or a digit as yes or no. Anything else loses only its remark."""
    text, _ = without_remarks(bare(cell))
    return _TICKS.get(text.lower().rstrip("\ufe0f"), text or cell.text)


def _short(cell: Node) -> str:
    """Nothing, for what is too long to be a number with a remark."""
    is_short = isinstance(cell, Scalar) and len(cell.text) <= _LONGEST
    return _SPACES.sub(" ", bare(as_scalar(cell))) if is_short else ""
