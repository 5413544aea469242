import pytest

from tablelaw import Encounter

KNIGHT = {"name": "Knight", "attack_bonus": 5, "damage_sides": 8, "damage_bonus": 3}


@pytest.mark.parametrize(
    ("options", "chance"),
    [({}, 0.55), ({"advantage": True}, 0.7975), ({"disadvantage": True}, 0.3025)],
)
def test_the_chance_that_plus_5_hits_armor_class_15(options, chance):
    odds = Encounter("d20/duel", values=options).odds()
    assert odds.results["hit"].mean == pytest.approx(chance)


def test_the_mean_damage_of_an_attack():
    assert Encounter("d20/duel").odds().results["damage"].mean == pytest.approx(4.35)


def test_simulation_gives_the_same_figures(encounter_of):
    sides = {
        side: [{**KNIGHT, "name": side.title(), "hp": 1000, "armor_class": 15}]
        for side in ("red", "blue")
    }
    tallies = encounter_of("d20", sides, last_round=5).simulate(10_000, seed=1).tallies
    assert tallies["attacks"].mean == 10
    assert tallies["hits"].mean / 10 == pytest.approx(0.55, abs=0.006)
    assert tallies["damage_dealt"].mean / 10 == pytest.approx(4.35, abs=0.06)


@pytest.mark.parametrize(
    ("rules", "mean"),
    [([], 3.5), (["exploding-weapon-dice"], 4.2), (["reroll-low-damage"], 25 / 6)],
)
def test_the_mean_of_a_d6(encounter_of, rules, mean):
    sides = {"one": [{"name": "One"}], "other": [{"name": "Other"}]}
    odds = encounter_of("d20", sides, rules).odds(rolls={"attack": 15})
    assert odds.results["damage"].mean == pytest.approx(mean)


def test_cleave_helps_against_a_horde():
    plain, cleaving = (
        Encounter("d20/horde", house_rules=rules).simulate(2_000, seed=1)
        for rules in ([], ["cleave"])
    )
    assert cleaving.wins["heroes"].low > plain.wins["heroes"].high
