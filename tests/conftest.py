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
gc.set_threshold(400_000)  # As the command does.


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the slow half of the tests")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """With no path and no flag, the slow ones are left out."""
    if config.args_source is config.ArgsSource.ARGS:
        return
    wanted = config.getoption("slow")
    is_kept = {item: _is_slow(item) == wanted for item in items}
    items[:] = [item for item in items if is_kept[item]]


def pytest_collection_finish():
    gc.freeze()  # What has been imported is never garbage.


def _is_slow(item):
    return "browser" in item.fixturenames or bool(item.get_closest_marker("slow"))


@pytest.fixture(autouse=True)
def same_dice_at_the_table(monkeypatch):
    """The pages take no seed, and a lucky first blow would end a test's fight early."""
    seeds = map(str, itertools.count())
    monkeypatch.setattr(session, "secrets", SimpleNamespace(token_hex=seeds.__next__))


@pytest.fixture
def browser():
    return shared_browser()
