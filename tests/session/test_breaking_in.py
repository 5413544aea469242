"""What the GM changes while a question waits, beside conditions, powers and a side's state."""

import json

import pytest

from session.fights import begin, logged, said, scores
from tablelaw import Session, TablelawError

RULE = """
format: 1
house_rule: mine
for: d20
state:
  luck: {shared_by: side}
conditions:
  held: {ends_when: giver.out}
  stunned: {forbids: powers}
  burning: {every: {time: 1, steps: [add: {actor.damage_taken: 1}]}}
actions:
  heal: {targets: ally, use_when: target.damage_taken > 0, steps: [say: Healed.]}
powers:
  lucky: {after: hit_or_miss, when: not hit, costs: {luck: 1}, steps: [set: {hit: yes}]}
  smite: {uses: {per_fight: 2}, steps: [say: Smitten.]}
"""
SIDES = "{a: [{name: Al, luck: 1, powers: [Lucky]}, name: Di], b: [name: Bo, name: Cy]}"
BRACING = """
format: 1
house_rule: mine
for: scion
conditions: {braced: {lasts: until_next_turn}}
actions:
  brace: {targets: nobody, costs: {speed: 4}, steps: [{give: braced, to: actor}]}
"""


@pytest.fixture
def start(workspace):
    workspace.disk.write("house-rules/mine.yaml", RULE)
    return lambda **more: begin(
        f"ruleset: d20\nsides: {SIDES}", "mine", workspace=workspace, **more
    )


@pytest.fixture
def fight(start):
    """Al is to act, and would attack Bo."""
    return scores(start(), 20, 1, 9, 5)


@pytest.mark.parametrize("answer", [Session.act, Session.leave_question])
def test_the_usual_target_gives_way_once_they_are_put_out(fight, answer):
    fight.correct("Bo", {"damage_taken": 10})
    assert [offer.value for offer in fight.question.actions[0].targets] == ["Cy", "Bo"]
    answer(fight)
    fight.roll(15)
    assert said(fight)[-1] == "Al hits Cy: 15 against armor class 10."
    assert said(Session.from_text(fight.to_text())) == said(fight)


def test_a_save_that_names_no_target_there_plays_as_it_always_did(fight):
    fight.correct("Bo", {"damage_taken": 10})
    fight.act()
    fight.roll(15)
    saved = json.loads(fight.to_text())
    (act,) = (entry for step in saved["steps"] for entry in step if "act" in entry)
    del act["target"]
    again = Session.from_text(json.dumps(saved))
    assert said(again)[-1] == "Al hits Bo: 15 against armor class 10."


def test_a_correction_can_end_a_condition(fight):
    fight.give("Di", "held", by="Cy")
    fight.correct("Cy", {"damage_taken": 10})
    assert not fight.state["Di"]["held"]


@pytest.mark.parametrize(
    ("change", "luck"),
    [(lambda it: it.correct("Di", {"luck": 0}), 0), (lambda it: it.give("Al", "stunned"), 1)],
)
def test_a_power_is_not_used_if_it_can_no_longer_be(fight, change, luck):
    fight.act()
    fight.roll(2)
    change(fight)
    fight.choose("yes")
    assert (fight.state["Al"]["luck"], fight.question.text) == (luck, "Bo acts")


def test_a_power_that_is_added_or_taken_away_brings_or_takes_its_uses(fight):
    fight.correct("Al", {"powers": "Smite"})
    assert fight.state["Al"]["smite_uses"] == 2
    fight.correct("Al", {"smite_uses": 1})
    fight.correct("Al", {"hp": 12})
    assert fight.state["Al"]["smite_uses"] == 1
    fight.correct("Al", {"powers": ""})
    assert fight.state["Al"]["smite_uses"] == 0
    fight.correct("Al", {"powers": "Smite", "smite_uses": 1})
    assert fight.state["Al"]["smite_uses"] == 1


def test_a_slip_in_the_round_that_is_put_right_burns_nobody(fight):
    fight.give("Bo", "burning")
    fight.correct(None, {"round": 11})
    fight.correct(None, {"round": 1})
    assert fight.state["Bo"]["damage_taken"] == 0


def test_a_kept_attack_stays_on_an_enemy_when_an_amendment_makes_healing_usual(start):
    fight = scores(start(), 9, 1, 20, 5)
    fight.act()
    fight.roll(2)
    fight.act("attack")
    fight.roll(15)
    fight.amend(logged(fight, "attack", 1), 15)
    fight.roll(3)
    assert "Al hits Bo: 15 against armor class 10." in said(fight)


