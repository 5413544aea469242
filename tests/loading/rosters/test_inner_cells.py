"""Values inside other values: nested in JSON, or written out in one cell."""

import json

import pytest

from taken_characters import DAMAGE

ATTACK = ("attack_bonus", *DAMAGE)
CLAW = {"name": "Claw", "attack_bonus": 5, "damage": "2d6+3"}
BITE = {"name": "Bite", "attack_bonus": 6, "damage": "1d10"}


@pytest.fixture
def take_one(take):
    return lambda sheet, **keys: take(json.dumps([{"name": "It", **sheet}]), name="it.json", **keys)


@pytest.mark.parametrize(
    ("sheet", "given"),
    [
        ({"armorClass": {"touch": 9, "total": 16}}, {"armor_class": 16}),
        ({"ac": [{"type": "dex", "value": 12}, {"value": 15}]}, {"armor_class": 12}),
        ({"system": {"hp": {"value": 3, "max": 9}}}, {"hp": 9}),
        ({"hp": {"average": 9, "bonus": 4}}, {"hp": 9}),
        ({"pet": {"name": "Pup", "hp": 2, "init": 4}, "stats": {"hp": 9}}, {"hp": 9}),
    ],
)
def test_the_surest_of_several_values_is_read_and_the_rest_are_named(take_one, sheet, given):
    taken = take_one(sheet)
    assert taken.given == {"It": given}
    assert "has other values too" in taken.warnings[-1]


@pytest.mark.parametrize(
    ("damage", "parts"),
    [
        ({"average": 7, "formula": "2d4+2"}, (2, 4, 2)),
        ({"count": 3, "die": 8, "modifier": 1}, (3, 8, 1)),
        ({"number": 3, "faces": 4}, (1, 6, 0)),
    ],
)
def test_a_number_among_dice_is_not_taken_for_all_the_damage(take_one, damage, parts):
    assert take_one({"damage": damage}).playing(*DAMAGE) == {"It": parts}


def test_a_field_with_no_value_inside_is_not_left_silently(take_one):
    taken = take_one({"hp": {"special": "varies", "note": "AC 13"}})
    assert "'hp' is ignored, as it holds no value for 'hp'." in taken.warnings


@pytest.mark.parametrize(
    ("columns", "attack"),
    [
        ({}, (5, 2, 6, 3)),
        ({"actions.3.attack_bonus": "attack_bonus"}, (6, 1, 10, 0)),
        ({"actions.2": "ignore"}, (6, 1, 10, 0)),
        ({"actions": "ignore"}, (0, 1, 6, 0)),
    ],
)
def test_one_attack_is_read_whole(take_one, columns, attack):
    actions = [{"name": "Breath", "damage": "8d6"}, CLAW, BITE]
    assert take_one({"actions": actions}, columns=columns).playing(*ATTACK) == {"It": attack}


def test_a_lone_character_is_not_mistaken_for_its_gear(take):
    sheet = {"name": "It", "system": {"stats": {"ac": 18, "hp": 45}}, "items": [{"name": "Rope"}]}
    assert take(json.dumps(sheet), name="it.json").given == {"It": {"hp": 45, "armor_class": 18}}


@pytest.mark.parametrize(
    ("heading", "cell", "attack"),
    [
        ("Attack", "Claw +7 melee (1d6+5)", (7, 1, 6, 5)),
        ("Attack", "Greatsword +6", (6, 1, 6, 0)),
        ("Attack", "2d4+1", (0, 2, 4, 1)),
        ("Attack", "Flame +2 (1d8+1d4)", (2, 1, 8, 0)),
        ("Melee", "2 claws +3 (1d3-1/19-20), bite +1 (1d4)", (3, 1, 3, -1)),
        ("Actions", "Gore: +4 to hit, reach 5 ft. Hit: 9 (2d6 + 2) piercing", (4, 2, 6, 2)),
        ("Notes", "+1 to hit with bows", (0, 1, 6, 0)),
        ("Notes", "Perception +4, falls for 2d6", (0, 1, 6, 0)),
    ],
)
def test_an_attack_in_words(take, heading, cell, attack):
    taken = take(f'Name,{heading}\nIt,"{cell}"')
    assert taken.playing(*ATTACK) == {"It": attack}
    assert heading in taken.warnings[0]


def test_a_guess_that_is_confirmed_gets_no_warning(take):
    content = "Name,Attack,HD\nIt,Claw +7 (1d6+5),4d8 (18 hp)"
    taken = take(content, columns={"Attack": "attack_bonus", "HD.hp": "hp"})
    assert (taken.playing("hp", *ATTACK), taken.warnings) == ({"It": (18, 7, 1, 6, 5)}, [])


