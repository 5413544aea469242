import itertools
from types import SimpleNamespace

import pytest

from tablelaw.api import session
from tiny_ruleset import game  # noqa: F401


@pytest.fixture(autouse=True)
def same_dice_at_the_table(monkeypatch):
    """The pages take no seed, and a lucky first blow would end a test's fight early."""
    seeds = map(str, itertools.count())
    monkeypatch.setattr(session, "secrets", SimpleNamespace(token_hex=seeds.__next__))
