"""Stage 2: whether rows of cells hold a character in each row, in each column, or as one form."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise, product, takewhile

from tablelaw import limits
from tablelaw.faults import Fault, Place, TablelawError, error, note
from tablelaw.language.reading.nodes import Mapping, Scalar
from tablelaw.loading.rosters.notation import is_one_dot, starts_like_a_number
from tablelaw.loading.rosters.records import (
    MOST_TITLE_ROWS,
    CharacterList,
    InSection,
    Listing,
    Match,
    Meaning,
    MeaningOf,
    Record,
    RosterLimits,
    Row,
    either_could_be_the_name,
    fields_among,
    name_headings,
    too_many,
)
from tablelaw.names import fold

_ROWS_STUDIED = 200
_COLUMNS_STUDIED = 3

_WORD = re.compile(r"[^\W\d_]+")
_WORDS_TRIED = 5

_MOST_CELLS = 2_000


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
        return by_column(title, rows, column, meaning_of, allowed)
    return None if top is None else by_row(title, rows, top, meaning_of, allowed)


def _header_row(rows: list[Row], meaning_of: MeaningOf) -> int | None:
    """A title can be a word that means `name`, so such a row counts only if no other does."""
    fallback = None
    for index, row in enumerate(rows[:MOST_TITLE_ROWS]):
        meanings = {meaning for meaning in map(meaning_of, row.texts.values()) if meaning}
        fields = {meaning.field for meaning in meanings}
        if len(fields) > 1 or Meaning(Match.OWN_NAME, "name") in meanings:
            below = rows[index + 1 : index + 2]
            return index + 1 if below and has_second_row(row, below[0], meaning_of) else index
        if "name" in fields and (fallback is None or len(rows[fallback].texts) == 1):
            fallback = index
    return fallback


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
            named_at and len(filled) <= 3 and any(_rates(row, column, meaning_of) for row in filled)
        )
        if len(down) > len(across) and is_enough:
            if top is not None and named_at and across:
                raise _either_way(rows[top].place, min(across), min(down))
            return column
    return None


def _rates(row: Row, column: int, meaning_of: MeaningOf) -> bool:
    values = (row.cell(text) for text in row.texts if text > column)
    return bool(meaning_of(row.texts[column])) and any(map(starts_like_a_number, values))


def _either_way(place: Place, across: str, down: str) -> TablelawError:
    return error(
        place,
        f"There are fields both along this row ('{across}') and down its column of names "
        f"('{down}'), so the characters could be rows or columns. Rename the characters that are "
        "called after a field.",
    )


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
    header = rows[top]
    body = rows[top + 1 :]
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
    if above is None or (len(above.texts) == 1 and min(above.texts) <= min(header.texts)):
        return titles  # That is the title of the whole table.
    if has_second_row(above, header, meaning_of):
        titles = {column: above.cell(column) for column in above.texts} | titles
    return under_sections(titles, above.texts, meaning_of)


def _is_another_header(row: Row, name_at: int, meaning_of: MeaningOf) -> bool:
    texts = row.texts.values()
    return (
        not any(text.lstrip("+-")[:1].isdecimal() for text in texts)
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
            faults.append(_untitled(place, "column"))
        elif column == min(text for text in row.texts if text > last):
            faults.append(_too_many_cells(place))
            break
    cells = {at: row.cell(at) for at in headings.titles}
    if headings.name_at in row.texts:
        cells |= row.merged_from_above
    return headings.record(cells, row.place, faults)


def _untitled(place: Place, line: str) -> Fault:
    advice = "If it goes on from the one before, put them in one cell."
    return Fault(place, f"This cell's {line} has no title, so it is ignored. {advice}", "warning")


def _too_many_cells(place: Place) -> Fault:
    return Fault(
        place,
        f"Row {place.line} has more cells than the header has columns. Remove the extra one, "
        "give its column a title of its own, or put quotes around text with a comma.",
    )


def by_column(
    title: str, rows: list[Row], at: int, meaning_of: MeaningOf, allowed: RosterLimits
) -> CharacterList:
    """`at` is the headings' column. Each further row of names starts another block."""
    if len(rows) > limits.ROSTER_COLUMNS:
        raise too_many(rows[limits.ROSTER_COLUMNS].place, limits.ROSTER_COLUMNS, "fields", allowed)
    labels = {index: row.texts.get(at, "") for index, row in enumerate(rows) if max(row.texts) > at}
    named_at = name_headings(labels, meaning_of)
    again = [
        position for position in named_at[1:] if fold(labels[position]) == fold(labels[named_at[0]])
    ]
    blocks = (rows[start:end] for start, end in pairwise([0, *again, len(rows)]))
    listings = [listing for block in blocks for listing in _in_block(block, at, meaning_of)]
    if len(listings) > limits.ROSTER_ROWS:
        raise too_many(rows[0].place, limits.ROSTER_ROWS, "characters", allowed)
    return CharacterList(title, listings)


