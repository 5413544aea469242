"""d20's several attacks and damage of several parts, against a plain script."""

import json
import random

import pytest
import yaml

import tablelaw

HERO = {"hp": 24, "armor_class": 16, "attack_bonus": 5, "damage": "1d8+3"}
TROLL = {
    "name": "Troll",
    "hp": 90,
    "armor_class": 15,
    "attacks": [
        {"name": "Bite", "attack_bonus": 7, "damage": "1d6+4 + 1d4"},
        {"name": "Claw", "to hit": 6, "damage": "2d6+4", "times": 2},
    ],
}
BLOWS = {"hero": [(5, [8], 3)], "troll": [(7, [6, 4], 4), (6, [6, 6], 4), (6, [6, 6], 4)]}


def heroes_win(dice):
    fighters = [{"kind": "hero", "hp": 24, "ac": 16} for _ in range(4)]
    fighters.append({"kind": "troll", "hp": 90, "ac": 15})
    order = sorted(fighters, key=lambda _: -dice.randint(1, 20))
    while True:
        for fighter in (each for each in order if each["hp"] > 0):
            for bonus, sizes, extra in BLOWS[fighter["kind"]]:
                foes = [f for f in fighters if f["kind"] != fighter["kind"] and f["hp"] > 0]
                if not foes:
                    return fighter["kind"] == "hero"
                roll = dice.randint(1, 20)
                if roll == 20 or (roll > 1 and roll + bonus >= foes[0]["ac"]):
                    thrown = sizes * (2 if roll == 20 else 1)
                    foes[0]["hp"] -= extra + sum(dice.randint(1, size) for size in thrown)


@pytest.fixture
def fight(tmp_path):
    def made(foe=TROLL, **more):
        path = tmp_path / "fight.yaml"
        sides = {"heroes": [{"name": "Hero", "count": 4, **HERO}], "foes": [foe]}
        path.write_text(json.dumps({"ruleset": "d20", "sides": sides}), "utf-8")
        return tablelaw.Encounter(path, **more)

    return made


def test_win_shares_agree_with_a_plain_script(fight):
    dice = random.Random(1)
    share = sum(heroes_win(dice) for _ in range(20_000)) / 20_000
    assert 0.1 < share < 0.9
    assert fight().simulate(40_000, seed=1).wins["heroes"].share == pytest.approx(share, abs=0.015)


def test_exact_odds_of_damage_in_several_parts(fight):
    odds = fight({"name": "Cat", "attack_bonus": 5, "damage": "1d6+2 + 4d6 + 1d8"}).odds(
        actor="Cat"
    )
    dice = 5 * 3.5 + 4.5
    assert odds.results["damage"].mean == pytest.approx((9 * (dice + 2) + 2 * dice + 2) / 20)


def test_a_condition_counts_on_every_blow(fight):
    text = "format: 1\nhouse_rule: x\nfor: d20\nconditions: {weak: {adds: {damage_bonus: -4}}}"
    weak = fight(TROLL | {"weak": True}, house_rules=[tablelaw.Draft("x.yaml", text)])
    rolls = {"attack": [15, 15, 15], "damage": [1, 2, 3], "further_damage": 1}
    assert weak.resolve("multiattack", actor="Troll", rolls=rolls).results["damage"] == 7


def test_new_dice_take_the_place_of_all_the_old_ones(fight):
    cat = fight({"name": "Cat", "damage": "1d6 + 2d8"}, values={"Cat.damage": "1d4"})
    assert max(dict(cat.odds(actor="Cat").results["damage"].distribution)) == 8


def test_a_field_beside_the_list_is_pointed_out(fight):
    (warning,) = fight(TROLL | {"attack_bonus": 3}).warnings
    assert "has its own 'attack_bonus', so this is ignored" in warning.message


def test_the_list_goes_through_a_save_and_on_to_the_next_fight(fight, tmp_path):
    table = tablelaw.Session.from_text(tablelaw.Session(fight(), seed=1).to_text())
    (tmp_path / "left.yaml").write_text(table.survivors("Troll"), "utf-8")
    assert [it["name"] for it in yaml.safe_load(table.survivors("Troll"))[0]["attacks"]] == [
        "Bite",
        "Claw",
        "Claw",
    ]
    again = fight({"from": "left.yaml"})
    assert again.simulate(200, seed=1).wins == fight().simulate(200, seed=1).wins
