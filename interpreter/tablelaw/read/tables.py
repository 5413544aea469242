"""The characters of a table whose headings have been found, along a row or down a column."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, product

from tablelaw import limits
from tablelaw.faults import Fault, Place, TablelawError, error, note
from tablelaw.names import fold
from tablelaw.read.cells import Row
from tablelaw.read.nodes import Mapping, Scalar
from tablelaw.read.records import (
    CharacterList,
    Listing,
    Match,
    MeaningOf,
    Record,
    RosterLimits,
    either_could_be_the_name,
    fields_among,
    name_headings,
    too_many,
)
from tablelaw.read.sections import under_sections, with_a_word_of


@dataclass(frozen=True)
class _Titles:
    """By their column, or by their row where each character has a column."""

    titles: dict[int, Scalar]
    name_at: int

    def record(self, cells: dict[int, Scalar], place: Place, faults: list[Fault]) -> Record:
        others = ((title, cells[at]) for at, title in self.titles.items() if at != self.name_at)
        return Record(cells[self.name_at], Mapping(tuple(others), place), tuple(faults))


def has_second_row(header: Row, below: Row, meaning_of: MeaningOf) -> bool:
    """A header of two rows has fields in the lower one, and nothing under `Name`."""
    named_at = name_headings(header.texts, meaning_of)
    is_open = bool(named_at) and named_at[0] not in below.texts
    return is_open and len(fields_among(below.texts.values(), meaning_of)) > 1


def by_row(
    title: str, rows: list[Row], top: int, meaning_of: MeaningOf, allowed: RosterLimits
) -> CharacterList:
    """`top` is the header's row. A long table may repeat it, or go on under another."""
    header, body = rows[top], rows[top + 1 :]
    if len(body) > limits.ROSTER_ROWS:
        raise too_many(body[limits.ROSTER_ROWS].place, limits.ROSTER_ROWS, "rows", allowed)
    titles = _titles(header, rows[top - 1] if top else None, meaning_of, allowed)
    name_at = _name_at(titles, meaning_of, header.faults)
    warnings: tuple[Fault, ...] = ()
    if name_at is None:
        name_at = _first_column_of_text(header, body, meaning_of)
        message = "No column is headed 'name', so the names are taken from the first one."
        warnings = (Fault(header.place, message, "warning"),)
    first = headings = _Titles({name_at: header.cell(name_at)} | titles, name_at)
    listings = []
    for row in body:
        if row.texts == header.texts:
            headings = first
        elif _is_another_header(row, name_at, meaning_of):
            headings = _Titles(_titles(row, None, meaning_of, allowed), name_at)
        else:
            listings.append(
                Listing(row.texts.get(name_at, ""), partial(_row_record, row, headings))
            )
    return CharacterList(title, listings, warnings, is_by_row=True)


def _titles(
    header: Row, above: Row | None, meaning_of: MeaningOf, allowed: RosterLimits
) -> dict[int, Scalar]:
    if len(header.texts) > limits.ROSTER_COLUMNS:
        raise too_many(header.place, limits.ROSTER_COLUMNS, "columns", allowed)
    titles = {column: header.cell(column) for column in header.texts}
    if above is None or len(above.texts) == 1:  # One cell is the title of the whole table.
        return titles
    if has_second_row(above, header, meaning_of):
        titles = {column: above.cell(column) for column in above.texts} | titles
    return under_sections(titles, above.texts, meaning_of)


def _is_another_header(row: Row, name_at: int, meaning_of: MeaningOf) -> bool:
    texts = row.texts.values()
    return (
        not any(it.lstrip("+-")[:1].isdecimal() for it in texts)
        and fields_among([row.texts.get(name_at, "")], meaning_of) == {"name"}
        and len(fields_among(texts, meaning_of)) > 1
    )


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


def _row_record(row: Row, headings: _Titles) -> Record:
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
    cells = {at: row.cell(at) for at in headings.titles}
    if headings.name_at in row.texts:
        cells |= row.merged_from_above
    return headings.record(cells, row.place, faults)


