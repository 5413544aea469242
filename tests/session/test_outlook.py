"""Chances and advice, in a game whose answers are known by hand.

Al and then Bo try to hit, and one hit wins. A jab hits on 3 of a d6's faces and a swing on 5.
If both jab, whoever is about to do so wins 1/2 + 1/4 of what they win now: 2/3 of the fights.
"""

import threading

import pytest

from session.fights import begin, duel, scores
from tablelaw import TablelawError, limits

GAME = """
format: 1
ruleset: coins
state: {hp: 1}
fight_state: {round: 0, bell: 0}
formulas: {out: hp <= 0}
actions:
  jab:
    values: {needs: 4}
    steps:
      - {choose: block, by: target, default: no}
      - {roll: hit, sides: 6}
      - if: rolled(hit) >= needs + (if block then 2 else 0)
        then: [add: {target.hp: -1}]
  swing:
    steps: [{do: jab, with: {needs: 2}}]
  pray:
    steps: [refuse: Nobody listens.]
fight:
  clock: {unit: round, now: round}
  turn:
    - add: {round: 1}
    - set: {bell: 1}
    - for_each: actor
      in: everyone
      steps:
        - let: {foe: first(it in actor.enemies)}
        - {act: actor, target: foe}
        - if: foe.out
          then: [{end: victory, winner: actor.side}]
"""
FIGHTS = 6000


@pytest.fixture(params=["whole turn", "corrected turn"])
def fight(request, workspace):
    workspace.disk.write("coins.yaml", GAME)
    fight = begin("ruleset: coins.yaml\nsides: {a: [name: Al], b: [name: Bo]}", workspace=workspace)
    if request.param != "whole turn":
        fight.correct(None, {"bell": 5})
    return fight


def is_near(found, chance):
    """Within twice its own margin, which is narrow enough to mean something."""
    return abs(found.share - chance) <= found.high - found.low < 0.15


def test_the_chances_follow_each_answer(fight):
    assert is_near(fight.chances(FIGHTS)["a"], 2 / 3)
    fight.act("swing")
    assert is_near(fight.chances(FIGHTS)["a"], 5 / 6 + 1 / 6 * 1 / 3)
    fight.choose(False)
    fight.roll(1)
    assert is_near(fight.chances(FIGHTS)["a"], 1 / 3)
    fight.act()
    fight.choose()
    fight.roll(6)
    assert {side: it.share for side, it in fight.chances().items()} == {"a": 0, "b": 1}


def test_a_pass_counts(fight):
    fight.pass_turn()
    assert is_near(fight.chances(FIGHTS)["a"], 1 / 3)


def test_advice_ranks_what_the_rules_allow(fight):
    swing, jab = fight.advise(fights=FIGHTS).options
    assert (swing.action, jab.is_usual, jab.is_as_good) == ("swing", True, False)
    assert is_near(swing.wins, 8 / 9)
    assert is_near(jab.wins, 2 / 3)


def test_advice_on_a_choice_is_for_whoever_chooses(fight):
    fight.act()
    advice = fight.advise(fights=FIGHTS)
    assert (advice.side, [it.text for it in advice.options]) == ("b", ["yes", "no"])
    assert is_near(advice.options[0].wins, 5 / 6 * 2 / 3)


def test_work_that_is_stopped_gives_way(fight):
    (stop := threading.Event()).set()
    assert fight.advise(fights=10**7, stop=stop).cut_short == "stopped"


def test_the_history_is_that_of_the_fight_as_it_now_stands(fight):
    fight.correct("Al", {"hp": 50})
    for _ in range(2):
        fight.pass_turn()
    start, first_round = fight.past_chances()
    assert (start.time, first_round.wins["a"].share) == ("Start", 1)
    assert is_near(start.wins["a"], 2 / 3)
    fight.undo()
    assert len(fight.past_chances()) == 1


def test_an_action_that_a_tactic_aimed_by_lot_stays_aimed_there():
    """Al has felled one of two. If it was the Ogre, the Rat can never hurt him."""
    al = "{name: Al, hp: 1, damage_bonus: 9}"
    foes = "[{name: Rat, damage_dice: 0}, {name: Ogre, attack_bonus: 20}]"
    text = f"ruleset: d20\ntactics: {{Al: random_target}}\nsides: {{a: [{al}], b: {foes}}}"
    fights = (scores(begin(text, seed=seed), 20, 2, 1) for seed in range(20))
    fight = next(it for it in fights if it.question.actions[0].targets[0].value == "Ogre")
    fight.act()
    assert scores(fight, 19, 6).chances(500)["a"].share == 1


def test_a_fight_that_is_over_has_no_advice(fight):
    fight.play_out()
    with pytest.raises(TablelawError, match="The fight is over"):
        fight.advise()


def test_a_wound_corrected_in_the_middle_of_a_turn_counts(fight):
    fight.correct("Bo", {"hp": 3})
    fight.act(), fight.choose(), fight.roll(6)
    fight.correct("Bo", {"hp": 1})
    assert is_near(fight.chances(FIGHTS)["b"], 2 / 3)


def test_odds_that_go_too_many_ways_are_sampled_from_the_fight_as_it_stands(monkeypatch):
    fight = duel()
    fight.correct("Ava", {"lethal": 3, "poison_doses": 5})
    fight.correct("Brute", {"dv_penalty": 1})
    exact = fight.odds("attack", "Brute", {"pulled": True})
    monkeypatch.setattr(limits, "ODDS_WORK", 1)
    sampled = fight.odds("attack", "Brute", {"pulled": True})
    assert (exact.samples, sampled.samples > 1000) == (None, True)
    for name in ("pool", "dv", "damage_type"):
        assert sampled.results[name].distribution == exact.results[name].distribution
    assert sampled.results["hit"].mean == pytest.approx(exact.results["hit"].mean, abs=0.04)
