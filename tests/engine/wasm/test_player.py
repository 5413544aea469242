"""Any stretch of fights can be played, from any start, however the rules have to be run."""

from itertools import pairwise

import numpy as np
import pytest

import tablelaw
from engine.odds.tiny_game import game, write_game
from engine.simulation.coin_game import write_coin_game, write_rule
from engine.wasm.same_fights import assert_same_fights
from tablelaw.engine.cancellation import Cancellation
from tablelaw.engine.run.answers import ActionAnswer, Answers, ChoiceAnswer, RollAnswer
from tablelaw.engine.run.chance import ThrownDice
from tablelaw.engine.run.fight import Checkpoint, RunningFight
from tablelaw.engine.run.observer import NullObserver
from tablelaw.engine.wasm import instances
from tablelaw.engine.wasm.compiler import module
from tablelaw.engine.wasm.player import FightPlayer, interpret
from tablelaw.engine.wasm.records import Recorded, Records
from tablelaw.engine.wasm.scenario import ACTION, Given, Scenario

ONE_ACTION = "[{act: first(it in side(1)), target: first(it in side(2))}, end: draw]"


def one_action(folder, steps, **declared):
    return game(folder, steps, turn=ONE_ACTION, tallies={"x": "x"}, **declared)


def test_a_fight_is_the_same_in_any_stretch():
    player = FightPlayer(Scenario(tablelaw.Encounter("d20/horde").loaded.prepared), seed=2)
    assert (
        player.play(range(1, 9001)).table[:, 8990:] == player.play(range(8991, 9001)).table
    ).all()


def test_a_sweep_compiles_once(monkeypatch):
    encounter, made = tablelaw.Encounter("scion/duel"), []
    instances._compiled.cache_clear()
    compile_program = instances.compile_program
    monkeypatch.setattr(
        instances, "compile_program", lambda *it: made.append(it) or compile_program(*it)
    )
    encounter.compare(vary={"Brute.strength": [1, 2], "last_tick": [5, 9]}, fights=5)
    assert len(made) == 1


def test_fights_go_on_from_a_checkpoint_with_the_answers_of_a_turn():
    prepared = tablelaw.Encounter("scion/skirmish", house_rules=["harsh-botches"]).loaded.prepared
    fight = RunningFight(
        Checkpoint.at_start(prepared), ThrownDice(1), Answers(prepared.program), NullObserver()
    )
    for _ in range(4):
        fight.advance()
    warlord = prepared.vocabulary.characters.index("Warlord")
    given = (
        Given(("roll", "attack"), None),
        Given(("roll", "attack"), RollAnswer("attack", score="4")),
        Given(("choice", "defense"), ChoiceAnswer("defense", "dodge")),
        Given(
            ACTION,
            ActionAnswer("", "double_attack", "Chiyo"),
            warlord,
        ),
    )
    scenario = Scenario(prepared, midway=fight.checkpoint(), given=given)
    assert assert_same_fights(scenario, 2) == {"ended": 2}
    assert FightPlayer(scenario, 1).play(range(1, 3)).answers_used == {0: 2, 1: 2, 2: 2, 3: 2}


def test_advice_lapses_where_it_is_not_allowed(tmp_path):
    """On a 1 its target is out, on a 2 it is not offered, and on a 3 it is refused."""
    turn = f"""
    - {{roll: it, sides: 4}}
    - set: {{round: rolled(it)}}
    - {{for_each: it, in: side(2), where: round == 1, steps: [set: {{it.hp: 0}}]}}
    - {{repeat: {ONE_ACTION}, times: 1}}
    """
    path = write_game(tmp_path, "[stop]", turn=turn, tallies={"usual": 1})
    rule = """actions:
      boast:
        offered_when: round != 2
        tallies: {boasts: 1}
        steps: [add: {actor.hp: 1}, {if: round == 3, then: [refuse: Not now.]}]
    """
    rules = [write_rule(tmp_path, "boasting", rule)]
    prepared = tablelaw.Encounter(path, house_rules=rules).loaded.prepared
    advice = ActionAnswer("", "boast", "Di")
    scenario = Scenario(prepared, given=(Given(ACTION, advice, 0, if_allowed=True),))
    player = FightPlayer(scenario, 1)
    records = player.play(range(1, 41))
    is_allowed = records[Recorded("length")] == 4
    assert set(records[Recorded("length")]) == {1, 2, 3, 4}
    assert (records[Recorded("tally", "boasts")] == is_allowed).all()
    assert (records[Recorded("tally", "usual")] == ~is_allowed).all()
    assert records.answers_used == {0: is_allowed.sum()}
    slowly = Records.joined([interpret(scenario, 1, it, Cancellation())[0] for it in range(1, 41)])
    assert (slowly.table == records.table).all()
    assert slowly.answers_used == records.answers_used


def test_given_faces_can_be_read_one_by_one(tmp_path):
    steps = """
    - {roll: size, sides: 2}
    - {roll: it, dice: 3, sides: 4 + 2 * rolled(size), keep_highest: 2}
    - set: {x: "100 * lowest_die(it) + 10 * showing(it, 3 + 2) + rolled(it)"}
    """
    found = one_action(tmp_path, steps).simulate(50, rolls={"it": [[5, 1, 3]]}, seed=1)
    assert found.tallies["x"].distribution == [(318, 1)]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"rolls": {"attack": 21}}, "cannot score 21"),
        ({"rolls": {"damage": [[99]]}}, "cannot show 99"),
        ({"choices": {"target": "Nemo"}}, "cannot be 'Nemo'"),
    ],
)
def test_an_answer_that_cannot_be_is_refused(given, message):
    with pytest.raises(tablelaw.TablelawError, match=message):
        tablelaw.Encounter("d20/duel").simulate(50, seed=1, **given)


