"""Balancing, in games whose answers are known by hand."""

import threading

import pytest

from studies.duel_game import RULES, blows, write_blows


@pytest.fixture
def duel(tmp_path):
    """Red wins skill times in 10."""
    return blows(tmp_path, {"Ann": {}}, {"Cy": {}})


def test_the_nearest_value_is_found_and_its_neighbours_are_shown(duel, run_json):
    found = run_json("balance fight.yaml --vary Ann.skill=0..10 --goal red=32% --seed 1")
    assert (found["best"]["value"], found["reached"]) == (3, True)
    assert found["best"] in found["tried"]
    for it in found["tried"]:
        assert it["figure"] == pytest.approx(it["value"] / 10, abs=1.7 * it["margin"])
    fights = {it["value"]: it["fights"] for it in found["tried"]}
    assert fights[2] == fights[3] == fights[4] > 10 * fights[9]


def test_a_long_range_takes_few_tries(duel):
    found = duel.balance("Ann.skill", "-1000000..1000000", "Cy.out=70%", fights=2_000, seed=1)
    assert found.best.value == 7
    assert len(found.tried) < 70


def test_the_size_of_a_group_can_be_balanced(tmp_path):
    # Each thrall fells Cy 1 time in 10, so n of them do so 1 - 0.9^n of the time: 52% for 7.
    fight = blows(tmp_path, {"Thrall": {"skill": 1}}, {"Cy": {"skill": 0}})
    found = fight.balance("Thrall.count", range(1, 61), "red=52%", seed=1)
    assert (found.best.value, found.best.figure) == (7, pytest.approx(1 - 0.9**7, abs=0.015))


def test_a_length_can_be_the_goal_and_a_named_formula_the_means(tmp_path):
    # Against a cover of 8 a blow lands 2 times in 10, so it takes 5 rounds on average.
    red, blue = {"Ann": {"skill": 10}}, {"Cy": {"skill": 0}}
    fight = blows(tmp_path, red, blue, settings={"rounds": 500})
    found = fight.balance("Cy.cover", "0..9", "length=5", seed=1)
    assert (found.best.value, found.best.figure) == (8, pytest.approx(5, abs=0.15))


def test_a_goal_out_of_reach_is_called_so(duel):
    found = duel.balance("Ann.skill", "1..4", "red=90%", fights=2_000, seed=1)
    assert (found.best.value, found.reached) == (4, False)
    assert found.answer.startswith("The goal of 90% is out of reach")


def test_a_figure_that_rises_and_falls_is_called_so(tmp_path):
    rules = RULES.replace("cover: armor", "cover: max(armor - 5, 5 - armor)")
    fight = blows(tmp_path, {"Ann": {}}, {"Cy": {}}, rules=rules)
    found = fight.balance("Cy.armor", "0..10", "red=50%", fights=2_000, seed=1)
    assert found.best.value == 5
    assert found.remarks[0].startswith("The figure does not move one way")


def test_a_name_that_changes_nothing_is_called_so(duel):
    found = duel.balance("Cy.skill", "1..9", "red=90%", fights=500, seed=1)
    assert "Cy.skill makes no clear difference" in found.remarks[0]


def test_a_jump_past_the_goal_is_called_so(tmp_path):
    rules = RULES.replace("cover: armor", "cover: if armor >= 37 then 10 else -5")
    fight = blows(tmp_path, {"Ann": {}}, {"Cy": {}}, rules=rules)
    found = fight.balance("Cy.armor", "0..100", "red=50%", fights=200)
    assert (found.best.value, found.reached) == (36, True)
    assert found.remarks == ("No value comes close: it jumps from 100.0% at 36 to 0.0% at 37.",)


def test_words_are_all_tried(duel):
    found = duel.balance("Ann.is_pinned", "yes,no", "red=40%", fights=500, seed=1)
    assert ([it.value for it in found.tried], found.best.value) == (["yes", "no"], "no")


def test_a_stop_keeps_the_values_so_far(duel):
    stop = threading.Event()
    how = {"fights": 10**9, "stop": stop, "progress": lambda *_: stop.set()}
    found = duel.balance("Ann.skill", "0..10", "red=50%", **how)
    assert (found.cut_short, len(found.tried)) == ("stopped", 11)
    assert found.answer.startswith("The search for 50% was stopped early.")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--vary Ann.skill=1..5 --goal green=50%", "red=50%, blue=50%, Ann.out=10%"),
        ("--vary Ann.skill=1..5 --goal An.out=5%", "Did you mean 'Ann.out'?"),
        ("--vary Ann.skill=1..5", "A goal is like red=50%"),
        ("--vary Ann.skill=1..5 --goal red=half", "--goal:1:5: This must be a number."),
        ("--vary Ann.skill=1..5 --goal red=150%", "from 0% to 100%"),
        ("--vary Ann.skill=1..5 --goal length=5%", "leave out the %"),
        ("--vary Ann.skil=1..5 --goal red=50%", "Did you mean 'skill'?"),
        ("--vary Ann.covr=1..5 --goal red=50%", "Did you mean 'cover'?"),
        (
            "--vary luck=1..5 --goal red=50%",
            "formula (Ann.cover) or the size of a group (Cy.count)",
        ),
        ("--vary Ann.cover=x,y --goal red=50%", "'cover' must be a whole number"),
        ("--vary Cy.count=0..5 --goal red=50%", "at least 1"),
        ("--vary cover=1..5 --goal red=50%", "everyone.cover"),
    ],
)
def test_a_mistake_gets_a_message(tmp_path, run, flags, message):
    write_blows(tmp_path, {"Ann": {}}, {"Cy": {}})
    result = run(f"balance fight.yaml {flags}")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
