"""Which field a heading means, and what a cell holds."""

from pathlib import Path

import pytest

import tablelaw
from taken_characters import DAMAGE


def house_rule(text, ruleset="d20"):
    Path("mine.yaml").write_text(f"format: 1\nhouse_rule: mine\nfor: {ruleset}\n{text}\n", "utf-8")
    return ["mine.yaml"]


@pytest.mark.parametrize(
    ("ruleset", "content", "given"),
    [
        ("d20", "Name,AC,Hit Points\nIt,15,59", {"hp": 59, "armor_class": 15}),
        ("d20", "Creature,A.C.,Hit Points (HP)\nIt,15,59", {"hp": 59, "armor_class": 15}),
        ("d20", "Name,Initiative\nIt,+3", {"initiative_bonus": 3}),
        ("d20", "Name,AC,Armour Class\nIt,15,15 (mail)", {"armor_class": 15}),
        ("d20", "Name,HP,Max HP\nIt,,12", {"hp": 12}),
        ("larp", "Name,PA,HP\nIt,7,9", {"hp": 9, "physical_ability": 7}),
        (
            "scion",
            "Name,Str,EDex,ESta\nIt,5,2,1",
            {"strength": 5, "epic_dexterity": 2, "epic_stamina": 1},
        ),
    ],
)
def test_a_field_goes_by_its_other_names(take, ruleset, content, given):
    taken = take(content, ruleset=ruleset)
    assert (taken.given, taken.warnings) == ({"It": given}, [])


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("11 (hide)", 11),
        ("59 (7d10+21)", 59),
        ("12 (15 with a shield (rare))", 12),
        ("2d8+2 (11)", 11),
        ("14 [5]", 14),
        ("9*", 9),
        ("\uff11\uff12", 12),
        ("9 hit points", 9),
        ("●●●○○", 3),
        ("•••", 3),
        ("4E+00", 4),
        ("1.2e1", 12),
    ],
)
def test_a_number_as_it_is_kept(take, cell, number):
    assert take(f"name,hp\nIt,{cell}").given == {"It": {"hp": number}}


@pytest.mark.parametrize(
    "cell",
    ["2d8", "5/12", "(3)", "3 thousand", "3k", "4E-01", "●○●", "14 (hide); 11 if prone", "9 or +2"],
)
def test_a_cell_that_could_be_several_numbers_is_refused(refusal, cell):
    assert "'hp' must be a whole number" in refusal(f"name,hp\nIt,{cell}").message


@pytest.mark.parametrize(
    ("cell", "parts"),
    [
        ("2d8+4", (2, 8, 4)),
        ("1d6", (1, 6, 0)),
        ("d8 - 1", (1, 8, -1)),
        ("3D4 − 2", (3, 4, -2)),
        ('"1d\n6"', (1, 6, 0)),
        ('"2\nd6 -\n2"', (2, 6, -2)),
        ("5", (0, 6, 5)),
        ("1d8+3/19-20", (1, 8, 3)),
        ("1d12/x3", (1, 12, 0)),
        ("13 (2d8 + 4) slashing", (2, 8, 4)),
        ("1d8+3 (1d10+3 in two hands)", (1, 8, 3)),
    ],
)
def test_dice_fill_three_fields(take, cell, parts):
    assert take(f"name,Damage\nIt,{cell}").playing(*DAMAGE) == {"It": parts}


@pytest.mark.parametrize(
    "cell", ["1d8 plus 2d6 fire", "7 (2d6) and 3 (1d6)", "1d6/1d6", "2d6 x2", "2-7"]
)
def test_dice_among_words_or_alternatives_are_refused(refusal, cell):
    assert "must be dice and a bonus" in refusal(f"name,Damage\nIt,{cell}").message


def test_a_bonus_may_stand_beside_its_dice_or_beside_a_pick(take):
    assert take("name,Damage,Damage Bonus\nIt,2d4,3").playing(*DAMAGE) == {"It": (2, 4, 3)}
    taken = take("name,Damage\nIt,2d4+1", {"name": "It", "damage_bonus": 5})
    assert taken.playing(*DAMAGE) == {"It": (2, 4, 5)}
    assert take(None, {"name": "It", "damage": "d12"}).playing(*DAMAGE) == {"It": (1, 12, 0)}


