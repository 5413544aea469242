"""In Chromium, with the network off, the referee plays the fights that the interpreter does."""

import json

import pytest

import tablelaw
from engine.odds.tiny_game import write_game
from language.build.test_effects import CASES
from rulesets.test_several_attacks import TROLL

SCION_STATE = ("bashing", "lethal", "aggravated", "legend_points")


def test_the_ambush_from_sheets_that_are_typed_and_scanned(player):
    me = player("larp/ambush")
    me.page.get_by_label("Name of side 1").fill("hunters")
    me.press("Type a sheet")
    me.fill(name="Ines", hp=6, weapon="shotgun", proficient=True, range="close")
    me.press("Add", "Type a sheet")
    me.fill(name="Joss", hp=6, weapon="rifle", proficient=True, range="long")
    me.press("Add", "Type a sheet")
    me.fill(**{"name": "Kell", "hp": 6, "weapon": "*", "weapon.damage": 2})
    me.press("Add")
    me.scan(name="Otto", hp=18, physical_ability=9, potence=2, defense=2, side="vampires")
    me.press("Add")
    me.scan(name="Mina", hp=8, physical_ability=6, celerity=2, defense=1, side="vampires")
    me.press("Add")
    me.fill(seconds_to_react="1,5")
    me.press("Fight")
    assert me.texts(".log p") == ["Initiative goes to hunters by surprise."]
    me.press("First round", "Next round", "Next round")
    fight = tablelaw.Encounter("larp/ambush").fight()
    me.assert_saw(fight)
    me.assert_keeps(fight, "damage_taken")


def test_a_scion_duel_with_typed_dice_and_a_house_rule(player):
    rules = {
        "house_rules": ["counterattack"],
        "values": {"Ava.retaliation": True, "Ava.legend_points": 7},
    }
    fight = tablelaw.Encounter("scion/duel", **rules).fight(seed=1)
    me = player("scion/duel", **rules, sheets=True)
    me.press("Fight")
    me.tap_through(fight)
    assert "Ava pays 3 Legend points and strikes back. (house rule counterattack)" in me.texts(
        ".log p"
    )
    me.assert_saw(fight)
    me.assert_keeps(fight, *SCION_STATE)


@pytest.mark.parametrize(
    ("name", "house_rules"),
    [
        ("larp/ambush", ["paid-first-strike", "pooled-hp"]),
        ("d20/horde", ["cleave", "exploding-weapon-dice", "reroll-low-damage"]),
        ("scion/duel", ["harsh-botches", "knockback-scaled", "fixed-turn-order"]),
        ("scion/duel", ["distance", "legend-spending", "rolled-defense"]),
    ],
)
def test_other_rules(player, name, house_rules):
    fight = tablelaw.Encounter(name, house_rules=house_rules).fight(seed=3)
    me = player(name, house_rules=house_rules, sheets=True)
    me.press("Fight")
    me.tap_through(fight)
    me.assert_saw(fight)


def test_the_board_shows_where_everyone_stands(player):
    me = player("scion/duel", house_rules=["distance"], values={"starting_gap": 9}, sheets=True)
    me.press("Fight")
    assert me.texts(".fighter small") == ["At 0 yd", "At 9 yd"]


def test_with_the_sheets_the_usual_answers_follow_the_tactics(player, tmp_path):
    steps = "[{choose: loud, default: no}, say: '{actor} at {target}: {loud}.']"
    turn = "[{act: first(it in side(1)), target: first(it in side(2))}, end: draw]"
    strongest = {"target": "with_highest(it.might for it in actor.enemies)"}
    file = write_game(tmp_path, steps, turn=turn, tactics={"strongest": strongest})
    with file.open("a") as encounter:
        encounter.write("tactics: {red: strongest, Ann: {choices: {loud: yes}}}")
    me = player(file, sheets=True)
    me.press("Fight", "Play it out")
    assert me.texts(".log p") == ["Ann at Di: yes."]


