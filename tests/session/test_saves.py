"""Saved fights: they resume exactly, and a bad one is refused and left alone."""

import errno
import json
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from session.fights import begin, blow, duel, everything, said
from tablelaw import Encounter, OutOfDateError, Session, TablelawError, Workspace
from tablelaw.shipped_files import RULESETS

FORMAT_1 = Path(__file__).with_name("format-1.json")


@pytest.fixture
def fights(workspace):
    workspace.fights.add(duel("knockback-diceless"))
    return workspace.fights


def guard(fights, *moment):
    with fights.changing("duel", *moment) as fight:
        fight.act("guard")


def test_a_save_of_format_1_still_opens():
    """Never write this file again: it stands for the saves that GMs already have."""
    fight = Session.load(FORMAT_1)
    assert (fight.state["Ava"]["bashing"], fight.state["Brute"]["lethal"]) == (1, 3)
    assert fight.state["Cato"]["next_tick"] == 5
    assert (fight.time, fight.question.name) == ("Tick 4", "Ava")
    fight.redo()
    assert fight.state["Ava"]["prone"] is False


def test_a_correction_of_format_1_keeps_its_meaning_when_it_is_saved_again():
    """It settled a pending wound at once, and left someone who was out to act."""
    saved = json.loads(FORMAT_1.read_text("utf-8"))
    joining = [[{"roll": "join_battle", "score": "2"}]] * 2
    rolls = [{"roll": "attack", "score": "9"}, {"roll": "damage", "score": "7"}]
    steps = [*joining, [{"act": "Ava"}, {"choose": "defense"}, *rolls]]
    steps.append([{"correct": "Brute", "values": {"lethal": "7"}}])
    fight = Session.from_text(json.dumps(saved | {"steps": steps, "done": 4}))
    for each in (fight, Session.from_text(fight.to_text())):
        assert (each.state["Brute"]["out"], each.question.text) == (True, "Brute acts")


def test_saving_and_loading_ten_times_gives_the_same_sheets(tmp_path):
    fight = duel("extra-health")
    fight.correct("Ava", {"cover": 2})
    first, text = everything(blow(fight, 9, 9)), fight.to_text()
    for _ in range(10):
        fight.save(tmp_path / "fight.json")
        fight = Session.load(tmp_path / "fight.json")
    assert (everything(fight), fight.to_text()) == (first, text)


def test_a_save_needs_none_of_the_files_that_it_began_with(workspace, tmp_path):
    files = workspace.disk
    files.write("band.csv", "name,hp\nZoë 🎲,5\n")
    files.write("rulesets/mine/ruleset.yaml", (RULESETS / "larp/ruleset.yaml").read_text("utf-8"))
    foe = "{name: Otto, hp: 9, celerity: 1, weapon: {damage: 4}}"
    files.write("encounters/e.yaml", f"ruleset: mine\nsides: {{a: ../band.csv, b: [{foe}]}}")
    text = begin("e", workspace=workspace).to_text()
    shutil.rmtree(files.root)
    fight = Session.from_text(text)
    fight.act()
    assert (fight.state["Zoë 🎲"]["damage_taken"], str(tmp_path) in text) == (4, False)


def test_a_save_keeps_values_groups_and_tactics_without_those_who_are_absent():
    values = {"Ava.melee": 5, "guard_speed": 9, "pulled": True}
    encounter = Encounter("scion/band", values=values, tactics={"Bjorn": "aim_first"})
    fight = Session(encounter, seed=3, absent=["Chiyo", "Gunslinger", "Thrall 1"])
    resumed = Session.from_text(fight.to_text())
    kept = resumed.played.now.prepared.encounter
    assert [it.group for it in kept.characters] == [1, 2, *[3] * 7, 10, 10]
    assert {it.name: value for it, value in kept.options.items()} == {"pulled": True}
    assert list(kept.tactics_in_force()) == ["band", "mob", "Bjorn"]
    shown = {it.name: it.value for it in (*resumed.fields(), *resumed.fields("Ava"))}
    assert (shown["melee"], shown["guard_speed"]) == ("5", "9")
    for each in (fight, resumed):
        for _ in range(12):
            each.leave_turn()
    assert said(fight) == said(resumed)


