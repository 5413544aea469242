"""A bar marks the cursor."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from click.testing import CliRunner

from tablelaw import Draft
from tablelaw.cli import main
from tablelaw.shipped_files import RULESETS

RULE = "format: 1\nhouse_rule: a\nfor: scion\n"
STEPS = f"{RULE}changes:\n  - after: roll_damage\n    steps:\n      - let: {{mine: 1}}\n      "
PARTY = "ruleset: scion\nsides:\n  a:\n    - name: Ida\n"


@pytest.fixture
def offered(workspace):
    def at_the_bar(text):
        draft = Draft("house-rules/a.yaml", text.replace("|", ""))
        return {it.name: it for it in workspace.completions(draft, text.index("|"))}

    return at_the_bar


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        (f"{RULE}|", "changes settings", "for steps"),
        (f"{RULE}changes:\n  - |", "after replace", "steps say"),
        (f"{RULE}changes:\n  - after: |", "roll_damage turn", "strength"),
        (f"{RULE}changes:\n  - after: attack\n    |", "steps when", "with before"),
        (f"{RULE}settings:\n  |", "longest_wait", "strength"),
        (f"{RULE}formulas:\n  dodge_dv: |", "dexterity max", "actor damage"),
        (f"{RULE}examples:\n  - name: a\n    expect: {{|", "hit damage", "strength"),
        (f"{STEPS}- |", "if say roll stop", "after"),
        (f"{STEPS}- if: |", "mine damage actor.strength epic max", "strength"),
        (f"{STEPS}- if: max(0, target.|", "strength dodge_dv prone", "damage mine"),
        (f"{STEPS}- if: actor.weapon.|", "accuracy", "strength"),
        (f"{STEPS}- if: rolled(|", "attack damage", "join_battle"),
        (f"{STEPS}- if: any(foe.| for foe in actor.enemies)", "prone", "mine"),
        (f"{STEPS}- let: {{x: if hit then |}}\n      - let: {{later: 1}}", "mine", "later x"),
        (f"{STEPS}- add: {{target.ne|}}", "next_tick", "prone_never strength"),
        (f"{STEPS}- add: {{|}}", "mine target.next_tick", "longest_wait target.strength"),
        (f"{RULE}formulas:\n  edge(foe, by): by + |", "foe by strength", "damage"),
        (f"{RULE}formulas:\n  edge(foe): foe.|", "strength", "foe"),
        (f"{STEPS}- give: |\nconditions: {{dazed: {{}}}}", "dazed", "mine"),
        (f"{PARTY}tactics:\n  |", "everyone a Ida", "strength"),
        (f'{STEPS}- say: "Ouch, {{mi|', "mine", "damage"),
        (f"{STEPS}- if: da|\nbroken: [", "damage", "mine"),
        (f"{PARTY}      |", "count strength", "name dodge_dv"),
        (f"{PARTY}      weapon: |", "xiphos", "strength"),
        (f"{PARTY}house_rules: [|", "counterattack", "cleave"),
    ],
)
def test_what_is_offered_is_what_can_stand_there(offered, text, present, absent):
    names = offered(text).keys()
    assert set(present.split()) <= names
    assert not set(absent.split()) & names


@pytest.mark.parametrize("text", [f"{RULE}summary: A da|", f"{STEPS}# da|", "|", f"a: [\n{RULE}|"])
def test_nothing_is_offered_in_prose_or_in_what_cannot_be_read(offered, text):
    assert offered(text) == {}


def test_a_name_with_hyphens_is_replaced_whole(offered):
    text = f"{RULE}requires: [knockback-d|ice]"
    it, plain = offered(text)["knockback-diceless"], text.replace("|", "")
    assert plain[: it.start] + it.text + plain[it.end :] == f"{RULE}requires: [knockback-diceless]"


def test_a_gms_own_names_come_with_their_own_help(offered, workspace, put):
    game = workspace.starter("ruleset", "mine").text
    put("rulesets/mine.yaml", game.replace("skill: 2", "skill: {default: 2, about: Dice to hit.}"))
    rule = "format: 1\nhouse_rule: a\nfor: mine\nsettings: {luck: {default: 1, about: Fortune.}}\n"
    found = offered(f"{rule}changes:\n  - after: hurt\n    steps:\n      - if: |")
    assert found["actor.skill"].help.startswith("Dice to hit.")
    assert found["luck"].help.startswith("Fortune.")


def test_a_file_that_is_cut_off_anywhere_raises_nothing(workspace):
    text = (RULESETS / "d20/house-rules/cleave.yaml").read_text("utf-8")
    counts = [
        len(workspace.completions(Draft("house-rules/a.yaml", text[:end]), end))
        for end in range(0, len(text), 23)
    ]
    assert any(counts)


def test_a_rule_is_offered_what_its_requirements_require(offered, put):
    put("house-rules/c.yaml", "format: 1\nhouse_rule: c\nfor: scion\nsettings: {luck: 1}\n")
    put("house-rules/b.yaml", "format: 1\nhouse_rule: b\nfor: scion\nrequires: [c]\n")
    assert "luck" in offered(f"{RULE}requires: [b]\nformulas:\n  dodge_dv: 1 + (|")


def test_the_schemas_of_a_campaign_name_its_steps_and_fields(tmp_path):
    CliRunner().invoke(main, ["init", str(tmp_path), "--for", "d20"], catch_exceptions=False)
    rule, encounter = (
        json.loads(Path(tmp_path, f"schemas/{kind}.schema.json").read_text())
        for kind in ("house-rule", "encounter")
    )
    after = rule["definitions"]["change"]["dependencies"]["after"]["properties"]["after"]
    assert "attack" in after["examples"]
    assert "armor_class" in encounter["definitions"]["character"]["properties"]
    for schema, folder in ((rule, "house-rules"), (encounter, "encounters")):
        validator = jsonschema.Draft7Validator(schema)
        for path in RULESETS.glob(f"*/{folder}/*.yaml"):
            validator.validate(yaml.safe_load(path.read_text("utf-8")))


@pytest.mark.parametrize(
    ("text", "name", "taken"),
    [
        (f"{STEPS}- |", "add", "add:\n          "),
        (f"{STEPS}- |", "if", "if: "),
        (f"{STEPS}- {{|}}", "add", "add: "),
        (f"{STEPS}- if: hit\n        |", "then", "then:\n          - "),
        (f"{RULE.replace('scion', 'd20')}formulas:\n  |", "would_attack", "would_attack(foe): "),
        (f"{RULE}|", "changes", "changes:\n  - "),
    ],
)
def test_a_key_comes_with_the_start_of_what_goes_under_it(offered, text, name, taken):
    assert offered(text)[name].text == taken
