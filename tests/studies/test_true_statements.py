"""Whatever is stated as a fact is held against exact odds, or against a count made here."""

import re

import pytest
import yaml

import tablelaw
from studies.duel_game import RULES, blows, write_blows
from tablelaw.engine.run.answers import Answers
from tablelaw.engine.run.fight import Checkpoint, RunningFight
from tablelaw.engine.run.observer import NullObserver
from tablelaw.engine.run.play import Request
from tablelaw.engine.simulation.options import RunOptions
from tablelaw.engine.simulation.sampled_odds import sampled_odds
from tablelaw.engine.wasm.generator import KeyedDice
from tablelaw.engine.wasm.scenario import Scenario

SPENDS_LEGEND = """
ruleset: scion
house_rules: [legend-spending]
sides:
  heroes:
    - {name: Erika, legend: 4, strength: 5, epic_strength: 3, dexterity: 3, epic_dexterity: 1,
       stamina: 4, epic_stamina: 2, melee: 2, athletics: 3, willpower: 5,
       weapon: {accuracy: 2, damage: 6, damage_type: lethal}}
    - {name: Friend}
  foes:
    - {name: Giant, legend: 4, strength: 8, dexterity: 4, epic_dexterity: 1, stamina: 7,
       epic_stamina: 3, athletics: 3, melee: 4, willpower: 6, weapon: labrys}
"""
AIM = "      - step: aim\n"
TURN = "  turn:\n"


def texts(found, kind):
    return [it.text for it in found.findings if it.kind == kind]


def write_rule(folder, name, changes):
    text = f"format: 1\nhouse_rule: {name}\nfor: blows\nchanges: {changes}"
    (folder / f"{name}.yaml").write_text(text, "utf-8")
    return folder / f"{name}.yaml"


@pytest.fixture
def erika(tmp_path):
    (tmp_path / "erika.yaml").write_text(SPENDS_LEGEND, "utf-8")
    return tablelaw.Encounter(tmp_path / "erika.yaml")


def chance_of_damage(odds):
    return sum(chance for damage, chance in odds.results["damage"].distribution if damage)


# Someone is harmless


def test_what_one_attempt_spends_is_not_missing_from_the_next(erika):
    assert chance_of_damage(erika.odds(actor="Erika")) > 0.3
    assert chance_of_damage(erika.odds(actor="Friend")) == 0
    for seed in range(1, 4):
        (said,) = texts(erika.simulate(100, seed=seed), "harmless")
        assert "attack by Friend never hurts Giant" in said


def test_sampled_actions_each_start_fresh_too(erika):
    prepared, run_options = erika.loaded.prepared, RunOptions(seed=1)
    scenario = Scenario(prepared, move=Request().move(prepared))
    sampled = sampled_odds(scenario, 20_000, run_options, run_options.cancellation()).odds
    assert chance_of_damage(sampled) == pytest.approx(chance_of_damage(erika.odds()), abs=0.015)


@pytest.mark.parametrize(("percent", "least", "most"), [(0, 20, 20), (5, 0, 1), (10, 0, 0)])
def test_almost_never_means_under_one_time_in_twenty(tmp_path, percent, least, most):
    red = {"Ann": {"skill": percent}, "Bo": {"skill": 100}}
    fight = blows(tmp_path, red, {"Cy": {"skill": 50}}, rules=RULES.replace("10}", "100}"))
    assert fight.odds().results["hit"].mean == pytest.approx(percent / 100)
    said = [texts(fight.simulate(5, seed=seed), "harmless") for seed in range(20)]
    assert least <= sum(map(len, said)) <= most


