"""Advice, in a game whose answers are known by hand."""

import threading

import pytest

from studies.duel_game import RULES, blows, write_blows
from tablelaw import TablelawError


def shares(advice):
    return {it.text: it.wins.share for it in advice.options}


def test_each_option_has_the_chance_worked_out_by_hand(tmp_path, run_json):
    write_blows(tmp_path, {"Ann": {}}, {"Cy": {}})
    found = run_json("advise fight.yaml --actor Ann --seed 1 --fights 20000")["options"]
    assert [(it["action"], it["target"], it["options"]) for it in found] == [
        ("strike", "Cy", {"all_out": True}),
        ("strike", "Cy", {"all_out": False}),
        ("wait", None, {}),
    ]
    assert [it["share"] for it in found] == pytest.approx([0.7, 0.5, 0], abs=0.01)
    assert all(it["low"] <= it["share"] <= it["high"] for it in found)
    assert [it["is_usual"] for it in found] == [False, True, False]
    assert [it["is_as_good"] for it in found] == [True, False, False]


def test_what_happens_before_their_turn_counts(tmp_path):
    # Cy is still there 7 times in 10.
    advice = blows(tmp_path, {"Ann": {"skill": 3}}, {"Cy": {}}).advise("Cy", fights=20_000, seed=1)
    wanted = {"strike on Ann, all out": 0.7 * 0.7, "strike on Ann": 0.7 * 0.5, "wait": 0}
    assert (advice.side, shares(advice)) == ("blue", pytest.approx(wanted, abs=0.01))


def test_the_action_is_taken_only_once(tmp_path):
    fight = blows(tmp_path, {"Ann": {}}, {"Cy": {"skill": 0}}, settings={"rounds": 2})
    wanted = {"strike on Cy": 0.75, "strike on Cy, all out": 0.7, "wait": 0.5}
    assert shares(fight.advise(fights=20_000, seed=1)) == pytest.approx(wanted, abs=0.01)


def test_the_right_target_is_the_one_whom_an_ally_cannot_fell(tmp_path):
    red = {"Ann": {"skill": 15}, "Bo": {"skill": 10}}
    advice = blows(tmp_path, red, {"Cy": {}, "Di": {"armor": 5}}).advise(fights=5_000, seed=1)
    assert shares(advice)["strike on Di"] == 1
    assert shares(advice)["strike on Cy"] == pytest.approx(0.5, abs=0.03)
    assert advice.answer.startswith("The best for Ann is strike on Di: the chance of victory for")


def test_only_what_the_rules_allow_is_listed(tmp_path):
    blue = {"Cy": {}, "Fallen": {"hp": 0}}
    free = blows(tmp_path, {"Ann": {"can_pray": True}}, blue).advise(fights=50)
    assert set(shares(free)) == {"pray", "strike on Cy", "strike on Cy, all out", "wait"}
    pinned = blows(tmp_path, {"Ann": {"is_pinned": True}}, blue).advise(fights=50)
    assert set(shares(pinned)) == {"wait", "wriggle"}


def test_a_target_who_has_fallen_by_then_is_not_struck_again(tmp_path):
    # Bo fells Cy half of the time, and Ann then turns to Di.
    fight = blows(tmp_path, {"Bo": {}, "Ann": {"skill": 10}}, {"Cy": {}, "Di": {}})
    advice = fight.advise("Ann", fights=5_000, seed=1)
    assert shares(advice)["strike on Cy"] == pytest.approx(0.5, abs=0.03)


def test_equal_options_are_called_noise(tmp_path):
    red = {"Ann": {}, "Bo": {"skill": 10}}
    advice = blows(tmp_path, red, {"Cy": {}, "Di": {}}).advise(fights=2_000, seed=1)
    level = {it.text for it in advice.options if it.is_as_good}
    assert level == {"strike on Cy, all out", "strike on Di, all out"}
    assert advice.answer.endswith("1 other option may be as good.")


def test_someone_who_never_acts_gets_a_message(tmp_path):
    with pytest.raises(TablelawError, match="never give an action to Cy"):
        blows(tmp_path, {"Ann": {"skill": 10}}, {"Cy": {}}).advise("Cy", fights=50)


def test_a_game_without_dice_is_answered_exactly(tmp_path):
    rules = RULES.replace("- {roll: strike, sides: 10}", "").replace("rolled(strike)", "6")
    advice = blows(tmp_path, {"Ann": {}}, {"Cy": {}}, rules=rules).advise()
    assert advice.exact
    assert [(it.wins.low, it.wins.high) for it in advice.options] == [(1, 1), (0, 0), (0, 0)]


def test_a_stop_keeps_the_fights_so_far(tmp_path):
    stop = threading.Event()
    fight = blows(tmp_path, {"Ann": {}}, {"Cy": {}})
    advice = fight.advise(fights=10**9, stop=stop, progress=lambda *_: stop.set())
    assert (advice.cut_short, 0 < advice.fights < 10**9) == ("stopped", True)


def test_where_sides_act_as_one_anyone_on_the_side_can_ask(run_json):
    (only,) = run_json("advise larp/ambush --actor Mina")["options"]
    assert (only["action"], only["target"]) == ("exchange", "Ines")


def test_getting_a_fallen_ally_up_is_weighed(tmp_path):
    # Ann cannot hit, and Bo, who is next, cannot miss.
    heal = "  heal: {targets: ally, steps: [set: {target.hp: 1}]}\n  wait:"
    red = {"Ann": {"skill": 0}, "Bo": {"skill": 10, "hp": 0}}
    fight = blows(tmp_path, red, {"Cy": {}}, rules=RULES.replace("  wait:", heal))
    found = shares(fight.advise(fights=200, seed=1))
    assert (found["heal on Bo"], found["heal on Ann"]) == (1, 0)
