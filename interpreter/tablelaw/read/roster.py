"""A spreadsheet of characters: a row for each, under a header row that names their fields."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path

from tablelaw import limits
from tablelaw.faults import Fault, Faults, Place, Source, error, note
from tablelaw.names import Names, fold, nearest
from tablelaw.read.cells import Row, Unsaved
from tablelaw.read.delimited import DELIMITERS, delimited_rows
from tablelaw.read.files import TOO_LARGE, decode, read_bytes
from tablelaw.read.nodes import Mapping, Scalar

_SUFFIXES = (".csv", ".tsv", ".xlsx")
_MOST_TITLE_ROWS = 50
_MOST_COLUMNS = 1_000
# Close enough for a slip of the hand, but not for a column such as Notes or Player.
_NEAR_MISS = 0.8
_FOOTER = re.compile(r"((grand |sub)?totals?|sum|average|mean):?|\W+", re.IGNORECASE)


def read_roster(
    path: Path, cited_at: Place, fields: Collection[str], faults: Faults
) -> list[Mapping]:
    """Raises if the file is no roster. Faults in its columns and rows go to `faults`."""
    data = read_bytes(path, cited_at, _SUFFIXES)
    if len(data) > limits.FILE_BYTES:
        raise error(cited_at, f"'{path}' {TOO_LARGE}.")
    known = Names((field, field) for field in fields)
    if path.suffix.lower() == ".xlsx":
        rows = _workbook_rows(data, Source(str(path), path=path), cited_at, known)
    else:
        rows = _text_rows(Source(str(path), decode(data), path), known)

    header = next(rows, None)
    if header is None:
        message = f"'{path}' has no header row. Its columns need titles, and one must be 'name'."
        raise error(cited_at, message)
    columns = _columns(header, known, faults)
    characters: list[Mapping] = []
    with faults.collecting():
        for row in rows:
            if len(characters) == limits.CHARACTERS:
                message = f"A roster can hold at most {limits.CHARACTERS} characters."
                raise error(_first(row).place, message)
            faults.add(_stray_cells(row, header, columns))
            if character := _character(row, columns):
                characters.append(character)
    if characters and (name := characters[-1].optional("name")) and _FOOTER.fullmatch(name.text):
        message = f"'{name.text}' is read as a character. If this row is not one, remove it."
        faults.warn(name.place, message)
    return characters


def _text_rows(source: Source, known: Names[str]) -> Iterator[Row]:
    """From the header on. Its delimiter is the one that shows the most known fields."""
    filled = ((number, line) for number, line in enumerate(source.lines, 1) if line.strip(",; \t"))
    for number, line in islice(filled, _MOST_TITLE_ROWS):
        titles = {
            delimiter: [cell.strip().strip('"') for cell in line.split(delimiter, _MOST_COLUMNS)]
            for delimiter in DELIMITERS
        }
        best = max(titles, key=lambda each: sum(title in known for title in titles[each]))
        if _is_header(titles[best], known):
            return delimited_rows(source, best, number)
    return iter(())


def _workbook_rows(
    data: bytes, source: Source, cited_at: Place, known: Names[str]
) -> Iterator[Row]:
    """From the header on, in the first sheet that has one."""
    from tablelaw.read.workbook import workbook_sheets  # openpyxl is slow to import.

    for rows in workbook_sheets(data, source, cited_at):
        for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
            if _is_header([cell.text for cell in row.values()], known):
                return iter(rows[index:])
    return iter(())


def _is_header(titles: Iterable[str], known: Names[str]) -> bool:
    recognised = {fold(title) for title in titles if title in known}
    return "name" in recognised or len(recognised) > 1


def _columns(header: Row, known: Names[str], faults: Faults) -> Row:
    """The known columns, each titled as its field is spelt."""
    if len(header) > _MOST_COLUMNS:
        raise error(_first(header).place, f"A roster can have at most {_MOST_COLUMNS:,} columns.")
    columns: Row = {}
    seen: Names[Scalar] = Names()
    for index, title in header.items():
        first = seen.setdefault(title.text, title)
        if first is not title:
            message = f"The column '{title.text}' is in row {title.place.line} twice. Keep one."
            related = (note(first.place, "It is first given here."),)
            faults.add([Fault(title.place, message, related=related)])
        elif title.text in known:
            columns[index] = Scalar(known[title.text], title.place)
        elif meant := _misspelling_of(title.text, known):
            message = f"No field is called '{title.text}'. Did you mean '{meant}'?"
            faults.add([Fault(title.place, message)])
        else:
            message = f"The column '{title.text}' is not a field of these rules, so it is ignored."
            faults.warn(title.place, message)
    return columns


def _misspelling_of(title: str, known: Names[str]) -> str | None:
    letters = sorted(fold(title))
    jumbled = (field for field in known if sorted(fold(field)) == letters)
    return nearest(title, known, _NEAR_MISS) or next(jumbled, None)


def _stray_cells(row: Row, header: Row, columns: Row) -> Iterator[Fault]:
    last_column = max(header)
    for index, cell in row.items():
        if index > last_column:
            yield Fault(
                cell.place,
                f"Row {cell.place.line} has more cells than the header has columns. Remove the "
                "extra one, give its column a title, or put quotes around text with a comma.",
            )
            return
        if index not in header:
            yield Fault(cell.place, "This cell's column has no title, so it is ignored.", "warning")
        elif index in columns and isinstance(cell, Unsaved):
            yield Fault(
                cell.place,
                f"Row {cell.place.line} has a formula whose result is not saved. "
                "Open the workbook in a spreadsheet program and save it again.",
            )


def _character(row: Row, columns: Row) -> Mapping | None:
    entries = tuple(
        (columns[index], cell)
        for index, cell in row.items()
        if index in columns and not isinstance(cell, Unsaved)
    )
    return Mapping(entries, _first(row).place) if entries else None


def _first(row: Row) -> Scalar:
    return next(iter(row.values()))
