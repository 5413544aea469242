"""The one way that a file is written: whole or as it was, and by one writer at a time."""

import errno
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
"""Names of devices, which no file there can have before its ending."""

_TEMPORARY = ".tablelaw-{}.tmp"
_STALE_AFTER_SECONDS = 3_600
# What Windows says while a virus scanner, a backup or another reader has the file open.
_IN_USE_ON_WINDOWS = (5, 32, 33)
_SECONDS_BETWEEN_TRIES = (0.01, 0.02, 0.05, 0.1, 0.3, 0.5, 1.0)

if sys.platform == "win32":
    import ctypes
    import hashlib
    from ctypes.wintypes import HANDLE

    _KERNEL = ctypes.WinDLL("kernel32")
    _KERNEL.CreateMutexW.restype = HANDLE
    _FOR_EVER = -1

    def _lock(folder: Path, releases: ExitStack) -> None:
        # Windows cannot lock a folder, so a mutex that is named for it stands in.
        name = hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()
        mutex = HANDLE(_KERNEL.CreateMutexW(None, False, f"tablelaw-{name}"))
        releases.callback(_KERNEL.CloseHandle, mutex)
        _KERNEL.WaitForSingleObject(mutex, _FOR_EVER)
        releases.callback(_KERNEL.ReleaseMutex, mutex)

    def _sync(descriptor: int) -> None:
        os.fsync(descriptor)

else:
    import fcntl

    def _lock(folder: Path, releases: ExitStack) -> None:
        # Some network drives have no locks, and saving must still work. If the folder has gone,
        # the write that follows will say so.
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            releases.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)

    def _sync(descriptor: int) -> None:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # There, fsync leaves the data in the drive's own cache.
            with suppress(OSError):  # Network drives do not take this.
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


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
            _sync(file.fileno())
        with suppress(OSError):
            shutil.copymode(path, temporary)
        return move(temporary, path, only_if_new)
    finally:
        with suppress(OSError):
            temporary.unlink()


def move(old: Path, new: Path, only_if_new: bool = False) -> bool:
    """False if it had to be new, and something is there already. Raises OSError."""
    if is_respelling(old, new):  # In one step, some disks would keep the old spelling.
        between = old.with_stem(f"{old.stem}-{secrets.token_hex(4)}")
        _replace(old, between)
        old = between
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


def is_respelling(old: Path, new: Path) -> bool:
    """Whether the names differ only in case, on a disk that takes both for the same file."""
    differ_in_case = old.name != new.name and old.name.casefold() == new.name.casefold()
    return differ_in_case and new.exists() and old.samefile(new)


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
            _sync(descriptor)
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
    with ExitStack() as releases:
        _lock(folder, releases)
        yield