def _in_block(rows: list[Row], at: int, meaning_of: MeaningOf) -> list[Listing]:
    firsts = {index: row.cell(at) for index, row in enumerate(rows) if at in row.texts}
    titles = {index: scalar for index, scalar in firsts.items() if max(rows[index].texts) > at}
    alone = ((index, scalar.text) for index, scalar in firsts.items() if index not in titles)
    sections = {index: text for index, text in alone if not meaning_of(text)}
    titles = under_sections(titles, sections, meaning_of)
    first_field = min(index for index, title in titles.items() if meaning_of(title.text))
    name_at = _name_at(titles, meaning_of, ())
    if name_at is None:
        name_at = _row_of_names(rows[:first_field], at, rows[first_field].place)
    titles = {index: title for index, title in titles.items() if index >= min(name_at, first_field)}
    headings = _Titles({name_at: rows[name_at].cell(at)} | titles, name_at)
    names = rows[name_at].texts
    traits = (
        index for index, title in titles.items() if index != name_at and meaning_of(title.text)
    )
    first_trait = min(traits, default=0)
    characters: dict[int, dict[int, str]] = {}
    for column in sorted(
        {text for index in headings.titles for text in rows[index].texts if text > at}
    ):
        title = _title_over(column, rows[:first_trait])
        is_nameless = column not in names or (names[column] == title and title.isalpha())
        joins = (with_a_word_of(title, scalar.text, meaning_of) for scalar in titles.values())
        if characters and is_nameless and any(joins):
            characters[next(reversed(characters))][column] = title
        else:
            characters[column] = {}
    record = partial(_column_record, rows, headings, at, meaning_of)
    return [
        Listing(names.get(character, ""), partial(record, character, characters[character]))
        for character in characters
    ]


def _title_over(column: int, above: list[Row]) -> str:
    return next((row.texts[column] for row in reversed(above) if column in row.texts), "")


def _row_of_names(above: list[Row], at: int, first_field: Place) -> int:
    """With no heading to mark it, it is the first of the widest rows above the fields."""
    widths = [sum(column > at for column in row.texts) for row in above]
    if not any(widths):
        raise error(first_field, "These characters need names. Add a row 'Name' above this one.")
    return widths.index(max(widths))


def _column_record(
    rows: list[Row],
    headings: _Titles,
    label_at: int,
    meaning_of: MeaningOf,
    column: int,
    further: dict[int, str],
) -> Record:
    """`further` has the title of each other column of this character, such as `Epic`."""
    titles = dict(headings.titles)
    cells = {index: rows[index].cell(column) for index in titles}
    if cells[headings.name_at].text:
        cells = {at: rows[at].merged_from_left.get(column, cell) for at, cell in cells.items()}
    faults = [fault for index in titles for fault in rows[index].faults]
    for index in sorted(titles.keys() - {headings.name_at}):
        if meaning_of(titles[index].text):
            faults += _going_on(rows, index, label_at, column)
    for (index, heading), (at, title) in product(headings.titles.items(), further.items()):
        if (cell := rows[index].cell(at)).text in ("", title):
            continue
        if joined := with_a_word_of(title, heading.text, meaning_of):
            after_all = len(rows) + len(titles)
            titles[after_all] = Scalar(joined, heading.place)
            cells[after_all] = cell
        else:
            message = f"These rules have no '{title}' for '{heading.text}', so this is ignored."
            faults.append(Fault(cell.place, message, "warning"))
    place = next(scalar.place for scalar in cells.values() if scalar.text)
    return _Titles(titles, headings.name_at).record(cells, place, faults)


def _going_on(rows: list[Row], index: int, label_at: int, column: int) -> Iterator[Fault]:
    """A cell right under a row's value, with no label of its own, as more of a list may be."""
    for row, under in pairwise(rows[index : index + 2]):
        is_next = under.place.line == row.place.line + 1
        are_filled = column in row.texts and any(map(str.isalnum, under.texts.get(column, "")))
        if is_next and are_filled and label_at not in under.texts:
            yield _untitled(under.place_of(column), "row")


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
        first = seen.setdefault(fold(title.text), title)
        meaning = meaning_of(title.text)
        if first is not title and meaning and meaning.match <= Match.OWN_NAME:
            is_across = title.place.line == first.place.line
            where = f"in row {title.place.line}" if is_across else "given"
            message = f"The heading '{title.text}' is {where} twice. Keep one."
            yield Fault(title.place, message, related=(note(first.place, "This is the first."),))


