"""The odds of one roll, against every way that its dice can fall and against icepool."""

from collections import Counter
from itertools import product

import icepool
import pytest

from engine.odds.agreement import assert_close_to_sample, assert_exact, sample_of
from engine.odds.tiny_game import game
from tablelaw.engine.run.play import Request

d = icepool.d


def rolling(folder, roll, die=None, x="rolled(it)"):
    steps = f"[{{roll: it, die: own, {roll}}}, set: {{x: '{x}'}}]"
    return game(folder, steps, dice={"own": die or {"score": "face"}})


def brute_force(dice, sides, value):
    counts = Counter(map(value, product(range(1, sides + 1), repeat=dice)))
    return {outcome: count / sides**dice for outcome, count in counts.items()}


@pytest.mark.parametrize(("dice", "keep"), [(1, 1), (3, 1), (4, 3), (5, 2), (2, 5), (3, 0), (0, 1)])
@pytest.mark.parametrize("end", ["highest", "lowest"])
def test_keeping_some_dice(tmp_path, dice, keep, end):
    odds = rolling(tmp_path, f"dice: {dice}, sides: 5, keep_{end}: {keep}").odds()
    expected = brute_force(dice, 5, lambda it: sum(sorted(it, reverse=end == "highest")[:keep]))
    assert_exact(odds.results["x"], expected)


def test_face_counts_go_together_with_the_score(tmp_path):
    x = "100 * rolled(it) + 10 * showing(it, 1) + showing(it, 4, 5)"
    die = {"score": "if face == 6 then 2 else if face >= 4 then 1 else 0"}
    odds = rolling(tmp_path, "dice: 5, sides: 6", die, x).odds()

    def value(faces):
        middling = faces.count(4) + faces.count(5)
        return 100 * (2 * faces.count(6) + middling) + 10 * faces.count(1) + middling

    assert_exact(odds.results["x"], brute_force(5, 6, value))


def test_only_kept_dice_are_counted(tmp_path):
    odds = rolling(tmp_path, "dice: 4, sides: 4, keep_highest: 2", x="showing(it, 3)").odds()
    assert_exact(odds.results["x"], brute_force(4, 4, lambda it: sorted(it)[2:].count(3)))


def test_a_negative_pool_is_empty(tmp_path):
    odds = rolling(tmp_path, "dice: -4, sides: 10", x="rolled(it) + 2").odds()
    assert odds.results["x"].distribution == [(2, 1.0)]


SPECIAL_DICE = {
    "reroll once": ({"reroll_once": "face <= 2"}, d(6).reroll([1, 2], depth=1)),
    "reroll always": ({"reroll": "face <= 2"}, icepool.Die([3, 4, 5, 6])),
    "explode": ({"explode": "face == 6"}, d(6).explode(depth=22)),
    "explode on two faces": ({"explode": "face >= 5"}, d(6).explode([5, 6], depth=34)),
    "reroll and explode": (
        {"reroll_once": "face == 1", "explode": "face == 6"},
        d(6).reroll([1], depth=1).explode([6], depth=24),
    ),
    "gaps and negatives": ({"score": "face * face - 9"}, d(6).map(lambda it: it**2 - 9)),
}


@pytest.mark.parametrize("kind", SPECIAL_DICE)
@pytest.mark.parametrize("keep", [3, 2])
def test_special_dice(tmp_path, kind, keep):
    die, theirs = SPECIAL_DICE[kind]
    encounter = rolling(tmp_path, f"dice: 3, sides: 6, keep_highest: {keep}", die)
    odds = encounter.odds()
    assert_exact(odds.results["x"], theirs.highest(3, keep))
    assert_close_to_sample(odds, sample_of(encounter, Request(), seed=1))


def test_the_largest_pool_of_successes(tmp_path):
    odds = rolling(
        tmp_path, "dice: 1000, sides: 10", {"score": "if face >= 7 then 1 else 0"}
    ).odds()
    assert odds.results["x"].mean == pytest.approx(400, abs=1e-9)


@pytest.mark.parametrize(("end", "chance"), [("highest", 0.01), ("lowest", 0.19)])
@pytest.mark.parametrize("say", ["Hello", "{showing(it, 2, 6)} {highest_die(it)}"])
@pytest.mark.parametrize("one", ["1", "2 - 1"])
def test_equal_scores_are_ranked_by_face_whatever_is_said(tmp_path, end, chance, say, one):
    steps = f"""
    - {{roll: it, die: d10, dice: 2, keep_{end}: 1}}
    - say: "{say}"
    - set: {{x: "showing(it, {one})"}}
    """
    d10 = {"sides": 10, "score": "if face >= 7 then 1 else 0"}
    odds = game(tmp_path, steps, dice={"d10": d10}).odds()
    assert_exact(odds.results["x"], {0: 1 - chance, 1: chance})


@pytest.mark.parametrize("face", ["4", "2 + 2"])
def test_exploding_dice_that_tie_are_kept_in_the_order_thrown(tmp_path, face):
    # A 1 and a 3 tie with a 4, so which of them is kept decides whether a 4 shows.
    throws = [
        ((*[1] * ones, last), 6.0 ** -(ones + 1)) for ones in range(21) for last in range(2, 7)
    ]
    expected = Counter()
    for (first, chance), (second, other) in product(throws, repeat=2):
        expected[max(first, second, key=sum).count(4)] += chance * other
    roll, die = "dice: 2, sides: 6, keep_highest: 1", {"explode": "face == 1"}
    assert_exact(rolling(tmp_path, roll, die, f"showing(it, {face})").odds().results["x"], expected)
