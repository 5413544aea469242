import pytest

from released.v1.driving import serving
from released.v1_1.driving import make_campaign


@pytest.fixture(scope="session")
def campaigns(tmp_path_factory):
    kinds = ("kept", "shipped")
    return {kind: make_campaign(tmp_path_factory.mktemp(kind), kind) for kind in kinds}


@pytest.fixture
def on_kept_rulesets(campaigns, monkeypatch):
    monkeypatch.chdir(campaigns["kept"])


@pytest.fixture
def on_shipped_rulesets(campaigns, monkeypatch):
    monkeypatch.chdir(campaigns["shipped"])


@pytest.fixture
def campaign(tmp_path, monkeypatch):
    """A GM's folder from the release, to work in, on the rulesets that ship today."""
    monkeypatch.chdir(make_campaign(tmp_path, "shipped"))
    return tmp_path


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(make_campaign(tmp_path_factory.mktemp("served"), "shipped")) as started:
        yield started
