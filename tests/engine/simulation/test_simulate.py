"""What many fights add up to."""

from collections import Counter

import pytest

import tablelaw
from benchmarks import plain_scion
from engine.odds.tiny_game import game
from engine.simulation.coin_game import write_coin_game, write_rule
from tablelaw.engine.simulation.estimates import Share
from tablelaw.shipped_files import RULESETS


def test_every_figure_of_a_game_worked_out_on_paper(tmp_path):
    found = tablelaw.Encounter(write_coin_game(tmp_path)).simulate(200_000, seed=1)
    close = {"abs": 0.005}
    for share in (*found.wins.values(), *found.out.values()):
        assert share.share == pytest.approx(7 / 16, **close)
    assert found.stalemates.share == pytest.approx(1 / 8, **close)
    assert found.draws.share == 0
    assert dict(found.length.distribution) == pytest.approx({1: 0.5, 2: 0.25, 3: 0.25}, **close)
    assert found.tallies["rolls"].mean == found.length.mean == pytest.approx(1.75, **close)
    assert found.tallies["ones"].mean == pytest.approx(1.75 / 4, **close)


def test_intervals_hold_the_true_value_about_95_times_in_100(tmp_path):
    encounter = tablelaw.Encounter(write_coin_game(tmp_path))
    runs = [encounter.simulate(500, seed=seed) for seed in range(300)]
    assert 272 <= sum(it.wins["red"].low <= 7 / 16 <= it.wins["red"].high for it in runs) <= 296
    assert 272 <= sum(abs(it.length.mean - 1.75) <= it.length.margin for it in runs) <= 296


def test_an_interval_is_never_empty():
    none, every = Share.of(0, 100), Share.of(100, 100)
    assert (none.low, none.high) == (0, pytest.approx(0.037, abs=0.001))
    assert (every.low, every.high) == (pytest.approx(0.963, abs=0.001), 1)


@pytest.mark.parametrize(("name", "fights"), [("duel", 8000), ("skirmish", 2000)])
def test_fights_agree_with_a_plain_script(name, fights):
    everyone = plain_scion.fighters_in(RULESETS / "scion" / "encounters" / f"{name}.yaml")
    shares, length = plain_scion.simulate(everyone, fights, seed=1)
    found = tablelaw.Encounter(f"scion/{name}").simulate(fights, seed=1)
    for side, wins in found.wins.items():
        assert wins.share == pytest.approx(shares[side], abs=2.5 * wins.estimate.margin)
    assert found.length.mean == pytest.approx(length, abs=2.5 * found.length.margin)


def test_a_step_that_never_ran_is_named(tmp_path):
    changes = """changes:
  - after: outcome
    steps:
      - if: x == 5
        then:
          - set: {actor.hp: 9}
          - set: {target.hp: 9}
      - if: x == 1
        then: [add: {actor.hp: 1}]
"""
    rule = write_rule(tmp_path, "fives", changes)
    found = tablelaw.Encounter(write_coin_game(tmp_path), house_rules=[rule]).simulate(200, seed=1)
    assert found.never_ran == (tablelaw.IdleStep("fives", "outcome", 9),)


def test_a_counterattack_runs_only_for_someone_who_has_it(run):
    command = "simulate scion/duel --with counterattack --fights 2000 --seed 1"
    assert "never ran\n  counterattack, line" in run(command).stdout
    armed = run(f"{command} --set Ava.retaliation=yes --set Ava.legend_points=30")
    assert "never ran" not in armed.stdout


def test_given_rolls_start_every_fight(tmp_path):
    encounter = tablelaw.Encounter(write_coin_game(tmp_path))
    found = encounter.simulate(100, rolls={"it": [1, 4, 2]}, seed=1)
    assert (found.wins["red"].share, found.length.distribution) == (1, [(2, 1)])
    assert [it.message for it in found.warnings] == ["This roll never came up."]


def test_a_pool_too_large_to_list_is_thrown_die_by_die(tmp_path):
    steps = "[{roll: it, dice: 600, sides: 1000}, set: {x: rolled(it)}]"
    turn = "[{act: first(it in side(1)), target: first(it in side(2))}, end: draw]"
    found = game(tmp_path, steps, turn=turn, tallies={"total": "x"}).simulate(50, seed=1)
    assert found.tallies["total"].mean == pytest.approx(600 * 500.5, rel=0.02)


