"""The files that hold a release to its promises can be added to, but not edited."""

import hashlib
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CHECKSUMS_OF_THE_LISTS = {
    "v1.sha256": "ad66fca18245106ca018d9a23b0ebb87a68772685323acef748762a779d2a923",
    "v1_1.sha256": "d2ff108596f23729bf6de9058641f552f5fc5c0c1be30079bba10851d80267b0",
}


def checksum(path):
    """Git may check a file out with Windows line ends."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


@pytest.mark.parametrize("checksums", CHECKSUMS_OF_THE_LISTS)
def test_the_list_of_checksums_is_unchanged(checksums):
    assert checksum(HERE / checksums) == CHECKSUMS_OF_THE_LISTS[checksums]


@pytest.mark.parametrize("checksums", CHECKSUMS_OF_THE_LISTS)
def test_every_listed_file_is_unchanged(checksums):
    listed = (line.split(maxsplit=1) for line in (HERE / checksums).read_text().splitlines())
    changed = [
        name
        for expected, name in listed
        if not (HERE / name).is_file() or checksum(HERE / name) != expected
    ]
    assert changed == [], "These were edited or removed. Restore them, and mend the product."
