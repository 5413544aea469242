"""A house rule or encounter that is open in the workshop."""

import hashlib
import re
import threading
from dataclasses import dataclass, replace
from pathlib import Path

from tablelaw import limits
from tablelaw.faults import Source, error
from tablelaw.read.document import Document, parse_document
from tablelaw.read.files import TOO_LARGE, decode, normalise, read_bytes
from tablelaw.session.entries import TYPED
from tablelaw.session.folder import Folder
from tablelaw.shipped_files import RULESETS

WHERE_DRAFTS_GO = re.compile(r"(.+/)?(house-rules|encounters)/[^/]+\.ya?ml")
_saving = threading.Lock()


@dataclass(frozen=True)
class Draft:
    file: str
    """Where in the folder it is to be saved."""
    text: str
    seen: str = ""
    """A fingerprint of the file that was opened or last saved. No other is ever replaced."""

    def document(self, folder: Folder) -> Document:
        return parse_document(Source(self.file, self.text, _path(self.file, folder)))

    def saved(self, folder: Folder) -> "Draft":
        path, text = _path(self.file, folder), normalise(self.text)
        with _saving:
            if path.exists() and _fingerprint(self.file, _bytes_of(path)) != self.seen:
                raise error(
                    TYPED,
                    f"'{self.file}' holds something that this page has not seen, so it is left "
                    "as it is. Save under another name, or open that file again.",
                )
            folder.write(self.file, text)
        return replace(self, seen=_fingerprint(self.file, text.encode()))


def own_file(file: str, folder: Folder) -> Draft:
    data = _bytes_of(_path(file, folder))
    return Draft(file, decode(data), _fingerprint(file, data))


def copy_of_shipped(file: str) -> Draft:
    text = decode(_bytes_of(_path(file, Folder(RULESETS))))
    return Draft(file.partition("/")[2], text)


def _path(file: str, folder: Folder) -> Path:
    if not WHERE_DRAFTS_GO.fullmatch(file):
        raise error(TYPED, "Name the file like house-rules/my-rule.yaml or encounters/raid.yaml.")
    return folder.path(file)


def _bytes_of(path: Path) -> bytes:
    data = read_bytes(path, TYPED, (".yaml", ".yml"))
    if len(data) > limits.FILE_BYTES:
        raise error(TYPED, f"'{path.name}' {TOO_LARGE}.")
    return data


def _fingerprint(file: str, data: bytes) -> str:
    return hashlib.sha256(file.encode() + data).hexdigest()
