"""What a run says about its own causes, and about the tactics behind it."""

import pickle

import pytest

import tablelaw
from studies.duel_game import blows, write_blows


def steps_blamed(found):
    return [(it.kind, it.step) for it in found.findings]


@pytest.mark.parametrize(
    ("values", "step"),
    [
        ({"everyone.epic_dexterity": 6}, "automatic_miss"),
        ({"everyone.hardness": 99}, "hardness"),
        ({"everyone.armor_bashing+everyone.armor_lethal": 99}, "apply_soak"),
        ({"successes_to_hit": 99}, "hit_or_miss"),
    ],
)
def test_stalemates_are_traced_to_the_step_that_causes_them(values, step):
    found = tablelaw.Encounter("scion/duel", values=values).simulate(20, seed=1)
    assert steps_blamed(found) == [("stalemates", step)]
    assert f"'{step}'" in found.findings[0].text


def test_a_power_that_nobody_has_is_not_blamed():
    values = {"everyone.hardness": 99}
    duel = tablelaw.Encounter("scion/duel", house_rules=["knacks"], values=values)
    assert steps_blamed(duel.simulate(20, seed=1))[0] == ("stalemates", "hardness")


def test_a_stalemate_without_dice_is_traced_too():
    found = tablelaw.Encounter("larp/ambush", values={"everyone.defense": 50}).simulate()
    assert steps_blamed(found) == [("stalemates", "divide_damage")]


def test_a_time_limit_is_not_blamed_on_a_step(tmp_path):
    strong = {"skill": 10, "hp": 9}
    (finding,) = blows(tmp_path, {"Ann": strong}, {"Cy": strong}).simulate(20).findings
    assert finding.text == "Every fight is a stalemate. A typical one is called off at round 1."


def test_someone_who_cannot_hurt_another_is_named(tmp_path):
    red, blue = {"Ann": {"skill": 3}, "Bo": {"skill": 13}}, {"Cy": {"armor": 3}}
    (finding,) = blows(tmp_path, red, blue).simulate(20, seed=1).findings
    assert "strike by Ann almost never hurts Cy" in finding.text
    assert finding.step == "aim"


def test_an_ordinary_fight_has_no_findings():
    assert tablelaw.Encounter("scion/duel").simulate(200, seed=1).findings == ()


def test_someone_who_must_first_close_in_is_not_called_harmless():
    found = tablelaw.Encounter("scion/band").simulate(20, seed=1)
    assert not any("attack by Ava" in it.text for it in found.findings)


def test_a_rule_that_never_runs_or_changes_nothing_is_named(tmp_path):
    path = write_blows(tmp_path, {"Ann": {"skill": 0}}, {"Cy": {"skill": 10}})
    for name, step in (("unreached", "pray"), ("idle", "aim")):
        changes = f"[{{after: {step}, steps: [{{roll: spare, sides: 6}}]}}]"
        text = f"format: 1\nhouse_rule: {name}\nfor: blows\nchanges: {changes}"
        (tmp_path / f"{name}.yaml").write_text(text, "utf-8")
    found = tablelaw.Encounter(path, house_rules=[tmp_path / "unreached.yaml"]).simulate(20)
    assert [it.kind for it in found.findings if "unreached" in it.text] == ["never_ran"]
    compared = tablelaw.Encounter(path).compare(tmp_path / "idle.yaml", fights=20)
    assert [it.kind for it in compared.findings if "idle.yaml" in it.text] == ["no_change"]


@pytest.mark.parametrize(("given", "how"), [("hit", "every time"), (None, "as often as 'hit'")])
def test_the_tier_at_which_diceless_knockback_stops_flooring_is_found(given, how):
    # A force of 11 less her Strength of 3 and the tier must exceed her Dexterity of 4 and the tier.
    vary = {"Ava.epic_strength+Ava.epic_dexterity": range(1, 5)}
    duel = tablelaw.Encounter("scion/duel")
    found = duel.compare("knockback-diceless", vary=vary, actor="Brute", given=given, fights=9)
    (said,) = (it.text for it in found.findings if "knockback-diceless" in it.text)
    assert f"'knocked down' holds {how} at 1 and never at 2 to 4." in said


def test_unnamed_targeting_gives_the_range_under_the_other_tactics(run, run_json):
    found = run_json("simulate scion/skirmish --fights 300 --seed 1")
    assert found["tactics"] == {"everyone": ["first_target"]}
    shares = {
        name: run_json(f"simulate scion/skirmish --fights 300 --seed 1 --tactic everyone={name}")
        for name in ("random_target", "weakest_target", "spread_out")
    }
    heroes = [it["wins"]["heroes"]["share"] for it in shares.values()]
    assert found["wins_under_other_tactics"]["heroes"] == {"low": min(heroes), "high": max(heroes)}
    assert shares["spread_out"]["tactics"] == {"everyone": ["spread_out"]}
    assert not shares["spread_out"]["other_tactics"]
    assert "Tactics: first_target for everyone." in run("compare scion/duel --fights 9").stdout


@pytest.mark.parametrize(
    "change",
    [
        "formulas: {usual_target: with_lowest(foe.hp for foe in self.enemies where not foe.out)}",
        "tactics: {first_target: {ties: random}}",
    ],
)
def test_no_tactic_is_named_once_a_rule_changes_whom_fighters_pick(tmp_path, change):
    rule = tmp_path / "bullies.yaml"
    rule.write_text(f"format: 1\nhouse_rule: bullies\nfor: d20\n{change}", "utf-8")
    found = tablelaw.Encounter("d20/horde", house_rules=[rule]).simulate(9)
    assert not found.tactics
    assert "first_target" in found.other_tactics


def test_only_a_choice_of_enemies_calls_for_a_range():
    assert not tablelaw.Encounter("scion/duel").simulate(9).other_tactics
    aiming = tablelaw.Encounter("scion/skirmish", tactics={"Ava": "aim_first"}).simulate(9)
    assert aiming.tactics == {"everyone": ("first_target",), "Ava": ("aim_first",)}
    assert len(aiming.other_tactics) == 3


def test_a_simulation_keeps_its_findings_in_another_process(tmp_path):
    found = blows(tmp_path, {"Ann": {"skill": 0}}, {"Cy": {"skill": 0}}).simulate(9)
    assert steps_blamed(pickle.loads(pickle.dumps(found))) == [("stalemates", "aim")]
