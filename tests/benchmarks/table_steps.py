"""How long a step at the table takes late in a long fight, beside one early in it."""

import statistics
import tempfile
import time
from pathlib import Path

from tablelaw import Workspace
from tablelaw.loading.folder import Folder
from tablelaw.shipped_files import RULESETS
from tablelaw.web.app import create_app

ACTIONS, MEASURED = 500, 50
ENDLESS = "settings: {base_health_levels: 100000, last_tick: 100000}\n"


def early_and_late_seconds():
    """The median of the first 50 actions, and of the last 50.

    A step posts the action, saves the fight to disk, and renders the page and the next odds.
    Two fights take steps by turns, so that a busy machine slows both alike.
    """
    with tempfile.TemporaryDirectory() as made:
        folder = Folder(Path(made).resolve())
        duel = (RULESETS / "scion/encounters/duel.yaml").read_text("utf-8")
        folder.write("encounters/endless.yaml", duel + ENDLESS)
        client = create_app(Workspace(folder.root)).test_client()
        early, late = (steps_of(name, client) for name in ("early", "late"))
        for _ in range(ACTIONS - MEASURED):
            next(late)
        times = [(next(early), next(late)) for _ in range(MEASURED)]
    return tuple(map(statistics.median, zip(*times, strict=True)))


def steps_of(name, client):
    client.post("/start?encounter=endless", data={"name": name, "dice": "page"})
    for revision in range(1, ACTIONS + 1):
        start = time.perf_counter()
        answer = {"revision": revision, "leave": "turn", "dice": "page"}
        page = client.post(f"/fights/{name}/answer", data=answer, follow_redirects=True)
        odds = client.get(f"/fights/{name}/odds?action=attack")
        assert page.status_code == odds.status_code == 200
        yield time.perf_counter() - start
