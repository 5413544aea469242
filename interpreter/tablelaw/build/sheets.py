"""One character's values, under whatever names they came, to a sheet in the rules' own terms."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tablelaw.build.cell_values import CellValues, are_same, cell_values, could_be
from tablelaw.build.headings import Headings
from tablelaw.faults import Fault, Faults, Place, TablelawError, error, note
from tablelaw.names import fold
from tablelaw.program.encounter import LabelledEntry
from tablelaw.program.naming import look_up
from tablelaw.read.nodes import Mapping, Node, Scalar, is_blank
from tablelaw.read.records import Match, Meaning
from tablelaw.read.scalars import bare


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

    def settled(self) -> set[str]:
        return {*self.values, *(cell.meaning.field for cell in self.origins.values())}

    def under(self, over: "Sheet") -> "Sheet":
        others = self.others | over.others
        return Sheet(self.values | over.values, self.origins | over.origins, others=others)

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
    faults.add(_contradiction(*pair, "Keep one.") for pair in sheet.passed_over)
    return sheet


def sheet_from(cells: Iterable[Cell], headings: Headings, faults: Faults) -> Sheet:
    sheet, implied = Sheet(), Sheet()
    filled = (cell for cell in cells if not is_blank(cell.value))
    for cell in sorted(filled, key=lambda it: (it.meaning.match, "." in it.meaning.field)):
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
            raise TablelawError(*(_explained(it, cell) for it in unreadable.faults)) from None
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
    for name in sorted(sheet.values, key=lambda it: "." in it):
        cell, value = sheet.origins[name], sheet.values[name]
        holder, dot, column = name.partition(".")
        if dot:
            so_far = whole.values.get(holder)
            entry = so_far if isinstance(so_far, Mapping) else Mapping((), value.place)
            value = entry.with_entry(column, value)
            if isinstance(label := sheet.values.get(holder), Scalar):
                value = LabelledEntry(value.entries, value.place, label.text.strip())
        whole.values[holder], whole.origins[holder] = value, cell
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
    if key.text in headings.program.formulas:
        advice = "is worked out by the rules. Remove it, and give the fields that it comes from."
        raise error(key.place, f"'{key.text}' {advice}")
    if meant := headings.suggested(key.text):
        raise error(key.place, f"There is no field called '{key.text}'. Did you mean '{meant}'?")
    also = ("name", "count", *headings.dice_fields)
    return Meaning(Match.OWN_NAME, look_up(key, headings.fields, "field", also).name)
