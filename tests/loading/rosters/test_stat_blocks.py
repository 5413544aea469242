"""Stat blocks are read right, and what is not played is named in the answer."""

import json

import pytest
import yaml

import tablelaw
from tablelaw.reports.page import answer_fragment


def attack(name, bonus, *dice, **more):
    parts = [{"damage_type": {"name": "Fire"}, "damage_dice": each} for each in dice]
    return {"name": name, "attack_bonus": bonus, "damage": parts, **more}


def counting(**counts):
    uses = [
        {"action_name": name, "count": count, "type": "melee"} for name, count in counts.items()
    ]
    return {"name": "Multiattack", "desc": "It attacks a lot.", "actions": uses}


@pytest.fixture
def against(tmp_path):
    def made(roster, ruleset="d20", suffix="json", **keys):
        text = roster if isinstance(roster, str) else json.dumps([{"name": "Foe", **roster}])
        (tmp_path / f"foes.{suffix}").write_text(text, "utf-8")
        sides = {"a": [{"name": "Hero"}], "b": [{"from": f"foes.{suffix}"}]}
        path = tmp_path / "fight.yaml"
        path.write_text(json.dumps({"ruleset": ruleset, "sides": sides, **keys}), "utf-8")
        return tablelaw.Encounter(path), tablelaw.Rules(path).sheets[1]

    return made


def dice_of(sheet):
    return tuple(sheet.values[f"damage_{part}"] for part in ("dice", "sides", "bonus"))


def blows_of(encounter):
    """The most that each blow of a turn can do, short of a critical hit."""
    table = tablelaw.Session(encounter, rolls_dice=False)
    table.roll(1)
    table.roll(20)
    table.correct("Hero", {"hp": 999})
    table.act()
    blows = []
    while table.question.kind == "roll":
        if table.question.name == "attack":
            table.roll(19)
            blows.append([])
        else:
            blows[-1].append(table.question.dice)
            table.roll()
    return [" and ".join(blow) for blow in blows]


def test_attacks_that_are_counted_as_data_are_read_whole(against):
    actions = [
        counting(Roar=1, Bite=1, Claw=2),
        attack("Bite", 7, "2d10+6", "1d10"),
        attack("Claw", 7, "2d6+4"),
        attack("Tail", 7, "2d8"),
        {"name": "Roar", "desc": "Everyone is afraid."},
    ]
    traits = [{"name": "Regeneration", "desc": "10 a round."}]
    encounter, sheet = against({"hp": 50, "actions": actions, "special_abilities": traits})
    assert blows_of(encounter) == ["3d10", "2d6", "2d6"]
    assert sheet.not_played == ("Tail", "Roar", "Regeneration")


@pytest.mark.parametrize(
    "listed",
    [
        {"attacks": [attack("Bite", 1, "1d8"), attack("Claw", 1, "1d4", count=2)]},
        {
            "multiattack": {"Bite": 1, "Claw": 2},
            "attacks": [attack("Bite", 1, "1d8"), attack("Claw", 1, "1d4")],
        },
        {"attacks": [{"name": "Bite", "damage": "1d8"}, *[{"name": "Claw", "damage": "1d4"}] * 2]},
    ],
)
def test_other_ways_to_count_them(against, listed):
    encounter, sheet = against({"hp": 9, **listed})
    assert (blows_of(encounter), sheet.not_played) == (["1d8", "1d4", "1d4"], ())


@pytest.mark.parametrize(
    "plan",
    [
        counting(Bite="1d4"),
        counting(Bites=2),
        {"name": "Multiattack", "desc": "It bites twice."},
        {"name": "Multiattack", "options": {"from": [{"action_name": "Bite", "count": 2}]}},
    ],
)
def test_a_count_that_is_no_plain_data_is_named_and_not_guessed(against, plan):
    encounter, sheet = against({"hp": 9, "actions": [plan, attack("Bite", 1, "1d8")]})
    assert (blows_of(encounter), sheet.not_played) == (["1d8"], ("Multiattack",))


def test_dice_that_may_hang_on_a_save_are_named_and_not_added(against):
    _, sheet = against({"hp": 9, "actions": [attack("Sting", 1, "1d6", "7d6", dc={"value": 15})]})
    assert (dice_of(sheet), sheet.not_played) == ((1, 6, 0), ("the rest of Sting",))


def test_a_lone_number_under_damage_is_the_damage(against):
    _, sheet = against({"hp": 2, "actions": [attack("Nip", 5, "1")]})
    assert dice_of(sheet)[::2] == (0, 1)


