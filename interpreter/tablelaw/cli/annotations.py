"""Faults as GitHub Actions workflow commands, which mark the lines of a pull request."""

import os
from pathlib import Path

from tablelaw.faults import Fault, printable

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotation(fault: Fault) -> str:
    """One line, so that nothing quoted from a file can start a command of its own."""
    place = fault.place
    file = printable(_from_here(place.source.name)).translate(_IN_PROPERTY)
    where = f"file={file},line={place.line},col={place.column}"
    return f"::{_LEVELS[fault.severity]} {where}::{str(fault).translate(_IN_MESSAGE)}"


def _from_here(name: str) -> str:
    """GitHub wants the path from the top of the repository, which is where a step runs."""
    path, here = Path(os.path.realpath(name)), Path.cwd().resolve()
    return (path.relative_to(here) if path.is_relative_to(here) else Path(name)).as_posix()
