"""An example that passes alone and fails beside another rule."""

import pytest
from click.testing import CliRunner

import tablelaw
from tablelaw.cli import main

GRACE = """
format: 1
house_rule: grace
for: scion
changes:
  - after: knockback
    steps: [{set: {knocked_down: no}}]
examples:
  - name: Nobody falls
    actor: {melee: 5, strength: 5, weapon: labrys}
    rolls: {attack: 9, damage: 6, knockdown: 0}
    expect: {knocked_down: no}
"""
FALLS = """
format: 1
house_rule: hard-falls
for: scion
changes:
  - after: knockback
    steps: [{set: {knocked_down: yes}}]
"""


@pytest.fixture
def warnings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house-rules").mkdir()

    def of(rules, falls="", encounter=""):
        (tmp_path / "house-rules/grace.yaml").write_text(GRACE)
        (tmp_path / "house-rules/hard-falls.yaml").write_text(FALLS + falls)
        sides = "sides: {a: [name: Al], b: [name: Bo]}"
        text = f"ruleset: scion\nhouse_rules: [{rules}]\n{sides}\n{encounter}"
        (tmp_path / "night.yaml").write_text(text)
        checked = tablelaw.check(".")
        assert all(file.is_ok for file in checked)
        return [fault.message for file in checked for fault in file.faults]

    return of


def test_it_names_the_rule_that_changed_it(warnings):
    (warning,) = warnings("no-hardness, grace, hard-falls, extra-health")
    assert warning.startswith("'hard-falls' changes what 'grace' does. The example 'Nobody falls'")


def test_in_the_other_order_nothing_is_broken(warnings):
    assert warnings("hard-falls, grace") == []


@pytest.mark.parametrize(
    "mark", [{"falls": "overrides: [grace]"}, {"encounter": "meant: {hard-falls: [grace]}"}]
)
def test_it_can_be_marked_as_meant(warnings, mark):
    assert warnings("grace, hard-falls", **mark) == []


def test_with_other_rules_that_no_encounter_lists(warnings):
    warnings("grace")
    printed = CliRunner().invoke(main, "check . --with hard-falls --with cleave").output
    assert printed.count("'hard-falls' changes what 'grace' does.") == 1


def test_an_encounter_is_tried_with_them_too(warnings):
    warnings("grace")
    (checked,) = tablelaw.check("night.yaml", house_rules=["hard-falls", "cleave"])
    (warning,) = checked.faults
    assert warning.message.startswith("'hard-falls' changes what 'grace' does.")
    (checked,) = tablelaw.check("night.yaml", house_rules=["hard-fells"])
    assert not checked.is_ok


SURE_FOOTED = "powers: {untouchable_opponent: {adds: {dodge_dv: 1}}}\n"


@pytest.mark.parametrize("step", [1, -1])
def test_two_powers_of_one_name_do_not_blend_unseen(step):
    def blends(falls):
        rules = ["knacks", tablelaw.Draft("hard-falls.yaml", FALLS + falls)][::step]
        return [warning.message for warning in tablelaw.Rules("scion", house_rules=rules).warnings]

    (warning,) = blends(SURE_FOOTED)
    assert warning.startswith("'knacks' has a power called 'untouchable_opponent' too")
    assert warning.endswith("add 'overrides: [knacks]' to hard-falls.")
    assert blends(f"{SURE_FOOTED}overrides: [knacks]") == []
    assert blends("powers: {untouchable_opponent: {listed_under: knacks}}") == []


def test_two_options_of_one_name_do_not_blend_unseen():
    def warnings(option, more=""):
        own = tablelaw.Draft("hard-falls.yaml", f"{FALLS}{more}actions: {{attack: {option}}}")
        rules = tablelaw.Rules("scion", house_rules=["legend-spending", own])
        return [warning.message for warning in rules.warnings]

    (warning,) = warnings("{options: {stunt: 0}}")
    assert warning.startswith("'legend-spending' has an option called 'stunt' too")
    assert warnings("{options: {stunt: {max: 5}}}", "overrides: [legend-spending]\n") == []
    assert warnings("{options: {pulled: yes}}") == []