def test_a_lift_overrules_a_giving_that_has_yet_to_settle(workspace):
    workspace.disk.write("house-rules/mine.yaml", BRACING)
    encounter = "ruleset: scion\nsides: {a: [name: Al], b: [name: Bo]}"
    fight = scores(begin(encounter, "mine", workspace=workspace), 2, 2)
    fight.act("brace")
    fight.lift("Al", "braced")
    fight.pass_turn()
    assert (fight.time, fight.state["Al"]["braced"]) == ("Tick 1", False)


def test_a_side_keeps_what_an_absent_sheet_gives_it(start):
    assert scores(start(absent=["Al"]), 20, 9, 5).state["Di"]["luck"] == 1


def test_what_a_side_takes_on_can_be_changed_on_any_of_them(fight, start):
    party = fight.party(values={"Al": {"luck": 1}, "Di": {"luck": 9}})
    assert scores(start(party=party), 20, 1, 9, 5).state["Al"]["luck"] == 9


@pytest.mark.parametrize(("rested", "luck"), [(["Al"], 0), (["Di"], 0), (["Al", "Di"], 1)])
def test_what_a_side_shares_comes_back_only_if_all_of_it_rests(fight, start, rested, luck):
    fight.correct("Al", {"luck": 0})
    party = fight.party(rested=rested)
    assert scores(start(party=party), 20, 1, 9, 5).state["Al"]["luck"] == luck


CLAWED = """
ruleset: d20
sides:
  a: [{name: Al, attacks: [{name: Bite, attack_bonus: 9}, {name: Claw, attack_bonus: 1}]}, name: Di]
  b: [{name: Bo, hp: 50}]
"""


def test_a_string_of_attacks_that_is_cut_short_starts_again_from_the_first():
    fight = scores(begin(CLAWED), 20, 2, 1)
    fight.act()
    scores(fight, 15, 2)
    fight.correct("Al", {"damage_taken": 10})
    fight.correct("Al", {"damage_taken": 0})
    fight.pass_turn()
    fight.pass_turn()
    fight.act("attack")
    assert "Al hits Bo: 24 against armor class 10." in said(scores(fight, 15))


def test_a_correction_to_a_list_of_attacks_counts_and_one_beside_it_is_remarked_on():
    fight = scores(begin(CLAWED), 20, 2, 1)
    fight.correct("Al", {"attack_bonus": 3})
    assert "has its own 'attack bonus'" in fight.remarks[0]
    fight.correct("Al", {"attacks": "no_attacks"})
    fight.act("attack")
    assert "Al hits Bo: 18 against armor class 10." in said(scores(fight, 15))


def test_a_correction_and_a_latecomer_can_have_a_list_of_attacks():
    fight = scores(begin(CLAWED), 20, 2, 1)
    fight.correct("Al", {"attacks": [{"name": "Slam", "attack_bonus": 4}, "Kick"]})
    with pytest.raises(TablelawError, match="whole list"):
        fight.correct("Al", {"attacks.2.attack_bonus": 7})
    assert said(fight)[-1] == (
        "The GM sets Al's attacks to Slam (attack bonus 4), then Kick. "
        "It was Bite (attack bonus 9), then Claw (attack bonus 1)."
    )
    fight.join("Cy", "b", {"attacks": [{"name": "Peck", "damage": "1d4+2", "times": 2}]})
    fight = Session.from_text(scores(fight, 19).to_text())
    for _ in ("Al", "Di", "Bo", "Al again"):
        fight.pass_turn()
    fight.act()
    assert scores(fight, 15, 1, 15, 2).state["Al"]["damage_taken"] == 3 + 4


def test_a_latecomer_in_reserve_is_no_news_and_brings_nothing_for_their_side(workspace):
    rule = RULE + "changes: [{after: smite, steps: [leave: actor]}]"
    workspace.disk.write("house-rules/mine.yaml", rule)
    fight = scores(begin(f"ruleset: d20\nsides: {SIDES}", "mine", workspace=workspace), 20, 3, 2, 1)
    assert "luck" not in [field.name for field in fight.latecomer_fields()]
    for name, has_left in (("Spy", True), ("Ogre", False)):
        fight.join(name, "b", {"has_left": has_left})
        fight.roll(1)
    news = " ".join(fight.players_view.news)
    assert "Ogre arrives" in news
    assert "Spy" not in news


def test_anyone_on_a_side_that_acts_as_one_can_be_advised():
    sides = "{a: [{name: Al, hp: 9}, {name: Di, hp: 9}], b: [{name: Bo, hp: 9}]}"
    advice = begin(f"ruleset: larp\nsides: {sides}").advise("Di", fights=5)
    assert (advice.side, advice.options[0].wins.share) == ("a", 1)
