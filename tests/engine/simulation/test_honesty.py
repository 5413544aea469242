"""Intervals cover, and stars appear by luck, about as often as the manual says."""

import pytest

import tablelaw
from engine.odds.tiny_game import write_game
from engine.simulation.coin_game import write_coin_game, write_rule
from tablelaw.engine.simulation.estimates import Spread
from tablelaw.engine.simulation.measures import Measure
from tablelaw.engine.simulation.options import RunOptions
from tablelaw.engine.simulation.summary import simulate_all
from tablelaw.engine.wasm.scenario import Scenario

RUNS = 300
STEPS = """
- step: to_hit
  steps: [{roll: it, sides: 20}, set: {x: rolled(it) >= 11}]
- {if: x, then: [set: {target.hp: 0}]}
- {roll: rare, sides: 500}
"""
TURN = """
- let:
    ann: first(it in side(1))
    cy: first(it in side(2))
- {act: ann, target: cy}
- {end: victory, winner: if cy.out then ann.side else cy.side}
"""
TALLIES = {"rare": "rolled(rare) == 1", "prize": "if rolled(rare) <= 10 then 50 else 0"}


@pytest.fixture
def even_odds(tmp_path):
    return write_game(tmp_path, STEPS, results={"x": False}, turn=TURN, tallies=TALLIES)


@pytest.mark.parametrize(
    "test",
    [
        "rolled(it) <= 10",
        "rolled(it) > 5 and rolled(it) <= 15",
        "rolled(it) > 9 and rolled(it) < 20",
    ],
)
def test_luck_alone_earns_a_star_one_time_in_twenty(tmp_path, even_odds, test):
    """The rule's luck runs against the baseline's, apart from it, and with it."""
    change = f"{{replace: to_hit, with: [{{roll: it, sides: 20}}, set: {{x: {test}}}]}}"
    rule = write_rule(tmp_path, "same", f"changes: [{change}]")
    both = [tablelaw.Encounter(even_odds, house_rules=it).loaded.prepared for it in ([], [rule])]
    scenarios, wins = list(map(Scenario, both)), Measure("wins", "red", True)
    runs = (simulate_all(scenarios, RunOptions(seed, 2000), paired=True)[1] for seed in range(RUNS))
    assert 0.02 <= sum(it.differences[wins].exceeds_noise for it in runs) / RUNS <= 0.08


def test_compare_stars_by_the_paired_margin(tmp_path, even_odds):
    change = "{replace: to_hit, with: [{roll: it, sides: 20}, set: {x: rolled(it) <= 10}]}"
    rule = write_rule(tmp_path, "under", f"changes: [{change}]")
    found = tablelaw.Encounter(even_odds).compare(rule, fights=10_000, seed=1)
    # Every pair differs by 1 one way or the other, so the deviation is 1.
    margin = found.difference(found.variants[1], Measure("wins", "red", True)).margin
    assert margin == pytest.approx(1.96 / 100, rel=0.01)


def test_the_margin_of_a_rare_tally_covers_it(even_odds):
    encounter = tablelaw.Encounter(even_odds)
    runs = [encounter.simulate(250, seed=seed).tallies for seed in range(RUNS)]
    assert any(it["rare"].mean == 0 for it in runs)
    assert all(it["rare"].margin > 0 for it in runs)
    for name, true_mean in (("rare", 1 / 500), ("prize", 1)):
        assert sum(abs(it[name].mean - true_mean) <= it[name].margin for it in runs) > 0.93 * RUNS


def test_a_tally_that_never_came_up_has_the_margin_of_a_share_of_none():
    assert Spread.of({0: 1000}).margin == pytest.approx(1.96**2 / 1000, rel=0.001)


def test_a_fight_with_no_dice_is_played_once_and_is_exact(tmp_path, run):
    encounter = tablelaw.Encounter(write_coin_game(tmp_path, "[set: {target.hp: 0}]"))
    found = encounter.simulate(seed=1)
    assert (found.exact, found.fights, found.cut_short) == (True, 1, None)
    assert found.wins["red"] == tablelaw.Share(1, 1, 1)
    assert (found.length.mean, found.length.margin) == (1, 0)
    assert encounter.simulate(10**15, seed=1).fights == 10**15
    assert "its figures are exact" in run("simulate fight.yaml").stdout


def test_a_variant_with_no_dice_is_exact_beside_one_with_dice(tmp_path):
    path = write_coin_game(tmp_path)
    rule = write_rule(tmp_path, "sure", "changes: [{replace_roll: it, with: 4}]")
    found = tablelaw.Encounter(path).compare(rule, fights=5000, seed=1)
    baseline, sure = (it.simulation for it in found.variants)
    assert (baseline.exact, sure.exact, sure.fights) == (False, True, 5000)
    gain = found.difference(found.variants[1], Measure("wins", "red", True))
    assert gain.margin == pytest.approx(baseline.wins["red"].estimate.margin, rel=0.01)
