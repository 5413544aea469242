"""Checking files and folders."""

from os import PathLike
from pathlib import Path

from tablelaw.build.finder import Finder
from tablelaw.checking.files import CheckedFile, check_paths

__all__ = ["CheckedFile", "check"]


def check(*paths: str | PathLike[str]) -> list[CheckedFile]:
    """Checks files and folders, and runs their examples. Faults are returned, not raised."""
    return check_paths(map(Path, paths), Finder())