@pytest.mark.parametrize(
    ("place", "steps"),
    [
        (AIM, "      - add: {actor.edge: 2}\n"),
        (TURN, "  setup: [{for_each: who, in: everyone, steps: [set: {who.edge: 9}]}]\n"),
    ],
    ids=["warms up", "is armed by the set-up"],
)
def test_someone_who_is_only_harmless_outside_a_fight_is_not_called_so(tmp_path, place, steps):
    rules = RULES.replace("{hp: 1,", "{edge: 0, hp: 1,").replace(place, steps + place)
    rules = rules.replace("actor.skill +", "actor.skill + actor.edge +")
    red = {"Ann": {"skill": -2}, "Bo": {"skill": 10}}
    fight = blows(tmp_path, red, {"Cy": {}}, rules=rules)
    assert fight.odds().results["hit"].mean == 0
    assert texts(fight.simulate(5, seed=1), "harmless") == []


def test_an_action_that_hurts_later_is_not_called_harmless(tmp_path):
    rules = RULES.replace("{hp: 1,", "{venom: 0, hp: 1,").replace(
        "target.hp: -1", "target.venom: 1"
    )
    rules = rules.replace(
        TURN, TURN + "    - {for_each: who, in: everyone, steps: [add: {who.hp: -who.venom}]}\n"
    )
    red = {"Ann": {"skill": 10}, "Bo": {"skill": 10}}
    fight = blows(tmp_path, red, {"Cy": {"skill": 0}}, rules=rules, settings={"rounds": 2})
    found = fight.simulate(5, seed=1)
    assert (found.out["Cy"].share, texts(found, "harmless")) == (1, [])


# Stalemates


@pytest.mark.parametrize("rolls", [None, {"strike": [1, 1, 1, 1]}])
def test_the_actions_of_a_stalemate_are_those_of_its_replay(tmp_path, rolls):
    tough = {"skill": 2, "hp": 99}
    fight = blows(tmp_path, {"Ann": tough}, {"Cy": tough}, settings={"rounds": 15})
    found = fight.simulate(9, seed=3, rolls=rolls)
    replayed = fight.fight(seed=3, replay=found.notable["typical"].number, rolls=rolls)
    misses = 30 - sum(99 - it["hp"] for it in replayed.state.values())
    assert texts(found, "stalemates") == [
        "Every fight is a stalemate. In a typical one, "
        f"{misses} of 30 actions stop at the step 'aim'."
    ]


def test_nothing_is_said_of_the_part_of_a_stalemate_that_was_not_watched(tmp_path):
    rules = RULES.replace("actor.skill +", "(if round > 1500 then 10 else 0) +")
    tough = {"hp": 9999}
    fight = blows(tmp_path, {"Ann": tough}, {"Cy": tough}, rules=rules, settings={"rounds": 2000})
    (said,) = texts(fight.simulate(2, seed=1), "stalemates")
    assert (
        int(
            re.search(r"first ([\d,]+) actions of a typical one, every action", said)[1].replace(
                ",", ""
            )
        )
        <= 3000
    )


def test_a_finding_about_one_variant_or_value_names_it(tmp_path):
    fight = blows(tmp_path, {"Ann": {"skill": 0}}, {"Cy": {"skill": 0}})
    compared = fight.compare(vary={"Ann.skill": [9, 10]}, fights=50, seed=1)
    assert texts(compared, "stalemates")[0].startswith(
        "In the baseline: Every fight is a stalemate"
    )
    balanced = fight.balance("Ann.skill", "0..10", "red=0%", fights=50, seed=1)
    assert texts(balanced, "stalemates")[0].startswith("With Ann.skill=0: Every fight")


def test_the_share_of_stalemates_in_a_variant_is_the_one_worked_out_by_hand(tmp_path):
    fight = blows(tmp_path, {"Ann": {"skill": 10}}, {"Cy": {"skill": 0}})
    (said,) = texts(fight.compare(vary={"Ann.skill": [2, 4, 8]}, fights=5000, seed=1), "stalemates")
    share = re.match(r"With Ann.skill=2: Most fights are stalemates \((.*?)%\)", said)[1]
    assert float(share) == pytest.approx(80, abs=2)
    assert said.endswith("Most fights are stalemates in 2 variants.")


