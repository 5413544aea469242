import pytest

from tablelaw import Encounter, TablelawError


def test_the_first_exchange_of_the_ambush():
    results = Encounter("larp/ambush").resolve().results
    assert results == {"total_damage": 10, "total_defense": 3, "share": 4, "victory": False}


def test_the_vampires_win_the_ambush_in_three_rounds():
    fight = Encounter("larp/ambush").fight()
    assert (fight.winner, fight.ending, fight.length) == ("vampires", "victory", 3)
    assert {name: (it["damage_taken"], it["out"]) for name, it in fight.state.items()} == {
        "Ines": (8, True),
        "Joss": (8, True),
        "Kell": (8, True),
        "Otto": (12, False),
        "Mina": (12, True),
    }


def test_the_hunters_win_the_ambush_if_the_first_fall_ends_it():
    fight = Encounter("larp/ambush", values={"ends_when": "first_falls"}).fight()
    assert (fight.winner, fight.length, fight.state["Ines"]["damage_taken"]) == ("hunters", 3, 6)


@pytest.mark.parametrize(
    ("sheet", "need"),
    [
        ({"range": "close"}, "melee needs reach"),
        ({"weapon": "handgun"}, "not proficient"),
        ({"weapon": "rifle", "proficient": True, "range": "beyond"}, "nothing at beyond range"),
    ],
)
def test_the_log_names_the_need_that_a_character_fails(encounter_of, log_of, sheet, need):
    sides = {"one": [{"name": "Ines", "hp": 6, **sheet}], "other": [{"name": "Otto", "hp": 6}]}
    assert need in log_of(encounter_of("larp", sides).resolve())[0]


def test_the_coin_is_fair(encounter_of):
    sides = {name: [{"name": name.title(), "hp": 2}] for name in ("heads", "tails")}
    fights = encounter_of("larp", sides).simulate(4_000, seed=1)
    assert fights.wins["heads"].share == pytest.approx(0.5, abs=0.03)


def test_a_third_side_is_refused(encounter_of):
    sides = {name: [{"name": name.title(), "hp": 2}] for name in ("red", "green", "blue")}
    with pytest.raises(TablelawError, match=r"(2|two) sides"):
        encounter_of("larp", sides)


def test_a_hundred_against_a_hundred(encounter_of):
    """Each takes 1 a round, so the side that goes first deals the fourth point first."""
    sides = {name: [{"name": name.title(), "hp": 3, "count": 100}] for name in ("red", "blue")}
    fight = encounter_of("larp", sides, first="blue").fight()
    assert (fight.winner, fight.length) == ("blue", 4)
