import pytest

from tablelaw.faults import Place, Source


@pytest.fixture
def citation():
    """Where some other file named the path under test."""
    return Place(Source("citing.yaml", "ruleset: elsewhere"), 1, 10)
