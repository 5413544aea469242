"""The fights kept in a folder. A step counts only once it is on disk."""

import re
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal

from tablelaw.disk import RESERVED_ON_WINDOWS, write_whole
from tablelaw.faults import NOWHERE, Fault, TablelawError, error
from tablelaw.loading.folder import Folder
from tablelaw.names import listed
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.record import FightRecord
from tablelaw.session.save_format import UnreadableSaveError, from_text, to_text
from tablelaw.shipped_files import is_shipped

_PLAIN_NAME = re.compile(r"\w([\w '\-]{0,58}\w)?")
_NOT_IN_A_NAME = re.compile(r"[^\w'\-]+")
_LONGEST_STEM = 40
_LONGEST_TITLE = 200


class NoSuchFightError(TablelawError):
    pass


@dataclass(frozen=True)
class ListedFight:
    name: str
    """That of its file, which opens it."""
    title: str
    encounter: str
    state: Literal["open", "finished", "damaged"]
    standing: str
    """Its time, its verdict, or what is wrong with it."""
    last_played: datetime


def save_text(played: Playthrough) -> str:
    return to_text(played.record, played.verdict or played.turns[-1].heading, played.open is None)


def write_save(path: Path, played: Playthrough) -> None:
    try:
        write_whole(path, save_text(played))
    except OSError as failure:
        message = f"'{path.name}' could not be saved: {failure.strerror}. Nothing has changed."
        raise error(NOWHERE, message) from None


def resumed(text: bytes, file: str) -> Playthrough:
    try:
        return Playthrough.of(from_text(text)[0])
    except UnreadableSaveError as unreadable:
        raise _refused(file, str(unreadable)) from None
    except TablelawError as raised:
        raise _refused(file, "is damaged: it does not play through", *raised.faults) from None


def title_of(record: FightRecord, name: str) -> str:
    """A file that the GM has renamed goes by its new name."""
    is_named_for_it = re.fullmatch(rf"{re.escape(stem_for(record.title))}(-\d+)?", name)
    return record.title if record.title and is_named_for_it else name


def stem_for(title: str) -> str:
    stem = title
    if not _PLAIN_NAME.fullmatch(title) or len(title.encode()) > 4 * _LONGEST_STEM:
        stem = _NOT_IN_A_NAME.sub(" ", title)[:_LONGEST_STEM].strip(" '-") or "fight"
    return f"{stem} fight" if RESERVED_ON_WINDOWS.fullmatch(stem) else stem


class SaveFiles:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._lock = threading.RLock()
        self._open: dict[str, tuple[tuple[int, ...], Playthrough]] = {}
        self._listed: dict[str, tuple[tuple[int, ...], ListedFight]] = {}

    def locked(self) -> AbstractContextManager[None]:
        return self._folder.locked()

    def listed(self) -> list[ListedFight]:
        found = []
        for path in self._files():
            with suppress(OSError):
                stamp = _stamp(path, of_link=True)
                if self._listed.get(path.stem, (None,))[0] != stamp:
                    self._listed[path.stem] = stamp, self._described(path)
                found.append(self._listed[path.stem][1])
        return sorted(found, key=lambda fight: fight.last_played, reverse=True)

    def free_name(self, stem: str) -> str:
        taken = {path.stem.casefold() for path in self._files()}
        return next(name for n in count(1) if (name := f"{stem}-{n}").casefold() not in taken)

    def add(self, played: Playthrough) -> str:
        title = played.record.title
        if not 0 < len(title) <= _LONGEST_TITLE:
            raise error(NOWHERE, f"Give the fight a title of up to {_LONGEST_TITLE} characters.")
        name = stem_for(title)
        with self.locked():
            if any(path.stem.casefold() == name.casefold() for path in self._files()):
                if name == title or any(fight.title == title for fight in self.listed()):
                    advice = "Pick another name."
                    raise error(NOWHERE, f"There is already a fight called '{title}'. {advice}")
                name = self.free_name(name)
            self.keep(name, played)
        return name

    def open(self, name: str) -> Playthrough:
        """Reads the file again if anything else has written it."""
        with self._lock:
            path = self._path(name)
            try:
                stamp = _stamp(path)
                if name not in self._open or self._open[name][0] != stamp:
                    self._open[name] = (stamp, resumed(_bytes_of(path, name), _file_of(name)))
            except (FileNotFoundError, NotADirectoryError):
                raise NoSuchFightError(Fault(NOWHERE, f"There is no fight '{name}'.")) from None
            except OSError as failure:
                raise _refused(_file_of(name), f"cannot be opened: {failure.strerror}") from None
            return self._open[name][1]

    def keep(self, name: str, played: Playthrough) -> None:
        """Only while the folder is locked."""
        with self._lock:
            write_save(path := self._path(name), played)
            self._open[name] = (_stamp(path), played)

    def _path(self, name: str) -> Path:
        """A file that the GM has renamed is opened even if tablelaw would not have named it so."""
        home = self._folder.path("fights")
        if is_shipped(home):
            raise error(NOWHERE, "This folder is among tablelaw's own. Serve one of your own.")
        if not _PLAIN_NAME.fullmatch(name):
            for path in self._files():
                if path.stem == name and not path.is_symlink():
                    return home / path.name
        return self._folder.path(_file_of(name))

    def _files(self) -> Iterator[Path]:
        return (self._folder.root / "fights").glob("*.json")

    def _described(self, path: Path) -> ListedFight:
        name = path.stem
        when = datetime.fromtimestamp(path.lstat().st_mtime)
        try:
            record, said = from_text(_bytes_of(self._path(name), name))
            if said is None:
                played = Playthrough.of(record)
                said = played.verdict or played.turns[-1].heading, played.open is None
        except UnreadableSaveError as unreadable:
            return ListedFight(name, name, "", "damaged", f"It {unreadable}.", when)
        except OSError as failure:
            return ListedFight(name, name, "", "damaged", f"{failure.strerror}.", when)
        except TablelawError as raised:
            return ListedFight(name, name, "", "damaged", raised.faults[0].message, when)
        standing, is_over = said
        encounter = record.encounter.name or listed(record.encounter.sides)
        state: Literal["finished", "open"] = "finished" if is_over else "open"
        return ListedFight(name, title_of(record, name), encounter, state, standing, when)


def _file_of(name: str) -> str:
    return f"fights/{name}.json"


def _stamp(path: Path, of_link: bool = False) -> tuple[int, ...]:
    status = path.lstat() if of_link else path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def _bytes_of(path: Path, name: str) -> bytes:
    if not path.is_file():
        raise _refused(_file_of(name), "is not an ordinary file")
    return path.read_bytes()


def _refused(file: str, why: str, *causes: Fault) -> TablelawError:
    message = f"The save '{file}' {why}. It has been left as it is."
    return TablelawError(Fault(NOWHERE, message), *causes)
