"""The fights kept in a folder. A step counts only once it is on disk."""

import re
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from tablelaw.disk.folder import Folder
from tablelaw.faults import Fault, TablelawError, error
from tablelaw.session.entries import TYPED
from tablelaw.session.save_format import UnreadableSaveError, from_text, to_text
from tablelaw.session.sitting import Sitting

_NAME = re.compile(r"\w([\w '\-]{0,58}\w)?")
_NOT_IN_A_NAME = re.compile(r"[^\w]+")


class NoSuchFightError(TablelawError):
    pass


class OutOfDateError(TablelawError):
    """The step was meant for an earlier moment of the fight."""


class Saves:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._lock = threading.RLock()
        self._open: dict[str, tuple[tuple[int, ...], Sitting]] = {}

    def listed(self) -> list[tuple[str, datetime]]:
        """Each fight's name and when it was last played, the latest first."""
        found = []
        for path in (self._folder.root / "fights").glob("*.json"):
            with suppress(TablelawError, OSError):
                played = datetime.fromtimestamp(self._path(path.stem).stat().st_mtime)
                found.append((path.stem, played))
        return sorted(found, key=lambda fight: fight[1], reverse=True)

    def free_name(self, like: str) -> str:
        stem = _NOT_IN_A_NAME.sub("-", like)[:50].strip("-") or "fight"
        taken = {name.casefold() for name, _ in self.listed()}
        return next(name for n in count(1) if (name := f"{stem}-{n}").casefold() not in taken)

    def add(self, name: str, sitting: Sitting) -> None:
        if not _NAME.fullmatch(name):
            raise error(TYPED, "Name the fight with up to 60 letters, digits, spaces and hyphens.")
        with self._lock:
            if self._path(name).exists():
                raise error(TYPED, f"There is already a fight called '{name}'. Pick another name.")
            self._keep(name, sitting)

    def open(self, name: str) -> Sitting:
        """Reads the file again if anything else has written it."""
        with self._lock:
            path = self._path(name)
            try:
                stamp = _stamp(path)
                if name not in self._open or self._open[name][0] != stamp:
                    self._open[name] = (stamp, _resumed(name, path))
            except (FileNotFoundError, NotADirectoryError):
                raise NoSuchFightError(Fault(TYPED, f"There is no fight '{name}'.")) from None
            except OSError as failure:
                raise _refused(name, f"cannot be opened: {failure.strerror}") from None
            return self._open[name][1]

    def change(self, name: str, revision: int, step: Callable[[Sitting], Sitting]) -> None:
        with self._lock:
            sitting = self.open(name)
            if revision != sitting.record.revision:
                message = "The fight had already moved on, so that was not applied a second time."
                raise OutOfDateError(Fault(TYPED, f"{message} This is how it stands.", "note"))
            self._keep(name, step(sitting))

    def _keep(self, name: str, sitting: Sitting) -> None:
        self._folder.write(_file_of(name), to_text(sitting.record))
        self._open[name] = (_stamp(self._path(name)), sitting)

    def _path(self, name: str) -> Path:
        return self._folder.path(_file_of(name))


def _file_of(name: str) -> str:
    return f"fights/{name}.json"


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def _resumed(name: str, path: Path) -> Sitting:
    if not path.is_file():
        raise _refused(name, "is not an ordinary file")
    try:
        return Sitting.resume(from_text(path.read_bytes()))
    except UnreadableSaveError as unreadable:
        raise _refused(name, str(unreadable)) from None
    except TablelawError as raised:
        raise _refused(name, "is damaged: it does not play through", *raised.faults) from None


def _refused(name: str, why: str, *causes: Fault) -> TablelawError:
    message = f"The save '{_file_of(name)}' {why}. It has been left as it is."
    return TablelawError(Fault(TYPED, message), *causes)
