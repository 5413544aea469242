"""The one way that a file is written: whole or as it was, and by one writer at a time."""

import errno
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_TEMPORARY = ".tablelaw-{}.tmp"
_STALE_AFTER_SECONDS = 3_600
# What Windows says while a virus scanner, a backup or another reader has the file open.
_IN_USE_ON_WINDOWS = (5, 32, 33)
_SECONDS_BETWEEN_TRIES = (0.01, 0.02, 0.05, 0.1, 0.3, 0.5, 1.0)

if sys.platform == "win32":
    import msvcrt

    def _open_locked(folder: Path) -> int:
        # Windows cannot lock a folder, so a file stands in. It goes when the last holder lets go.
        descriptor = os.open(folder / ".tablelaw.lock", os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
        with suppress(OSError):
            msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
        return descriptor

else:
    import fcntl

    def _open_locked(folder: Path) -> int:
        descriptor = os.open(folder, os.O_RDONLY)
        with suppress(OSError):  # Some network drives have no locks, and saving must still work.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        return descriptor


def write_whole(path: Path, content: str | bytes, only_if_new: bool = False) -> bool:
    """False if it had to be new, and something is there already. Raises OSError."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if only_if_new and os.path.lexists(path):
        return False
    if path.exists() and not path.is_file():  # A pipe or a device has nothing to lose.
        path.write_bytes(data)
        return True
    path = Path(os.path.realpath(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    _clear_stale_files(path.parent)
    temporary = path.with_name(_TEMPORARY.format(secrets.token_hex(8)))
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(path, temporary)
        return move(temporary, path, only_if_new)
    finally:
        with suppress(OSError):
            temporary.unlink()


def move(old: Path, new: Path, only_if_new: bool = False) -> bool:
    """False if it had to be new, and something is there already. Raises OSError."""
    if only_if_new:
        try:
            os.link(old, new)  # Unlike a look beforehand, this leaves no gap for another writer.
        except OSError:
            if os.path.lexists(new):
                return False
            _replace(old, new)  # Some drives have no links.
        else:
            old.unlink()
    else:
        _replace(old, new)
    _sync_folder(new.parent)
    return True


def _replace(old: Path, new: Path) -> None:
    for seconds in _SECONDS_BETWEEN_TRIES:
        try:
            old.replace(new)
            return
        except OSError as failure:
            if getattr(failure, "winerror", None) not in _IN_USE_ON_WINDOWS:
                raise
        time.sleep(seconds)
    old.replace(new)


def _sync_folder(folder: Path) -> None:
    """Makes the new name last. Windows and some drives cannot, and the file is whole anyway."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _clear_stale_files(folder: Path) -> None:
    """Those left by a write that was killed. A recent one may be another writer's."""
    as_released = f".{'[0-9a-f]' * 16}.tmp"
    for path in (*folder.glob(_TEMPORARY.format("*")), *folder.glob(as_released)):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _STALE_AFTER_SECONDS:
                path.unlink()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system lets go if the process dies, so no lock is ever left behind."""
    descriptor = None
    with suppress(OSError):  # If the folder has gone, the write that follows will say so.
        descriptor = _open_locked(folder)
    try:
        yield
    finally:
        if descriptor is not None:
            os.close(descriptor)
