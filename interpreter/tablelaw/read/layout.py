"""Finds the characters in rows of cells, whether each has a row or a column."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from tablelaw import limits
from tablelaw.faults import Fault, Place, TablelawError, error, note
from tablelaw.names import fold
from tablelaw.read.cells import MOST_TITLE_ROWS, Row
from tablelaw.read.forms import character_in_form
from tablelaw.read.nodes import Mapping, Scalar
from tablelaw.read.notation import starts_like_a_number
from tablelaw.read.records import (
    CharacterList,
    Listing,
    Match,
    Meaning,
    MeaningOf,
    Record,
    RosterLimits,
    either_could_be_the_name,
    fields_among,
    name_headings,
    too_many,
)
from tablelaw.read.sections import under_sections

_ROWS_STUDIED = 200
_COLUMNS_STUDIED = 3


def characters_in_rows(
    title: str, rows: list[Row], meaning_of: MeaningOf, allowed: RosterLimits
) -> CharacterList | None:
    """None if no row or column holds headings."""
    top = _header_row(rows, meaning_of)
    if _has_fields_down_a_column(rows, meaning_of) and (
        form := character_in_form(title, rows, meaning_of)
    ):
        return form
    if (column := _column_of_headings(rows[:_ROWS_STUDIED], top, meaning_of)) is not None:
        return _by_column(title, rows, column, meaning_of, allowed)
    return None if top is None else _by_row(title, rows, top, meaning_of, allowed)


def _header_row(rows: list[Row], meaning_of: MeaningOf) -> int | None:
    """A title can be a word that means `name`, so such a row counts only if no other does."""
    fallback = None
    for index, row in enumerate(rows[:MOST_TITLE_ROWS]):
        meanings = {it for it in map(meaning_of, row.texts.values()) if it}
        fields = {it.field for it in meanings}
        if len(fields) > 1 or Meaning(Match.OWN_NAME, "name") in meanings:
            return index + _goes_on(row, rows[index + 1 : index + 2], meaning_of)
        if "name" in fields and (fallback is None or len(rows[fallback].texts) == 1):
            fallback = index
    return fallback


def _goes_on(header: Row, below: list[Row], meaning_of: MeaningOf) -> bool:
    """A header of two rows has fields in the lower one, and nothing under `Name`."""
    named_at = name_headings(header.texts, meaning_of)
    return any(
        len(fields_among(it.texts.values(), meaning_of)) > 1 and named_at[0] not in it.texts
        for it in (below if named_at else ())
    )


def _has_fields_down_a_column(rows: list[Row], meaning_of: MeaningOf) -> bool:
    """In a table of characters, only the header can start with a field."""
    firsts = (next(iter(row.texts.values())) for row in rows[:_ROWS_STUDIED])
    return len(fields_among(firsts, meaning_of) - {"name"}) > 1


def _column_of_headings(rows: list[Row], top: int | None, meaning_of: MeaningOf) -> int | None:
    """The column that names more fields than the header row does, if there is one."""
    header = {} if top is None else rows[top].texts
    across = fields_among(header.values(), meaning_of) - {"name"}
    leftmost = sorted({column for row in rows for column in row.texts})[:_COLUMNS_STUDIED]
    named_at = name_headings(header, meaning_of)[:1]
    for column in named_at or leftmost:
        filled = [row for row in rows if column in row.texts and max(row.texts) > column]
        down = fields_among((row.texts[column] for row in filled), meaning_of) - {"name"}
        # One field is thin evidence, as a character may be called Legend.
        is_enough = len(down) > 1 or (
            named_at and len(filled) <= 3 and any(_rates(it, column, meaning_of) for it in filled)
        )
        if len(down) > len(across) and is_enough:
            if top is not None and named_at and across:
                raise _either_way(rows[top].place, min(across), min(down))
            return column
    return None


def _rates(row: Row, column: int, meaning_of: MeaningOf) -> bool:
    values = (row.cell(it) for it in row.texts if it > column)
    return bool(meaning_of(row.texts[column])) and any(map(starts_like_a_number, values))


def _either_way(place: Place, across: str, down: str) -> TablelawError:
    return error(
        place,
        f"There are fields both along this row ('{across}') and down its column of names "
        f"('{down}'), so the characters could be rows or columns. Rename the characters that are "
        "called after a field.",
    )


@dataclass(frozen=True)
class _Headings:
    """By their column, or by their row where each character has a column."""

    titles: dict[int, Scalar]
    name_at: int

    def record(self, cells: dict[int, Scalar], place: Place, faults: list[Fault]) -> Record:
        others = ((title, cells[at]) for at, title in self.titles.items() if at != self.name_at)
        return Record(cells[self.name_at], Mapping(tuple(others), place), tuple(faults))


def _by_row(
    title: str, all_rows: list[Row], top: int, meaning_of: MeaningOf, allowed: RosterLimits
) -> CharacterList:
    header, rows = all_rows[top], all_rows[top + 1 :]
    if len(rows) > limits.ROSTER_ROWS:
        raise too_many(rows[limits.ROSTER_ROWS].place, limits.ROSTER_ROWS, "rows", allowed)
    if len(header.texts) > limits.ROSTER_COLUMNS:
        raise too_many(header.place, limits.ROSTER_COLUMNS, "columns", allowed)
    titles = {column: header.cell(column) for column in header.texts}
    if top and len((above := all_rows[top - 1]).texts) > 1:
        if _goes_on(above, [header], meaning_of):
            titles = {column: above.cell(column) for column in above.texts} | titles
        titles = under_sections(titles, above.texts, meaning_of)
    name_at = _name_at(titles, meaning_of, header.faults)
    warnings: tuple[Fault, ...] = ()
    if name_at is None:
        name_at = _first_column_of_text(header, rows, meaning_of)
        message = "No column is headed 'name', so the names are taken from the first one."
        warnings = (Fault(header.place, message, "warning"),)
    headings = _Headings({name_at: header.cell(name_at)} | titles, name_at)
    listings = [
        Listing(row.texts.get(name_at, ""), partial(_row_record, row, headings))
        for row in rows
        if row.texts != header.texts  # A long table may repeat its header.
    ]
    return CharacterList(title, listings, warnings, is_by_row=True)


def _first_column_of_text(header: Row, rows: list[Row], meaning_of: MeaningOf) -> int:
    column = min(min(row.texts) for row in (header, *rows[:1]))
    has_words = any(map(str.isalpha, rows[0].texts.get(column, "") if rows else ""))
    if meaning_of(header.texts.get(column, "")) or not has_words:
        raise error(
            header.place,
            "No column is headed 'name'. Add one, or say in the encounter which holds the names, "
            "as in: columns: {Who: name}",
        )
    return column


def _row_record(row: Row, headings: _Headings) -> Record:
    faults = [*row.faults]
    last = max(headings.titles)
    for column in row.texts.keys() - headings.titles.keys():
        place = row.place_of(column)
        if column < last:
            message = "This cell's column has no title, so it is ignored."
            faults.append(Fault(place, message, "warning"))
        elif column == min(it for it in row.texts if it > last):
            faults.append(_too_many_cells(place))
            break
    return headings.record({at: row.cell(at) for at in headings.titles}, row.place, faults)


def _too_many_cells(place: Place) -> Fault:
    return Fault(
        place,
        f"Row {place.line} has more cells than the header has columns. Remove the extra one, "
        "give its column a title, or put quotes around text with a comma.",
    )


def _by_column(
    title: str, rows: list[Row], at: int, meaning_of: MeaningOf, allowed: RosterLimits
) -> CharacterList:
    if len(rows) > limits.ROSTER_COLUMNS:
        raise too_many(rows[limits.ROSTER_COLUMNS].place, limits.ROSTER_COLUMNS, "fields", allowed)
    firsts = {index: row.cell(at) for index, row in enumerate(rows) if at in row.texts}
    titles = {index: it for index, it in firsts.items() if max(rows[index].texts) > at}
    alone = ((index, it.text) for index, it in firsts.items() if index not in titles)
    sections = {index: text for index, text in alone if not meaning_of(text)}
    titles = under_sections(titles, sections, meaning_of)
    first_field = min(index for index, it in titles.items() if meaning_of(it.text))
    name_at = _name_at(titles, meaning_of, ())
    if name_at is None:
        name_at = _row_of_names(rows[:first_field], at, rows[first_field].place)
    titles = {index: it for index, it in titles.items() if index >= min(name_at, first_field)}
    headings = _Headings({name_at: rows[name_at].cell(at)} | titles, name_at)
    names = rows[name_at]
    columns = sorted({it for index in headings.titles for it in rows[index].texts if it > at})
    if len(columns) > limits.ROSTER_ROWS:
        raise too_many(names.place, limits.ROSTER_ROWS, "characters", allowed)
    listings = [
        Listing(names.texts.get(column, ""), partial(_column_record, rows, column, headings))
        for column in columns
    ]
    return CharacterList(title, listings)


def _row_of_names(above: list[Row], at: int, first_field: Place) -> int:
    """With no heading to mark it, it is the first of the widest rows above the fields."""
    widths = [sum(column > at for column in row.texts) for row in above]
    if not any(widths):
        raise error(first_field, "These characters need names. Add a row 'Name' above this one.")
    return widths.index(max(widths))


def _column_record(rows: list[Row], column: int, headings: _Headings) -> Record:
    cells = {index: rows[index].cell(column) for index in headings.titles}
    faults = [fault for index in headings.titles for fault in rows[index].faults]
    return headings.record(cells, next(it.place for it in cells.values() if it.text), faults)


def _name_at(
    titles: dict[int, Scalar], meaning_of: MeaningOf, faults_so_far: tuple[Fault, ...]
) -> int | None:
    """Raises what is wrong with the headings themselves."""
    names = name_headings({at: title.text for at, title in titles.items()}, meaning_of)
    faults = [*faults_so_far, *_repeated(titles, meaning_of)]
    if len(names) > 1 and not faults:
        faults.append(either_could_be_the_name(titles[names[0]], titles[names[1]]))
    if faults:
        raise TablelawError(*faults)
    return names[0] if names else None


def _repeated(titles: dict[int, Scalar], meaning_of: MeaningOf) -> Iterator[Fault]:
    seen: dict[str, Scalar] = {}
    for title in titles.values():
        first, meaning = seen.setdefault(fold(title.text), title), meaning_of(title.text)
        if first is not title and meaning and meaning.match <= Match.OWN_NAME:
            is_across = title.place.line == first.place.line
            where = f"in row {title.place.line}" if is_across else "given"
            message = f"The heading '{title.text}' is {where} twice. Keep one."
            yield Fault(title.place, message, related=(note(first.place, "This is the first."),))
