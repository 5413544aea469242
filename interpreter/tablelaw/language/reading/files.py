"""Files to text, however an editor or a spreadsheet saved them."""

import re
import stat
from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Collection
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from tablelaw import limits
from tablelaw.faults import Fault, Place, Source, error
from tablelaw.names import listed

YAML_SUFFIXES = (".yaml", ".yml")
TOO_LARGE = f"is larger than the limit of {limits.FILE_BYTES // 1_000_000} MB"

# A roster is too short to tell one old code page from another: given the choice, a detector takes
# "José" for Cyrillic. So the commonest is assumed, with a warning.
_ASSUMED = "Windows-1252"
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", _ASSUMED)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_NOT_UNICODE = (
    f"This file is not all UTF-8, so it is read as {_ASSUMED} (Western European). If any letters "
    "look wrong, save it again as UTF-8, which a spreadsheet calls 'CSV UTF-8'."
)


def without_yaml_suffix(file: str) -> str:
    stem, dot, suffix = file.rpartition(".")
    return stem if dot + suffix.lower() in YAML_SUFFIXES else file


def read_bytes(
    path: Path, blame: Place, suffixes: Collection[str] = (), limit: int = limits.FILE_BYTES
) -> bytes:
    """Stops one byte past the size limit. Given `suffixes`, opens no other kind of file."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise error(blame, f"'{path}' is a folder. Name a file inside it.")
        if not stat.S_ISREG(mode):
            raise error(blame, f"'{path}' is not an ordinary file.")
        # A link must not lend its own ending to some other file.
        if suffixes and path.resolve().suffix.lower() not in suffixes:
            raise error(blame, f"'{path}' must be a {listed(suffixes, 'or')} file.")
        with path.open("rb") as file:
            return file.read(limit + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise error(blame, f"There is no file '{path}'. Check its name and folder.") from None
    except OSError as failure:
        raise error(blame, f"'{path}' cannot be opened: {failure.strerror}.") from None


def decode(data: bytes) -> str:
    return normalise(data.removeprefix(BOM_UTF8).decode(_encoding_of(data), errors="replace"))


def encoding_warnings(data: bytes, source: Source) -> list[Fault]:
    """`source` holds the decoded text. A warning stands at the first letter that is in doubt."""
    doubtful = _NOT_ASCII.search(source.text)
    if doubtful and _encoding_of(data) == _ASSUMED:
        return [Fault(Offsets(source).place(doubtful.start()), _NOT_UNICODE, "warning")]
    return []


def _encoding_of(data: bytes) -> str:
    import chardet  # Slow to import, and shipped files have no need of it.

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return found["encoding"] or _ASSUMED


def normalise(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


class Offsets:
    def __init__(self, source: Source) -> None:
        self.source = source

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(self.source, line, offset - self._line_starts[line - 1] + 1)

    def offset(self, line: int, column: int) -> int:
        return min(len(self.source.text), self._line_starts[line - 1] + column - 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [*accumulate((len(line) + 1 for line in self.source.lines), initial=0)]
