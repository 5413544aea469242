import pytest

import tablelaw
from browser import new_context
from publish.player import Player

ADDRESS = "https://example.org/game/"


@pytest.fixture
def published(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def publish(name, house_rules=(), values=None, **how):
        rules = tablelaw.Rules(name, house_rules=house_rules, values=values)
        return rules.publish(tmp_path / "site", **how).folder

    return publish


@pytest.fixture
def phone(request, browser):
    """With the network off. A script that goes wrong, or a request that leaves, fails the test."""
    context = new_context(browser, request, viewport={"width": 360, "height": 720}, offline=True)
    problems, own = [], ("file:", "data:", "http://127.0.0.1:")
    context.on("weberror", lambda it: problems.append(it.error))
    context.on("request", lambda it: it.url.startswith(own) or problems.append(it.url))
    yield context.new_page()
    context.close()
    assert not problems


@pytest.fixture
def player(published, phone):
    """At the referee of these rules, opened from the disk."""
    return lambda *what, **how: Player(phone, (published(*what, **how) / "index.html").as_uri())