@pytest.mark.parametrize(
    ("content", "given", "warning"),
    [
        ("name,HP,Health\nIt,5,9", {"hp": 5}, "'Health' is ignored, as 'HP' already gives 'hp'"),
        ("name,damage_dice,Damage\nIt,2,1d4 or 1d6", {"damage_dice": 2}, "'Damage' is ignored"),
        ("name,AC,AC (touch)\nIt,15,11", {"armor_class": 15}, "'AC (touch)' is ignored"),
        ("name,AC (touch)\nIt,11", {"armor_class": 11}, "'AC (touch)' is read as 'armor_class'"),
        ("name,Attack\nIt,Scimitar", {}, "'Attack' is ignored, as it holds no value for"),
        ("name,Mount\nIt,Pony", {}, "The column 'Mount' is not a field"),
        ("name,Spell Attack Bonus\nIt,4", {}, "'Spell Attack Bonus' is not a field"),
        ("name,Hit Pionts\nIt,4", {}, "Did you mean 'hp' by 'Hit Pionts'?"),
        ("name,AC\nIt,—\n", {}, "'—' counts as empty"),
        ("name,AC\nIt,NA\n", {}, "'NA' counts as empty"),
        ("name,AC\nIt,7 [12]", {"armor_class": 7}, "read from the first number"),
        ('name,AC\nIt,"17 (+2 Dex), touch 12"', {"armor_class": 17}, "read from the first number"),
        ("name,hp\nIt,n/a\n", {}, "'n/a' counts as empty"),
        ("Who,hp,AC\nIt,4,9", {"hp": 4, "armor_class": 9}, "names are taken from the first"),
        ("name,hp,AC,Init,Dmg\nIt", {}, "'It' is read as a character"),
    ],
)
def test_what_is_passed_over_or_guessed_is_said(take, content, given, warning):
    taken = take(content)
    assert taken.given == {"It": given}
    assert [warning in it for it in taken.warnings] == [True]


def test_many_columns_get_one_warning_that_names_the_defaults(take):
    others = ",".join(f"Lore {it}" for it in range(36))
    (warning,) = take(f"name,hp,Dmg,{others}\nIt,4,d4").warnings
    assert "'Lore 0'" in warning
    assert "'Lore 35'" in warning
    assert "defaults: armor_class, initiative_bonus and attack_bonus." in warning


def test_columns_give_a_heading_its_meaning(take, refusal):
    content = "Name,Alias,Guard,AC,Armour Class,Notes\nSam,It,17,1,2,tall"
    twice = {"Guard": "armor_class", "AC": "armor_class"}
    assert "'Guard' and 'AC' both give 'armor_class'" in refusal(content, columns=twice).message
    ignored = dict.fromkeys(["Name", "AC", "Armour Class", "Notes"], "ignore")
    taken = take(content, columns={"Alias": "name", "Guard": "armor_class", **ignored})
    assert (taken.given, taken.warnings) == ({"It": {"armor_class": 17}}, [])


def test_mistakes_in_columns(take, refusal):
    assert "Did you mean 'armor_class'?" in refusal("name\nIt", columns={"G": "armr_class"}).message
    assert "the field: 'Guard: hp'" in refusal("name,Guard\nIt,3", columns={"hp": "Guard"}).message
    taken = take("name,Guard\nIt,3", columns={"Gaurd": "AC"})
    assert "No file has a column 'Gaurd'. Did you mean 'Guard'?" in taken.warnings


def test_a_list_of_words_may_be_a_cell_or_a_list(take):
    rule = house_rule("sheet: {traits: {list_of: [swift, tough]}}")
    assert take('name,traits\nIt,"swift, tough"', house_rules=rule).playing("traits") == {
        "It": ("swift, tough",)
    }
    listed = '[{"name": "It", "traits": ["tough"]}]'
    assert take(listed, name="it.json", house_rules=rule).given == {"It": {"traits": "tough"}}


