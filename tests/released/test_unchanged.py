"""The files that hold a release to its promises can be added to, but not edited."""

import hashlib
from pathlib import Path

HERE = Path(__file__).parent
CHECKSUM_OF_THE_LIST = "ad66fca18245106ca018d9a23b0ebb87a68772685323acef748762a779d2a923"


def checksum(path):
    """Git may check a file out with Windows line ends."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def test_the_list_of_checksums_is_unchanged():
    assert checksum(HERE / "v1.sha256") == CHECKSUM_OF_THE_LIST


def test_every_listed_file_is_unchanged():
    listed = (line.split(maxsplit=1) for line in (HERE / "v1.sha256").read_text().splitlines())
    changed = [
        name
        for expected, name in listed
        if not (HERE / name).is_file() or checksum(HERE / name) != expected
    ]
    assert changed == [], "These were edited or removed. Restore them, and mend the product."