@pytest.mark.parametrize(
    ("text", "bonus", "dice", "named"),
    [
        (
            "Nip: +3 to hit, reach 5 ft. Hit: 1 cold damage, and dazed 7 (2d6) days",
            3,
            (0, 6, 1),
            "",
        ),
        ("Bite +4 (1d6+2 plus 4d6 cold)", 4, (1, 6, 2), "4d6"),
        ("Bite +4 (1d6+2 + 4d6)", 4, (5, 6, 2), None),
        ("maul +17/+12/+7 (2d6+9)", 17, (2, 6, 9), "+12/+7"),
        ("2 claws +7 (1d6+5)", 7, (1, 6, 5), "2 claws"),
    ],
)
def test_an_attack_in_words(against, text, bonus, dice, named):
    encounter, sheet = against(f'Name,HP,Attack\nFoe,9,"{text}"', suffix="csv")
    assert (sheet.values["attack_bonus"], dice_of(sheet)) == (bonus, dice)
    assert encounter.not_played == "" if named is None else named in encounter.not_played


def test_ability_scores_are_no_initiative(against):
    encounter, _ = against("Name,HP,DEX,INT\nSage,9,12,18", suffix="csv")
    said = " ".join(warning.message for warning in encounter.warnings)
    assert "Dexterity is not added" in said
    assert "Did you mean" not in said


def test_every_answer_names_what_is_not_played(against):
    encounter, _ = against("Name,HP,Traits\nFoe,9,Pack Tactics", suffix="csv")
    runs = {"fights": 50, "seed": 1}
    for answer in (
        encounter.simulate(**runs),
        encounter.compare("cleave", **runs),
        encounter.balance("Foe.hp", "5..9", "a=50%", **runs),
        encounter.matchups(**runs),
    ):
        assert "Pack Tactics" in answer_fragment(answer)
        assert "Pack Tactics" in json.dumps(answer.to_json())
    table = tablelaw.Session.from_text(tablelaw.Session(encounter).to_text())
    assert table.board.fighters[1].not_played == ("Traits (Pack Tactics)",)


def test_a_knack_that_no_rule_knows_is_kept_and_named(against):
    roster = 'Name,Knacks\nFoe,"Cat\'s Grace, Trick Shooter"'
    for rules, left_out in ((["knacks"], "Trick Shooter"), ([], "Cat's Grace, Trick Shooter")):
        _, sheet = against(roster, "scion", "csv", house_rules=rules)
        assert left_out in sheet.not_played[0]


GIANT = "Name,Stamina,Dodge DV,Lethal Soak\nGiant,6,7,3"


def test_a_printed_column_is_read_only_when_asked_for(against):
    encounter, _ = against(GIANT, "scion", "csv")
    dodge, soak = (warning.message for warning in encounter.warnings)
    assert "Giant 1 in place of 7" in dodge
    assert "columns: {Dodge DV: dodge_dv}" in dodge
    assert "They agree with it" in soak
    assert encounter.resolve(seed=1).results["dv"] == 2


def test_rules_and_conditions_build_on_a_printed_number(against, tmp_path):
    rule = {
        "format": 1,
        "house_rule": "x",
        "for": "scion",
        "formulas": {"dodge_dv": "dodge_dv + 1"},
    }
    rule["conditions"] = {"slow": {"adds": {"dodge_dv": -3}}}
    (tmp_path / "x.yaml").write_text(json.dumps(rule), "utf-8")
    roster = "Name,Dodge DV,Slow\nGiant,7,yes"
    keys = {"columns": {"Dodge DV": "dodge_dv"}, "house_rules": ["x.yaml"]}
    encounter, sheet = against(roster, "scion", "csv", **keys)
    assert (encounter.resolve(seed=1).results["dv"], sheet.printed) == (5, ("dodge_dv",))
    table = tablelaw.Session.from_text(tablelaw.Session(encounter).to_text())
    assert yaml.safe_load(table.survivors("Giant"))[0]["printed dodge_dv"] == 7
    _, sheet = against(table.survivors("Giant"), "scion", "yaml")
    assert sheet.values["dodge_dv"] == 7


def test_printed_numbers_can_be_swept_but_wounds_cannot_be_printed():
    sweep = tablelaw.Encounter("scion/duel").compare(vary={"Brute.dodge_dv": [0, 40]}, fights=50)
    assert [it.odds.results["dv"].mean for it in sweep.variants][-1] == 40
    assert sweep.variants[-1].simulation.wins["heroes"].share == 0
    with pytest.raises(tablelaw.TablelawError, match="worked out by the rules"):
        sides = "sides: {a: [{name: Ava, wounds: 3}], b: [name: Bo]}"
        tablelaw.Encounter(tablelaw.Draft("hurt.yaml", f"ruleset: scion\n{sides}"))
