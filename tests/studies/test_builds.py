"""Builds against one another, in games whose answers are known by hand."""

import csv
import threading
from itertools import permutations, product

import pytest

import tablelaw
from studies.duel_game import RULES, blows, write_blows
from tablelaw.engine.wasm import player

HANDS = """
format: 1
ruleset: hands
sheet:
  hand: {one_of: [rock, paper, scissors, well]}
  size: 0
  weight: {type: number, default: size * 2}
formulas:
  out: no
  tops(foe): >
    (hand == rock and foe.hand == scissors) or (hand == scissors and foe.hand == paper)
    or (hand == paper and foe.hand == rock) or (hand == well and foe.hand != well)
    or (hand == foe.hand and weight > foe.weight)
checks:
  too_big: {when: size > 7, refuse: "{self} is too big."}
  too_big_a_pair: {when: sum(one.size for one in everyone) == 12, refuse: "No room."}
actions: {wait: {steps: [stop]}}
fight:
  clock: {unit: round, now: 1}
  turn:
    - for_each: one
      in: everyone
      where: all(one.tops(foe) for foe in one.enemies)
      steps: [{end: victory, winner: one.side}]
    - end: draw
"""


@pytest.fixture
def hands(tmp_path):
    return blows(tmp_path, {"Ann": {}}, {"Bo": {}}, rules=HANDS)


def test_rock_paper_and_scissors_beat_each_other_in_a_circle(hands):
    found = hands.builds("Ann", vary={"hand": "rock,paper,scissors"})
    assert [(build.share, build.beaten_by) for build in found.ranking] == [(0.5, 1)] * 3
    assert "they beat each other in a circle" in found.answer
    circle = [found.ranking[place].values["hand"] for place in found.circle]
    assert " ".join(circle) in "rock scissors paper rock scissors"
    assert (found.exact, found.fights) == (True, 6)


def test_the_well_is_unbeaten(hands):
    found = hands.builds("Ann", vary={"hand": ["rock", "paper", "scissors", "well"]})
    assert found.ranking[0] == tablelaw.Build({"hand": "well"}, 1, 0, 3)
    assert found.answer.startswith("One of the 4 builds is unbeaten: hand well. It beats every")
    assert found.circle == ()


@pytest.mark.parametrize("is_compiled", [True, False])
def test_checks_and_the_formula_sift_them_and_defaults_follow(hands, monkeypatch, is_compiled):
    if not is_compiled:
        monkeypatch.setattr(player, "compiled", lambda *_: None)
    found = hands.builds("Ann", vary={"size": "0..9"}, where="weight >= 6")
    assert [(build.values["size"], build.beaten_by) for build in found.ranking] == [
        (7, 0), (5, 1), (4, 2), (3, 3),
    ]  # fmt: skip


def test_it_says_what_the_winners_share(hands):
    found = hands.builds("Ann", vary={"hand": "rock,paper,scissors,well", "size": "0..5"})
    assert found.remarks == ("The best 3 all have hand well and size of 3 or more.",)


def wins_at_blows(own, other):
    """Going first, and then going second."""
    mine, theirs = (max(0, one[0] - two[1]) / 10 for one, two in ((own, other), (other, own)))
    return (mine + (1 - theirs) * mine) / 2


def test_shares_with_dice_are_those_worked_by_hand(tmp_path, run_json):
    write_blows(tmp_path, {"Ann": {}}, {"Bo": {}})
    command = "builds fight.yaml --like Ann --vary skill=2..6 --vary armor=0..2 --seed 1"
    found = run_json(f"{command} --where skill+2*armor==6 --csv b.csv")
    builds = [(6, 0), (4, 1), (2, 2)]
    assert [tuple(build["values"].values()) for build in found["ranking"]] == builds
    for own, ranked in zip(builds, found["ranking"], strict=True):
        expected = sum(wins_at_blows(own, other) for other in builds if other != own) / 2
        assert ranked["share"] == pytest.approx(expected, abs=0.02)
    assert [build["beaten_by"] for build in found["ranking"]] == [0, 1, 2]
    rows = list(csv.DictReader((tmp_path / "b.csv").read_text().splitlines()))
    assert [(int(row["skill"]), int(row["armor"])) for row in rows] == builds


