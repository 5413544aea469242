"""Actions made up at random from every way to roll and read dice, against playing every throw."""

import json
import random

import pytest

from engine.odds.agreement import assert_exact
from engine.odds.brute_force import play_every_throw
from engine.odds.tiny_game import game

DICE = {
    "odd": {"sides": 3, "score": "if face == 2 then 1 else 0"},
    "fate": {"faces": [-1, 0, 1]},
    "rune": {"faces": ["sun", ["sun", "moon"], [2, "moon", "moon"]]},
    "again": {"sides": 2, "reroll_once": "face == 1"},
}
KINDS = [{"sides": 3}, {"sides": 3}, {"sides": 2}, *({"die": name} for name in DICE)]
HELPER = {
    "values": {"y": 0},
    "steps": [{"roll": "b", "sides": 2}, {"add": {"target.hp": "showing(b, y) - highest_die(b)"}}],
}
CONDITIONS = {"cut": {"stacks": 2, "adds": {"might": -1}, "ends_when": "hp < 2"}}
MOST_DICE = 5


class Author:
    def __init__(self, seed):
        self.random, self.dice_left = random.Random(seed), MOST_DICE

    def pick(self, *choices):
        return self.random.choice(choices)

    def number(self, depth, member=None):
        roll, face = self.pick("a", "b"), self.pick(1, 2, 3, member or 2, member or -1)
        if depth <= 0:
            return self.pick(
                *(f"rolled({roll})", f"showing({roll}, {face})", f"showing({roll}, {face})"),
                *(f"showing({roll}, {face}, 3)", f"showing({roll}, {self.pick('sun', 'moon')})"),
                *(f"highest_die({roll}, {face})", f"lowest_die({roll}, {face})"),
                *("x", "y", "target.hp", "target.might", f"{face}", f"showing({roll}, y)"),
            )
        one, other = (self.number(depth - self.pick(1, 2), member) for _ in range(2))
        inner = f"n{depth}"
        group = f"{inner} in {self.pick('1 to 3', '1 to 3', '-1 to 2', '1 to min(y, 3)')}"
        group += self.pick("", f" where {self.test(0, inner)}")
        summary = self.pick("sum", "highest", "lowest", "with_highest", "with_lowest", "nth")
        return self.pick(
            *(f"({one} + {other})", f"({one} - {other} + y)", f"({one} * {other})"),
            *(f"max({one}, {other})", f"min({one}, {other}, 2)"),
            f"(if {self.test(depth - 1, member)} then {one} else {other})",
            f"(if {one} != 0 then round_down(6 / {one}) else 1)",
            *(f"{summary}({self.number(depth - 1, inner)} for {group})",) * 2,
            f"{self.pick('count', 'first')}({group})",
        )

    def test(self, depth, member=None):
        one, other = (self.number(depth, member) for _ in range(2))
        rank = member or self.pick(1, 2)
        compared = self.pick(
            f"{one} {self.pick('>', '==', '<=')} {other}",
            f"highest_die(a, {rank}) {self.pick('>', '>=')} highest_die(b, {rank})",
        )
        return self.pick(compared, f"({compared} {self.pick('and', 'or')} {other} > 0)")

    def handful(self, passes):
        dice = min(self.pick(1, 2, 2, 3), self.dice_left // passes)
        self.dice_left -= dice * passes
        return {"dice": self.pick(dice, dice, f"min({dice}, y + 1)"), **self.pick(*KINDS)}

    def roll(self, name, passes=1):
        is_mixed = self.pick(False, False, True)
        dice = {"pool": [self.handful(passes) for _ in "ab"]} if is_mixed else self.handful(passes)
        keep = self.pick({}, {}, {self.pick("keep_highest", "keep_lowest"): self.pick(1, 2)})
        return {"roll": name, **dice, **keep}

    def steps(self, depth, passes=1):
        return [self.step(depth, passes) for _ in range(self.pick(1, 2))]

    def step(self, depth, passes):
        kinds = ("roll", "set", "set", "give", "if", "repeat", "stop", "do")
        match self.pick(*kinds[: 8 if depth else 4]):
            case "give":
                return self.pick(
                    {"give": "cut", "to": "target"},
                    {"give": "cut", "to": "target"},
                    {"lift": "cut", "from": "target"},
                )
            case "roll":
                return self.roll(self.pick("a", "b"), passes)
            case "set":
                return {"set": {self.pick("x", "y", "target.hp"): self.number(2)}}
            case "if":
                then, otherwise = (self.steps(depth - 1, passes) for _ in range(2))
                return {"if": self.test(1), "then": then, "else": otherwise}
            case "repeat":
                steps = self.steps(depth - 1, 2 * passes)
                return {"repeat": steps, "times": 2, "until": self.pick("no", self.test(0))}
            case "do" if self.dice_left >= passes:
                self.dice_left -= passes
                return {"do": "helper", "with": {"y": "y"}, **self.pick({}, {"same_roll": "b"})}
        return {"if": self.test(0), "then": ["stop"]}

    def action(self):
        first = [self.roll("a"), *self.pick([], self.steps(1)), self.roll("b")]
        named = {"let": {"z": self.number(1)}}
        return [*first, named, *self.steps(2), {"set": {"x": f"{self.number(3)} + max(z, 1)"}}]


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("seed", range(15))
def test_odds_match_playing_every_throw(tmp_path, seed):
    steps = json.dumps(Author(seed).action())
    declared = {"dice": DICE, "procedures": {"helper": HELPER}, "conditions": CONDITIONS}
    encounter = game(tmp_path, steps, results={"x": 0, "y": 1}, **declared)
    odds = encounter.odds()
    assert odds.samples is None
    for name, expected in play_every_throw(encounter).items():
        assert_exact(odds.results[name], expected)