def test_nested_values_that_are_plainly_something_else_are_left_out(take):
    actions = '[{"name": "Howl", "attack_bonus": 0}, {"attack_bonus": 4, "damage": "2d4"}]'
    wolf = f'[{{"name": "It", "hp": {{"current": 3, "max": 9}}, "actions": {actions}}}]'
    assert take(wolf, name="it.json").playing("hp", "attack_bonus", *DAMAGE) == {
        "It": (9, 4, 2, 4, 0)
    }


def test_a_declared_field_keeps_its_name(take):
    rule = house_rule("sheet: {ac: 0, damage: 0}")
    taken = take("name,AC,Damage\nIt,3,4", house_rules=rule)
    assert taken.given == {"It": {"ac": 3, "damage": 4}}


def test_state_keeps_its_name_if_the_set_up_reads_it(take):
    rule = house_rule("changes: [{replace: roll_initiative, with: {add: {actor.initiative: 1}}}]")
    assert take("name,Initiative\nIt,3", house_rules=rule).given == {"It": {"initiative": 3}}


def test_a_value_that_the_set_up_overwrites_gets_a_warning(take):
    taken = take("name,Next Tick,Bashing\nAva,3,1\nBo,2,1", ruleset="scion")
    assert taken.warnings == [
        "The rules set 'next_tick' as a fight starts, so a fight ignores this value."
    ]


def test_a_house_rule_adds_other_names_and_dice_fields(take):
    rule = house_rule(
        "sheet: {heal_dice: 0, heal_sides: 4}\nother_names: {hp: vigor, healing: cure}\n"
        "dice_fields: {healing: {dice: heal_dice, sides: heal_sides}}"
    )
    taken = take("name,Vigor,AC,Cure\nIt,3,4,2d6", house_rules=rule)
    assert taken.given == {"It": {"hp": 3, "armor_class": 4, "heal_dice": 2, "heal_sides": 6}}


def test_names_of_a_field_lapse_when_it_becomes_a_formula(take):
    rule = house_rule("formulas: {armor_class: 12, damage_bonus: 1}")
    (warning,) = take("name,AC,Damage\nIt,3,d4", house_rules=rule).warnings
    assert "'AC' and 'Damage' are not fields" in warning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("other_names: {hpp: vigor}", "Did you mean 'hp'?"),
        ("other_names: {hp: life, armor_class: Life}", "'Life' already means 'hp'"),
        ("dice_fields: {cure: {dice: hp, sides: hp}}", "a field of their own"),
        ("checks: {tall: {when: hp > 9}}", "'warn' or 'refuse'"),
    ],
)
def test_a_wrong_declaration_is_refused(take, text, message):
    with pytest.raises(tablelaw.TablelawError, match=message):
        take("name\nIt", house_rules=house_rule(text))


@pytest.mark.parametrize("heading", ["Qty", "Quantity", "Count"])
def test_a_count_that_may_belong_to_another_column_gets_a_warning(take, heading):
    roster = f"Name,HP,Item,{heading}\nAva,9,arrows,20\nBo,8,potions,0\n"
    taken = take(roster, columns={"Item": "ignore"})
    assert list(taken.given) == [f"Ava {number}" for number in range(1, 21)]
    (warning,) = taken.warnings
    assert all(part in warning for part in ("20 of Ava", "'Item'", f"{{{heading}: ignore}}"))
    assert list(take(roster, columns={heading: "ignore"}).given) == ["Ava", "Bo"]
    assert take(roster, columns={"Item": "ignore", heading: "count"}).warnings == []


def test_a_count_among_fields_alone_gets_no_warning(take):
    assert take("Name,HP,Qty\nImp,9,2").warnings == []


def test_of_two_other_names_that_differ_the_first_is_read_with_a_warning(take):
    taken = take("Name,Attack,Melee\nAva,4,6")
    assert taken.given == {"Ava": {"attack_bonus": 4}}
    (warning,) = taken.warnings
    assert warning.startswith("'Melee' is ignored, as 'Attack' already gives 'attack_bonus'.")
