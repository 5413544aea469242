"""The shipped tactics, against an independent script and by hand."""

import json
import math

import pytest

import tablelaw
from benchmarks import plain_scion
from rulesets.plain_tactics import Tactician

TEAM = [
    {"name": "Axe", "strength": 5, "dexterity": 4, "melee": 4, "weapon": "labrys"},
    {"name": "Shield", "stamina": 5, "dexterity": 4, "melee": 3, "cover": 1, "weapon": "flail"},
    {"name": "Fist", "dexterity": 5, "brawl": 3},
]
SCRIPT_FIGHTS, FIGHTS = 3_000, 20_000


def team(side, sheets=TEAM):
    return [sheet | {"name": f"{side} {sheet['name']}"} for sheet in sheets]


def is_near(share, other, *sizes):
    return abs(share - other) < 4 * 0.5 * math.sqrt(sum(1 / size for size in sizes))


@pytest.fixture
def written(tmp_path):
    def build(sides, in_file, ruleset="scion", house_rules=(), **arguments):
        path = tmp_path / "encounter.yaml"
        content = {"ruleset": ruleset, "house_rules": house_rules, "tactics": in_file}
        path.write_text(json.dumps(content | {"sides": sides}), encoding="utf-8")
        return tablelaw.Encounter(path, **arguments)

    return build


def actions_in(events):
    for event in events:
        if event.kind == "action":
            yield event.actor, event.name, event.target
        else:
            yield from actions_in(event.steps)


@pytest.mark.parametrize(
    ("red", "blue"),
    [
        (["first_target"], ["random_target"]),
        (["weakest_target"], ["random_target"]),
        (["spread_out"], ["weakest_target"]),
        (["aim_first", "spread_out"], ["first_target"]),
        (["always_double"], ["spread_out"]),
    ],
)
def test_win_shares_agree_with_the_plain_script(written, red, blue):
    tactics = {"red": red, "blue": blue}
    fighters = [Tactician(side, sheet, tactics[side]) for side in tactics for sheet in TEAM]
    shares, _ = plain_scion.simulate(fighters, SCRIPT_FIGHTS, seed=1)
    found = written({side: team(side) for side in tactics}, tactics).simulate(FIGHTS, seed=1)
    assert is_near(found.wins["red"].share, shares["red"], SCRIPT_FIGHTS, FIGHTS)


@pytest.mark.parametrize("tactic", ["random_target", "weakest_target", "spread_out"])
def test_a_team_listed_backwards_is_still_an_even_match(written, tactic):
    sides = {"red": team("red"), "blue": team("blue", TEAM[::-1])}
    wins = written(sides, {"everyone": tactic}).simulate(FIGHTS, seed=1).wins
    assert is_near(wins["red"].share, wins["blue"].share, FIGHTS / 4)


def test_the_narrowest_tactic_wins_part_by_part(written):
    sides = {
        "red": [{"name": "Ann"}, {"name": "Imp", "count": 2}],
        "blue": [{"name": "Big"}, {"name": "Hurt", "lethal": 1}],
    }
    tactics = {
        "Ann": "first_target",
        "Imp 2": "aim_first",
        "Imp": "always_double",
        "everyone": ["weakest_target", {"actions": {"action": "guard"}}],
        "red": {"actions": [{"action": "attack"}]},
    }
    fight = written(sides, tactics).fight(rolls={"join_battle": [0] * 5}, seed=1)
    assert list(actions_in(fight.trace))[:4] == [
        ("Ann", "attack", "Big"),
        ("Imp 1", "double_attack", "Hurt"),
        ("Imp 2", "aim", None),
        ("Big", "guard", None),
    ]


def test_a_side_and_a_character_of_one_name_are_told_apart_by_spelling(written):
    sides = {"dragon": [{"name": "Dragon"}, {"name": "Imp"}], "blue": [{"name": "Bob"}]}
    assert written(sides, {"dragon": "aim_first"}).tactics.keys() == {"dragon"}
    assert written(sides, {"Dragon": "aim_first"}).tactics.keys() == {"Dragon"}