def test_dice_for_hit_points_are_not_damage(take):
    taken = take("Name,Hit Dice,Init\nIt,4d8+11 (29 hp),+3 (1d20+3)")
    assert taken.given == {"It": {"hp": 29, "initiative_bonus": 3}}


@pytest.mark.parametrize(
    "content",
    [
        "Name,Str,Epic,Melee\nIt,4,2,3",
        "Name,Strength,Abilities\nIt,4 (Epic 2),Art 1; Melee ●●●",
        {"attributes": {"str": 4}, "epicAttributes": {"str": 2}, "abilities": ["Melee 3"]},
        {"strength": {"dots": 4, "epic": 2}, "abilities": [{"name": "Melee", "rating": 3}]},
        {"Strength": {"Dots": 4, "Epic": 2}, "Abilities": [{"Name": "Melee", "Rating": 3}]},
    ],
)
def test_two_headings_name_one_field(take, take_one, content):
    taken = (take if isinstance(content, str) else take_one)(content, ruleset="scion")
    assert taken.given == {"It": {"strength": 4, "epic_strength": 2, "melee": 3}}


@pytest.mark.parametrize(
    "content",
    [
        "Name,Weapon,Damage,Defense,Speed,Armor\nIt,Spear,+4L,2,6,1L/3B",
        {
            "weapons": [{"name": "Spear", "damage": "4 lethal", "defense": 2, "speed": 6}],
            "armor": {"lethal": 1, "bashing": 3},
        },
    ],
)
def test_a_weapon_and_armor_as_a_sheet_lists_them(take, take_one, content):
    taken = (take if isinstance(content, str) else take_one)(content, ruleset="scion")
    weapon = (f"weapon.{it}" for it in ("damage", "damage_type", "defense", "speed"))
    assert taken.playing(*weapon, "armor_lethal", "armor_bashing") == {
        "It": (4, "lethal", 2, 6, 1, 3)
    }


def test_a_speed_beside_no_weapon_is_not_a_weapons(take):
    taken = take("Name,Weapon,Speed\nIt,,30", ruleset="scion")
    assert taken.given == {"It": {}}
    assert "'Speed' is not a field" in taken.warnings[0]


@pytest.mark.parametrize(
    "top", ["Name,Ava,,Bo,\nTrait,Rating,Epic,Rating,Epic", "Trait,,Epic,,Epic\nName,Ava,,Bo,"]
)
def test_a_character_with_a_second_column(take, top):
    taken = take(f"{top}\nStrength,3,1,2,\nDexterity,4,2,5,3\nMelee,4,1,2,", ruleset="scion")
    assert taken.playing("strength", "epic_strength", "dexterity", "epic_dexterity", "melee") == {
        "Ava": (3, 1, 4, 2, 4),
        "Bo": (2, 0, 5, 3, 2),
    }
    assert "These rules have no 'Epic' for 'Melee', so this is ignored." in taken.warnings


def test_a_character_called_epic_something_keeps_their_column(take):
    taken = take("Name,Ava,Epic Brute\nStrength,3,5\nDexterity,4,2", ruleset="scion")
    assert taken.playing("strength", "epic_strength") == {"Ava": (3, 0), "Epic Brute": (5, 0)}


def test_another_name_for_a_part_of_a_weapon(take):
    taken = take("Name,HP,Weapon,Weapon Type,Weapon Damage\nIt,8,Bow,ranged,3", ruleset="larp")
    assert taken.playing("weapon.kind", "weapon.damage") == {"It": ("ranged", 3)}


FEATS = """
format: 1
house_rule: feats
for: d20
state: {mana: 0}
conditions: {stunned: {skips_turn: yes}}
powers:
  stun: {targets: enemy, costs: {mana: 1}, gives: stunned, to: target}
  tough: {adds: {hp: 1}}
other_names: {stunned: dazed, powers: feats}
"""


@pytest.mark.parametrize(
    ("sheet", "given"),
    [
        ({"stats": {"hp": 3}, "spell": {"cost": {"mana": 1}}}, {"hp": 3}),
        ({"stats": {"powers": ["Stun", "Tough"]}}, {"powers": "stun, tough"}),
        ({"Dazed": "Y", "Feats": "Tough"}, {"stunned": True, "powers": "tough"}),
    ],
)
def test_powers_and_conditions_are_found_but_not_a_spells_cost(take_one, tmp_path, sheet, given):
    (tmp_path / "feats.yaml").write_text(FEATS, "utf-8")
    assert take_one(sheet, house_rules=["feats.yaml"]).given == {"It": given}
