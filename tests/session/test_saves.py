"""Saved fights: they resume exactly, and a bad one is refused and left alone."""

import errno
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from session.sittings import begin, blow, duel, everything, play, state
from tablelaw import TablelawError
from tablelaw.disk.folder import Folder
from tablelaw.session.entries import Acted, Corrected
from tablelaw.session.save_format import to_text
from tablelaw.session.saves import OutOfDateError, Saves
from tablelaw.shipped_files import RULESETS

FORMAT_1 = Path(__file__).with_name("format-1.json")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "campaign").mkdir()
    return Folder((tmp_path / "campaign").resolve())


@pytest.fixture
def saves(folder):
    saves = Saves(folder)
    saves.add("duel", duel("knockback-diceless"))
    return saves


def guard(sitting):
    return play(sitting, Acted(sitting.question.name, "guard"))


def test_a_save_of_format_1_still_opens(folder):
    """Never write this file again: it stands for the saves that GMs already have."""
    folder.write("fights/old.json", FORMAT_1.read_text("utf-8"))
    sitting = Saves(folder).open("old")
    after = state(sitting)
    assert (after["Ava"]["bashing"], after["Brute"]["lethal"]) == (1, 3)
    assert after["Cato"]["next_tick"] == 5
    assert (sitting.now.time, sitting.question.name) == ("Tick 4", "Ava")
    assert state(sitting.redone())["Ava"]["prone"] is False


def test_saving_and_loading_ten_times_gives_the_same_sheets(folder):
    sitting = play(duel("extra-health"), Corrected("Ava", {"cover": "2"}), *blow("Ava", 9, 9))
    first, text = everything(sitting), to_text(sitting.record)
    for number in range(10):
        Saves(folder).add(f"copy {number}", sitting)
        sitting = Saves(folder).open(f"copy {number}")
    assert (everything(sitting), to_text(sitting.record)) == (first, text)


def test_a_save_needs_none_of_the_files_that_it_began_with(folder, tmp_path):
    files = Folder(tmp_path.resolve() / "files")
    files.write("band.csv", "name,hp\nZoë 🎲,5\n")
    files.write("rulesets/mine/ruleset.yaml", (RULESETS / "larp/ruleset.yaml").read_text("utf-8"))
    foe = "{name: Otto, hp: 9, celerity: 1, weapon: {damage: 4}}"
    files.write("encounters/e.yaml", f"ruleset: mine\nsides: {{a: ../band.csv, b: [{foe}]}}")
    Saves(folder).add("raid", begin("e", finder=files.finder))
    shutil.rmtree(files.root)
    assert state(play(Saves(folder).open("raid"), Acted("Otto")))["Zoë 🎲"]["damage_taken"] == 4
    assert str(tmp_path) not in folder.path("fights/raid.json").read_text()


def test_a_write_that_fails_half_way_leaves_the_earlier_save(saves, folder, monkeypatch):
    def disk_fills(descriptor):
        os.ftruncate(descriptor, 1000)
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saves.open("duel")
    monkeypatch.setattr(os, "fsync", disk_fills)
    with pytest.raises(TablelawError, match="No space left"):
        saves.change("duel", before.record.revision, guard)
    assert saves.open("duel") is before
    assert everything(Saves(folder).open("duel")) == everything(before)
    assert [it.name for it in folder.path("fights").iterdir()] == ["duel.json"]


def edited(**changes):
    return lambda text: json.dumps(json.loads(text) | changes)


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: text[:-3], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: "[]", "not a saved fight"),
        (lambda text: text.replace('"score": "4"', '"score": 4'), "damaged"),
        (lambda text: text.replace('"score": "4"', '"score": "400"'), "does not play through"),
        (lambda text: text.replace('"roll": "join', '"roll": "jion'), "does not play through"),
        (lambda text: text.replace("let:", "lte:"), "does not play through"),
        (lambda text: text.replace("Ava", "\\ud800"), "damaged"),
        (edited(format=2), "needs a newer tablelaw"),
        (edited(done=3), "damaged"),
        (edited(steps=[[{"act": "Ava", "options": "x"}], [7]]), "damaged"),
        (edited(sides={"a": ["roster.csv"], "b": []}), "not a saved fight"),
        (edited(settings={"last_tick": None}), "damaged"),
    ],
)
def test_a_damaged_save_is_refused_and_left_untouched(saves, folder, damage, message):
    path = folder.path("fights/duel.json")
    path.write_text(damaged := damage(path.read_text()))
    with pytest.raises(TablelawError, match=message):
        saves.change("duel", 2, guard)
    with pytest.raises(TablelawError, match="already a fight"):
        saves.add("duel", begin("larp/ambush"))
    assert path.read_text() == damaged


def test_of_several_posts_for_one_moment_only_one_counts(saves):
    with ThreadPoolExecutor(4) as pool:
        tries = [pool.submit(saves.change, "duel", 2, guard) for _ in range(4)]
    assert sum(isinstance(each.exception(), OutOfDateError) for each in tries) == 3
    assert saves.open("duel").record.done == 3


def test_a_screen_from_before_an_undo_is_out_of_date(saves):
    saves.change("duel", 2, guard)
    saves.change("duel", 3, lambda sitting: sitting.undone())
    with pytest.raises(OutOfDateError):
        saves.change("duel", 2, guard)


def test_a_step_taken_by_another_server_is_seen(saves, folder):
    Saves(folder).change("duel", 2, lambda it: play(it, *blow("Ava", 9, 9)))
    assert state(saves.open("duel"))["Brute"]["lethal"] == 5


@pytest.mark.parametrize(
    "path", ["../x.yaml", "/x.yaml", "a/../../x", ".git/config", "a\0", "out/x"]
)
def test_nothing_is_written_outside_the_folder(folder, tmp_path, path):
    (folder.root / "out").symlink_to(tmp_path)
    with pytest.raises(TablelawError):
        folder.write(path, "text")
    assert [it.name for it in tmp_path.iterdir()] == ["campaign"]


def test_a_shipped_file_is_never_written_even_from_its_own_folder(folder, monkeypatch):
    monkeypatch.setattr("tablelaw.disk.folder.RULESETS", folder.root / "rulesets")
    with pytest.raises(TablelawError, match="tablelaw's own files"):
        folder.write("rulesets/scion/house-rules/no-hardness.yaml", "text")
    assert not list(folder.root.iterdir())
