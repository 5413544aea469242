"""Formulas over the faces of the pools that people roll, against counting every hand."""

import json
import math
import random
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
import pytest

from engine.odds.agreement import assert_exact
from engine.odds.tiny_game import game

POOLS = [(3, 12), (4, 20), (5, 12), (6, 8), (7, 10), (8, 6), (10, 10)]


@cache
def every_hand(dice, sides):
    """A row for each hand, from its lowest die up, and the chance of each."""
    hands = list(combinations_with_replacement(range(1, sides + 1), dice))
    orders = [
        math.factorial(dice) // math.prod(map(math.factorial, Counter(hand).values()))
        for hand in hands
    ]
    return np.array(hands), np.array(orders) / sides**dice


def terms(hands, sides, rng):
    """Formulas, each with its value for every hand."""
    face, rank = rng.randint(2, sides - 1), rng.randint(1, 3)
    faces = np.arange(1, sides + 1)
    shown = (hands[:, :, None] == faces).sum(axis=1)
    each = f"n in 1 to {sides}"

    def showing(lowest, highest):
        lowest, highest = np.reshape(lowest, (-1, 1)), np.reshape(highest, (-1, 1))
        return ((lowest <= hands) & (hands <= highest)).sum(axis=1)

    high, low = hands[:, -rank], hands[:, rank - 1]
    return {
        "showing(pool, highest_die(pool))": showing(hands[:, -1], hands[:, -1]),
        f"showing(pool, lowest_die(pool, {rank}))": showing(low, low),
        f"showing(pool, highest_die(pool, {rank}) - 1, {sides})": showing(high - 1, sides),
        f"highest_die(pool, {rank})": high,
        f"lowest_die(pool, {rank})": low,
        f"showing(pool, {face}, {sides})": showing(face, sides),
        "rolled(pool)": hands.sum(axis=1),
        f"highest(showing(pool, n) for {each})": shown.max(axis=1),
        f"count({each} where showing(pool, n) >= 2)": (shown >= 2).sum(axis=1),
        f"highest(n for {each} where showing(pool, n) >= 2)": ((shown >= 2) * faces).max(axis=1),
    }


def made_up(hands, sides, rng):
    (one, first), (other, second) = rng.sample(list(terms(hands, sides, rng).items()), 2)
    return rng.choice(
        [
            (f"{one} + {other}", first + second),
            (f"{one} * {other}", first * second),
            (f"max({one}, {other})", np.maximum(first, second)),
            (f"if {one} > 2 then {other} else -1", np.where(first > 2, second, -1)),
        ]
    )


def assert_odds_are(folder, dice, sides, formula, values):
    steps = [{"roll": "pool", "dice": dice, "sides": sides}, {"set": {"x": formula}}]
    odds = game(folder, json.dumps(steps)).odds()
    assert odds.samples is None, formula
    outcomes, which = np.unique(values, return_inverse=True)
    chances = np.bincount(which, every_hand(dice, sides)[1])
    assert_exact(odds.results["x"], dict(zip(outcomes.tolist(), chances, strict=True)))


@pytest.mark.parametrize(("dice", "sides"), POOLS)
def test_each_way_to_read_faces(tmp_path, dice, sides):
    hands, _ = every_hand(dice, sides)
    for formula, values in terms(hands, sides, random.Random(dice)).items():
        assert_odds_are(tmp_path, dice, sides, formula, values)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("dice", "sides"), POOLS)
def test_two_readings_of_one_pool(tmp_path, dice, sides, seed):
    hands, _ = every_hand(dice, sides)
    assert_odds_are(tmp_path, dice, sides, *made_up(hands, sides, random.Random(f"{dice} {seed}")))