# Rules that never ran, or changed nothing


class LinesRun(NullObserver):
    def __init__(self):
        self.places = set()

    def starting(self, step, context):
        self.places.add((step.place.source, step.place.line))


@pytest.mark.parametrize("rule", ["counterattack", "legend-spending", "harsh-botches"])
def test_no_step_that_is_said_never_to_have_run_runs_in_a_replay(rule):
    encounter = tablelaw.Encounter("scion/duel", house_rules=[rule], values={"successes_to_hit": 4})
    prepared, seen = encounter.loaded.prepared, LinesRun()
    for number in (1, 2):
        dice = KeyedDice(1, number, prepared.vocabulary.characters)
        fight = RunningFight(Checkpoint.at_start(prepared), dice, Answers(prepared.program), seen)
        while not fight.ending:
            fight.advance()
    (source,) = (it.document.source for it in prepared.program.house_rules)
    lines_run = {line for where, line in seen.places if where is source}
    found = encounter.simulate(2, seed=1)
    assert found.never_ran
    assert not lines_run & {it.line for it in found.never_ran}
    assert bool(texts(found, "never_ran")) == (not lines_run)


def test_a_rule_that_only_changes_how_hurt_the_winner_is_has_changed_a_result(tmp_path):
    fight = blows(tmp_path, {"Ann": {"skill": 10, "hp": 5}}, {"Cy": {}})
    rule = write_rule(tmp_path, "strain", "[{after: aim, steps: [add: {actor.hp: -1}]}]")
    found = fight.compare(rule, fights=20, seed=1)
    left = [it.simulation.characters["Ann"].health_left.mean for it in found.variants]
    assert (left, texts(found, "no_change")) == ([5, 4], [])


def test_a_rule_that_is_reached_at_some_values_is_not_called_unreached(tmp_path):
    fight = blows(tmp_path, {"Ann": {"is_pinned": True}}, {"Cy": {"is_pinned": True}})
    rule = write_rule(tmp_path, "idle", "[{after: aim, steps: [{roll: spare, sides: 6}]}]")
    for values, is_unreached in (([True], True), ([True, False], False)):
        found = fight.compare(rule, vary={"Ann.is_pinned": values}, action="wait", fights=20)
        (said,) = texts(found, "no_change")
        assert ("No fight got as far" in said) == is_unreached


# Thresholds


@pytest.mark.parametrize(
    ("values", "stretches"),
    [
        (
            range(-1, 12),
            "never at -1 to 0, 10.0% to 90.0% of the time at 1 to 9 and every time at 10 to 11",
        ),
        ([12, 10, 0], "every time at 12, 10 and never at 0"),
    ],
)
def test_a_threshold_names_only_values_that_were_tried(tmp_path, values, stretches):
    found = blows(tmp_path, {"Ann": {}}, {"Cy": {}}).compare(vary={"Ann.skill": values}, fights=5)
    assert texts(found, "threshold") == [f"As Ann.skill varies, 'hit' holds {stretches}."]


# Luck is not taken for a difference


def ten_ways(folder, edge):
    """Each fells the foe 3 times in 10 with a die of its own, and the last adds `edge` in 100."""
    rules = yaml.safe_load(RULES)
    for number in range(10):
        chance = 30 + edge * (number == 9)
        fell = {"if": f"rolled(die{number}) <= {chance}", "then": [{"set": {"target.hp": 0}}]}
        rules["actions"][f"way{number}"] = {"steps": [{"roll": f"die{number}", "sides": 100}, fell]}
    for name in ("strike", "wait", "pray", "wriggle"):
        del rules["actions"][name]
    rules["formulas"]["usual_action"] = "way0"
    return blows(folder, {"Ann": {}}, {"Cy": {}}, rules=yaml.safe_dump(rules, sort_keys=False))


