"""Everyone against everyone, in a game whose answers are known by hand."""

import threading

import pytest

import tablelaw
from studies.duel_game import RULES, blows, write_blows


def test_every_pair_meets_both_ways_round(tmp_path, run_json):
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
    swapped = found["pairs"][0]["swapped"]
    assert (swapped["first"], swapped["share"]) == ("Bo", pytest.approx(0.9, abs=0.01))
    assert found["ranking"][0]["share"] == pytest.approx((0.72 + 0.9 + 0.8 + 0.4) / 4, abs=0.01)


def test_twins_rank_alike_and_the_order_is_named_where_it_decides(tmp_path):
    # Whichever twin strikes first fells the other. Against the Dummy, the order changes nothing.
    twin, dummy = {"skill": 10}, {"skill": 0}
    found = blows(tmp_path, {"Dummy": dummy, "Ann": twin}, {"Cy": twin}).matchups(fights=500)
    assert [(it.name, it.share, it.beats) for it in found.ranking] == [
        ("Ann", 0.75, 1), ("Cy", 0.75, 1), ("Dummy", 0, 0),
    ]  # fmt: skip
    assert found.answer.startswith("Ann and Cy are the strongest")
    assert "Against Cy, Ann wins 100.0% when listed first, and 0.0% when second" in found.remarks[0]


def test_nobody_is_singled_out_from_among_equals(tmp_path):
    found = blows(tmp_path, {"Thrall": {"count": 2}}, {"Cy": {"skill": 9}}).matchups(seed=1)
    assert "Thrall 1 and Thrall 2 are the weakest" in found.answer
    # Their sheets differ, so each pair throws dice of its own.
    equals = {f"No. {it}": {"skill": 5 + it, "armor": it} for it in range(6)}
    rules = RULES.replace("actor.skill +", "5 +").replace("cover: armor", "cover: 0 * armor")
    fight = blows(tmp_path, equals, {"Cy": {}}, rules=rules)
    answers = [fight.matchups(fights=100, seed=seed, jobs=1).answer for seed in range(20)]
    assert sum(not it.startswith("Nobody stands out") for it in answers) <= 1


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


def test_one_character_has_nobody_to_fight(tmp_path):
    (tmp_path / "cast.yaml").write_text("ruleset: d20\nsides: {a: [name: Ann]}")
    with pytest.raises(tablelaw.TablelawError, match="only one character"):
        tablelaw.Workspace(tmp_path).encounter("cast.yaml", is_a_cast=True).matchups()
