"""A file of characters, of any kind, to the lists that it holds."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from tablelaw.faults import Faults, Place, Source, TablelawError, error
from tablelaw.language.reading.files import YAML_SUFFIXES, decode, encoding_warnings, read_bytes
from tablelaw.loading.rosters.cells import (
    DELIMITERS,
    WORKBOOK_SUFFIXES,
    delimiter_of,
    fields_shown,
    rows_split_at,
    workbook_sheets,
)
from tablelaw.loading.rosters.layout import characters_in_rows
from tablelaw.loading.rosters.records import (
    MOST_TITLE_ROWS,
    CharacterList,
    MeaningOf,
    RosterLimits,
    Row,
)
from tablelaw.loading.rosters.trees import Tree, characters_in_tree, json_tree, yaml_tree

_DELIMITED_SUFFIXES = (".csv", ".tsv")
ROSTER_SUFFIXES = (*_DELIMITED_SUFFIXES, *WORKBOOK_SUFFIXES, ".json", *YAML_SUFFIXES)
_FILES_KEPT = 4


@dataclass(frozen=True)
class _RosterFile:
    """Equal to another that would read the same. A file's clock can miss a quick edit."""

    path: Path
    data: bytes
    delimiter: str
    allowed: RosterLimits
    source: Source = field(compare=False)
    cited_at: Place = field(compare=False)


def read_roster(
    path: Path, cited_at: Place, meaning_of: MeaningOf, allowed: RosterLimits, faults: Faults
) -> list[CharacterList]:
    """At least one. A file that is no roster is refused without being quoted."""
    data = read_bytes(path, cited_at, ROSTER_SUFFIXES, allowed.file_bytes)
    if len(data) > allowed.file_bytes:
        limit = f"the limit of {allowed.file_bytes // 1_000_000} MB"
        raise error(cited_at, f"'{path}' is larger than {limit}. {allowed.advice}")
    source = Source(
        str(path), "" if path.suffix.lower() in WORKBOOK_SUFFIXES else decode(data), path
    )
    is_delimited = path.suffix.lower() in _DELIMITED_SUFFIXES
    delimiter = delimiter_of(source.text, meaning_of) if is_delimited else ""
    contents = _contents(_RosterFile(path, data, delimiter, allowed, source, cited_at))
    if isinstance(contents, Tree):
        lists = characters_in_tree(contents, meaning_of, cited_at, allowed)
        lack = "holds no list of characters. Each needs a 'name'."
    else:
        lists = _characters_in_sheets(contents, meaning_of, allowed)
        lack = "" if lists else _why_no_header(contents, meaning_of)
    if not lists:
        raise error(cited_at, f"'{path}' {lack}")
    faults.add(encoding_warnings(data, source))
    return lists


@lru_cache(maxsize=_FILES_KEPT)
def _contents(file: _RosterFile) -> Tree | dict[str, list[Row]]:
    """The slow part, which is the same under any rules. Sheets come by their titles."""
    suffix = file.path.suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        return workbook_sheets(file.data, file.source, file.cited_at, file.allowed)
    if file.delimiter:
        return {"": rows_split_at(file.source, file.delimiter, file.allowed)}
    return (json_tree if suffix == ".json" else yaml_tree)(file.source, file.cited_at, file.allowed)


def _why_no_header(sheets: dict[str, list[Row]], meaning_of: MeaningOf) -> str:
    for row in (row for rows in sheets.values() for row in rows[:MOST_TITLE_ROWS]):
        first_line = next(iter(row.texts.values())).splitlines()[0]
        for delimiter, called in DELIMITERS.items():
            if len(row.texts) == 1 and fields_shown(first_line, delimiter, meaning_of):
                return (
                    f"has each row in a single cell, with {called} between the values. In the "
                    "spreadsheet, split that column with Data > Text to Columns, and save it again."
                )
    return "has no header row. Its columns need titles, and one must be 'name'."


def _characters_in_sheets(
    sheets: dict[str, list[Row]], meaning_of: MeaningOf, allowed: RosterLimits
) -> list[CharacterList]:
    lists = []
    for title, rows in sheets.items():
        try:
            if found := characters_in_rows(title, rows, meaning_of, allowed):
                lists.append(found)
        except TablelawError:
            if not lists:  # A later sheet may be anything, and must not spoil the roster.
                raise
    return lists
