"""Files written for the release still pass, and the names that they use still exist."""

import shutil
from pathlib import Path

import pytest
import yaml

import tablelaw
from released.v1.test_files import (
    AN_ENCOUNTER,
    assert_passes,
    changes_that_use,
    formulas_that_use,
    saying,
)
from released.v1_1.driving import HERE, recorded

RULESETS = recorded("rulesets")
HOUSE_RULES = recorded("house-rules")
REQUIRES = {"ranged-weapons": ["distance"]}


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_kept_ruleset_passes_with_its_rules_and_encounters(ruleset, on_kept_rulesets):
    assert_passes(f"rulesets/{ruleset}")


@pytest.mark.parametrize("ruleset", RULESETS)
def test_kept_rules_and_encounters_pass_on_the_shipped_ruleset(ruleset, tmp_path, monkeypatch):
    for folder in ("house-rules", "encounters"):
        shutil.copytree(HERE / "rulesets" / ruleset / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    assert_passes("house-rules", "encounters")


def test_a_gms_own_files_pass_on_the_shipped_rulesets(on_shipped_rulesets):
    assert_passes("house-rules", "encounters", "rulesets")


def test_a_rule_can_withdraw_a_result_and_refuse_a_character(on_shipped_rulesets):
    duel = tablelaw.Encounter("scion/duel", house_rules=["all-in"])
    assert duel.actions[0] == "double_attack"
    assert "knockback" not in duel.resolve("attack", seed=1).results
    with pytest.raises(tablelaw.TablelawError, match="Wolf is too frail"):
        tablelaw.Encounter("grove", values={"Wolf.hp": 1})


def open_with_a_rule_that_uses(names, ruleset, rules=()):
    """A formula is used by building on it, which works whatever values it takes."""
    steps = saying(formulas_that_use({**names, "formulas": []}))
    steps += [{"roll": "every_die", "die": die, "sides": 10} for die in names.get("dice", ())]
    main_action = next(iter(RULESETS[ruleset]["actions"]))
    rule = {
        "format": 1,
        "house_rule": "every-name",
        "for": ruleset,
        "requires": list(rules),
        "formulas": {name: name for name in names.get("formulas", ())},
        "changes": [*changes_that_use(names), {"before": main_action, "steps": steps}],
    }
    rule["changes"] += [
        {"after_roll": name, "steps": saying([])} for name in names.get("rolls", ())
    ]
    Path("every-name.yaml").write_text(yaml.safe_dump(rule), "utf-8")
    return tablelaw.Encounter(AN_ENCOUNTER[ruleset], house_rules=[*rules, "every-name.yaml"])


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_shipped_ruleset_keeps_its_names(ruleset, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    encounter = open_with_a_rule_that_uses(RULESETS[ruleset], ruleset)
    assert set(RULESETS[ruleset]["tactics"]) <= set(encounter.named_tactics)


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_a_shipped_house_rule_keeps_its_names(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ruleset, rule = name.split("/")
    # These are what an encounter, a command or another rule names.
    kept = ("settings", "scene", "sheet", "entries", "steps", "rolls", "actions")
    names = {key: value for key, value in HOUSE_RULES[name].items() if key in kept}
    encounter = open_with_a_rule_that_uses(names, ruleset, [*REQUIRES.get(rule, ()), rule])
    if choices := HOUSE_RULES[name].get("choices"):
        encounter.resolve(choices=dict.fromkeys(choices, "no"), seed=1)


@pytest.mark.parametrize("section", ["steps", "rolls", "settings", "formulas", "dice"])
def test_a_lost_name_would_be_noticed(section, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(tablelaw.TablelawError, match="no_such_name"):
        open_with_a_rule_that_uses({section: ["no_such_name"]}, "d20")
