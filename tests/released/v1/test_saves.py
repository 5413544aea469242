"""Fights that the release saved open as they were left, whatever a correction means today."""

import shutil

import pytest

from released.v1.driving import HERE, Table, recorded
from released.v1.matching import assert_holds, assert_in_order

SAVES = recorded("saves")
STILL_OPEN = [name for name, views in SAVES.items() if not views[0]["verdict"]]


def opened(server, save, name):
    (server.folder / "fights").mkdir(exist_ok=True)
    shutil.copy(HERE / "saves" / f"{save}.json", server.folder / "fights" / f"{name}.json")
    return Table(server, name)


def assert_shows(table, view):
    log = table.log()
    assert_in_order(log, view["said"])
    if view["verdict"]:
        assert view["verdict"].lower() in log.lower()
    else:
        assert "victory for" not in log.lower()
    for character, values in view["values"].items():
        assert_holds(table.values(character), values, character or "the fight")


@pytest.mark.parametrize("save", SAVES)
def test_a_save_opens_as_it_was_left_and_its_undone_steps_can_be_redone(server, save):
    table, (as_left, *redone) = opened(server, save, f"kept-{save}"), SAVES[save]
    assert table.name in server.get("/").text
    assert_shows(table, as_left)
    for view in redone:
        table.post("/redo")
        assert_shows(table, view)


@pytest.mark.parametrize("save", STILL_OPEN)
def test_a_save_is_the_same_once_it_has_been_written_again(server, save):
    table = opened(server, save, f"rewritten-{save}")
    table.post("/undo")
    table.post("/redo")
    # Under a new name, it cannot come from the server's memory.
    fights = server.folder / "fights"
    shutil.copy(fights / f"{table.name}.json", fights / f"reopened-{save}.json")
    assert_shows(Table(server, f"reopened-{save}"), SAVES[save][0])


@pytest.mark.parametrize("save", STILL_OPEN)
def test_an_open_fight_goes_on(server, save):
    table = opened(server, save, f"continued-{save}")
    before = table.log()
    table.answer("page", leave="turn")
    assert table.log() != before
    assert_in_order(table.log(), SAVES[save][0]["said"])


def test_a_damaged_save_is_refused_and_left_as_it_is(server):
    opened(server, "rope", "damaged")
    path = server.folder / "fights" / "damaged.json"
    half = path.read_bytes()[:700]
    path.write_bytes(half)
    assert 400 <= server.request("/fights/damaged").status < 500
    assert path.read_bytes() == half
