"""One character's values, under whatever names they came, to a sheet in the rules' own terms."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tablelaw.faults import Fault, Faults, Place, TablelawError, error, note
from tablelaw.language.formulas.types import DECIMAL, WHOLE, YES_NO, Entry, Type, WordList, Words
from tablelaw.language.program.encounter import LabelledEntry
from tablelaw.language.program.model import DiceField
from tablelaw.language.program.naming import look_up
from tablelaw.language.reading import scalars
from tablelaw.language.reading.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    as_mapping,
    as_scalar,
    as_written,
    is_blank,
    items_in,
)
from tablelaw.language.reading.scalars import bare
from tablelaw.loading.rosters import notation
from tablelaw.loading.rosters.headings import Headings
from tablelaw.loading.rosters.records import Match, Meaning, SpreadsheetDate, Unsaved
from tablelaw.names import counted, fold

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
    require_a_result(node)
    _refuse_date(node, meaning, headings)
    name = meaning.field
    if name in headings.lists:
        return CellValues({name: _entries(node, name, headings)})
    given = headings.field_of(meaning)
    if given and isinstance(given.type, WordList) and isinstance(node, Sequence):
        # A bestiary lists each trait as its name and a description.
        words = tuple(name_in(item) or item for item in node.items)
        return CellValues({name: replace(node, items=words)})
    dice_field = headings.dice_of(meaning.field)
    if dice_field and isinstance(node, Scalar):
        dice = notation.dice_in(node)
        is_bonus = dice_field.bonus is not None and name == dice_field.bonus.name
        if dice and (name == dice_field.name or (dice.sides is not None and not is_bonus)):
            return _spread(dice, dice_field, node)
    if dice_field and name == dice_field.name:
        raise error(
            node.place,
            f"'{name}' must be dice and a bonus, such as 2d8+4, or a number; "
            f"not '{as_scalar(node).text[:60]}'.",
        )
    if isinstance(node, Scalar):
        if with_kind := _number_and_kind(node, name, headings):
            return with_kind
        node = Scalar(_plain_text(node, meaning, headings), node.place, node.style)
    return CellValues({name: node})


def name_in(item: Node) -> Node | None:
    """That of an item of a list, such as a weapon, under a key of any case."""
    entries = item.entries if isinstance(item, Mapping) else ()
    names = (value for key, value in entries if fold(key.text) == "name" and not is_blank(value))
    return next(names, None)


def _entries(written: Node, name: str, headings: Headings) -> Node:
    """Each entry's columns are written as the sheet fields of the same names would be."""
    if isinstance(written, Scalar):
        if written.text in headings.lists[name].named:
            return written
        raise error(
            written.place, f"'{name}' is a list, with a line such as '- name: ...' for each."
        )
    entries = []
    for item in map(as_mapping, items_in(written)):
        sheet = faultless_sheet(item.where(lambda key: headings.meaning(key.text)), headings)
        entry = item.where(lambda key: not headings.meaning(key.text))
        for column, value in sheet.values.items():
            entry = entry.with_entry("times" if column == "count" else column, value)
        entries.append(entry)
    return Sequence(tuple(entries), written.place)


