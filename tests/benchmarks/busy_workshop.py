"""How long a step at the table takes while the workshop has all the slow work that it allows."""

import statistics
import tempfile
import threading
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from table_steps import ENDLESS, steps_of

from tablelaw import Draft, Workspace
from tablelaw.web.app import create_app
from tablelaw.web.background import MOST_AT_ONCE

ROUNDS, STEPS = 3, 15


def quiet_and_busy_seconds():
    """The median step of each kind. They take turns, so that a busy machine slows both alike."""
    with tempfile.TemporaryDirectory() as made:
        workspace = Workspace(Path(made))
        duel = workspace.copy_of_shipped("scion/encounters/duel.yaml").text
        workspace.save(Draft("encounters/endless.yaml", duel + ENDLESS))
        skirmish = workspace.copy_of_shipped("scion/encounters/skirmish.yaml")
        app = create_app(workspace)
        steps, quiet, busy = steps_of("tonight", app.test_client()), [], []
        for _ in range(ROUNDS):
            quiet += islice(steps, STEPS)
            with _comparing(app, skirmish):
                busy += islice(steps, STEPS)
    return statistics.median(quiet), statistics.median(busy)


@contextmanager
def _comparing(app, draft):
    form = {"file": draft.file, "text": draft.text, "fights": 1_000_000, "progress": "yes"}
    has_left, under_way = threading.Event(), threading.Semaphore(0)

    def compare():
        leaving = {"waitress.client_disconnected": has_left.is_set}
        client = app.test_client()
        lines = client.post("/workshop/compare", data=form, environ_overrides=leaving).response
        assert b'"done"' in next(lines)
        under_way.release()
        for _ in lines:
            pass
        assert has_left.is_set(), "The comparison ended before the steps were measured."

    threads = [threading.Thread(target=compare) for _ in range(MOST_AT_ONCE["slow"])]
    for thread in threads:
        thread.start()
    try:
        assert all(under_way.acquire(timeout=120) for _ in threads)
        yield
    finally:
        has_left.set()
        for thread in threads:
            thread.join()
