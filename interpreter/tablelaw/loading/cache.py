"""Files are read and checked once in a process, and again only if their text has changed."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from tablelaw import limits
from tablelaw.faults import Place, Source
from tablelaw.language.reading.document import Document, bytes_at, document_in, parse_document
from tablelaw.shipped_files import RULESETS

T = TypeVar("T")

# However small a file is, what is made from it takes about as much room as this much text would.
_LEAST_WEIGHT = 4_000


@dataclass
class _Kept(Generic[T]):
    weight: int
    made: T | None = None
    making: threading.Lock = field(default_factory=threading.Lock)


class Cache(Generic[T]):
    """Makes each thing once, however many threads ask, and keeps the most recently used.

    A slow one holds up only those who want the same one. A failure is not kept.
    """

    def __init__(self, room: int = limits.FILE_BYTES) -> None:
        self._room = room
        self._slots: OrderedDict[Hashable, _Kept[T]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, characters: int, make: Callable[[], T]) -> T:
        """`characters` is the length of the text that it is made from."""
        with self._lock:
            if (slot := self._slots.get(key)) is None:
                slot = self._slots[key] = _Kept(max(characters, _LEAST_WEIGHT))
                self._room -= slot.weight
            self._slots.move_to_end(key)
            while self._room < 0 and len(self._slots) > 1:
                self._room += self._slots.popitem(last=False)[1].weight
        with slot.making:
            if slot.made is None:
                slot.made = make()
            return slot.made


_DOCUMENTS = Cache[Document](2 * limits.FILE_BYTES)


def document_at(path: Path, cited_at: Place | None = None) -> Document:
    """As `read_document`. The bytes are compared, since a file's clock can miss a quick edit."""
    data = bytes_at(path, cited_at)
    is_shipped = path.is_relative_to(RULESETS) and ".." not in path.parts
    return _DOCUMENTS.get(
        (str(path), data), len(data), lambda: document_in(data, path, cited_at, is_shipped)
    )


def document_from(source: Source) -> Document:
    key = (source.name, source.path, source.text, source.is_draft)
    return _DOCUMENTS.get(key, len(source.text), lambda: parse_document(source))
