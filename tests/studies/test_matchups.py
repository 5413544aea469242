"""Everyone against everyone, in a game whose answers are known by hand."""

import threading

import pytest

import tablelaw
from studies.duel_game import RULES, blows, write_blows


def test_every_pair_meets_once_with_the_earlier_one_first(tmp_path, run_json):
    write_blows(tmp_path, {"Ann": {"skill": 2}, "Bo": {"skill": 9}}, {"Cy": {"armor": 1}})
    found = run_json("matchups fight.yaml --seed 1 --fights 20000")
    pairs = {
        (it["first"], it["second"]): [it["share"], it["second_share"]] for it in found["pairs"]
    }
    assert pairs == {
        ("Ann", "Bo"): pytest.approx([0.2, 0.8 * 0.9], abs=0.01),
        ("Ann", "Cy"): pytest.approx([0.1, 0.9 * 0.5], abs=0.01),
        ("Bo", "Cy"): pytest.approx([0.8, 0.2 * 0.5], abs=0.01),
    }
    assert [(it["name"], it["beats"]) for it in found["ranking"]] == [
        ("Bo", 2), ("Cy", 1), ("Ann", 0),
    ]  # fmt: skip
    assert found["ranking"][0]["share"] == pytest.approx((0.72 + 0.8) / 2, abs=0.01)


def test_each_of_a_group_is_listed_and_going_first_is_remarked_on(tmp_path):
    found = blows(tmp_path, {"Thrall": {"count": 3}}, {"Cy": {}}).matchups(fights=2_000, seed=1)
    assert len(found.pairs) == 6
    assert found.remarks[0].startswith("The order of the list matters.")


def test_a_field_that_names_someone_follows_them_into_the_duel(tmp_path):
    rules = RULES.replace("armor: 0,", "armor: 0, nemesis: {type: character},").replace(
        "actor.skill +", "(if actor.nemesis == target then 10 else 0) +"
    )
    fight = blows(tmp_path, {"Ann": {"nemesis": "Cy"}, "Bo": {}}, {"Cy": {}}, rules=rules)
    wins = fight.matchups(fights=50).wins["Ann"]
    assert (wins["Bo"].share, wins["Cy"].share) == (0, 1)


def test_rules_without_dice_are_answered_exactly():
    # Otto's 5 a round fells Kell's 6 hp in two, while Kell's 2 never gets past a Defense of 2.
    found = tablelaw.Encounter("larp/ambush").matchups()
    assert found.wins["Otto"]["Kell"] == tablelaw.Share(1, 1, 1)
    assert all(it.exact for it in found.pairs)


def test_a_stop_keeps_the_pairs_so_far(tmp_path):
    stop = threading.Event()
    fight = blows(tmp_path, {f"No. {it}": {"skill": it} for it in range(12)}, {"Cy": {}})
    found = fight.matchups(fights=10**9, stop=stop, progress=lambda *_: stop.set())
    assert (found.cut_short, 0 < len(found.pairs) < 13 * 12 / 2) == ("stopped", True)
