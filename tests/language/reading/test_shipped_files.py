"""A start does not hold shipped files to their schemas, so this does."""

import pytest

from tablelaw.language.reading.document import read_document
from tablelaw.shipped_files import RULESETS


@pytest.mark.parametrize("path", sorted(RULESETS.rglob("*.yaml")), ids=lambda path: path.name)
def test_it_has_the_right_structure(path):
    assert read_document(path).warnings == ()