def test_a_write_that_fails_half_way_leaves_the_earlier_save(fights, workspace, monkeypatch):
    def disk_fills(descriptor):
        os.ftruncate(descriptor, 1000)
        raise OSError(errno.ENOSPC, "No space left on device")

    before = everything(fights.open("duel"))
    monkeypatch.setattr(os, "fsync", disk_fills)
    with pytest.raises(TablelawError, match="No space left"):
        guard(fights)
    for each in (fights, Workspace(workspace.folder).fights):
        assert everything(each.open("duel")) == before
    assert [it.name for it in (workspace.folder / "fights").iterdir()] == ["duel.json"]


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
        (edited(format=3), "needs a newer tablelaw"),
        (edited(done=3), "damaged"),
        (edited(steps=[[{"act": "Ava", "options": "x"}], [7]]), "damaged"),
        (edited(sides={"a": ["roster.csv"], "b": []}), "not a saved fight"),
        (edited(settings={"last_tick": None}), "damaged"),
        (edited(step_details={"0": {"amends": None, "kept": [4]}}), "damaged"),
        (edited(screens={"players": [], "colour": True}), "damaged"),
    ],
)
def test_a_damaged_save_is_refused_and_left_untouched(fights, workspace, damage, message):
    path = workspace.folder / "fights/duel.json"
    path.write_text(damaged := damage(path.read_text()))
    with pytest.raises(TablelawError, match=message):
        guard(fights)
    with pytest.raises(TablelawError, match="already a fight"):
        fights.add(begin("larp/ambush"))
    assert path.read_text() == damaged
    assert [it.state for it in fights.listed()] == ["damaged"]


def test_of_several_servers_posting_for_one_moment_only_one_counts(fights, workspace):
    servers, all_ready = (
        [Workspace(workspace.folder).fights for _ in range(4)],
        threading.Barrier(4),
    )

    def post(server):
        server.open("duel")
        all_ready.wait()
        guard(server, 2)

    with ThreadPoolExecutor(4) as pool:
        tries = [pool.submit(post, server) for server in servers]
    assert sum(isinstance(each.exception(), OutOfDateError) for each in tries) == 3
    assert (fights.open("duel").revision, fights.open("duel").question.name) == (3, "Brute")


def test_a_screen_from_before_an_undo_is_out_of_date(fights):
    guard(fights, 2)
    with fights.changing("duel", 3) as fight:
        fight.undo()
    with pytest.raises(OutOfDateError):
        guard(fights, 2)


def test_a_step_for_a_deleted_fight_is_not_applied_to_its_namesake(fights, workspace):
    old = fights.open("duel")
    (workspace.folder / "fights/duel.json").unlink()
    fights.add(duel())
    with pytest.raises(OutOfDateError, match="another fight"):
        guard(fights, old.revision, old.fight_id)


def test_any_title_can_be_given_and_any_file_name_opened(fights, workspace):
    titles = ["Act 3: the bridge", "Act 3? The bridge", "../..", "nul", "橋" * 90]
    names = [fights.add(begin("larp/ambush", title=title)) for title in titles]
    assert [fights.open(name).title for name in names] == titles
    (workspace.folder / "fights/duel.json").rename(workspace.folder / "fights/We won!.json")
    with fights.changing("We won!") as fight:
        fight.play_out()
    listed = {it.title: (it.encounter, it.state, it.standing) for it in fights.listed()}
    assert listed["We won!"] == ("scion/duel", "finished", fight.verdict)
    assert listed["../.."] == ("larp/ambush", "open", "Round 1")
    assert [it.name for it in workspace.folder.iterdir()] == ["fights"]


def test_a_field_that_names_someone_absent_holds_nobody(workspace):
    rule = "format: 1\nhouse_rule: feuds\nfor: d20\nstate: {rival: {type: character}}"
    workspace.disk.write("house-rules/feuds.yaml", rule)
    sides = "{a: [{name: Al, rival: Bo}], b: [name: Bo, {name: Cy, rival: Al}]}"
    fight = begin(f"ruleset: d20\nsides: {sides}", "feuds", workspace=workspace, absent="Bo")
    assert [it["rival"] for it in fight.state.values()] == [None, "Al"]
