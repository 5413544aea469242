"""Tells whether rows of cells hold a character in each row, one in each column, or a form."""

from tablelaw.faults import Place, TablelawError, error
from tablelaw.read.cells import MOST_TITLE_ROWS, Row
from tablelaw.read.forms import character_in_form
from tablelaw.read.notation import starts_like_a_number
from tablelaw.read.records import (
    CharacterList,
    Match,
    Meaning,
    MeaningOf,
    RosterLimits,
    fields_among,
    name_headings,
)
from tablelaw.read.tables import by_column, by_row, has_second_row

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
        return by_column(title, rows, column, meaning_of, allowed)
    return None if top is None else by_row(title, rows, top, meaning_of, allowed)


def _header_row(rows: list[Row], meaning_of: MeaningOf) -> int | None:
    """A title can be a word that means `name`, so such a row counts only if no other does."""
    fallback = None
    for index, row in enumerate(rows[:MOST_TITLE_ROWS]):
        meanings = {it for it in map(meaning_of, row.texts.values()) if it}
        fields = {it.field for it in meanings}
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
