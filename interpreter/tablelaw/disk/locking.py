"""One writer at a time in a folder, whether the others are threads or other servers."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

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
