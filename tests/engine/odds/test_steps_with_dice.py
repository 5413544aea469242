"""Odds through branches, loops, calls and state, against icepool and sums worked out on paper."""

import icepool
import pytest

from engine.odds.agreement import assert_exact
from engine.odds.tiny_game import exactly, game
from tablelaw.engine.dice.distributions import TooManyWorldsError

pytestmark = pytest.mark.usefixtures("either_way")
d = icepool.d


def test_a_roll_sets_the_size_of_the_next(tmp_path):
    steps = """
    - {roll: first, sides: 4}
    - {roll: second, dice: rolled(first), sides: rolled(first) + 1}
    - set: {x: rolled(second)}
    """
    assert_exact(game(tmp_path, steps).odds().results["x"], d(4).map(lambda it: it @ d(it + 1)))


def test_a_loop_that_dice_end(tmp_path):
    steps = "[{repeat: [{roll: it, sides: 3}, add: {x: 1}], until: rolled(it) == 3}]"
    expected = {passes: (2 / 3) ** (passes - 1) / 3 for passes in range(1, 100)}
    assert_exact(game(tmp_path, steps).odds().results["x"], expected)


def test_a_loop_of_many_rolls_stays_small(tmp_path):
    steps = "[{repeat: [{roll: it, sides: 6}, add: {x: rolled(it)}], times: 30}]"
    assert_exact(game(tmp_path, steps).odds().results["x"], 30 @ d(6))


def test_recursion_that_dice_end(tmp_path):
    steps = """
    - {roll: it, sides: 20}
    - set: {x: rolled(it)}
    - if: x == 20
      then: [{do: test, as: again}, add: {x: again_x}]
    """
    assert_exact(game(tmp_path, steps).odds().results["x"], d(20).explode(depth=12))


def test_stopping_early(tmp_path):
    steps = """
    - {roll: it, sides: 4}
    - {if: rolled(it) == 1, then: [stop]}
    - {roll: it, sides: 6}
    - set: {x: rolled(it)}
    """
    assert_exact(game(tmp_path, steps).odds().results["x"], (d(4) == 1).if_else(0, d(6)))


def test_calls_that_read_and_change_state(tmp_path):
    steps = """
    - {roll: it, sides: 4}
    - set: {y: rolled(it)}
    - repeat:
        - for_each: foe
          in: actor.enemies
          where: not foe.out
          steps: [{do: strike, target: foe, with: {bonus: if y > 2 then 1 else 0}}]
      times: 2
    - set: {x: sum(foe.hp for foe in actor.enemies)}
    """
    strike = {
        "values": {"bonus": 0},
        "steps": [{"roll": "blow", "sides": 6}, {"add": {"target.hp": "-rolled(blow) - bonus"}}],
    }
    odds = game(tmp_path, steps, results={"x": 0, "y": 0}, procedures={"strike": strike}).odds()

    def left(bonus):
        return (5 - d(6) - bonus).map(lambda hp: hp - d(6) - bonus if hp > 0 else hp)

    assert_exact(odds.results["x"], d(4).map(lambda y: 2 @ left(int(y > 2))))
    assert_exact(odds.results["y"], d(4))


def test_a_call_leaves_alone_what_it_does_not_change(tmp_path):
    steps = """
    - {roll: it, sides: 6}
    - set: {target.hp: rolled(it)}
    - do: perhaps
    - set: {x: target.hp}
    """
    perhaps = [
        {"roll": "coin", "sides": 2},
        {"if": "rolled(coin) == 1", "then": [{"set": {"target.hp": 9}}]},
    ]
    odds = game(tmp_path, steps, procedures={"perhaps": {"steps": perhaps}}).odds()
    assert_exact(odds.results["x"], icepool.Die([9, d(6)]))


def test_a_shared_roll_is_made_once(tmp_path):
    steps = """
    - {do: look, same_roll: it, as: first}
    - {do: look, same_roll: it, as: second}
    - set: {x: first_seen + second_seen}
    """
    look = {
        "results": {"seen": 0},
        "steps": [{"roll": "it", "sides": 6}, {"set": {"seen": "rolled(it)"}}],
    }
    assert_exact(game(tmp_path, steps, procedures={"look": look}).odds().results["x"], d(6) * 2)


def test_a_given_roll_is_used_once_and_then_dice_are_rolled(tmp_path):
    steps = "[{repeat: [{roll: it, sides: 6}, add: {x: rolled(it)}], times: 3}]"
    assert_exact(game(tmp_path, steps).odds(rolls={"it": 5}).results["x"], 5 + 2 @ d(6))


@pytest.mark.parametrize(
    "steps",
    [
        "[{roll: it, dice: 1000, sides: 1000}, set: {x: rolled(it)}]",
        "[{repeat: [{roll: it, sides: 1000}, set: {x: 1000 * x + rolled(it)}], times: 4}]",
        "[{roll: it, sides: 2}, {if: rolled(it) == 2, then: [do: test]}]",
    ],
)
def test_too_many_ways_are_given_up(tmp_path, steps):
    with pytest.raises(TooManyWorldsError):
        exactly(game(tmp_path, steps))