@pytest.mark.parametrize(
    ("value", "wanted"),
    [
        ("rolled(it) * 3000000000", 3_000_000_000),  # Past the shortcuts' 32 bits.
        ("round(rolled(it) * (1 + 1 / 99999999977 / 99999999947))", 1),  # Past 64 bits.
    ],
)
def test_a_number_too_large_for_one_way_is_left_to_the_next(tmp_path, value, wanted):
    encounter = one_action(tmp_path, f"[{{roll: it, sides: 2}}, set: {{x: '{value}'}}]")
    found = encounter.simulate(20, seed=1)
    assert [value for value, _ in found.tallies["x"].distribution] == [wanted, 2 * wanted]
    assert set(found.steps_run.values()) == {1}


def test_a_value_that_no_fight_asks_for_may_have_a_fault(tmp_path):
    steps = (
        "[{roll: it, sides: 2}, {if: actor.hp > 9, then: [set: {x: round(1 / (actor.might - 3))}]}]"
    )
    assert one_action(tmp_path, steps).simulate(20, seed=1).fights == 20


def test_rules_too_large_to_compile_are_interpreted(tmp_path, monkeypatch):
    prepared = tablelaw.Encounter(write_coin_game(tmp_path)).loaded.prepared
    compiled = FightPlayer(Scenario(prepared), 1).play(range(1, 30))
    instances._compiled.cache_clear()
    monkeypatch.setattr(module, "_MOST_LETTERS", 0)
    assert (FightPlayer(Scenario(prepared), 1).play(range(1, 30)).table == compiled.table).all()
    instances._compiled.cache_clear()


@pytest.mark.parametrize(
    "steps",
    [
        "[{repeat: [add: {x: 1}], times: 12100}]",
        "[do: test]",
        "[set: {x: 999999999999999 + actor.might}]",
        "[{roll: it, dice: 998 + actor.might, sides: 6}]",
        "[{roll: it, sides: 3 - actor.might}]",
        "[set: {x: count(n in 1 to 98 + actor.might)}]",
        "[let: {it: side(actor.might)}]",
        "[{end: victory, winner: nobody}]",
    ],
)
def test_a_limit_gives_the_message_that_a_single_fight_gets(tmp_path, steps):
    encounter = one_action(tmp_path, steps)
    with pytest.raises(tablelaw.TablelawError) as played:
        encounter.fight(seed=1)
    with pytest.raises(tablelaw.TablelawError) as simulated:
        encounter.simulate(10, seed=1)
    assert str(simulated.value) == str(played.value)


@pytest.mark.parametrize("sides", [2, 6, 10, 20, 100])
def test_the_dice_are_fair_alone_in_pairs_and_from_fight_to_fight(tmp_path, sides):
    """Each die of a pool is read as the step from one size of pool to the next."""
    steps = f"[{{roll: it, dice: actor.might, sides: {sides}}}, set: {{x: rolled(it)}}]"
    path, totals = one_action(tmp_path, steps).loaded.document.source.path, []
    for dice in range(15):
        prepared = tablelaw.Encounter(path, values={"Ann.might": dice}).loaded.prepared
        totals.append(
            FightPlayer(Scenario(prepared), 7).play(range(1, 60_001))[Recorded("tally", "x")]
        )
    faces = np.diff(totals, axis=0) - 1
    for first, second in [*pairwise(faces), (faces[0, 1:], faces[0, :-1])]:
        counts = np.bincount(first * sides + second, minlength=sides**2)
        chi_squared, freedom = ((counts - counts.mean()) ** 2 / counts.mean()).sum(), sides**2 - 1
        assert chi_squared < freedom + 6 * (2 * freedom) ** 0.5 + 6


@pytest.mark.parametrize("blue", [["Bo"], ["Bo", "Cy"]])
def test_the_character_of_a_loop_is_known_inside_a_group(tmp_path, blue):
    """Everyone takes 1 from their first enemy, so Ann loses 1 for each of the others."""
    turn = """
    - for_each: actor
      in: everyone
      steps: [{act: actor, target: first(foe in actor.enemies)}]
    - end: draw
    """
    sides = {"red": [{"name": "Ann"}], "blue": [{"name": name} for name in blue]}
    steps = "[{tally: {struck: 1}, for: target}]"
    encounter = game(tmp_path, steps, sides=sides, turn=turn)
    assert assert_same_fights(Scenario(encounter.loaded.prepared), 1) == {"ended": 1}
    struck = [it.tallies["struck"].mean for it in encounter.simulate(1).characters.values()]
    assert struck == [len(blue), 1, 0][: 1 + len(blue)]


def test_a_die_with_listed_faces_takes_no_other_size(tmp_path):
    path = write_game(
        tmp_path, "[{roll: it, die: odd}]", turn=ONE_ACTION, dice={"odd": {"faces": [1, 2, 3]}}
    )
    change = "{before_roll: odd, steps: [set: {sides: 6}]}"
    (tmp_path / "big.yaml").write_text(f"format: 1\nhouse_rule: big\nfor: tiny\nchanges: {change}")
    with pytest.raises(tablelaw.TablelawError, match="lists 3 faces"):
        tablelaw.Encounter(path, house_rules=[tmp_path / "big.yaml"]).simulate(10)
