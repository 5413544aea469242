"""Sweeps of groups, sides and formulas, odds given a condition, and several encounters."""

import threading

import pytest

import tablelaw
from studies.duel_game import blows, write_blows
from tablelaw import Draft, TablelawError


@pytest.fixture
def duel(tmp_path):
    return blows(tmp_path, {"Ann": {}}, {"Cy": {"armor": 1}})


def hits(comparison):
    return [it.odds.results["hit"].mean for it in comparison.variants]


def test_a_named_formula_is_swept_for_just_the_one_named(duel):
    found = duel.compare(vary={"Cy.cover": [0, 1, 3]}, fights=2_000, seed=1)
    assert hits(found) == pytest.approx([0.4, 0.5, 0.4, 0.2])
    assert found.variants[2].simulation.wins == found.variants[0].simulation.wins
    assert not any(it.house_rules for it in found.variants)
    answered = duel.compare(vary={"Cy.cover": [3]}, actor="Cy", fights=9)
    assert hits(answered) == pytest.approx([0.5, 0.5])


def test_a_formula_that_is_set_plays_the_same_compiled_and_interpreted(duel, tmp_path):
    fight = tablelaw.Encounter(tmp_path / "fight.yaml", values={"Cy.cover": 4, "rounds": 9})
    for notable in fight.simulate(300, seed=1).notable.values():
        again = fight.fight(seed=1, replay=notable.number)
        assert (again.winner, again.length) == (notable.winner, notable.length)
    assert fight.odds().results["hit"].mean == pytest.approx(0.1)


def test_names_move_together(duel):
    found = duel.compare(vary={"Ann.skill+Cy.armor": [2, 7], "Ann.armor+rounds": [1]}, fights=9)
    assert hits(found) == pytest.approx([0.4, 0, 0])


def test_a_plus_can_be_part_of_a_name(tmp_path):
    fight = blows(tmp_path, {"Ann+1": {}}, {"Cy": {}})
    found = fight.compare(vary={"Ann+1.skill+Cy.skill": [8]}, fights=9)
    assert hits(found) == pytest.approx([0.5, 0.8])


def test_odds_can_be_given_a_condition(duel, run_json):
    # The margin is 4 less a d10.
    found = run_json("odds fight.yaml --given hit")
    assert found["given_chance"] == pytest.approx(0.4)
    assert found["results"]["margin"]["mean"] == pytest.approx(1.5)
    assert duel.odds(given="hit and margin < 2").results["margin"].mean == pytest.approx(0.5)


def test_a_condition_that_fails_for_one_variant_leaves_the_others(duel):
    found = duel.compare(vary={"Cy.armor": [3, 9]}, given="hit", fights=9)
    assert [it.odds.given_chance for it in found.variants] == pytest.approx([0.4, 0.2, 0])
    assert found.variants[2].odds.results == {}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("hits", "The results of strike are hit and margin."),
        ("margin > 9", "never holds"),
        ("count(x in side(1)) > 0", "cannot ask about characters"),
    ],
)
def test_a_bad_condition_gets_a_message(duel, given, message):
    with pytest.raises(TablelawError, match=message):
        duel.odds(given=given)
    with pytest.raises(TablelawError, match=message):
        duel.compare(given=given, fights=9)


def test_odds_over_every_attacker_and_target(tmp_path):
    fight = blows(tmp_path, {"Ann": {"skill": 8}}, {"Cy": {"count": 2}, "Di": {"armor": 6}})
    found = fight.odds(actor="everyone")
    assert {(it.actor, it.target): it.results["hit"].mean for it in found.pairs} == pytest.approx(
        {("Ann", "Cy 1"): 0.8, ("Ann", "Di"): 0.2, ("Cy 1", "Ann"): 0.5, ("Di", "Ann"): 0.5}
    )
    assert found.results["hit"].mean == pytest.approx((2 * 0.8 + 0.2 + 3 * 0.5) / 6)
    assert fight.odds(actor="Ann", target="Cy").results["hit"].mean == pytest.approx(0.8)
    # Of Ann's 18 equally likely hits, 16 have a mean margin of 3.5 and 2 of 0.5.
    each_hit = fight.odds(actor="red", given="hit")
    assert each_hit.results["margin"].mean == pytest.approx((16 * 3.5 + 2 * 0.5) / 18)
    assert each_hit.given_chance == pytest.approx(0.6)


def test_several_encounters_each_have_their_own_baseline(tmp_path, run, run_json):
    write_blows(tmp_path, {"Ann": {}}, {"Cy": {}})
    write_blows(tmp_path, {"Ann": {}}, {"Di": {"armor": 20}}, name="hopeless")
    command = "compare fight.yaml hopeless.yaml --vary Ann.skill=9 --fights 5000 --seed 1"
    changes = {
        it["encounter"]: change["difference"]
        for it in run_json(command)["variants"]
        for change in it["differences"]
        if change["name"] == "red"
    }
    assert changes == pytest.approx({"fight.yaml": 0.4, "hopeless.yaml": 0}, abs=0.02)
    assert run(command).stdout.startswith("Ann.skill=9 changes most, in fight.yaml")


def test_a_rule_need_not_be_saved():
    rule = Draft("sure.yaml", "format: 1\nhouse_rule: sure\nfor: d20\nsettings: {critical_from: 1}")
    found = tablelaw.Encounter("d20/duel").compare(rule, fights=9)
    assert (found.variants[1].name, hits(found)[1]) == ("sure", pytest.approx(1))


def test_a_long_sweep_shows_progress_to_the_end(duel):
    told = []
    vary = {"Ann.skill": range(10), "Cy.armor": range(7)}
    found = duel.compare(vary=vary, fights=20, progress=lambda *it: told.append(it))
    assert found.at("", "9", "6").odds.results["hit"].mean == pytest.approx(0.3)
    assert (told == sorted(told), told[-1]) == (True, (71 * 20, 71 * 20))


def test_a_long_sweep_that_is_stopped_keeps_the_variants_that_are_finished(duel):
    stop = threading.Event()
    fights = 30_000  # More than one round holds.

    def stop_in_the_second_batch(done, _):
        if done > 61 * fights:
            stop.set()

    vary = {"Ann.skill": range(200)}
    found = duel.compare(vary=vary, fights=fights, stop=stop, progress=stop_in_the_second_batch)
    assert {it.simulation.fights for it in found.variants} == {fights}
    assert found.remarks == ("The run ended after 60 of the 200 variants.",)
