"""Files to text, however an editor or a spreadsheet saved them."""

import codecs
import stat
from collections.abc import Collection
from pathlib import Path

from tablelaw import limits
from tablelaw.faults import Place, error
from tablelaw.names import listed

YAML_SUFFIXES = (".yaml", ".yml")
TOO_LARGE = f"is larger than the limit of {limits.FILE_BYTES // 1_000_000} MB"

# The UTF-32 marks come first because one of them starts like a UTF-16 mark.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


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
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return normalise(data.decode(encoding, errors="replace"))
    try:
        return normalise(data.decode("utf-8"))
    except UnicodeDecodeError:
        return normalise(data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace"))


def normalise(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
