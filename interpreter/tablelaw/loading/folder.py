"""The GM's folder: nothing is written outside it, and no file is ever left half written."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tablelaw.disk import locked, move, write_whole
from tablelaw.faults import NOWHERE, error
from tablelaw.language.reading.document import Document
from tablelaw.loading.finder import Finder
from tablelaw.names import numbered
from tablelaw.shipped_files import is_shipped

_LONGEST_PATH = 200
_NOT_IN_A_PATH = set('\\:*?"<>|')


@dataclass(frozen=True)
class Folder:
    root: Path
    """Absolute, with links resolved."""
    unsaved: tuple[Document, ...] = ()

    @property
    def finder(self) -> Finder:
        return Finder(self.root, confined=True, unsaved=self.unsaved)

    def path(self, relative: str) -> Path:
        is_plain = relative.isprintable() and not _NOT_IN_A_PATH & set(relative)
        has_odd_part = any(part[:1] in ("", ".") for part in relative.split("/"))
        if not is_plain or has_odd_part or len(relative.encode()) > _LONGEST_PATH:
            raise error(NOWHERE, f"'{relative[:60]}' cannot be the name of a file in the folder.")
        path = Path(os.path.realpath(self.root / relative))
        if not path.is_relative_to(self.root):
            raise error(NOWHERE, f"'{relative}' is a link that leads outside the folder.")
        return path

    def locked(self) -> AbstractContextManager[None]:
        """Read, compare and write inside this, and no other thread or server comes between."""
        return locked(self.root)

    def write(self, relative: str, content: str | bytes) -> None:
        with self._changing(relative, "saved") as path:
            write_whole(path, content)

    def keep_roster(self, stem: str, suffix: str, content: bytes) -> str:
        """Under the first name at which nothing is lost, which it returns."""
        files = (f"rosters/{name}{suffix}" for name in numbered(stem))
        with self.locked():
            file = next(file for file in files if self._is_free_for(file, content))
            self.write(file, content)
        return file

    def _is_free_for(self, relative: str, content: bytes) -> bool:
        path = self.path(relative)
        return not path.exists() or (path.is_file() and path.read_bytes() == content)

    def move(self, relative: str, to: str) -> bool:
        """False if something is there already. A link is moved, and not what it leads to."""
        with self._changing(relative, "moved"), self._changing(to, "saved") as new:
            new.parent.mkdir(parents=True, exist_ok=True)
            return move(self.root / relative, self.root / to, only_if_new=True)

    def writable_path(self, relative: str) -> Path:
        path = self.path(relative)
        if is_shipped(path):
            advice = "Serve a folder of your own."
            raise error(NOWHERE, f"'{relative}' is among tablelaw's own files. {advice}")
        return path

    @contextmanager
    def _changing(self, relative: str, verb: str) -> Iterator[Path]:
        path = self.writable_path(relative)
        try:
            yield path
        except OSError as failure:
            message = f"'{relative}' could not be {verb}: {failure.strerror}. Nothing has changed."
            raise error(NOWHERE, message) from None
