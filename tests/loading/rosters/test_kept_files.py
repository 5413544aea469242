"""Bestiaries and party sheets in the styles that GMs keep, each read unchanged."""

from pathlib import Path

import pytest

import tablelaw
from taken_characters import D20, DAMAGE

FILES = Path(__file__).with_name("files")


def test_a_bestiary_gives_the_monsters_that_are_picked(take):
    picks = [{"name": "bog imp", "count": 2}, {"name": "Reed Ogre", "hp": 30}, {"name": "Leech"}]
    taken = take(FILES / "bestiary.csv", *picks)
    assert taken.playing(*D20, *DAMAGE) == {
        "Bog Imp 1": (10, 13, 3, 5, 1, 4, 3),
        "Bog Imp 2": (10, 13, 3, 5, 1, 4, 3),
        "Reed Ogre": (30, 11, -1, 6, 2, 8, 4),
        "Leech": (1, 10, 0, 0, 0, 6, 1),
    }
    warning, initiative = taken.warnings
    assert "Dexterity" in initiative
    assert "'Size', 'Type', 'Alignment', 'Hit Dice'" in warning
    assert "'Country' and 'Traits' are not fields" in warning


def test_json_gives_values_from_inside_others(take):
    taken = take(FILES / "monsters.json", {"name": "Bog Imp"})
    assert taken.playing(*D20, *DAMAGE) == {"Bog Imp": (10, 13, 0, 5, 1, 4, 3)}
    assert "Left at its default: initiative_bonus." in taken.warnings[0]
    assert any("'actions.1.attack_bonus' is read as" in it for it in taken.warnings)


def test_the_first_of_several_attacks_is_read_and_the_others_are_named(take):
    taken = take(FILES / "monsters.json", {"name": "Reed Ogre"})
    assert taken.playing(*D20, *DAMAGE) == {"Reed Ogre": (59, 11, 0, 6, 2, 8, 4)}
    assert "left out: 'actions.2.attack_bonus'" in " ".join(taken.warnings)


def test_the_first_of_two_armor_classes_is_read_unless_another_is_given(take):
    taken = take(FILES / "monsters.json", {"name": "Hedge Mage"})
    assert taken.given == {"Hedge Mage": {"hp": 40, "armor_class": 12}}
    assert "left out: 'ac.2.ac'" in " ".join(taken.warnings)
    taken = take(FILES / "monsters.json", {"name": "Hedge Mage", "AC": 15})
    assert taken.given == {"Hedge Mage": {"hp": 40, "armor_class": 15}}
    assert "left out" not in " ".join(taken.warnings)


def test_a_party_in_columns(take):
    assert take(FILES / "party-in-columns.csv").playing(*D20, *DAMAGE) == {
        "Wren": (27, 15, 4, 7, 1, 8, 4),
        "Hob": (34, 18, 1, 6, 2, 6, 3),
        "Sister Zoë": (24, 16, -1, 4, 1, 6, 0),
    }


def test_a_band_with_dots_and_short_forms(take):
    taken = take(FILES / "band.tsv", ruleset="scion")
    fields = "strength dexterity epic_strength epic_dexterity melee brawl athletics armor_lethal"
    assert taken.playing(*fields.split(), "weapon") == {
        "Ava": (4, 4, 1, 2, 4, 0, 3, 2, "xiphos"),
        "Ketil": (5, 2, 2, 0, 2, 4, 1, 0, "unarmed_heavy"),
        "Noor": (2, 5, 0, 1, 3, 0, 2, 0, "own weapon"),
    }
    assert [taken.given["Noor"][f"weapon.{it}"] for it in ("accuracy", "damage")] == [1, 4]


def test_a_yaml_list_by_name_whose_soak_is_not_taken_for_wounds(take):
    taken = take(FILES / "titanspawn.yaml", ruleset="scion")
    fields = ("strength", "dexterity", "epic_strength", "armor_bashing", "armor_lethal")
    assert taken.playing(*fields) == {"Frost Thrall": (4, 2, 1, 2, 1), "Crow": (1, 4, 0, 0, 0)}
    thrall = taken.given["Frost Thrall"]
    assert (thrall["weapon.damage"], thrall["weapon.damage_type"]) == (5, "lethal")
    assert "lethal" not in thrall


def test_one_character_on_a_form(take):
    assert take(FILES / "form.csv", ruleset="scion").given == {
        "Ava": {
            **{"strength": 4, "dexterity": 3, "stamina": 2, "wits": 3, "melee": 4, "legend": 2},
            "weapon": "xiphos",
        }
    }


def test_a_sign_up_sheet(take):
    taken = take(FILES / "sign-up.csv", ruleset="larp")
    assert taken.playing(
        "physical_ability", "hp", "potence", "defense", "weapon", "proficient"
    ) == {
        "Otto": (9, 18, 2, 2, "great_axe", False),
        "Mina": (6, 8, 0, 1, "handgun", True),
    }
    assert len(taken.warnings) == 1


@pytest.mark.parametrize(
    ("file", "ruleset"),
    [("party-in-columns.csv", "d20"), ("band.tsv", "scion"), ("sign-up.csv", "larp")],
)
def test_they_beat_a_lone_novice(take, file, ruleset):
    take(FILES / file, ruleset=ruleset)
    assert tablelaw.Encounter("fight.yaml").fight(seed=1).winner == "ours"
