"""The fights that a workspace keeps in its `fights` folder."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from tablelaw.api.session import Session
from tablelaw.faults import NOWHERE, Fault, TablelawError
from tablelaw.loading.folder import Folder
from tablelaw.session.saves import ListedFight, NoSuchFightError, SaveFiles, stem_for, title_of

__all__ = ["ListedFight", "NoSuchFightError", "OutOfDateError", "SavedFights"]


class OutOfDateError(TablelawError):
    """The step was meant for an earlier moment of the fight, or for another fight."""


class SavedFights:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._files = SaveFiles(folder)

    def listed(self) -> list[ListedFight]:
        """The latest played comes first."""
        return self._files.listed()

    def free_title(self, like: str) -> str:
        return self._files.free_name(stem_for(like))

    def add(self, session: Session, after: str | None = None) -> str:
        """Saves it in a new file, named for its title, and gives the name that opens it.

        The players' screen of the fight that it comes `after` moves on to it.
        """
        name = self._files.add(session.played)
        if after:
            with self.changing(after) as earlier:
                record = replace(earlier.played.record, sequel=name)
                earlier.played = replace(earlier.played, record=record)
        return name

    def latest_after(self, name: str) -> Session:
        """The fight that the party has gone on to since this one, or else this one."""
        seen = {name}
        fight = self.open(name)
        while fight.ending and (sequel := fight.played.record.sequel) and sequel not in seen:
            seen.add(sequel)
            with suppress(TablelawError):
                fight = self.open(sequel)
        return fight

    def open(self, name: str) -> Session:
        """A copy. To change the save itself, use `changing`."""
        played = self._files.open(name)
        if (title := title_of(played.record, name)) != played.record.title:
            played = replace(played, record=replace(played.record, title=title))
        return Session.resuming(played)

    @contextmanager
    def changing(
        self, name: str, revision: int | None = None, fight_id: str | None = None
    ) -> Iterator[Session]:
        """Saves it when the block ends, with no other thread or server coming between.

        Given the `revision` and `fight_id` that a person was looking at, it raises
        `OutOfDateError` if they are no longer those of the save.
        """
        self._files.open(name)  # A long save is played through before others are kept waiting.
        with self._files.locked():
            session = self.open(name)
            require_current(session, revision, fight_id)
            before = session.played
            yield session
            if session.played is not before:
                self._files.keep(name, session.played)

    def save_survivors(
        self,
        session: Session,
        characters: Iterable[str] | None = None,
        state: Iterable[str] | None = None,
    ) -> str:
        """Writes `session.survivors` to a file, and gives its path. It replaces no other text."""
        text = session.survivors(characters, state)
        stem = f"after {stem_for(session.title)}".replace(" ", "-")
        return self._folder.keep_roster(stem, ".yaml", text.encode())


def require_current(session: Session, revision: int | None, fight_id: str | None) -> None:
    if fight_id not in (None, session.fight_id):
        message = "That was meant for another fight, which had this name. Nothing has changed."
    elif revision not in (None, session.revision):
        latest = f" Its latest step is {session.last_step}." if session.last_step else ""
        message = f"The fight had already moved on, so nothing was changed.{latest}"
    else:
        return
    raise OutOfDateError(Fault(NOWHERE, message, "warning"))