def _too_many_cells(place: Place) -> Fault:
    return Fault(
        place,
        f"Row {place.line} has more cells than the header has columns. Remove the extra one, "
        "give its column a title, or put quotes around text with a comma.",
    )


def by_column(
    title: str, rows: list[Row], at: int, meaning_of: MeaningOf, allowed: RosterLimits
) -> CharacterList:
    """`at` is the headings' column. Each further row of names starts another block."""
    if len(rows) > limits.ROSTER_COLUMNS:
        raise too_many(rows[limits.ROSTER_COLUMNS].place, limits.ROSTER_COLUMNS, "fields", allowed)
    labels = {index: row.texts.get(at, "") for index, row in enumerate(rows) if max(row.texts) > at}
    named_at = name_headings(labels, meaning_of)
    again = [it for it in named_at[1:] if fold(labels[it]) == fold(labels[named_at[0]])]
    blocks = (rows[start:end] for start, end in pairwise([0, *again, len(rows)]))
    listings = [it for block in blocks for it in _in_block(block, at, meaning_of)]
    if len(listings) > limits.ROSTER_ROWS:
        raise too_many(rows[0].place, limits.ROSTER_ROWS, "characters", allowed)
    return CharacterList(title, listings)


def _in_block(rows: list[Row], at: int, meaning_of: MeaningOf) -> list[Listing]:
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
    headings = _Titles({name_at: rows[name_at].cell(at)} | titles, name_at)
    names = rows[name_at].texts
    traits = (index for index, it in titles.items() if index != name_at and meaning_of(it.text))
    first_trait = min(traits, default=0)
    characters: dict[int, dict[int, str]] = {}
    for column in sorted({it for index in headings.titles for it in rows[index].texts if it > at}):
        title = _title_over(column, rows[:first_trait])
        is_nameless = column not in names or (names[column] == title and title.isalpha())
        joins = (with_a_word_of(title, it.text, meaning_of) for it in titles.values())
        if characters and is_nameless and any(joins):
            characters[next(reversed(characters))][column] = title
        else:
            characters[column] = {}
    record = partial(_column_record, rows, headings, meaning_of)
    return [Listing(names.get(it, ""), partial(record, it, characters[it])) for it in characters]


def _title_over(column: int, above: list[Row]) -> str:
    return next((row.texts[column] for row in reversed(above) if column in row.texts), "")


def _row_of_names(above: list[Row], at: int, first_field: Place) -> int:
    """With no heading to mark it, it is the first of the widest rows above the fields."""
    widths = [sum(column > at for column in row.texts) for row in above]
    if not any(widths):
        raise error(first_field, "These characters need names. Add a row 'Name' above this one.")
    return widths.index(max(widths))


def _column_record(
    rows: list[Row], headings: _Titles, meaning_of: MeaningOf, column: int, further: dict[int, str]
) -> Record:
    """`further` has the title of each other column of this character, such as `Epic`."""
    titles = dict(headings.titles)
    cells = {index: rows[index].cell(column) for index in titles}
    if cells[headings.name_at].text:
        cells = {at: rows[at].merged_from_left.get(column, cell) for at, cell in cells.items()}
    faults = [fault for index in titles for fault in rows[index].faults]
    for (index, heading), (at, title) in product(headings.titles.items(), further.items()):
        if (cell := rows[index].cell(at)).text in ("", title):
            continue
        if joined := with_a_word_of(title, heading.text, meaning_of):
            after_all = len(rows) + len(titles)
            titles[after_all], cells[after_all] = Scalar(joined, heading.place), cell
        else:
            message = f"These rules have no '{title}' for '{heading.text}', so this is ignored."
            faults.append(Fault(cell.place, message, "warning"))
    place = next(it.place for it in cells.values() if it.text)
    return _Titles(titles, headings.name_at).record(cells, place, faults)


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