def test_a_tactic_given_beside_the_file_wins_over_its_equal(written):
    sides = {"red": [{"name": "Ann"}], "blue": [{"name": "Bob"}]}
    encounter = written(sides, {"Ann": "aim_first"}, tactics={"ann": "always_double"})
    assert encounter.tactics == {"Ann": ("always_double",)}
    varied = written(sides, {}).compare(vary={"Ann.tactic": ["aim_first"]}, fights=10, seed=1)
    assert [it.name for it in varied.variants] == ["baseline", "Ann.tactic=aim_first"]


def test_a_tactic_answers_a_choice_for_the_one_who_chooses(written):
    fencer = {"melee": 4, "weapon": "xiphos"}  # Dodge 1, parry 4.
    sides = {"red": [{"name": "Ann", **fencer}], "blue": [{"name": "Bob", **fencer}]}
    encounter = written(sides, {"Bob": {"choices": {"defense": "dodge"}}})
    assert [encounter.odds(actor=it).results["dv"].mean for it in ("Ann", "Bob")] == [1, 4]
    assert encounter.resolve(choices={"defense": "parry"}).results["dv"] == 4


def test_a_formula_that_finds_nobody_leaves_the_usual_target(written):
    sides = {"red": [{"name": "Ann"}], "blue": [{"name": "Bob"}, {"name": "Cy"}]}
    hunt = {"target": "first(foe in actor.enemies where foe.hp > 10)"}
    for values, target in (({}, "Bob"), ({"Cy.hp": 11}, "Cy")):
        fight = written(sides, {"Ann": hunt}, "d20", values=values).fight(
            rolls={"initiative": [20, 1, 1]}, seed=1
        )
        assert next(actions_in(fight.trace)) == ("Ann", "attack", target)


def test_under_distance_a_tactic_picks_among_those_in_reach(written):
    far, near = {"name": "Far", "lethal": 5, "position": 90}, {"name": "Near", "position": 2}
    encounter = written(
        {"red": [{"name": "Ann"}], "blue": [far, near]},
        {"red": "weakest_target"},
        "scion",
        ["distance"],
    )
    fight = encounter.fight(rolls={"join_battle": [0, 0, 0]}, seed=1)
    assert list(actions_in(fight.trace))[:2] == [("Ann", "attack", "Near"), ("Far", "dash", "Ann")]


@pytest.mark.parametrize(
    ("tactics", "message"),
    [
        ({"everyone": "random_targte"}, "Did you mean 'random_target'"),
        ({"Anne": "aim_first"}, "No side or character is called 'Anne'. Did you mean 'Ann'"),
        ({"Ann": {"about": "Nothing."}}, "decides nothing"),
        ({"Ann": {"target": "actor.strength"}}, "but a character is needed"),
        ({"Ann": {"target": "actor.usual_target", "ties": "random"}}, "must be first"),
        ({"Ann": {"ties": "random", "actions": {"action": "aim"}}}, "needs a 'target'"),
        ({"Ann": {"actions": [{"action": "gaurd"}]}}, "Did you mean 'guard'"),
        ({"Ann": {"choices": {"defence": "dodge"}}}, "Did you mean 'defense'"),
        ({"Ann": {"choices": {"defense": "duck"}}}, "Nothing here is called 'duck'"),
    ],
)
def test_a_faulty_tactic_is_located_in_the_encounter(written, tactics, message):
    with pytest.raises(tablelaw.TablelawError, match=message) as raised:
        written({"red": [{"name": "Ann"}], "blue": [{"name": "Bob"}]}, tactics)
    assert raised.value.faults[0].place.source.path.name == "encounter.yaml"


def test_a_plus_gives_someone_both_tactics():
    duel = tablelaw.Encounter("scion/duel", tactics={"Ava": "aim_first+spread_out"})
    assert sorted(duel.tactics["Ava"]) == ["aim_first", "spread_out"]


def test_the_most_characters_allowed_can_all_spread_out(written):
    # Nobody falls in the one round, so each has an enemy to themselves.
    sheet = {"count": 250, "hp": 1000}
    sides = {"red": [{"name": "Red", **sheet}], "blue": [{"name": "Blue", **sheet}]}
    encounter = written(sides, {"everyone": "spread_out"}, "d20", values={"last_round": 1})
    targets = [target for _, _, target in actions_in(encounter.fight(seed=1).trace)]
    assert len(set(targets)) == 500
    assert encounter.simulate(2, seed=1).stalemates.share == 1
