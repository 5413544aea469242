"""Reading and saving a GM's rules and encounters, so that nobody's work is overwritten."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from pathlib import Path, PurePath

from tablelaw import limits
from tablelaw.api.files import Draft, Kind
from tablelaw.build.finder import namesakes
from tablelaw.campaign.starters import FOLDER_OF
from tablelaw.disk.folder import Folder
from tablelaw.editing.mentions import with_rule_renamed
from tablelaw.faults import NOWHERE, Fault, TablelawError, error
from tablelaw.read.files import TOO_LARGE, YAML_SUFFIXES, decode, normalise, read_bytes
from tablelaw.read.roster import ROSTER_SUFFIXES

_WHERE_FILES_GO = re.compile(
    r"(.+/)?((?P<house_rule>house-rules/[^/]+)|(?P<encounter>encounters/[^/]+)"
    r"|(?P<ruleset>rulesets/([^/]+|[^/]+/ruleset)))\.ya?ml"
)
_DELETED = "deleted"
_NOT_FOR_ROSTERS = ("fights", "schemas", "published")
_MOST_FOLDERS_SEARCHED = 2_000


class SaveConflictError(TablelawError):
    """Saving would have lost `theirs`. To replace it, save under its `file` with its `seen`."""

    theirs: Draft
    was_changed: bool
    """Whether this is the file that was read, changed since. Otherwise the name is taken."""


class OwnFiles:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def all(self) -> Iterator[tuple[Kind, str, Path]]:
        """Every file that stands where one could be saved, with its path in the folder."""
        for file in self._every_file():
            if kind := kind_by_place(file):
                yield kind, file, self._folder.root / file

    def rosters(self) -> Iterator[Path]:
        for file in self._every_file():
            is_ours = kind_by_place(file) or file.partition("/")[0] in _NOT_FOR_ROSTERS
            if file.lower().endswith(ROSTER_SUFFIXES) and not is_ours:
                yield self._folder.root / file

    def read(self, file: str) -> Draft:
        data = read_bytes(self._path(file), NOWHERE, YAML_SUFFIXES)
        if len(data) > limits.FILE_BYTES:
            raise error(NOWHERE, f"'{file}' {TOO_LARGE}.")
        return Draft(file, decode(data), _fingerprint(file, data))

    def save(self, draft: Draft) -> Draft:
        data = normalise(draft.text).encode(errors="replace")
        if len(data) > limits.FILE_BYTES:
            raise error(NOWHERE, f"This text {TOO_LARGE}, so it could never be opened again.")
        with self._folder.locked():
            self._refuse_conflict(draft)
            self._folder.write(draft.file, data)
        return replace(draft, seen=_fingerprint(draft.file, data))

    def rename(self, old: Draft, new: Draft) -> Draft:
        if new.file == old.file:
            return self.save(replace(new, seen=old.seen))
        with self._folder.locked():
            is_saved = bool(old.seen) and self._path(old.file).exists()
            if is_saved:
                self._refuse_conflict(old)
            self._refuse_conflict(new, apart_from=old.file if is_saved else "")
            if is_saved and not self._folder.move(old.file, new.file):
                raise error(NOWHERE, f"'{new.file}' already has this name. Nothing was saved.")
            seen = self.read(new.file).seen if is_saved else ""
        saved = self.save(replace(new, seen=seen))
        if is_saved and kind_by_place(old.file) == "house_rule":
            self._mend_mentions(PurePath(old.file).stem, PurePath(new.file).stem)
        return saved

    def delete(self, file: str) -> str:
        self.read(file)
        # Under another ending, so that `check` and the lists pass over it.
        places = (f"{_DELETED}/{PurePath(file).stem[:100]}-{number}.txt" for number in count(1))
        return next(it for it in places if self._folder.move(file, it))

    def _mend_mentions(self, old: str, new: str) -> None:
        for _, file, _ in self.all():
            with suppress(TablelawError):  # Checking that file will then say what to mend.
                draft = self.read(file)
                if (text := with_rule_renamed(draft.text, old, new)) != draft.text:
                    self.save(replace(draft, text=text))

    def _every_file(self) -> Iterator[str]:
        root = self._folder.root
        for parent, folders, files in islice(os.walk(root), _MOST_FOLDERS_SEARCHED):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in (it for it in sorted(files) if not it.startswith(".")):
                yield Path(parent, name).relative_to(root).as_posix()

    def _refuse_conflict(self, draft: Draft, apart_from: str = "") -> None:
        path = self._path(draft.file)
        if not path.exists():
            path = next(
                (it for it in namesakes(path) if it.name != PurePath(apart_from).name), path
            )
            if not path.exists():
                return
            theirs = self.read(path.relative_to(self._folder.root).as_posix())
        else:
            theirs = self.read(draft.file)
            if theirs.seen == draft.seen or theirs.text == normalise(draft.text):
                return
        is_from_there = draft.seen.partition("-")[0] == theirs.seen.partition("-")[0]
        was_changed = is_from_there and draft.file == theirs.file
        problem = "has changed since you opened it" if was_changed else "already has this name"
        raised = SaveConflictError(Fault(NOWHERE, f"'{theirs.file}' {problem}. Nothing was saved."))
        raised.theirs, raised.was_changed = theirs, was_changed
        raise raised

    def _path(self, file: str) -> Path:
        if not kind_by_place(file):
            advice = "Name the file like house-rules/my-rule.yaml or encounters/raid.yaml."
            raise error(NOWHERE, advice)
        return self._folder.path(file)


def kind_by_place(file: str) -> Kind | None:
    """What a file at this path in the folder should be. None if none can be kept there."""
    found = _WHERE_FILES_GO.fullmatch(file)
    return next((kind for kind in FOLDER_OF if found and found[kind]), None)


def _fingerprint(file: str, data: bytes) -> str:
    """Of the name and then of the contents, so that a change can be told from another file."""
    return "-".join(hashlib.sha256(part).hexdigest()[:32] for part in (file.encode(), data))