@pytest.mark.parametrize("rules", [["knacks", "iron-will"], ["iron-will", "knacks"]])
def test_one_rules_sheet_field_can_be_anothers_state(tmp_path, monkeypatch, rules):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house-rules").mkdir()
    rule = "format: 1\nhouse_rule: iron-will\nfor: scion\nsheet: {willpower: 4}\n"
    rule += "formulas: {dodge_dv: 10 + willpower}"
    (tmp_path / "house-rules/iron-will.yaml").write_text(rule)
    (tmp_path / "night.yaml").write_text("ruleset: scion\nsides: {a: [name: Al], b: [name: Bo]}")
    assert tablelaw.Encounter("night.yaml", house_rules=rules).resolve().results["dv"] == 14


ARMOR = "changes: [{before: wound, steps: [subtract: {amount: 3}]}]\n"
BLESSING = "changes: [{before: wound, steps: [subtract: {amount: 1}]}]\n"
BONUS = "changes: [{before: wound, steps: [add: {amount: 2}]}]"
LAST_STAND = """
powers:
  last_stand:
    before: wound
    as: target
    when: amount >= holder.hp_left
    steps: [set: {amount: holder.hp_left - 1}]
"""
ROLLS_A_SIX = """
examples: [{name: A six, rolls: {attack: 15, damage: 6}, expect: {hit: yes}}]
"""


@pytest.fixture
def in_d20(tmp_path):
    def warnings_of(**rules):
        (tmp_path / "house-rules").mkdir()
        for name, text in ((name, text) for name, text in rules.items() if text):
            heading = f"format: 1\nhouse_rule: {name}\nfor: d20\n"
            (tmp_path / f"house-rules/{name}.yaml").write_text(heading + text)
        sides = "sides: {a: [name: Al], b: [name: Bo]}"
        night = tmp_path / "night.yaml"
        night.write_text(f"ruleset: d20\nhouse_rules: [{', '.join(rules)}]\n{sides}")
        return [fault.message for fault in tablelaw.check(night)[0].faults]

    return warnings_of


def test_a_bonus_that_a_later_rule_sets_aside(in_d20):
    flat = "changes: [{before: wound, steps: [set: {amount: 1}]}]"
    (warning,) = in_d20(bonus=BONUS, flat=flat)
    assert warning.startswith("What 'bonus' adds to 'amount' is lost if 'flat' then sets it.")


def test_one_that_goes_by_a_value_before_another_changes_it(in_d20):
    (warning,) = in_d20(stand=LAST_STAND, armor=ARMOR)
    assert warning.startswith("'stand' goes by 'amount' before 'armor' has changed it.")
    assert "add 'comes_after: [armor]' to stand" in warning


@pytest.mark.parametrize(
    "rules",
    [
        {"armor": ARMOR, "stand": LAST_STAND},
        {"bonus": BONUS, "ward": "changes: [{before: wound, steps: [set: {amount: 0}]}]"},
        {"bonus": BONUS, "twice": "changes: [{before: wound, steps: [set: {amount: amount * 2}]}]"},
        {
            "sharp": "changes: [{before: wound, when: from_attack, steps: [add: {amount: 2}]}]",
            "graze": "changes: [{before: wound, when: not from_attack, steps: [set: {amount: 1}]}]",
        },
        {"stand": LAST_STAND + "comes_after: [armor]", "armor": ARMOR},
        {"stand": LAST_STAND + "comes_before: [armor]", "armor": ARMOR},
        {"stand": LAST_STAND, "armor": ARMOR + "comes_after: [stand]"},
        {"blessing": BLESSING, "armor": ARMOR},
    ],
)
def test_an_order_that_is_stated_or_makes_no_difference(in_d20, rules):
    assert in_d20(**rules) == []


def test_dice_that_no_longer_fit_an_example_are_no_clash(in_d20):
    assert in_d20(mine=ROLLS_A_SIX, exploding_weapon_dice="", reroll_low_damage="") == []