def test_a_field_of_someone_else_can_be_read_inside_a_group(tmp_path):
    turn = """
    - {roll: it, sides: 2}
    - {for_each: it, in: side(2), steps: [set: {it.hp: 10 * rolled(it)}]}
    - set: {round: sum(it.rival.hp for it in side(1))}
    - end: draw
    """
    sides = {"red": [{"name": "Ann", "rival": "Cy"}], "blue": [{"name": "Cy", "rival": "Ann"}]}
    sheet = {"rival": {"type": "character"}}
    found = game(tmp_path, "[stop]", turn=turn, sides=sides, sheet=sheet).simulate(100, seed=1)
    assert list(dict(found.length.distribution)) == [10, 20]


def test_a_loop_picks_its_characters_before_it_starts(tmp_path):
    turn = """
    - {roll: it, sides: 2}
    - {for_each: it, in: everyone, steps: [set: {it.ready: rolled(it) == 2}]}
    - for_each: it
      in: everyone
      where: it.ready
      steps:
        - add: {round: 1}
        - {for_each: other, in: everyone, steps: [set: {other.ready: no}]}
    - end: draw
    """
    found = game(tmp_path, "[stop]", turn=turn, state={"ready": False}).simulate(100, seed=1)
    assert list(dict(found.length.distribution)) == [0, 4]


def test_a_remembered_formula_follows_the_state_and_fails_only_where_it_is_asked(tmp_path):
    turn = """
    - {roll: it, sides: 2}
    - let:
        before: count(it in everyone where it.out)
    - {for_each: it, in: side(1), where: rolled(it) == 2, steps: [set: {it.hp: 0}]}
    - let:
        shares: sum(it.share for it in everyone where not it.out)
    - set:
        round: 100 * (count(it in everyone where it.out) - before) + shares
    - end: draw
    """
    formulas = {"share": "round_down(10 / hp)"}
    found = game(tmp_path, "[stop]", turn=turn, formulas=formulas).simulate(100, seed=1)
    assert list(dict(found.length.distribution)) == [8, 204]


def test_each_character_has_their_own_tallies_health_and_fate():
    found = tablelaw.Encounter("d20/duel", values={"Orc.hp": 1}).simulate(
        30, rolls={"initiative": [20, 1], "attack": 19}, seed=1
    )
    hero, orc = found.characters.values()
    assert (hero.tallies["hits"].distribution, orc.tallies["attacks"].mean) == ([(1, 1)], 0)
    assert (orc.health_left.distribution, hero.health_left.mean > 0) == ([(0, 1)], True)
    assert (orc.fates["out"].share, hero.fates["standing"].share) == (1, 1)
    shown = found.to_json()
    assert set(shown["characters"]["Orc"]["health_left"]) == set(shown["tallies"]["hits"])


def test_the_notable_fights_can_be_replayed(run, run_json):
    found = run_json("simulate scion/duel --with knockback-diceless --fights 300 --seed 5")
    for fight in found["notable"].values():
        replay = f"--seed 5 --replay {fight.pop('number')}"
        assert (
            fight.items()
            <= run_json(f"fight scion/duel --with knockback-diceless {replay}").items()
        )
    typical, upset, longest = found["notable"].values()
    assert (typical["winner"], upset["winner"]) == ("foes", "heroes")
    assert (typical["length"], longest["length"]) == (
        found["length"]["median"],
        found["length"]["max"],
    )
    assert "--replay:1:1: Give the seed" in run("fight scion/duel --replay 2").stderr
    assert "at least 1" in run("fight scion/duel --seed 1 --replay 0").stderr


def test_a_simulation_is_just_its_fights_replayed():
    duel, given = tablelaw.Encounter("d20/duel"), {"rolls": {"initiative": 20}, "seed": 9}
    lengths = Counter(duel.fight(replay=number, **given).length for number in range(1, 26))
    found = duel.simulate(25, **given).length.distribution
    assert {length: round(25 * share) for length, share in found} == lengths


def test_odds_past_their_limit_are_sampled_and_say_so(tmp_path, run, run_json):
    rolls = "{repeat: [{roll: it, sides: 1000}, set: {x: 1000 * x + rolled(it)}], times: 4}"
    write_coin_game(tmp_path, f"[{rolls}, set: {{x: round_down(x / 1000000000000)}}]")
    odds = run_json("odds fight.yaml")
    assert (odds["exact"], odds["samples"]) == (False, 40_000)
    assert odds["results"]["x"]["mean"] == pytest.approx(1 / 1000, abs=0.0007)
    assert "(sampled 40,000 times)" in run("odds fight.yaml").stdout
