"""One value as it was written on a sheet, to the plain values of the fields that it gives."""

import re
from dataclasses import dataclass, field

from tablelaw.build.headings import Headings
from tablelaw.faults import TablelawError, error
from tablelaw.formulas.types import DECIMAL, WHOLE, YES_NO, Entry, Type, WordList, Words
from tablelaw.names import fold
from tablelaw.program.sheet_names import DiceField
from tablelaw.read import notation, scalars
from tablelaw.read.cells import SpreadsheetDate, Unsaved
from tablelaw.read.nodes import Node, Scalar, as_scalar
from tablelaw.read.records import Meaning

_UNITS_OF_ANY_FIELD = ("dot", "dots", "point", "points")
_DATE_AS_SHOWN = re.compile(
    r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(19|20)\d\d"
    r"|\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(-\d+)?"
    r"|(\d+[年년] ?)?\d\d?[月월] ?\d\d?[日일]"
)


@dataclass(frozen=True)
class CellValues:
    given: dict[str, Node]
    implied: dict[str, Node] = field(default_factory=dict)
    """What holds unless another cell says otherwise: the bonus of `1d6` is 0."""


def cell_values(node: Node, meaning: Meaning, headings: Headings) -> CellValues:
    refuse_unsaved(node)
    _refuse_date(node, meaning, headings)
    name, dice_field = meaning.field, headings.dice_of(meaning.field)
    if dice_field and isinstance(node, Scalar):
        dice = notation.dice_in(node)
        is_bonus = dice_field.bonus is not None and name == dice_field.bonus.name
        if dice and (name == dice_field.name or (dice.sides is not None and not is_bonus)):
            return _spread(dice, dice_field, node)
    if dice_field and name == dice_field.name:
        raise error(
            node.place,
            f"'{name}' must be one kind of dice and a bonus, such as 2d8+4, or a number; "
            f"not '{as_scalar(node).text[:60]}'.",
        )
    if isinstance(node, Scalar):
        if with_kind := _number_and_kind(node, name, headings):
            return with_kind
        node = Scalar(_plain_text(node, meaning, headings), node.place, node.style)
    return CellValues({name: node})


def refuse_unsaved(node: Node) -> None:
    if isinstance(node, Unsaved):
        raise error(
            node.place,
            f"Row {node.place.line} has a formula whose result is not saved. "
            "Open the workbook in a spreadsheet program and save it again.",
        )


def _refuse_date(node: Node, meaning: Meaning, headings: Headings) -> None:
    """A CSV file keeps only the text that the spreadsheet showed."""
    if not isinstance(node, Scalar) or (of_type := _type_of(meaning, headings)) is None:
        return
    is_number = of_type in (WHOLE, DECIMAL)
    if isinstance(node, SpreadsheetDate) or (is_number and _DATE_AS_SHOWN.fullmatch(node.text)):
        raise error(
            node.place,
            f"The spreadsheet made this a date or a time ({node.text}), and '{meaning.field}' "
            "cannot be one. Format the column as Text, and type the value again.",
        )


def could_be(cell: Scalar, meaning: Meaning, headings: Headings) -> bool:
    """Whether it is at least the right sort of thing, as `17 or so` is for a number."""
    of_type = _type_of(meaning, headings)
    if of_type in (WHOLE, DECIMAL):
        return notation.starts_like_a_number(cell) or isinstance(cell, Unsaved)
    text = _plain_text(cell, meaning, headings)
    if of_type is YES_NO:
        return scalars.yes_no_in(Scalar(text, cell.place)) is not None
    if isinstance(of_type, Words | Entry):
        return headings.program.vocabulary.code(text, of_type) is not None
    return True


def is_readable(cell: Scalar, meaning: Meaning, headings: Headings) -> bool:
    try:
        cell_values(cell, meaning, headings)
    except TablelawError:
        return False
    return could_be(cell, meaning, headings)


def says_nothing(cell: Scalar, meaning: Meaning, headings: Headings) -> bool:
    is_number = _type_of(meaning, headings) in (WHOLE, DECIMAL)
    return notation.says_nothing(cell) or (is_number and notation.says_no_number(cell))


def are_same(one: Node, other: Node) -> bool:
    if not (isinstance(one, Scalar) and isinstance(other, Scalar)):
        return one is other
    number = scalars.number_in(one)
    return (
        fold(one.text) == fold(other.text) if number is None else number == scalars.number_in(other)
    )


def _type_of(meaning: Meaning, headings: Headings) -> Type | None:
    """None where any text will do."""
    found = headings.field_of(meaning)
    if meaning.field == "name" or (found and isinstance(found.type, WordList)):
        return None
    return found.type if found else WHOLE


def _spread(dice: notation.Dice, into: DiceField, cell: Scalar) -> CellValues:
    if dice.bonus and into.bonus is None:
        raise error(cell.place, f"'{into.name}' holds dice with no bonus, such as 2d8.")
    parts = zip((into.dice, into.sides, into.bonus), dice, strict=True)
    return CellValues(
        {part.name: Scalar(str(it), cell.place) for part, it in parts if part and it is not None},
        {into.bonus.name: Scalar("0", cell.place)} if into.bonus else {},
    )


def _number_and_kind(cell: Scalar, name: str, headings: Headings) -> CellValues | None:
    """Under `weapon.damage`, `4L` or `4 lethal` also gives a `weapon.damage_type` of lethal."""
    number, letters = notation.digits(cell) or ("", "")
    kinds = [
        (other, word)
        for other, column in headings.entry_columns.items()
        if letters and other.startswith(f"{name}_") and isinstance(column.type, Words)
        for word in column.type.words
        if fold(word).startswith(fold(letters))
    ]
    if len(kinds) != 1:
        return None
    parts = ((name, number), *kinds)
    return CellValues({field: Scalar(text, cell.place) for field, text in parts})


def _plain_text(cell: Scalar, meaning: Meaning, headings: Headings) -> str:
    of_type = _type_of(meaning, headings)
    if of_type in (WHOLE, DECIMAL):
        number, words = notation.digits(cell) or (cell.text, "")
        unit = headings.meaning(words) if words else meaning
        is_unit = (unit and unit.field == meaning.field) or fold(words) in _UNITS_OF_ANY_FIELD
        if number == cell.text and notation.could_be_several_numbers(cell):
            raise error(
                cell.place,
                f"'{meaning.field}' must be {'a whole' if of_type is WHOLE else 'one'} number, and "
                f"'{cell.text[:60]}' could be several. Keep one, and put the rest in brackets.",
            )
        plain = Scalar(number if is_unit else cell.text, cell.place)
        read = scalars.whole_number if of_type is WHOLE else scalars.decimal
        read(plain, f"'{meaning.field}'")
        return plain.text
    if of_type is YES_NO:
        return notation.tick(cell)
    if isinstance(of_type, Words | Entry):
        unbracketed = re.sub("[(),]", " ", scalars.bare(cell))  # As in 'Axe (heavy)'.
        if headings.program.vocabulary.code(unbracketed, of_type) is not None:
            return " ".join(unbracketed.split())
    return cell.text
