import gc
import itertools
import os
from types import SimpleNamespace

import pytest

from browser import shared_browser
from tablelaw.api import session
from tiny_ruleset import game  # noqa: F401

# Many tests start a process, and each would compile the whole product again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(100_000)  # As the command does.


@pytest.fixture(autouse=True)
def same_dice_at_the_table(monkeypatch):
    """The pages take no seed, and a lucky first blow would end a test's fight early."""
    seeds = map(str, itertools.count())
    monkeypatch.setattr(session, "secrets", SimpleNamespace(token_hex=seeds.__next__))


@pytest.fixture
def browser():
    return shared_browser()
