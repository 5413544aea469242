import itertools
from types import SimpleNamespace

import pytest

from tablelaw.session import stand_in


@pytest.fixture(autouse=True)
def same_dice_at_the_table(monkeypatch):
    """The table takes no seed, and a lucky first blow would end a test's fight early."""
    seeds = map(str, itertools.count())
    monkeypatch.setattr(stand_in, "secrets", SimpleNamespace(token_hex=seeds.__next__))