def under_sections(
    headings: dict[int, Scalar], sections: dict[int, str], meaning_of: MeaningOf
) -> dict[int, Scalar]:
    """Both are keyed by column, or both by row. A section lasts until the next.

    Its title joins its headings only if they need it: one repeats a field, or several are no field.
    """
    starts = sorted(sections)
    given = set[str]()
    result = dict(headings)
    for index, section in groupby(sorted(headings), partial(bisect_right, starts)):
        title = sections[starts[index - 1]] if index else ""
        members = list(section)
        joined = {
            at: Scalar(text, headings[at].place)
            for at in members
            if (text := with_a_word_of(title, headings[at].text, meaning_of))
        }
        for at in (at for at in members if title not in ("", headings[at].text)):
            result[at] = InSection(headings[at].text, headings[at].place, section=title)
        alone = [meaning_of(headings[at].text) for at in joined]
        if alone.count(None) > 1 or any(lone.field in given for lone in alone if lone):
            result |= joined
        given |= fields_among((result[at].text for at in members), meaning_of)
    return result


def with_a_word_of(section: str, heading: str, meaning_of: MeaningOf) -> str | None:
    """The heading joined to the title, if the two mean a field that it alone does not."""
    alone = meaning_of(heading)
    for word in _WORD.findall(section)[:_WORDS_TRIED]:
        for text in (f"{heading} ({word})", f"{heading} ({word.rstrip('sS')})"):
            meaning = meaning_of(text)
            if meaning and meaning.match is Match.OTHER_NAME and meaning.field != "name":
                return None if alone and alone.field == meaning.field else text
    return None


def character_in_form(title: str, rows: list[Row], meaning_of: MeaningOf) -> CharacterList | None:
    """None unless numbers stand beside the names of fields in several columns and several rows."""
    if sum(len(row.texts) for row in rows) > _MOST_CELLS:
        return None
    labelled = [(row, *pair) for row in rows for pair in _labelled(row, meaning_of)]
    numbered = [
        (row.place.line, column)
        for row, column, value in labelled
        if fields_among([row.texts[column]], meaning_of) - {"name"} and starts_like_a_number(value)
    ]
    if len(numbered) < 3 or any(len(set(each)) < 2 for each in zip(*numbered, strict=True)):
        return None
    pairs = [(row.cell(column), value) for row, column, value in labelled]
    named_at = name_headings({at: scalar.text for at, (scalar, _) in enumerate(pairs)}, meaning_of)
    if len(named_at) != 1:
        place = pairs[named_at[-1]][0].place if named_at else rows[0].place
        advice = "It must hold one character, with their name beside one label 'Name'."
        raise error(place, f"This is laid out as a form, with labels beside values. {advice}")
    _, name = pairs.pop(named_at[0])
    faults = (
        *(fault for row in rows[1:] for fault in row.faults),
        *_unlabelled(labelled, meaning_of),
        *_going_on_in_a_form(rows, [each for each in labelled if each[2] is not name], meaning_of),
    )
    record = Record(name, Mapping(tuple(pairs), name.place), faults)
    return CharacterList(title, [Listing(name.text, lambda: record)])


def _going_on_in_a_form(
    rows: list[Row], labelled: list[tuple[Row, int, Scalar]], meaning_of: MeaningOf
) -> Iterator[Fault]:
    for row, column, value in labelled:
        if meaning_of(row.texts[column]) and not starts_like_a_number(value):
            yield from _going_on(rows, rows.index(row), column, column + 1)


def _unlabelled(labelled: list[tuple[Row, int, Scalar]], meaning_of: MeaningOf) -> Iterator[Fault]:
    """A second row of dots or a second number after a field's value."""
    for row, column, _ in labelled:
        after = [
            row.cell(text)
            for text in row.texts
            if text > column and not is_one_dot(row.texts[text])
        ]
        if meaning_of(row.texts[column]) and sum(map(starts_like_a_number, after[:2])) == 2:
            message = "This value has no label of its own, so it is ignored."
            yield Fault(after[1].place, message, "warning")


def _labelled(row: Row, meaning_of: MeaningOf) -> Iterator[tuple[int, Scalar]]:
    """The column of each label, with its value. Dots may each have a cell of their own."""
    waiting = list(row.texts)
    while len(waiting) > 1:
        label = waiting.pop(0)
        value = row.cell(waiting[0])
        is_beside = waiting[0] == label + 1 and not meaning_of(value.text)
        if starts_like_a_number(row.cell(label)) or not (is_beside or starts_like_a_number(value)):
            continue
        dots = list(takewhile(is_one_dot, map(row.texts.__getitem__, waiting)))
        del waiting[: len(dots) or 1]
        yield label, Scalar("".join(dots), value.place) if dots else value
