"""Files written for the release still pass, and the names that they use still exist."""

import re
import shutil
from pathlib import Path

import pytest
import yaml

import tablelaw
from released.v1.driving import HERE, recorded

RULESETS, HOUSE_RULES = recorded("rulesets"), recorded("house-rules")
AN_ENCOUNTER = {"scion": "scion/duel", "d20": "d20/duel", "larp": "larp/ambush"}
ANSWERS = {"defense": "dodge", "counterattack": "no", "first_strike": "no"}


def assert_passes(*folders):
    paths = sorted(path for folder in folders for path in Path(folder).rglob("*.yaml"))
    assert paths
    for path, checked in zip(paths, tablelaw.check(*paths), strict=True):
        examples = re.findall(r"^  - name: ", path.read_text("utf-8"), re.M)
        assert checked.is_ok, "\n".join(map(str, checked.faults))
        assert [passed for _, passed in checked.examples] == [True] * len(examples), path


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_kept_ruleset_passes_with_its_rules_and_encounters(ruleset, on_kept_rulesets):
    (found,) = (it for it in tablelaw.available() if (it.kind, it.name) == ("ruleset", ruleset))
    assert found.path.samefile(f"rulesets/{ruleset}/ruleset.yaml")
    assert_passes(f"rulesets/{ruleset}")


@pytest.mark.parametrize("ruleset", RULESETS)
def test_kept_rules_and_encounters_pass_on_the_shipped_ruleset(ruleset, tmp_path, monkeypatch):
    for folder in ("house-rules", "encounters"):
        shutil.copytree(HERE / "rulesets" / ruleset / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    assert_passes("house-rules", "encounters")


def test_a_gms_own_files_pass_on_the_shipped_rulesets(campaign):
    assert_passes("house-rules", "encounters", "rulesets")


def saying(formulas):
    return [{"say": f"It is {{{formula}}}."} for formula in formulas] or [{"say": "Here."}]


def changes_that_use(names):
    """A house rule's changes that hook onto every step, and read every name in reach of it."""
    routines = names.get("actions", {}) | names.get("procedures", {})
    changes = []
    for name, routine in routines.items():
        in_reach = [*routine["options"], *routine["values"], *routine["results"]]
        in_reach += [f"rolled({roll})" for roll in routine["rolls"]]
        changes += [{"after": it, "steps": saying(in_reach)} for it in (name, *routine["steps"])]
    steps = (*names.get("steps", ()), *names.get("fight", ()))
    changes += [{"before": step, "steps": saying([])} for step in steps]
    return changes


def formulas_that_use(names):
    of_the_fight = ("settings", "scene", "fight_state", "words", "entries")
    return [
        *(name for section in of_the_fight for name in names.get(section, ())),
        *(f"actor.{name}" for it in ("sheet", "state", "formulas") for name in names.get(it, ())),
        *(f"{table}({row})" for table, row in names.get("tables", {}).items()),
    ]


def faults_of_a_rule_that_uses(names, ruleset, requires=()):
    main_action = next(iter(RULESETS[ruleset]["actions"]))
    steps = saying(formulas_that_use(names))
    steps += [{"roll": "every_die", "die": die, "sides": 10} for die in names.get("dice", ())]
    rule = {"format": 1, "house_rule": "every-name", "for": ruleset, "requires": list(requires)}
    rule["changes"] = [*changes_that_use(names), {"before": main_action, "steps": steps}]
    Path("every-name.yaml").write_text(yaml.safe_dump(rule), "utf-8")
    try:
        encounter = tablelaw.Encounter(
            AN_ENCOUNTER[ruleset], house_rules=[*requires, "every-name.yaml"]
        )
        encounter.resolve(
            rolls=dict.fromkeys(names.get("rolls", ()), 1),
            choices={name: ANSWERS[name] for name in names.get("choices", ())},
            seed=1,
        )
    except tablelaw.TablelawError as error:
        return [str(fault) for fault in error.faults]
    return []


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_shipped_ruleset_keeps_its_names(ruleset, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert faults_of_a_rule_that_uses(RULESETS[ruleset], ruleset) == []


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_a_shipped_house_rule_keeps_its_names(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ruleset, rule = name.split("/")
    # These are what an encounter, a command or another rule names.
    kept = ("settings", "sheet", "steps", "rolls", "choices", "actions")
    names = {key: value for key, value in HOUSE_RULES[name].items() if key in kept}
    assert faults_of_a_rule_that_uses(names, ruleset, [rule]) == []


@pytest.mark.parametrize("section", ["steps", "rolls", "settings", "sheet", "dice"])
def test_a_lost_name_would_be_noticed(section, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "no_such_name" in "".join(faults_of_a_rule_that_uses({section: ["no_such_name"]}, "d20"))
