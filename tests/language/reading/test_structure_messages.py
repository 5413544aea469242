"""Each file in messages/ marks its faults with `# error: text` on the line that is at fault.

Where a comment would change the mistake, `# error below: text` stands on the line above.
"""

import re
from pathlib import Path

import pytest

from tablelaw.faults import TablelawError
from tablelaw.language.reading.document import NotTablelawError, read_document

FILES = sorted(Path(__file__).with_name("messages").glob("*.yaml"))
MARK = re.compile(r"# (error|warning)( below)?: (.*)")
JARGON = re.compile(r"(?i)\b(scalar|mapping|token|node|schema|propert|flow|null|array|object)")


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_marked_line_and_no_other_gets_its_message(path):
    lines = enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
    marks = [(number, mark) for number, line in lines if (mark := MARK.search(line))]
    try:
        faults = read_document(path).warnings
    except NotTablelawError:
        pytest.fail("a broken tablelaw file must not be passed over as some other file")
    except TablelawError as raised:
        faults = raised.faults

    assert marks
    assert [(fault.place.line, fault.severity) for fault in faults] == [
        (number + bool(mark[2]), mark[1]) for number, mark in marks
    ]
    for fault, (_, mark) in zip(faults, marks, strict=True):
        assert mark[3] in fault.message
        assert not JARGON.search(fault.message)