def test_close_pairs_get_the_fights_and_equal_builds_are_not_said_to_beat_each_other(tmp_path):
    rules = RULES.replace("skill: 5,", "skill: 5, hat: 0,")
    encounter = blows(tmp_path, {"Ann": {}}, {"Bo": {}}, rules=rules)
    found = encounter.builds("Ann", vary={"skill": "1..10", "hat": "1..6"}, seed=1)
    assert found.fights < 60 * 59 / 2 * 4000 / 4
    # A tenth more skill wins 10 points more than it loses, which the first few fights cannot show.
    assert [(build.values["skill"], build.beaten_by) for build in found.ranking[:12]] == [
        *[(10, 0)] * 6,
        *[(9, 6)] * 6,
    ]


def test_larp_builds_win_as_the_interpreter_plays_them(tmp_path):
    sheets = list(product((3, 6), (3, 9), ("none", "knife")))
    vary = {"hp": "3,6", "physical_ability": "3,9", "weapon": "none,knife"}
    path = tmp_path / "duel.yaml"
    sides = "sides: {a: [{name: A, hp: 1}], b: [{name: B, hp: 1}]}"
    path.write_text(f"ruleset: larp\nscene: {{seconds_to_react: 1}}\n{sides}")
    wins = dict.fromkeys(sheets, 0)
    for pair in permutations(sheets, 2):
        values = {
            f"{who}.{name}": value
            for who, sheet in zip("AB", pair, strict=True)
            for name, value in zip(vary, sheet, strict=True)
        }
        if winner := tablelaw.Encounter(path, values=values).fight(seed=1).winner:
            wins[pair["ab".index(winner)]] += 1
    found = tablelaw.Encounter(path).builds("A", vary=vary)
    assert {tuple(build.values.values()): build.share * 14 for build in found.ranking} == (
        pytest.approx(wins)
    )


def test_a_shotgun_at_melee_range_is_pointed_out():
    ambush = tablelaw.Encounter("larp/ambush")
    vary = {"hp": "4..6", "weapon": "sword,shotgun", "range": "melee,close"}
    remarks = ambush.builds("Ines", vary=vary, seed=1).remarks
    assert "With weapon shotgun, range melee, no build ever hurts another. That is 3 builds." in (
        remarks
    )


@pytest.mark.parametrize(
    ("vary", "where", "message"),
    [
        ({"skill": "0..99", "armor": "0..99"}, None, "more than 2,000 builds"),
        ({"skill": "0..1500", "armor": "0..1500"}, "skill == 1", "2,253,001 combinations"),
        ({"skill": "0..9"}, "skill > 20", "None of the 10 combinations meets this"),
        ({"skill": "0..9"}, "skill == 2", "just one build"),
        ({"skill": "0..9"}, "skil == 2", "Did you mean 'skill'"),
        ({"skill": "0..9"}, "skill + 2", "yes or no"),
        ({"skill": "0..9"}, "any(foe.out for foe in self.enemies)", "only the build's own sheet"),
        ({"skil": "0..9"}, None, "Did you mean 'skill'"),
        ({"Ann.skill": "0..9"}, None, "nobody's name before it"),
        ({"skill": "1,two"}, None, "whole number"),
    ],
)
def test_what_cannot_be_played_is_refused_before_any_fight(tmp_path, vary, where, message):
    encounter = blows(tmp_path, {"Ann": {}}, {"Bo": {}})
    with pytest.raises(tablelaw.TablelawError, match=message):
        encounter.builds("Ann", vary=vary, where=where)


def test_a_stop_before_every_pair_has_fought_ranks_nobody(tmp_path):
    stop = threading.Event()
    encounter = blows(tmp_path, {"Ann": {}}, {"Bo": {}})
    vary = {"skill": "0..40", "armor": "0..40"}
    found = encounter.builds("Ann", vary=vary, stop=stop, progress=lambda *_: stop.set())
    assert (found.ranking, found.cut_short) == ((), "stopped")
