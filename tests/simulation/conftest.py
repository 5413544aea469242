import pytest

from cli.conftest import run, run_json  # noqa: F401
from tablelaw.simulation import batch


@pytest.fixture
def small_batches(monkeypatch):
    """So that a few fights make several batches."""
    monkeypatch.setattr(batch, "_FIRST_BATCH", 100)
