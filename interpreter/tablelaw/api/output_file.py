"""A file that results are to be written to, such as a report."""

import os
from collections.abc import Iterable
from pathlib import Path

from tablelaw.disk import write_whole
from tablelaw.faults import TablelawError, argument_error
from tablelaw.language.reading.files import YAML_SUFFIXES


class OutputFile:
    """Make it before the work, so that none is wasted on a path that will be refused."""

    def __init__(self, called: str, path: str) -> None:
        """`called` is the argument that gave the path."""
        self._called = called
        self.path = path
        # Unlike Path's, these tests never raise.
        if not path or os.path.isdir(path):  # noqa: PTH112
            raise self._refused("This is a folder. Give the name of a file.")
        if not os.path.isdir(Path(path).parent):  # noqa: PTH112
            raise self._refused(f"There is no folder '{Path(path).parent}' to write this in.")
        if {Path(spelling).suffix.lower() for spelling in (path, os.path.realpath(path))} & {
            *YAML_SUFFIXES
        }:
            raise self._refused("This would overwrite rules. Give the name of a new file here.")

    def spare(self, files: Iterable[Path | str], what: str) -> None:
        """Refuses to be any of these files, by whatever name or link."""
        for file in files:
            try:
                is_same = Path(self.path).samefile(file)
            except (OSError, ValueError):
                is_same = os.path.realpath(self.path) == os.path.realpath(file)
            if is_same:
                raise self._refused(f"This would overwrite {what}. Give the name of a new file.")

    def write(self, text: str) -> None:
        try:
            write_whole(Path(self.path), text)
        except OSError as failure:
            raise self._refused(f"This file cannot be written: {failure.strerror}.") from None

    def _refused(self, message: str) -> TablelawError:
        return argument_error(self._called, self.path, message)
