"""Actions with millions of ways to go, against icepool and sums worked out on paper."""

import json
import math
from collections import Counter
from itertools import combinations_with_replacement

import icepool
import pytest

from engine.odds.agreement import assert_exact
from engine.odds.tiny_game import exactly, game

d = icepool.d


def x_after(folder, *steps, **declared):
    return exactly(game(folder, json.dumps(steps), **declared)).results["x"]


def opposed(dice, sides):
    return [{"roll": name, "dice": dice, "sides": sides} for name in "ab"]


class BestUncancelled(icepool.MultisetEvaluator):
    def next_state(self, state, order, outcome, ours, theirs):
        return max(state or 0, outcome if ours > theirs else 0)


def best_uncancelled(sides):
    """One rule, in the three ways that a GM might write it."""
    faces = range(sides, 0, -1)
    chain = "".join(f"if showing(a, {n}) > showing(b, {n}) then {n} else " for n in faces)
    over_range = f"highest(n for n in 1 to {sides} where showing(a, n) > showing(b, n))"
    named = {f"left_{n}": f"showing(a, {n}) - showing(b, {n})" for n in faces}
    from_named = "".join(f"if left_{n} > 0 then {n} else " for n in faces)
    return [
        [{"set": {"x": f"{chain} 0"}}],
        [{"set": {"x": over_range}}],
        [{"let": named}, {"set": {"x": f"{from_named} 0"}}],
    ]


@pytest.mark.parametrize(("dice", "sides"), [(11, 6), (3, 20)])
def test_pools_that_cancel_face_by_face(tmp_path, dice, sides):
    expected = BestUncancelled()(d(sides).pool(dice), d(sides).pool(dice))
    for steps in best_uncancelled(sides):
        assert_exact(x_after(tmp_path, *opposed(dice, sides), *steps), expected)


def test_the_largest_set_among_twenty_dice(tmp_path):
    largest = {"set": {"x": "highest(showing(a, n) for n in 1 to 10)"}}
    found = x_after(tmp_path, {"roll": "a", "dice": 20, "sides": 10}, largest)
    assert_exact(found, d(10).pool(20).largest_count())


def test_dice_paired_off_from_the_highest(tmp_path):
    wins = {"set": {"x": "count(n in 1 to 7 where highest_die(a, n) > highest_die(b, n))"}}
    hands = {
        hand: math.factorial(7) / math.prod(map(math.factorial, Counter(hand).values())) / 4**7
        for hand in combinations_with_replacement(range(4), 7)
    }
    expected = Counter()
    for ours, chance in hands.items():
        for theirs, other in hands.items():
            expected[sum(map(int.__gt__, ours, theirs))] += chance * other
    assert_exact(x_after(tmp_path, *opposed(7, 4), wins), expected)
    # Each pair is a win, a loss or a tie, and wins are as likely as losses.
    ties = {"set": {"x": "count(n in 1 to 10 where highest_die(a, n) == highest_die(b, n))"}}
    wins = {"set": {"x": ties["set"]["x"].replace("==", ">")}}
    won, tied = (x_after(tmp_path, *opposed(10, 10), it).mean for it in (wins, ties))
    assert 2 * won + tied == pytest.approx(10, abs=1e-12)


def test_two_long_totals(tmp_path):
    stat = {"roll": "stat", "dice": 4, "sides": 6, "keep_highest": 3}
    totals = [{"repeat": [stat, {"add": {it: "rolled(stat)"}}], "times": 6} for it in "ab"]
    found = x_after(tmp_path, {"let": {"a": 0, "b": 0}}, *totals, {"set": {"x": "a - b"}})
    total = 6 @ d(6).highest(4, 3)
    assert_exact(found, total - total)


def test_many_exploding_dice_rolled_before_any_is_read(tmp_path):
    sizes = {"skill": 8, "wild": 6, "might": 12, "blade": 10, "bonus": 6}
    rolls = [{"roll": name, "die": "ace", "sides": sides} for name, sides in sizes.items()]
    best = {"let": {"best": "max(rolled(skill), rolled(wild))"}}
    harm = "rolled(might) + rolled(blade) + (if best >= 8 then rolled(bonus) else 0)"
    hit = {"set": {"x": f"if best >= 4 then {harm} else 0"}}
    found = x_after(tmp_path, *rolls, best, hit, dice={"ace": {"explode": "face == sides"}})

    def mean(sides):
        return (sides + 1) / 2 * sides / (sides - 1)

    hits, raises = 1 - 3 / 8 * 3 / 6, 1 - 7 / 8 * (1 - 1 / 6 * 5 / 6)
    assert found.mean == pytest.approx(hits * (mean(12) + mean(10)) + raises * mean(6), abs=1e-9)


def test_each_throw_of_an_exploding_die_is_a_face(tmp_path):
    roll, ace = {"roll": "a", "die": "ace", "dice": 3}, {"sides": 4, "explode": "face == 4"}
    fours = x_after(tmp_path, roll, {"set": {"x": "showing(a, 2 + 2)"}}, dice={"ace": ace})
    assert_exact(fours, 3 @ d(4).explode(depth=25).map(lambda total: total // 4))
    middle = x_after(tmp_path, roll, {"set": {"x": "highest_die(a, 2)"}}, dice={"ace": ace})
    assert_exact(middle, d(4).explode(depth=25).middle(3))
