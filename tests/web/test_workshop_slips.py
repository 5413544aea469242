"""Places where the workshop could mislead, or lose what was typed."""

import html

import pytest

from tablelaw import Draft
from tablelaw.api.experiment import Experiment

RULE = "format: 1\nhouse_rule: {name}\nfor: d20\nsettings: {{boon: 2}}\n"
FIGHT = "ruleset: d20\n{more}\nsides:\n  Grak's Orcs: [{{name: Al}}]\n  b: [name: Bo]\n"


def posted(client, address, draft, **more):
    reply = client.post(
        f"/workshop/{address}", data={"file": draft.file, "text": draft.text, **more}
    )
    return reply.json or html.unescape(reply.text)


def test_before_comes_before_after_when_the_characters_differ(workspace):
    horde = workspace.copy_of_shipped("d20/encounters/horde.yaml")
    edited = Draft(horde.file, horde.text.replace("Goblin", "Kobold"))
    found = Experiment(workspace, edited, before=horde.text).compare(fights=50, seed=1)
    assert [variant.name for variant in found.variants] == [
        "horde before the edit",
        "horde as edited",
    ]


def test_a_side_with_an_apostrophe_can_be_edited(client):
    draft = Draft("encounters/a.yaml", FIGHT.format(more=""))
    cell = {"do": "set", "side": "Grak's Orcs", "position": 0, "row": "hp", "value": "7"}
    assert "hp: 7" in posted(client, "characters", draft, **cell)["text"]


def test_a_new_rule_cannot_take_a_shipped_name_of_its_ruleset(client):
    assert "taken by the shipped" in client.get("/workshop/new?ruleset=d20&name=Cleave").text
    assert client.get("/workshop/new?ruleset=d20&name=Counterattack").status_code == 200


def test_a_rule_for_one_ruleset_hides_none_of_another(workspace):
    workspace.disk.write("house-rules/counterattack.yaml", RULE.format(name="counterattack"))
    assert "retaliation" in workspace.rules("scion", house_rules=["counterattack"]).handout()
    assert "boon" in workspace.rules("d20", house_rules=["counterattack"]).handout()


@pytest.mark.parametrize(
    ("values", "words"), [("", "Give the values"), ("1-3", "= 3"), ("1 to 3", "= 3")]
)
def test_a_range_as_people_type_it(client, workspace, values, words):
    horde = workspace.copy_of_shipped("d20/encounters/horde.yaml")
    form = {"vary": ".count", "whose": "Barbarian", "actor": "Barbarian", "fights": 50}
    assert words.replace(" ", "") in posted(client, "sweep", horde, values=values, **form).replace(
        " ", ""
    )


def test_a_setting_that_the_encounter_overrides_is_named_and_can_be_changed(client, workspace):
    rule = workspace.save(Draft("house-rules/boon.yaml", RULE.format(name="boon")))
    text = FIGHT.format(more="house_rules: [boon]\nsettings: {boon: 9}")
    workspace.save(Draft("encounters/a.yaml", text))
    moved = {"baseline": "a", "setting:boon": "4"}
    assert "gives its own" in posted(client, "keep-settings", rule, **moved)["notice"]
    posted(client, "set-in-encounter", rule, **moved)
    assert "{boon: 4}" in workspace.read("encounters/a.yaml").text


def test_deleting_names_what_depends_on_it_and_keeps_unsaved_edits(client, workspace):
    rule = workspace.save(Draft("house-rules/boon.yaml", RULE.format(name="boon")))
    fight = workspace.save(Draft("encounters/a.yaml", FIGHT.format(more="house_rules: [boon]")))
    assert "named in encounters/a.yaml" in client.get(f"/workshop/edit?file={rule.file}").text
    posted(client, "delete", Draft(rule.file, "# edited"))
    assert "# edited" in [path.read_text() for path in (workspace.folder / "deleted").iterdir()]
    assert "Take boon off" in posted(client, "characters", fight)["grid"]
    assert "boon" not in posted(client, "characters", fight, do="house-rule", row="boon")["text"]


def test_the_examples_of_a_tuned_rule_can_take_the_new_values(client, workspace):
    tuned = Draft("house-rules/sharp.yaml", SHARP)
    assert "expect the new values" in posted(client, "check", tuned)
    assert "expect: {damage: 6}" in posted(client, "meet-expectations", tuned)["text"]


SHARP = """format: 1
house_rule: sharp
for: d20
changes:
  - after: damage_roll
    steps: [{add: {damage: 3, target.damage_taken: -10}}]
examples:
  - name: More
    rolls: {attack: 15, damage: 3}
    expect: {damage: 8}
"""


def test_slips_in_a_healing_rule_lead_somewhere(client, workspace):
    draft = Draft("house-rules/sharp.yaml", SHARP)
    tried = posted(client, "try", draft, **{"roll:attack": "19", "roll:damage": "1"})
    assert "past its lowest of 0" in tried
    wrong = Draft(draft.file, SHARP.replace("target.damage_taken", "actor.hp"))
    assert "add to 'damage_taken'" in workspace.check(wrong).faults[0].message


def test_a_picked_monster_shows_the_numbers_that_will_play(client, workspace):
    workspace.disk.write("monsters.csv", "name,hp\nOgre,59\n")
    text = "ruleset: d20\nsides:\n  a: [name: Al]\n  b: [{from: ../monsters.csv, name: Ogre}]\n"
    draft = Draft("encounters/a.yaml", text)
    assert 'placeholder="59"' in posted(client, "characters", draft)["grid"]
    tactic = {"do": "tactic", "side": "b", "value": "spread_out"}
    assert "b: spread_out" in posted(client, "characters", draft, **tactic)["text"]


def test_a_pasted_party_takes_the_place_of_the_starter(client, workspace):
    paste = {"do": "paste", "side": "heroes", "value": "name\thp\nIda\t9\n"}
    text = posted(client, "characters", workspace.starter("encounter", "a", "d20"), **paste)["text"]
    assert ("Ida" in text, "Hero" in text, "Foe" in text) == (True, False, True)


def test_balance_starts_on_the_foes_and_a_fight_is_named_for_its_encounter(client, workspace):
    draft = workspace.save(workspace.starter("encounter", "cave-fight", "d20"))
    assert '"Foe" selected' in posted(client, "controls", draft)["sweeping"]
    assert 'value="cave-fight-1"' in client.get(f"/start?encounter={draft.file}").text


def test_an_unsaved_ruleset_has_a_rulebook_and_two_duels_can_be_copied(client, workspace):
    assert "Add after" in posted(client, "rulebook", workspace.starter("ruleset", "own"))
    for ruleset in ("scion", "d20"):
        workspace.save(workspace.copy_of_shipped(f"{ruleset}/encounters/duel.yaml"))
    assert len(list((workspace.folder / "encounters").iterdir())) == 2
