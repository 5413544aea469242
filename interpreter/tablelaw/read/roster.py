"""A file of characters, of any kind, to the lists that it holds."""

from pathlib import Path

from tablelaw.faults import Place, Source, TablelawError, error
from tablelaw.read.delimited import delimited_rows
from tablelaw.read.files import YAML_SUFFIXES, decode, read_bytes
from tablelaw.read.layout import characters_in_rows
from tablelaw.read.lists import characters_in_tree
from tablelaw.read.records import CharacterList, MeaningOf, RosterLimits
from tablelaw.read.trees import json_tree, yaml_tree

ROSTER_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", *YAML_SUFFIXES)


def read_roster(
    path: Path, cited_at: Place, meaning_of: MeaningOf, allowed: RosterLimits
) -> list[CharacterList]:
    """At least one. A file that is no roster is refused without being quoted."""
    suffix = path.suffix.lower()
    if suffix in (".json", *YAML_SUFFIXES):
        read_tree = json_tree if suffix == ".json" else yaml_tree
        tree = read_tree(_text(path, cited_at, allowed), cited_at, allowed)
        if lists := characters_in_tree(tree, meaning_of, cited_at, allowed):
            return lists
        raise error(cited_at, f"'{path}' holds no list of characters. Each needs a 'name'.")

    if suffix == ".xlsx":
        from tablelaw.read.workbook import workbook_sheets  # openpyxl is slow to import.

        source = Source(str(path), path=path)
        sheets = workbook_sheets(_bytes(path, cited_at, allowed), source, cited_at, allowed)
    else:
        sheets = {"": delimited_rows(_text(path, cited_at, allowed), meaning_of, allowed)}
    lists = []
    for title, rows in sheets.items():
        try:
            if found := characters_in_rows(title, rows, meaning_of, allowed):
                lists.append(found)
        except TablelawError:
            if not lists:  # A later sheet may be anything, and must not spoil the roster.
                raise
    if lists:
        return lists
    message = f"'{path}' has no header row. Its columns need titles, and one must be 'name'."
    raise error(cited_at, message)


def _bytes(path: Path, cited_at: Place, allowed: RosterLimits) -> bytes:
    data = read_bytes(path, cited_at, ROSTER_SUFFIXES, allowed.file_bytes)
    if len(data) > allowed.file_bytes:
        limit = f"the limit of {allowed.file_bytes // 1_000_000} MB"
        raise error(cited_at, f"'{path}' is larger than {limit}. {allowed.advice}")
    return data


def _text(path: Path, cited_at: Place, allowed: RosterLimits) -> Source:
    return Source(str(path), decode(_bytes(path, cited_at, allowed)), path)
