"""Slow work ends when nobody waits for it, and never holds up the table."""

import json
import threading
from itertools import count

import pytest

from tablelaw.web.background import MOST_AT_ONCE, WORKERS, ForwardedRequest, Reply

pytestmark = pytest.mark.slow

ENDLESS = "ruleset: scion\nsettings: {base_health_levels: 100000, last_tick: 5000}\n"
SIDES = "sides: {a: [{name: Al, count: 5}], b: [{name: Bo, count: 5}]}\n"
LONG = {"file": "encounters/a.yaml", "text": ENDLESS + SIDES, "fights": "1000000"}
UNFINISHED = Reply(b"unfinished", 503, [])


@pytest.fixture
def long_job(folder):
    return ForwardedRequest(folder.root, "POST", "/workshop/compare", list(LONG.items()))


def test_progress_comes_before_the_answer(client):
    form = {"file": "encounters/a.yaml", "text": f"ruleset: d20\n{SIDES}", "fights": 3000}
    lines = client.post("/workshop/compare", data=form | {"progress": "yes"}).text.splitlines()
    *headway, last = map(json.loads, lines)
    assert headway[-1] == {"done": 3000, "wanted": 3000}
    assert "Whole fights" in last["html"]


def test_work_that_nobody_waits_for_ends(long_job):
    workers, looks = [], count()

    def has_left():
        workers.extend(WORKERS.busy["slow"])
        return next(looks) > 3

    assert list(WORKERS.run(long_job, "slow", has_left, UNFINISHED))[-1] == UNFINISHED
    assert WORKERS.busy["slow"] == []
    assert workers[0] in WORKERS.idle or workers[0].process.wait(30) != 0


def test_the_oldest_work_gives_way_and_saving_and_the_table_still_answer(client, long_job):
    has_left, ended = threading.Event(), threading.Semaphore(0)

    def wait_for_it():
        list(WORKERS.run(long_job, "slow", has_left.is_set, UNFINISHED))
        ended.release()

    threads = [threading.Thread(target=wait_for_it) for _ in range(MOST_AT_ONCE["slow"] + 2)]
    try:
        for thread in threads:
            thread.start()
        assert all(ended.acquire(timeout=60) for _ in range(2))
        assert client.post("/workshop/save", data=LONG).status_code == 200
        assert client.post("/start?encounter=a", data={"name": "a"}).status_code == 303
        assert len(WORKERS.busy["slow"]) == MOST_AT_ONCE["slow"]
    finally:
        has_left.set()
        for thread in threads:
            thread.join()
