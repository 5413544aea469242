"""Picks, counts, written characters and values given beside an encounter."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import tablelaw
from tablelaw.cli import main
from taken_characters import DAMAGE, Taken

KOBOLDS = "Name,HP,Count\nKobold,5,2\nImp,3,0\nKobold,7,3\n"


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def written(ours, theirs="{name: Foe, hp: 5}", ruleset="d20", rule="", **keys):
        Path("mine.yaml").write_text(f"format: 1\nhouse_rule: mine\nfor: {ruleset}\n{rule}\n")
        sides = f"sides: {{ours: [{ours}], theirs: [{theirs}]}}"
        Path("fight.yaml").write_text(f"ruleset: {ruleset}\nhouse_rules: mine.yaml\n{sides}\n")
        return tablelaw.Rules("fight.yaml", **keys)

    return written


def groups(rules):
    return {it.name: it.group for it in rules.loaded.prepared.encounter.characters}


def test_groups_of_one_name_are_numbered_onward_and_a_count_of_0_is_left_out(take):
    assert take(KOBOLDS).playing("hp") == {
        f"Kobold {number}": (hp,) for number, hp in enumerate([5, 5, 7, 7, 7], 1)
    }
    assert list(groups(tablelaw.Rules("fight.yaml")).values()) == [1, 1, 3, 3, 3, 6]


def test_a_lone_namesake_of_a_group_keeps_the_plain_name(take):
    assert list(take("Name,Count\nRat,2\nRat,1").given) == ["Rat 1", "Rat 2", "Rat"]
    assert list(take("Name,Count\nRat,1\nRat,1").given) == ["Rat 1", "Rat 2"]


def test_someone_picked_by_name_is_wanted_whatever_the_count(take):
    assert take(KOBOLDS, {"name": "Imp"}).given == {"Imp": {"hp": 3}}


def test_values_beside_a_whole_file_are_for_everyone_in_it(take):
    assert take("Name,HP\nAva,x\nBo,2", {"hp": 9}).playing("hp") == {"Ava": (9,), "Bo": (9,)}


def test_a_pick_must_name_just_one_character(take, refusal):
    fault = refusal(KOBOLDS, {"name": "Kobold"})
    assert "2 different characters called 'Kobold'" in fault.message
    assert [it.place.line for it in fault.related] == [2, 4]
    assert "Did you mean 'Kobold'?" in refusal(KOBOLDS, {"name": "Kobald"}).message
    assert "Say whom to take" in refusal(KOBOLDS, {"name": ""}).message
    assert take("Name,HP,Book\nImp,3,A\nImp,3,B", {"name": "Imp"}).given == {"Imp": {"hp": 3}}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("roster.csv", 'name,hp\nGhost,0\n,4\nWide,1,2\n"Open,1\nImp,3\n'),
        ("roster.json", '[{"name": "Ghost", "hp": 0}, 7, {"hp": 4}, {"name": "Imp", "hp": 3}]'),
        ("roster.yaml", "- {name: Ghost, hp: 0, hp: 1}\n- name: Imp\n  hp: 3\n"),
    ],
)
def test_a_fault_in_a_row_that_is_not_picked_does_not_matter(take, name, content):
    taken = take(content, {"name": "Imp"}, name=name)
    assert (taken.given, taken.warnings) == ({"Imp": {"hp": 3}}, [])


def test_a_saved_fight_needs_neither_the_file_nor_its_columns(take):
    take("Monster,Guard,Dmg\nImp,13 (hide),2d4+1", columns={"Guard": "AC"})
    saved = tablelaw.Session(tablelaw.Encounter("fight.yaml"), rolls_dice=False).to_text()
    Path("roster.csv").unlink()
    given = tablelaw.Session.from_text(saved).played.now.prepared.encounter.characters[0].given
    expected = dict(zip(("armor_class", *DAMAGE), (13, 2, 4, 1), strict=True))
    assert {field.name: value for field, value in given.items()} == expected


def test_other_names_work_for_written_characters_and_for_values(written):
    values = {"Ava.Hit Points": 30, "Ava.damage": "d8"}
    taken = Taken(written("{name: Ava, AC: 15 (mail), damage: 2d6+1, init: 2}", values=values))
    assert taken.playing("hp", "armor_class", "initiative_bonus", *DAMAGE) == {
        "Ava": (30, 15, 2, 1, 8, 0)
    }


@pytest.mark.parametrize(
    ("ours", "message"),
    [
        ("{name: Ava, hp: 5, health: 6}", "'hp' and 'health' both give 'hp'"),
        ("{name: Rat, number: 4}", "Did you mean 'count'?"),
        ("{name: Rat, hit pionts: 4}", "Did you mean 'hp'?"),
        ("{form: party.csv}", "Did you mean 'from' for 'form'?"),
        ("party.csv", "'- from:'"),
    ],
)
def test_a_slip_in_a_written_character(written, ours, message):
    with pytest.raises(tablelaw.TablelawError, match=message):
        written(ours)


def test_a_field_called_from_stays_a_field(written):
    rules = written("{name: Ava, from: south}", rule="sheet: {from: {one_of: [north, south]}}")
    assert Taken(rules).given == {"Ava": {"from": "south"}}


def test_a_value_for_a_side_or_for_everyone(written):
    rules = written("{name: Ava}, {name: Bo}", values={"everyone.hp": 3, "ours.hp": 4, "Bo.hp": 6})
    assert [it.values["hp"] for it in rules.sheets] == [4, 6, 3]


def test_a_group_changes_size_and_others_go_on_naming_the_same_character(written):
    rules = written(
        "{name: Rat, count: 2, hp: 2, ward: Bo}, {name: Bo}",
        rule="sheet: {ward: {type: character}}",
        values={"Rat.count": 3},
    )
    assert groups(rules) == {"Rat 1": 1, "Rat 2": 1, "Rat 3": 1, "Bo": 4, "Foe": 5}
    assert Taken(rules).given["Rat 3"] == {"hp": 2, "ward": "Bo"}


def test_equal_columns_are_one_entry(written):
    rules = written(
        "{name: A, count: 2, weapon: {accuracy: 2}}, {name: B, weapon: {damage: 0, accuracy: 2}}",
        "{name: Foe, weapon: {accuracy: 3}}",
        "scion",
        "sheet: {alike: {default: count(a in everyone where a.weapon == weapon)}}",
    )
    assert [it.values["alike"] for it in rules.sheets] == [3, 3, 3, 1]


def test_show_prints_each_sheet_and_marks_the_defaults(written):
    written("{name: Rat, count: 3, hp: 2, PA: 7}, {name: Bo, hp: 4}", ruleset="larp")
    shown = json.loads(CliRunner().invoke(main, "show fight.yaml --json").stdout)
    lines = shown["markdown"].splitlines()
    assert "| Field | Rat 1 to Rat 3 | Bo |" in lines
    assert "| physical ability | 7 | 3 (default) |" in lines
    assert "| unarmed damage | 2 (default) | 1 (default) |" in lines
    assert shown["characters"][3]["values"]["hp"] == 4
    assert "hp" not in shown["characters"][3]["defaults"]


def test_the_log_gives_one_figure_for_a_pool():
    fight = tablelaw.Encounter("larp/ambush", house_rules=["pooled-hp"]).fight(seed=1)
    said = [it for it in json.dumps(fight.to_json()).split('"') if "hp left" in it]
    # The vampires' 18 + 8 less two shares of 4; the hunters' 18 less three shares of 3.
    assert said[:2] == [
        "The pool of vampires has 18 of 26 hp left.",
        "The pool of hunters has 9 of 18 hp left.",
    ]
