"""The columns of one file that gave no field: one warning for them all, or an error for a slip."""

from collections.abc import Collection, Iterator

from tablelaw.build.record_cells import Columns, FoundCells
from tablelaw.build.sheets import Cell, Sheet
from tablelaw.faults import Fault
from tablelaw.names import Names, listed
from tablelaw.read.nodes import Scalar, is_blank
from tablelaw.read.records import Match, Meaning

_LETTERS_OF_A_LIST = 550
_NEAR_MISS = (
    "No field is called '{0}'. Did you mean '{1}'? If it is something else, add to the "
    "encounter: columns: {{{0}: ignore}}"
)


class UnreadColumns:
    def __init__(self, columns: Columns) -> None:
        self._columns, self._headings = columns, columns.headings
        self._strangers = Names[Scalar]()
        """The headings that are no field."""
        self._is_read = Names[bool]()
        """Whether each value under one has given a field. Nothing, until there is a value."""
        self._given: set[str] = set()
        self._defaulted: set[str] = set()

    def note_cells(self, found: FoundCells, used: Collection[Cell]) -> None:
        for heading, value, cells in found.strangers:
            self._strangers.setdefault(heading.text, heading)
            if not is_blank(value) and self._is_read.get(heading.text, True):
                self._is_read[heading.text] = any(it in used for it in cells)

    def note_sheet(self, given: set[str], sheet: Sheet) -> None:
        """The file gave some fields, and the encounter may have added others to the sheet."""
        self._given |= given
        self._defaulted |= self._headings.fields.keys() - sheet.values.keys()

    def faults(self) -> Iterator[Fault]:
        ignored, hints = [], ""
        for heading in (it for it in self._strangers.values() if not self._is_read.get(it.text)):
            meant = self._meant_by(heading)
            if meant and meant.match is Match.OWN_NAME:
                yield Fault(heading.place, _NEAR_MISS.format(heading.text, meant.field))
                continue
            ignored.append(heading)
            hints += f" Did you mean '{meant.field}' by '{heading.text}'?" if meant else ""
        if ignored:
            yield Fault(
                ignored[0].place, f"{_ignoring(ignored)}{self._defaults()}{hints}", "warning"
            )

    def _meant_by(self, heading: Scalar) -> Meaning | None:
        meant = self._headings.misspelt(heading.text)
        if meant is None or meant.field in self._given:
            return None
        return meant if self._columns.could_hold(heading, meant) else None

    def _defaults(self) -> str:
        fields = self._headings.program.fields_in("sheet")
        left = [it.name for it in fields if it.name in self._defaulted - self._given]
        if not left:
            return ""
        return (
            f" Left at {'its default' if len(left) == 1 else 'their defaults'}: {listed(left)}. "
            "If a column holds one, say so under 'columns' in the encounter."
        )


def listed_in_part(items: list[str]) -> str:
    """As many as leave room in a message for its advice."""
    shown: list[str] = []
    room = _LETTERS_OF_A_LIST
    for item in items:
        if (room := room - len(item) - 2) < 0:
            return listed([*shown, f"{len(items) - len(shown)} more"])
        shown.append(item)
    return listed(shown)


def _ignoring(headings: list[Scalar]) -> str:
    names = listed_in_part([f"'{heading.text[:40]}'" for heading in headings])
    if len(headings) == 1:
        return f"The column {names} is not a field of these rules, so it is ignored."
    return f"The columns {names} are not fields of these rules, so they are ignored."
