"""The duel's figures come from a separate model of the rules, written in plain Python."""

import pytest

from tablelaw import Encounter

BRUTE_HITS = {"attack": 8, "damage": 7}


def test_the_brutes_attack():
    outcome = Encounter("scion/duel").resolve(actor="Brute", rolls={**BRUTE_HITS, "knockdown": 1})
    assert outcome.results == {
        "pool": 10,
        "dv": 6,
        "auto_miss": False,
        "hit": True,
        "extra_successes": 2,
        "raw_damage": 15,
        "damage": 3,
        "damage_type": "bashing",
        "knockback": 0,
        "knocked_down": False,
        "speed": 5,
    }
    assert outcome.state["Ava"]["bashing"] == 3


def test_the_brutes_attack_with_diceless_knockback():
    duel = Encounter("scion/duel", house_rules=["knockback-diceless"])
    outcome = duel.resolve(actor="Brute", rolls=BRUTE_HITS)
    assert outcome.results["knockback"] == 7
    assert outcome.state["Ava"]["prone"]


@pytest.mark.parametrize(
    ("rules", "yards", "knocked_down"),
    [
        ([], 0.029738, 0.006517),
        (["knockback-diceless"], 1.629701, 0.232814),
        (["knockback-scaled"], 0.945882, 0.206624),
        (["knockback-by-type"], 1.062331, 0.232814),
    ],
)
def test_exact_odds_of_the_brutes_attack(rules, yards, knocked_down):
    results = Encounter("scion/duel", house_rules=rules).odds(actor="Brute").results
    means = [results[name].mean for name in ("hit", "damage", "knockback", "knocked_down")]
    assert means == pytest.approx([0.232814, 0.611062, yards, knocked_down], abs=1e-6)


@pytest.mark.parametrize(
    ("rules", "heroes", "foes", "length"),
    [
        ([], 0.323, 0.675, 29.8),
        (["knockback-diceless"], 0.217, 0.782, 30.5),
        (["knockback-scaled"], 0.237, 0.762, 30.6),
        (["knockback-by-type"], 0.225, 0.774, 30.7),
    ],
)
def test_who_wins_the_duel(rules, heroes, foes, length):
    fights = Encounter("scion/duel", house_rules=rules).simulate(20_000, seed=1)
    shares = [fights.wins[side].share for side in ("heroes", "foes")]
    assert shares == pytest.approx([heroes, foes], abs=0.012)
    assert fights.length.mean == pytest.approx(length, abs=0.6)


def test_a_mirror_duel_is_even(encounter_of):
    sheet = {"strength": 4, "dexterity": 4, "melee": 4, "weapon": "xiphos"}
    sides = {"left": [{"name": "Castor", **sheet}], "right": [{"name": "Pollux", **sheet}]}
    fights = encounter_of("scion", sides).simulate(20_000, seed=1)
    assert fights.wins["left"].share == pytest.approx(fights.wins["right"].share, abs=0.025)
    assert fights.draws.share > 0


def test_an_attack_on_tick_2_at_speed_5_lowers_the_dv_until_tick_7(encounter_of, log_of):
    sides = {
        "slow": [{"name": "Slow", "athletics": 2, "weapon": {"speed": 5}}],
        "quick": [{"name": "Quick", "weapon": {"speed": 1}}],
    }
    fight = encounter_of("scion", sides, last_tick=8).fight(
        rolls={"join_battle": [0, 2], "attack": [0] * 11}
    )
    dvs = [int(line[-2]) for line in log_of(fight) if line.startswith("Quick misses")]
    assert dict(enumerate(dvs)) == {0: 2, 1: 2, 2: 2, 3: 1, 4: 1, 5: 1, 6: 1, 7: 2, 8: 1}
    assert (fight.ending, fight.length) == ("stalemate", 8)


@pytest.mark.parametrize("order", [("fallen", "standing"), ("standing", "fallen")])
def test_being_floored_beats_standing_up_on_the_same_tick(encounter_of, order):
    sheets = {
        "fallen": {"name": "Fallen", "prone": True},
        "standing": {"name": "Standing", "weapon": "flail"},
    }
    encounter = encounter_of("scion", {side: [sheets[side]] for side in order}, last_tick=0)
    rolls = {"join_battle": [0, 0], "attack": 3, "damage": 0, "knockdown": 0}
    assert encounter.fight(rolls=rolls).state["Fallen"]["prone"]


def test_a_pool_is_floored_once_after_all_modifiers(encounter_of):
    wounded = {"name": "Wounded", "bashing": 6, "aiming": True, "weapon": "flail"}
    encounter = encounter_of("scion", {"one": [wounded], "other": [{"name": "Other"}]})
    assert encounter.resolve(seed=1).results["pool"] == 2 - 4 + 3


def test_botches_count_in_exact_odds(encounter_of):
    """One die botches only on a 1, and Epic Dexterity lands every other face."""
    epic = {"name": "Epic", "dexterity": 1, "epic_dexterity": 3, "weapon": "flail"}
    sides = {"one": [epic], "other": [{"name": "Other", "dexterity": 1}]}
    odds = encounter_of("scion", sides, ["harsh-botches"]).odds()
    assert odds.results["hit"].mean == pytest.approx(0.9)


def test_either_side_can_win_the_skirmish():
    fights = Encounter("scion/skirmish").simulate(300, seed=1)
    assert all(wins.share > 0.05 for wins in fights.wins.values())