def require_a_result(node: Node) -> None:
    if isinstance(node, Unsaved):
        raise error(
            node.place,
            f"Row {node.place.line} has a formula whose result is not saved. "
            "Open the workbook in a spreadsheet program and save it again.",
        )
    if isinstance(node, Scalar) and notation.is_a_formula_error(node):
        message = f"The spreadsheet shows the error {node.text} here."
        raise error(node.place, f"{message} Mend its formula, or type the value.")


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
        return as_written(one) == as_written(other)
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
    if len(dice.more) > len(into.more):
        most = counted(1 + len(into.more), "size")
        raise error(
            cell.place, f"'{into.name}' holds at most {most} of dice. Join the closest two."
        )
    parts = [(into.dice, dice.dice), (into.sides, dice.sides), (into.bonus, dice.bonus)]
    for fields, numbers in zip(into.more, dice.more, strict=False):
        parts += zip(fields, numbers, strict=True)
    return CellValues(
        {part.name: Scalar(str(n), cell.place) for part, n in parts if part and n is not None},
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


class Cell(NamedTuple):
    heading: Scalar
    value: Node
    meaning: Meaning
    is_guess: bool = False
    item: str = ""
    """The way to the thing that it belongs to, such as one attack, if not to the character."""


@dataclass
class Sheet:
    """Keyed by the fields' own names, with `name` and `count`."""

    values: dict[str, Node] = field(default_factory=dict)
    origins: dict[str, Cell] = field(default_factory=dict)
    passed_over: list[tuple[Cell, Cell]] = field(default_factory=list)
    """Each cell that a surer one contradicts, with that one."""
    others: dict[str, Node] = field(default_factory=dict)
    """What was given under names that no rule in force knows."""
    not_played: list[str] = field(default_factory=list)

    def settled(self) -> set[str]:
        return {*self.values, *(cell.meaning.field for cell in self.origins.values())}

    def under(self, over: "Sheet") -> "Sheet":
        return Sheet(
            self.values | over.values,
            self.origins | over.origins,
            others=self.others | over.others,
            not_played=[*self.not_played, *over.not_played],
        )

    def is_like(self, other: "Sheet") -> bool:
        return self.values.keys() == other.values.keys() and all(
            are_same(value, other.values[name]) for name, value in self.values.items()
        )

    def fields(self, place: Place) -> Mapping:
        entries = (
            (Scalar(name, self.origins[name].heading.place), value)
            for name, value in self.values.items()
            if name not in ("name", "count")
        )
        return Mapping(tuple(entries), place)


def written_sheet(
    written: Mapping, headings: Headings, faults: Faults, idle: Collection[str] = ()
) -> Sheet:
    """Every key must mean something, but for those whose folded names are `idle`."""
    cells = []
    for key, value in written.entries:
        if fold(key.text) not in idle:
            with faults.collecting():
                cells.append(Cell(key, value, _meaning_of_key(key, headings)))
    sheet = sheet_from(cells, headings, faults)
    sheet.others = {key.text: value for key, value in written.entries if fold(key.text) in idle}
    for name, value in sheet.others.items():
        if name in headings.program.sheet_names.not_played:
            sheet.not_played += (word.text for word in scalars.words_as_typed(value))
    faults.add(_contradiction(*pair, "Keep one.") for pair in sheet.passed_over)
    return sheet


def faultless_sheet(written: Mapping, headings: Headings) -> Sheet:
    faults = Faults()
    sheet = written_sheet(written, headings, faults)
    faults.raise_if_any()
    return sheet


def sheet_from(cells: Iterable[Cell], headings: Headings, faults: Faults) -> Sheet:
    sheet = Sheet()
    implied = Sheet()
    filled = (cell for cell in cells if not is_blank(cell.value))
    for cell in sorted(filled, key=lambda cell: (cell.meaning.match, "." in cell.meaning.field)):
        with faults.collecting():
            if found := _uncontradicted(cell, sheet, headings):
                for into, values in ((sheet, found.given), (implied, found.implied)):
                    into.values = values | into.values
                    into.origins = dict.fromkeys(values, cell) | into.origins
    return _with_entries_written_out(implied.under(sheet), sheet.passed_over)


def _uncontradicted(cell: Cell, sheet: Sheet, headings: Headings) -> CellValues | None:
    holder, dot, _ = cell.meaning.field.partition(".")
    if dot and (whole := sheet.origins.get(holder)) and _is_an_entry(whole, headings):
        sheet.passed_over.append((cell, whole))
        return None
    try:
        found = cell_values(cell.value, cell.meaning, headings)
    except TablelawError as unreadable:
        dice_field = headings.dice_fields.get(cell.meaning.field)
        rival = sheet.origins.get(dice_field.dice.name if dice_field else cell.meaning.field)
        if rival is None or _must_agree(cell, rival):
            raise TablelawError(*(_explained(fault, cell) for fault in unreadable.faults)) from None
    else:
        clashing = (
            sheet.origins[name]
            for name, value in found.given.items()
            if name in sheet.values and not are_same(value, sheet.values[name])
        )
        if (rival := next(clashing, None)) is None:
            return found
        if _must_agree(cell, rival):
            advice = f"Keep one, or add to the encounter: columns: {{{cell.heading.text}: ignore}}"
            if fold(cell.heading.text) == fold(rival.heading.text):
                advice = "Rename the one that is not to be read."
            raise TablelawError(_contradiction(cell, rival, advice))
    sheet.passed_over.append((cell, rival))
    return None


def _must_agree(cell: Cell, rival: Cell) -> bool:
    """Of two other names the first is read, since a release may teach them to an older file."""
    is_repeated = fold(cell.heading.text) == fold(rival.heading.text)
    is_as_sure = cell.meaning.match == rival.meaning.match
    return is_as_sure and (is_repeated or cell.meaning.match <= Match.OWN_NAME)


def _is_an_entry(cell: Cell, headings: Headings) -> bool:
    """Any other text is only a label for the entry that its columns describe."""
    return not isinstance(cell.value, Scalar) or could_be(cell.value, cell.meaning, headings)


def _with_entries_written_out(sheet: Sheet, passed_over: list[tuple[Cell, Cell]]) -> Sheet:
    whole = Sheet(passed_over=passed_over)
    for name in sorted(sheet.values, key=lambda heading: "." in heading):
        cell = sheet.origins[name]
        value = sheet.values[name]
        holder, dot, column = name.partition(".")
        if dot:
            so_far = whole.values.get(holder)
            entry = so_far if isinstance(so_far, Mapping) else Mapping((), value.place)
            value = entry.with_entry(column, value)
            if isinstance(label := sheet.values.get(holder), Scalar):
                value = LabelledEntry(value.entries, value.place, label.text.strip())
        whole.values[holder] = value
        whole.origins[holder] = cell
    return whole


def _explained(fault: Fault, cell: Cell) -> Fault:
    if cell.meaning.match <= Match.OWN_NAME or fold(cell.heading.text) == fold(cell.meaning.field):
        return fault
    message = (
        f"'{cell.heading.text}' is read as '{cell.meaning.field}'. For a column that is something "
        f"else, add to the encounter: columns: {{{cell.heading.text}: ignore}}"
    )
    return replace(fault, related=(note(cell.heading.place, message),))


def _contradiction(cell: Cell, rival: Cell, advice: str) -> Fault:
    both = f"'{rival.heading.text}' and '{cell.heading.text}' both give '{cell.meaning.field}'"
    related = (note(rival.value.place, "This is the other."),)
    return Fault(cell.value.place, f"{both}, and they differ. {advice}", related=related)


def _meaning_of_key(key: Scalar, headings: Headings) -> Meaning:
    meaning = headings.meaning(bare(key))
    if meaning and meaning.match is not Match.WITHOUT_ITS_REMARK:
        return meaning
    if key.text in headings.program.givable:
        return Meaning(Match.OWN_NAME, headings.program.givable[key.text].name)
    if formula := headings.program.formulas.get(key.text):
        advice = "is worked out by the rules. Remove it, and give the fields that it comes from."
        if formula.contains:
            advice = "is a set of characters, which starts each fight empty. Remove it."
        raise error(key.place, f"'{key.text}' {advice}")
    if meant := headings.suggested(key.text):
        raise error(key.place, f"There is no field called '{key.text}'. Did you mean '{meant}'?")
    also = ("name", "count", *headings.dice_fields)
    return Meaning(Match.OWN_NAME, look_up(key, headings.fields, "field", also).name)
