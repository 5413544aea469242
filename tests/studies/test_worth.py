"""What a point buys, in a game whose answers are known by hand.

Ann wins if her blow lands: a chance of her skill in 10. Her armor does nothing for that.
"""

import csv

import pytest

import tablelaw
from studies.duel_game import RULES, blows, write_blows

DOUBLE_SKILL = """
format: 1
house_rule: keen
for: blows
settings: {edge: 2}
sheet: {luck: 0}
powers:
  focus: {adds: {skill: 3}}
changes:
  - after: aim
    steps: [set: {hit: rolled(strike) <= edge * actor.skill}]
"""


def changes(found):
    return {trait["name"]: trait["change"] for trait in found["traits"]}


def test_a_point_of_skill_is_one_chance_in_ten(tmp_path, run_json):
    write_blows(tmp_path, {"Ann": {"skill": 3}}, {"Bo": {}})
    found = run_json("worth fight.yaml --for Ann --seed 1 --fights 20000")
    assert changes(found) == {"skill": pytest.approx(0.1, abs=0.01), "armor": 0, "can_pray": 0}
    skill, armor, _ = found["traits"]
    assert skill["low"] + skill["high"] == pytest.approx(2 * skill["change"])
    # Paired, only the fights that the point turns count: 1.96 * sqrt(0.1 * 0.9 / 20,000).
    assert skill["high"] - skill["change"] == pytest.approx(0.0042, abs=0.0003)
    assert (skill["exceeds_noise"], armor["exceeds_noise"]) == (True, False)


def test_for_a_side_each_of_them_gains_it(tmp_path):
    # Blue wins if Ann misses (1/2), and then either of them hits: 1 - 0.8 * 0.6 as it stands.
    encounter = blows(tmp_path, {"Ann": {}}, {"Bo": {"skill": 2}, "Cy": {"skill": 4}})
    found = encounter.worth("blue", seed=1)
    worth = {trait.name: trait.change.value for trait in found.traits}
    # If Ann fells Bo, Cy still strikes. Armor makes that 0.4 of the fights and not 0.5.
    assert found.wins.share == pytest.approx(0.5 * 0.52 + 0.5 * 0.4, abs=0.01)
    assert worth["skill"] == pytest.approx(0.5 * (0.65 - 0.52) + 0.5 * 0.1, abs=0.005)
    assert worth["armor"] == pytest.approx(0.1 * (0.52 - 0.4), abs=0.005)


def test_a_house_rule_is_shown_before_and_after_with_its_own_powers(tmp_path, run_json):
    write_blows(tmp_path, {"Ann": {"skill": 1}}, {"Bo": {}})
    (tmp_path / "keen.yaml").write_text(DOUBLE_SKILL)
    found = run_json(
        "worth fight.yaml --for red --with keen.yaml --set edge=2 --seed 1 --csv w.csv"
    )
    focus, skill, *_ = found["traits"]
    assert (focus["name"], focus["change"]) == ("focus", pytest.approx(0.6, abs=0.01))
    assert "before" not in focus
    assert [skill["before"]["change"], skill["change"]] == pytest.approx([0.1, 0.2], abs=0.01)
    rows = list(csv.DictReader((tmp_path / "w.csv").read_text().splitlines()))
    assert [row["name"] for row in rows] == list(changes(found))
    assert float(rows[1]["change_before"]) == skill["before"]["change"]


def test_a_trait_at_its_most_is_not_raised(tmp_path):
    rules = RULES.replace("skill: 5,", "skill: {default: 5, max: 5},")
    found = blows(tmp_path, {"Ann": {}}, {"Bo": {}}, rules=rules).worth("Ann", fights=100)
    assert "skill" not in [trait.name for trait in found.traits]
    assert found.remarks == ("Not tried, as there is no more to gain: skill.",)
    assert found.answer.startswith("No one thing clearly helps Ann")


def test_over_an_evening_a_point_counts_in_each_fight(tmp_path):
    first = write_blows(tmp_path, {"Ann": {}}, {"Bo": {}}, "first")
    second = write_blows(tmp_path, {"Anyone": {}}, {"Cy": {}}, "second")
    best = tablelaw.Encounter(first, then=[second]).worth("Ann", seed=1).traits[0]
    assert (best.name, best.change.value) == ("skill", pytest.approx(0.36 - 0.25, abs=0.01))


@pytest.mark.parametrize(
    ("who", "message"), [("everyone", "Name one character, one group or one side"), ("An", "Ann")]
)
def test_it_is_for_one_side(tmp_path, run, who, message):
    write_blows(tmp_path, {"Ann": {}}, {"Bo": {}})
    result = run(f"worth fight.yaml --for {who}")
    assert result.exit_code == 1
    assert message in result.stderr
    assert "--for" in result.stderr
