"""Work that a page asks for on the side, and that must never hold up the GM's next answer."""

import threading

_lock = threading.Lock()
_under_way: dict[str, threading.Event] = {}


def begin(kind: str) -> threading.Event:
    """Gives the event that stops it. Only the latest of a kind goes on, to keep threads free."""
    with _lock:
        if kind in _under_way:
            _under_way[kind].set()
        stop = _under_way[kind] = threading.Event()
    return stop


def stop_all() -> None:
    with _lock:
        for stop in _under_way.values():
            stop.set()
