"""Faults for GitHub Actions: marks on the lines of a pull request, and a summary of the run."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tablelaw.api.faults import Fault
from tablelaw.api.text import counted, printable

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_SUMMARY_BYTES = 900_000  # GitHub drops a summary of more than 1 MiB.


def annotation(fault: Fault) -> str:
    """One line, so that nothing quoted from a file can start a command of its own."""
    place = fault.place
    file = printable(_from_here(place.source.name)).translate(_IN_PROPERTY)
    where = f"file={file},line={place.line},col={place.column}"
    return f"::{_LEVELS[fault.severity]} {where}::{str(fault).translate(_IN_MESSAGE)}"


def add_to_step_summary(verdict: str, faults: Sequence[Fault]) -> None:
    """GitHub marks only ten errors a step. The summary has room for the rest."""
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    blocks, room = [f"## tablelaw check\n\n{verdict}"], _SUMMARY_BYTES
    for shown, fault in enumerate(faults):
        # Indented, so that nothing quoted from a file can end the block and become markup.
        block = "\n".join(f"    {line}" for line in str(fault).split("\n"))
        if (room := room - len(block.encode()) - 2) < 0:
            blocks.append(f"The log has the other {counted(len(faults) - shown, 'message')}.")
            break
        blocks.append(block)
    # The log and the exit status say the same, so a summary that cannot be written is no loss.
    with suppress(OSError), Path(path).open("a", encoding="utf-8") as summary:
        summary.write("\n\n".join(blocks) + "\n")


def _from_here(name: str) -> str:
    """GitHub wants the path from the top of the repository, which is where a step runs."""
    path, here = Path(os.path.realpath(name)), Path.cwd().resolve()
    return (path.relative_to(here) if path.is_relative_to(here) else Path(name)).as_posix()
