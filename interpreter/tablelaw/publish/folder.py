"""Writes the pages to a folder, replacing only files that were written in this way."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from tablelaw.disk.writing import write_whole
from tablelaw.faults import Faults, argument_error

_COMMENTS = {".html": "<!-- {} -->", ".js": "// {}"}
_LARGEST_PAGE = 50_000_000


def write_pages(folder: Path, pages: Mapping[str, str]) -> None:
    """All of them, or none if any is in the way."""
    if os.path.lexists(folder) and not os.path.isdir(folder):  # noqa: PTH112 (it never raises)
        raise argument_error("folder", folder, "This is a file. Give the name of a folder.")
    faults = Faults()
    for name in pages:
        if os.path.lexists(folder / name) and not _is_ours(folder / name):
            message = f"'{name}' was not written by tablelaw, or has been edited since."
            advice = "Nothing has changed. Move that file, or publish to another folder."
            faults.add(argument_error("folder", folder, f"{message} {advice}").faults)
    faults.raise_if_any()
    for name, text in pages.items():
        try:
            write_whole(folder / name, text + _last_line(name, text))
        except OSError as failure:
            message = f"'{name}' cannot be written here: {failure.strerror}."
            raise argument_error("folder", folder, message) from None


def _last_line(name: str, text: str) -> str:
    """Its checksum tells a file that is as it was written from one that somebody has edited."""
    checksum = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
    return _COMMENTS[Path(name).suffix].format(f"Written by tablelaw publish: {checksum}") + "\n"


def _is_ours(path: Path) -> bool:
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _LARGEST_PAGE:
            return False
        whole = path.read_text(encoding="utf-8")  # This undoes line endings that Git has changed.
    except (OSError, UnicodeError):
        return False
    text = whole[: whole.rfind("\n", 0, -1) + 1]
    return whole == text + _last_line(path.name, text)
