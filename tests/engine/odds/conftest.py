import pytest

from tablelaw.engine.odds import splitting


@pytest.fixture(params=["as shipped", "merging at every chance"])
def either_way(request, monkeypatch):
    """Small cases never reach the size at which rows are merged and calls are shared."""
    if request.param != "as shipped":
        monkeypatch.setattr(splitting, "_WORTH_MERGING", 1)
        monkeypatch.setattr(splitting, "_WORTH_LOOKING_AHEAD", 1)
        monkeypatch.setattr(splitting, "_WORTH_SHARING", 1)
