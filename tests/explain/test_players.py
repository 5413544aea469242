"""The rules in plain sentences."""

import re
from pathlib import Path

import pytest

import tablelaw

HOUSE_RULES = [it for it in tablelaw.available() if it.kind == "house_rule"]
RULESETS = [it.name for it in tablelaw.available() if it.kind == "ruleset"]
CODE = re.compile(r"[_`{}]|\w\.[a-z]|[=!<>]=|\w\(")


@pytest.fixture
def rules_with(tmp_path):
    def in_words(rule, ruleset="d20", **values):
        path = Path(tmp_path, "mine.yaml")
        path.write_text(f"format: 1\nhouse_rule: my-rule\nfor: {ruleset}\n{rule}", "utf-8")
        return tablelaw.Rules(ruleset, house_rules=[path], values=values).for_players()

    return in_words


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_shipped_ruleset_has_no_identifier_and_no_formula(ruleset):
    assert not CODE.findall(tablelaw.Rules(ruleset).for_players())


@pytest.mark.parametrize("rule", HOUSE_RULES, ids=lambda it: it.name)
def test_every_shipped_house_rule_is_marked_where_it_applies(rule):
    page = tablelaw.Rules(rule.ruleset, house_rules=[rule.name]).for_players()
    assert f"**House rule: {rule.name.replace('-', ' ')}.**" in page
    assert not CODE.findall(page)


def test_the_settings_in_force_are_filled_in():
    values = {"surprise_seconds": 3.5, "ends_when": "first_falls"}
    page = tablelaw.Rules("larp", values=values).for_players()
    assert "less than 3.5 seconds to react" in page
    assert "The character's side is beaten if some ally on their side is out." in page
    assert "every ally" not in page


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("hp - (attack_bonus + 1) * 2", "Their HP minus ((their attack bonus plus 1) times 2)."),
        ("max(0, round_up(hp / 2))", "(Their HP divided by 2, rounded up), but at least 0."),
        ("not (out or hp < 3)", "Yes if the character is not out and their HP is at least 3."),
        ("if fumble_up_to > 1 then hp else critical_from", "20."),
        (
            "count(pal in self.side where pal.hp > 9)",
            "1 for each pal on their side whose HP is more than 9.",
        ),
        (
            "not any(pal.out for pal in self.allies)",
            "Yes if no pal among the character's allies is out.",
        ),
    ],
)
def test_a_formula_reads_as_words(rules_with, formula, words):
    assert f"- **Luck.** {words} **House rule" in rules_with(f"formulas:\n  luck: {formula}")


def test_a_sentence_goes_when_a_house_rule_replaces_what_it_tells_of(rules_with):
    page = rules_with("changes: [{replace: damage_roll, with: [{set: {damage: 4}}]}]")
    assert "roll your weapon's dice" not in page
    assert "Instead:\n    - Set the damage to 4." in page
    page = rules_with("formulas: {melee_damage: 2}", "larp")
    assert "- **Melee damage.** 2. **House rule: my rule.**" in page


def test_hiding_a_step_never_hides_what_a_house_rule_does_to_it(rules_with):
    assert "Wound" not in rules_with("")
    page = rules_with("changes: [{after: announce, steps: [{do: wound, with: {amount: 1}}]}]")
    assert "After “announce”:\n  - Do “wound”, with “amount” set to 1." in page
    assert "## Wound" in page


def test_a_replacement_that_has_a_condition_keeps_it(rules_with):
    rule = "changes: [{replace: damage_roll, when: critical, with: [{set: {damage: 9}}]}]"
    page = rules_with(rule)
    assert "roll your weapon's dice" in page
    assert "If it is critical:\n    - **House rule: my rule.** Instead:" in page


@pytest.mark.parametrize(
    ("rewritten", "under", "name"),
    [
        ("side_celerity: celerity", "more Celerity in all goes first.\n    -", "side celerity"),
        ("defense_against(attacker): 0", "other side who is not out.\n  -", "defense against"),
        ("effect_at_range: weapon.at_long", "at the character's range.", "effect at range"),
    ],
)
def test_a_sentence_is_marked_if_a_formula_behind_it_is_rewritten(
    rules_with, rewritten, under, name
):
    page = rules_with(f"formulas:\n  {rewritten}", "larp")
    assert f"{under} **House rule: my rule.** It changes “{name}”" in page


def test_a_formula_that_sentences_call_by_name_is_marked_only_once(rules_with):
    assert rules_with("formulas: {out: hp_left <= 0}", "larp").count("House rule: my rule") == 1


def test_a_formula_that_builds_on_another_refers_back_to_it(rules_with):
    page = rules_with("formulas: {out: out or hp > 99}")
    assert "house rule: The character is out if that is so or their HP is more than 99." in page


def test_a_removed_step_is_not_explained(rules_with):
    page = rules_with("changes: [remove: surprise]", "larp")
    assert "- **Surprise.** **House rule: my rule.** Skip this.\n" in page


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("{if: hit, then: [add: {damage: -1}]}", "If it is a hit, lower the damage by 1."),
        (
            "{if: actor.wounds > 2, then: [stop]}",
            "If the actor's wounds are more than 2, stop here.",
        ),
        ("{if: not actor.brave, then: [stop]}", "If the actor is not marked “brave”, stop here."),
        ("{roll: luck, dice: 2, sides: 6}", "Make the luck roll with 2 dice of 6 sides."),
        ("{roll: luck, die: omen, dice: actor.hp}", "with as many omen dice as the actor's HP."),
        (
            "{roll: luck, die: omen}, set: {damage: 'showing(luck, skull)'}",
            "Set the damage to the number of skull symbols in the luck roll.",
        ),
        (
            "{choose: force, default: 1, min: 0, ask: 'Now?'}",
            "The actor chooses the force, at least 0",
        ),
    ],
)
def test_a_step_reads_as_a_sentence(rules_with, step, words):
    declared = "sheet: {wounds: 0, brave: no}\ndice: {omen: {faces: [blank, [skull, skull]]}}"
    assert words in rules_with(f"{declared}\nchanges: [{{after: damage_roll, steps: [{step}]}}]")


def test_a_sentence_can_fill_in_only_settings(rules_with):
    with pytest.raises(tablelaw.TablelawError, match=r"mine.yaml:4:\d+: .* only settings"):
        rules_with('changes: [{after: announce, in_words: "In {round}.", steps: [stop]}]')


def test_a_hook_on_many_rolls_is_told_once(rules_with):
    rule = "changes: [{before_roll: d20, in_words: Add a die., steps: [{add: {dice: 1}}]}]"
    page = rules_with(rule)
    assert page.count("Add a die.") == 1
    assert "Add a die. It applies to “d20”." in page
