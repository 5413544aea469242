"""The GM's folder: nothing is written outside it, and no file is ever left half written."""

import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tablelaw.build.finder import Finder
from tablelaw.faults import error
from tablelaw.session.entries import TYPED
from tablelaw.shipped_files import RULESETS

_LONGEST_PATH = 200
_NOT_IN_A_PATH = set('\\:*?"<>|')


@dataclass(frozen=True)
class Folder:
    root: Path
    """Absolute, with links resolved."""

    @property
    def finder(self) -> Finder:
        return Finder(self.root, confined=True)

    def path(self, relative: str) -> Path:
        is_plain = relative.isprintable() and not _NOT_IN_A_PATH & set(relative)
        has_odd_part = any(part[:1] in ("", ".") for part in relative.split("/"))
        if not is_plain or has_odd_part or len(relative.encode()) > _LONGEST_PATH:
            raise error(TYPED, f"'{relative[:60]}' cannot be the name of a file in the folder.")
        path = Path(os.path.realpath(self.root / relative))
        if not path.is_relative_to(self.root):
            raise error(TYPED, f"'{relative}' is a link that leads outside the folder.")
        return path

    def write(self, relative: str, text: str) -> None:
        """Afterwards the file is the old one or the new one, even if the power fails."""
        path = self.path(relative)
        if path.is_relative_to(RULESETS):
            advice = "Serve a folder of your own."
            raise error(TYPED, f"'{relative}' is among tablelaw's own files. {advice}")
        draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("xb") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        except OSError as failure:
            with suppress(OSError):
                draft.unlink()
            message = f"'{relative}' could not be saved: {failure.strerror}. Nothing has changed."
            raise error(TYPED, message) from None