def test_of_ten_equal_options_one_is_starred_one_time_in_twenty_at_most(tmp_path):
    fight = ten_ways(tmp_path, edge=0)
    runs = [fight.advise(fights=400, seed=seed, jobs=1).options for seed in range(200)]
    assert len(runs[0]) == 10
    assert sum(not all(it.is_as_good for it in options) for options in runs) <= 14


def test_an_option_that_is_better_by_four_points_stands_out(tmp_path):
    best, *others = ten_ways(tmp_path, edge=4).advise(seed=1).options
    assert best.action == "way9"
    assert not any(it.is_as_good for it in others)


def test_of_rules_that_only_throw_other_dice_none_is_said_to_change_the_fight(tmp_path):
    steps = "[{{roll: d{0}, sides: 10}}, set: {{hit: rolled(d{0}) <= 5}}]"
    rules = [
        write_rule(tmp_path, f"same{it}", f"[{{after: aim, steps: {steps.format(it)}}}]")
        for it in range(5)
    ]
    fight = blows(tmp_path, {"Ann": {}}, {"Cy": {}})
    answers = [fight.compare(*rules, fights=300, seed=seed, jobs=1).answer for seed in range(40)]
    assert sum(not it.startswith("No variant") for it in answers) <= 3


def test_a_real_change_is_given_with_the_shares_worked_out_by_hand(tmp_path):
    fight = blows(tmp_path, {"Ann": {}}, {"Cy": {}})
    rule = write_rule(tmp_path, "keen", "[{after: aim, steps: [set: {hit: margin >= -1}]}]")
    answers = (
        fight.compare(rule, fights=5000, seed=1).answer,
        fight.compare(vary={"Ann.skill": [5, 6]}, fights=5000, seed=1).answer,
    )
    for answer in answers:
        assert "he share won by red" in answer
        assert list(map(float, re.findall(r"([\d.]+)%", answer))) == pytest.approx([50, 60], abs=2)


def test_a_goal_is_only_out_of_reach_of_what_was_tried(tmp_path):
    rules = RULES.replace("cover: armor", "cover: if armor == 777 then 0 else 10")
    fight = blows(tmp_path, {"Ann": {}}, {"Cy": {}}, rules=rules)
    found = fight.balance("Cy.armor", "0..1000", "red=50%", fights=200, seed=1)
    assert "out of reach of the values tried" in found.answer
    assert found.remarks[0].startswith("Among the values tried")


def test_the_likeliest_endings_are_those_worked_out_by_hand(tmp_path):
    answer = blows(tmp_path, {"Ann": {"skill": 2}}, {"Cy": {"skill": 7}}).simulate(seed=1).answer
    shares = re.match(r"(.*)% of fights end in victory for blue and (.*)% in a stalemate", answer)
    assert list(map(float, shares.groups())) == pytest.approx([56, 24], abs=1.5)


# The range under other tactics


def test_the_range_covers_the_figure_that_moves_most(tmp_path, run, run_json):
    # Cy fells one of the three: Ann every time as it stands, and a third of the time by lot.
    by_lot = "{target: first(foe in actor.enemies where not foe.out), ties: random}"
    red = {"Ann": {"skill": 0}, "Bo": {"skill": 0}, "Di": {"skill": 0}}
    write_blows(tmp_path, red, {"Cy": {"skill": 10}}, rules=f"{RULES}tactics: {{any: {by_lot}}}")
    found = run_json("simulate fight.yaml --seed 1")
    assert found["wins_under_other_tactics"]["red"] == {"low": 0, "high": 0}
    low = pytest.approx(1 / 3, abs=0.05)
    assert found["moves_most"] == {"section": "out", "name": "Ann", "low": low, "high": 1}
    assert re.search(
        r"Ann out +100% +3\d% +3\d% to 100%", run("simulate fight.yaml --seed 1").stdout
    )
