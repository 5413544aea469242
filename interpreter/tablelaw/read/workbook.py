"""A workbook to rows of cells. A cell's line is its row, and its column its column."""

import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tablelaw.faults import Place, Source, error
from tablelaw.read.cells import ROWS_WORTH_READING, Row, SpreadsheetDate, Unsaved
from tablelaw.read.nodes import Scalar
from tablelaw.read.records import RosterLimits, too_many

WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
_PROGRAM = Path(__file__).with_name("workbook_process.py")
_MEMORY_FOR_EACH_BYTE_UNPACKED = 10
_SECONDS = 120


def workbook_sheets(
    data: bytes, source: Source, cited_at: Place, allowed: RosterLimits
) -> dict[str, list[Row]]:
    """The visible sheets by title, without their blank rows."""
    if _unpacked_size(data) > allowed.unpacked_bytes:
        limit = f"the limit of {allowed.unpacked_bytes // 1_000_000} MB"
        raise error(cited_at, f"'{source.name}' unpacks to more than {limit}. {allowed.advice}")
    sheets: dict[str, list[Row]] = {}
    room = allowed.cells
    for title, filled, merges in _sheets_in(data, source, cited_at, allowed):
        room -= sum(len(texts) for _, texts, _ in filled)
        room -= sum(bottom - top + right - left for (top, left), (bottom, right) in merges)
        if room < 0:
            raise too_many(cited_at, allowed.cells, "cells", allowed)
        name = f"{source.name} ({title})" if sheets else source.name
        sheets[title] = _rows(filled, merges, replace(source, name=name))
    return sheets


def _unpacked_size(data: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(part.file_size for part in archive.infolist())
    except Exception:  # An .xls file is no archive, and damage is for the reader to find.
        return len(data)


def _sheets_in(data: bytes, source: Source, cited_at: Place, allowed: RosterLimits) -> Any:
    memory = allowed.unpacked_bytes * _MEMORY_FOR_EACH_BYTE_UNPACKED
    command = [sys.executable, "-P", str(_PROGRAM), str(memory), str(ROWS_WORTH_READING)]
    with suppress(subprocess.TimeoutExpired):
        ended = subprocess.run(command, input=data, capture_output=True, timeout=_SECONDS)
        if ended.returncode == 0:
            return json.loads(ended.stdout)
    raise error(
        cited_at,
        f"'{source.name}' cannot be read as a workbook. It is damaged, has a password, or has a "
        "stray cell very far below and beside the rest. Copy the characters to a new file.",
    )


def _rows(filled: Any, merges: Any, source: Source) -> list[Row]:
    rows = {}
    for number, texts, dates in filled:
        kinds: dict[int, type[Scalar]] = dict.fromkeys(dates, SpreadsheetDate)
        kinds |= {column: Unsaved for column, text in texts if text == "="}
        rows[number] = Row(dict(texts), partial(_place, source, number), kinds)
    for (top, left), (bottom, right) in merges:
        if top in rows and left in rows[top].texts:
            cell = rows[top].cell(left)
            rows[top].merged_from_left.update(dict.fromkeys(range(left + 1, right + 1), cell))
            for number in filter(rows.__contains__, range(top + 1, bottom + 1)):
                rows[number].merged_from_above[left] = cell
    return list(rows.values())


def _place(source: Source, row: int, column: int) -> Place:
    return Place(source, row + 1, column + 1)