EVERY_KIND = """
- {choose: foe, in: actor.enemies, default: actor.nemesis, ask: "Whom?"}
- {choose: force, min: 1, max: 3, default: 2}
- roll: mixed
  pool: [{die: omen, dice: 2}, {sides: 6}]
- {roll: best, dice: 3, sides: 8, keep_highest: 2}
- set: {actor.hand: actor.spare, actor.mood: angry}
- add: {foe.hp: "-1 - showing(mixed, skull)"}
- say: >-
    {actor} ({actor.group}, {actor.knacks}, {actor.hand}, {actor.mood}) hits {foe} of {foe.side}:
    {rolled(mixed)}, {highest_die(best)}, {actor.reach * force / 7}, {has(actor.knacks, swift)}.
"""


def test_every_kind_of_value(player, tmp_path):
    ann = {
        "name": "Ann",
        "knacks": ["swift"],
        "reach": 1.25,
        "spare": {"edge": 4},
        "nemesis": "Cy 2",
    }
    file = write_game(
        tmp_path,
        EVERY_KIND,
        sides={"red": [ann], "blue": [{"name": "Cy", "count": 2, "nemesis": "Ann"}]},
        turn="[add: {round: 1},"
        " {for_each: it, in: everyone, steps: [{act: it, target: it.nemesis}]},"
        " {if: round == 2, then: [end: draw]}]",
        dice={"omen": {"faces": [-1, "skull", [2, "skull"]], "explode": "face == 2"}},
        catalogues={"tool": {"fields": {"edge": 1}, "entries": {"big_axe": {"edge": 3}}}},
        sheet={
            "knacks": {"list_of": ["swift", "iron_skin"], "default": "iron_skin"},
            "reach": {"type": "decimal", "default": 0.5},
            "spare": {"type": "tool"},
            "nemesis": {"type": "character"},
        },
        state={"hand": {"type": "tool"}, "mood": {"one_of": ["calm", "angry"]}},
    )
    fight = tablelaw.Encounter(file).fight(seed=2)
    me = player(file, sheets=True)
    me.press("Fight")
    me.tap_through(fight)
    me.assert_saw(fight)
    me.assert_keeps(fight, "hp", "mood")
    me.press("Ann")
    assert (me.value("hand"), me.value("hand.edge")) == ("*", "4")


@pytest.mark.parametrize("case", ["powers", "waiting", "a side's turn is each one's turn"])
def test_conditions_powers_and_turns(player, tmp_path, case):
    written = CASES[case]
    sheet = {
        "scion": {"powers": ["mend", "ward", "hex"], "legend_points": 4, "weapon": "labrys"},
        "d20": {"hp": 9, "burning": True},
        "larp": {"hp": 5, "dazed": True, "bleeding": True, "mighty": True},
    }[written["for"]]
    other = {"hp": 9} if "hp" in sheet else {"weapon": "xiphos", "melee": 3}
    sides = {"red": [{"name": "Ann", **sheet}], "blue": [{"name": "Bo", **other}]}
    rule, file = tmp_path / "rule.yaml", tmp_path / "fight.yaml"
    rule.write_text(json.dumps({"format": 1, "house_rule": "case", **written}))
    file.write_text(json.dumps({"ruleset": written["for"], "sides": sides}))
    fight = tablelaw.Encounter(file, house_rules=[rule]).fight(seed=3)
    me = player(file, house_rules=[rule], sheets=True)
    me.press("Fight")
    me.tap_through(fight)
    me.assert_saw(fight)


def test_cards_carry_printed_numbers_and_several_attacks(player, tmp_path):
    file = tmp_path / "fight.yaml"
    sides = {"heroes": [{"name": "Ann", "hp": 30}], "foes": [TROLL]}
    file.write_text(json.dumps({"ruleset": "d20", "sides": sides}))
    sides = {"heroes": [{"name": "Ann"}], "foes": [{"name": "Ogre", "attack_pool": 15}]}
    (tmp_path / "printed.yaml").write_text(json.dumps({"ruleset": "scion", "sides": sides}))
    for each in (file, tmp_path / "printed.yaml"):
        fight = tablelaw.Encounter(each).fight(seed=3)
        me = player(each, sheets=True)
        me.press("Fight")
        me.tap_through(fight)
        me.assert_saw(fight)
