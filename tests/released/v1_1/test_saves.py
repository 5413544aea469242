"""Fights that the release saved open as they were left, and go on."""

import json
import shutil
from collections import Counter

import pytest

from released.v1.driving import Table
from released.v1.matching import assert_holds
from released.v1_1.driving import HERE, number_of, recorded, standing, unescaped
from tablelaw import Session

SAVES = recorded("saves")


def opened(name):
    return Session.load(HERE / "saves" / f"{name}.json")


def assert_says(log, view):
    for line, times in Counter(view["said"]).items():
        assert log.count(line) >= times, line


def assert_shows(fight, view):
    assert_holds(standing(fight), view["standing"])
    assert list(fight.state) == list(view["standing"]["state"])
    assert_says(unescaped(fight.to_markdown()), view)


def damage_in(fight):
    return {name: state["damage_taken"] for name, state in fight.state.items()}


@pytest.mark.parametrize("save", SAVES)
def test_a_save_opens_as_it_was_left_even_once_written_again(save):
    fight = opened(save)
    assert_shows(fight, SAVES[save][0])
    fight = Session.from_text(fight.to_text())
    assert_shows(fight, SAVES[save][0])
    for view in SAVES[save][1:]:
        fight.redo()
        assert_shows(fight, view)
    if fight.question:
        fight.leave_turn()
        assert_says(unescaped(fight.to_markdown()), SAVES[save][-1])


@pytest.mark.parametrize("save", ["corrected-with-latecomers", "amended-with-answers-waiting"])
def test_the_table_opens_a_save(server, save):
    (server.folder / "fights").mkdir(exist_ok=True)
    shutil.copy(HERE / "saves" / f"{save}.json", server.folder / "fights")
    assert save in server.get("/").text
    assert "revision" in Table(server, save).get().fields
    assert_says(Table(server, save).log(), SAVES[save][0])


def test_answers_that_an_amendment_set_aside_are_used():
    fight = opened("amended-with-answers-waiting")
    fight.roll(faces=[6])
    assert damage_in(fight) == {"Knight": 2 + 5 + 2, "Orc": 6 + 3}
    assert (fight.question.who, list(fight.waiting)) == ("Orc", [])


def test_an_amendment_can_be_undone():
    fight = opened("amended-with-answers-waiting")
    fight.undo()
    assert damage_in(fight) == {"Knight": 2 + 5 + 2, "Orc": 0}


def test_answers_that_an_undo_set_aside_are_used():
    fight = opened("answered-anew-after-an-undo")
    fight.use_waiting()
    assert damage_in(fight) == {"Knight": 6 + 6 + 2, "Orc": 8 + 3}


def test_an_old_answer_can_be_amended():
    fight = opened("answered-anew-after-an-undo")
    fight.amend(number_of(fight, "damage"), 1)
    assert damage_in(fight)["Orc"] == 1 + 3


def test_corrected_sheets_and_the_screens_are_kept():
    fight = opened("corrected-with-latecomers")
    assert {field.name: field.value for field in fight.fields("Ava")}["melee"] == "5"
    assert {field.name: field.value for field in fight.fields()}["guard_speed"] == "4"
    assert (list(fight.screens.players), fight.screens.shows_foes_numbers) == (["foes"], True)


def test_a_save_that_is_written_again_says_which_fight_it_is():
    old = json.loads((HERE / "saves" / "a-band-with-tactics.json").read_text("utf-8"))
    new = json.loads(opened("a-band-with-tactics").to_text())
    assert new["format"] >= 2
    keys = ("title", "encounter", "begun", "fight_id", "revision", "is_over", "rolls_dice", "seed")
    assert_holds(new, {key: old[key] for key in keys})
