"""The rules in plain sentences."""

import re
from pathlib import Path

import pytest

import tablelaw
from tablelaw.shipped_files import RULESETS as RULESETS_FOLDER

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


def test_a_ruleset_may_lean_on_what_only_its_house_rule_declares(tmp_path):
    shipped = (RULESETS_FOLDER / "d20/ruleset.yaml").read_text("utf-8")
    leaning = shipped.replace("\nformulas:\n", "\nformulas:\n  twice_lucky: 2 * luck\n")
    (tmp_path / "leaning.yaml").write_text(leaning, "utf-8")
    step = "{after: attack, steps: [add: {target.damage_taken: luck}]}"
    rule = f"format: 1\nhouse_rule: luck\nfor: d20\nformulas: {{luck: 3}}\nchanges: [{step}]\n"
    (tmp_path / "luck.yaml").write_text(rule.replace("luck: 3", "luck: 3, out: out or luck < 0"))
    rules = tablelaw.Rules(tmp_path / "leaning.yaml", house_rules=[tmp_path / "luck.yaml"])
    assert "Luck = 3" in rules.for_players()


def test_the_settings_in_force_are_filled_in():
    values = {"surprise_seconds": 3.5, "ends_when": "first_falls"}
    page = tablelaw.Rules("larp", values=values).for_players()
    assert "less than 3.5 seconds to react" in page
    assert "ally's out = yes for some ally on" in page
    assert "every ally" not in page


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("hp - (attack_bonus + 1) * 2", "HP − (attack bonus + 1) × 2."),
        ("max(0, round_up(hp / 2))", "(HP ÷ 2, rounded up), at least 0."),
        ("2 * remainder(hp + 1, 3)", "2 × ((HP + 1) ÷ 3, keeping only the remainder)."),
        ("not (out or hp < 3)", "yes if not (out = yes or HP \\< 3); otherwise no."),
        ("min(hp + attack_bonus, 1)", "HP + attack bonus, at most 1."),
        ("hp + min(attack_bonus, 1)", "HP + (attack bonus, at most 1)."),
        ("if fumble_up_to > 1 then hp else critical_from", "20."),
        (
            "count(pal in self.side where pal.hp > 9)",
            "1 for each pal on side where pal's HP \\> 9.",
        ),
        (
            "not any(pal.out for pal in self.allies)",
            "yes if not (pal's out = yes for some pal among the character's allies); otherwise no.",
        ),
    ],
)
def test_a_formula_reads_as_a_rulebook_prints_it(rules_with, formula, words):
    assert f"- **Luck.** Luck = {words} **House rule" in rules_with(f"formulas:\n  luck: {formula}")


def test_a_sentence_goes_when_a_house_rule_replaces_what_it_tells_of(rules_with):
    page = rules_with("changes: [{replace: damage_roll, with: [{set: {damage: 4}}]}]")
    assert "roll your weapon's dice" not in page
    assert "Instead:\n    - Damage = 4." in page
    page = rules_with("formulas: {melee_damage: 2}", "larp")
    assert "- **Melee damage.** Melee damage = 2. **House rule: my rule.**" in page


def test_hiding_a_step_never_hides_what_a_house_rule_does_to_it(rules_with):
    assert "Wound" not in rules_with("")
    page = rules_with("changes: [{after: announce, steps: [{do: wound, with: {amount: 1}}]}]")
    assert "After “announce”:\n  - Do “wound”, with “amount” set to 1." in page
    assert "## Wound" in page


def test_a_replacement_that_has_a_condition_keeps_it(rules_with):
    rule = "changes: [{replace: damage_roll, when: critical, with: [{set: {damage: 9}}]}]"
    page = rules_with(rule)
    assert "roll your weapon's dice" in page
    assert "If critical = yes:\n    - **House rule: my rule.** Instead:" in page


@pytest.mark.parametrize(
    ("rewritten", "under", "name"),
    [
        ("side_celerity: celerity", "more Celerity in all goes first.\n    -", "side celerity"),
        ("defense_against(attacker): 0", "passes them over.\n  -", "defense against"),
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
    assert "house rule: Out = yes if out before this rule = yes or HP \\> 99; otherwise no." in page


def test_a_removed_step_is_not_explained(rules_with):
    page = rules_with("changes: [remove: surprise]", "larp")
    assert "- **Surprise.** **House rule: my rule.** Skip this.\n" in page


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("{if: hit, then: [add: {damage: -1}]}", "If hit = yes:\n      - Take 1 off damage."),
        (
            "{if: actor.wounds > 2, then: [stop]}",
            "If actor's wounds \\> 2:",
        ),
        ("{if: not actor.brave, then: [stop]}", "If actor's brave = no:"),
        ("{roll: luck, dice: 2, sides: 6}", "Make the luck roll with 2 dice of 6 sides."),
        ("{roll: luck, die: omen, dice: actor.hp}", "with actor's HP dice (omen)."),
        (
            "{roll: luck, die: omen}, set: {damage: 'showing(luck, skull)'}",
            "Damage = number of skull symbols in the luck roll.",
        ),
        (
            "{choose: force, default: 1, min: 0, ask: 'Now?'}",
            "Actor chooses “force”, at least 0",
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


def test_every_term_of_the_arithmetic_is_defined(rules_with):
    rule = "changes: [{replace: knockback, with: [{set: {knockback: 'max(0, base_dice - 2)'}}]}]"
    page = rules_with(rule, "scion")
    assert "Knockback = base dice − 2, at least 0." in page
    assert "- **Base dice.** Damage dice before extra successes. It starts as" in page
    assert "- **Knockback.** Yards." in page


def test_only_what_is_in_force_is_shown():
    whole, diceless = (
        tablelaw.Rules("scion", house_rules=rules).for_players()
        for rules in ([], ["knockback-diceless"])
    )
    for term in ("Knockback threshold.", "Knockdown pool."):
        assert (term in whole, term in diceless) == (True, False)


def test_a_hook_on_a_die_is_told_once(rules_with):
    page = rules_with("changes: [{before_roll: d10, steps: [{add: {dice: 1}}]}]", "scion")
    assert page.count("Add 1 to dice.") == 1


def test_every_shipped_rule_has_its_own_wording(tmp_path):
    workspace = tablelaw.Workspace(tmp_path)
    rules = (workspace.copy_of_shipped(each.file) for each in workspace.available("house_rule"))
    assert [rule.file for rule in rules if workspace.has_no_wording(rule)] == []


def test_a_power_does_not_take_the_place_of_a_step_of_its_name(rules_with):
    page = rules_with(
        "powers: {sting: {about: Some power., adds: {hp: 1}}}\n"
        "changes: [{after: attack, steps: [{step: sting, steps: [add: {damage: 7}]}]}]"
    )
    assert "Add 7 to damage" in page


def test_a_die_brings_in_only_the_table_that_scores_it(rules_with):
    page = rules_with(
        "tables: {scoring: {rows: {1: 0, 20: 1}}, idle: {rows: {1: 0}}}\n"
        "dice: {d20: {sides: 30, score: scoring(face)}}"
    )
    assert ("Scoring" in page, "Idle" in page) == (True, False)
