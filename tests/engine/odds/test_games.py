"""Three other families of dice. Their odds are held to plain Python that tries every throw."""

import math
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

import pytest

import tablelaw
from engine.odds.agreement import assert_exact

GAMES = Path(__file__).with_name("games")


def fair(faces):
    return [(face, 1 / len(faces)) for face in faces]


def exploding(sides):
    """What is left out is rarer than one in 10**15."""
    return [(sides * n + it, sides ** -(n + 1)) for n in range(21) for it in range(1, sides)]


def matched_sets(faces):
    sets = [(width, height) for height, width in Counter(faces).items() if width >= 2]
    width, height = max(sets, default=(0, 0))
    return {"width": width, "height": height, "sets": len(sets)}


def symbols(faces):
    count = "".join(faces).count
    return {"succeeds": count("h") > count("m"), "fortune": count("l") - count("t")}


def wild_die(totals):
    return {"succeeds": max(totals) >= 5, "raises": max(0, (max(totals) - 5) // 4)}


BY_HAND = {
    "matched-sets": (matched_sets, [fair(range(1, 7))] * 4),
    "symbols": (
        symbols,
        [fair(["", "h", "h", "hh", "hl", "l"])] * 2 + [fair(["", "m", "mt", "tt"])] * 2,
    ),
    "wild-die": (wild_die, [exploding(8), exploding(6)]),
}


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("name", BY_HAND)
def test_odds_match_trying_every_throw(tmp_path, name):
    (tmp_path / "rules.yaml").write_bytes((GAMES / f"{name}.yaml").read_bytes())
    (tmp_path / "fight.yaml").write_text("ruleset: rules.yaml\nsides: {a: {name: A}, b: {name: B}}")
    (results_of, dice), expected = BY_HAND[name], defaultdict(Counter)
    for throw in product(*dice):
        faces, chances = zip(*throw, strict=True)
        for result, value in results_of(faces).items():
            expected[result][value] += math.prod(chances)
    odds = tablelaw.Encounter(tmp_path / "fight.yaml").odds()
    assert odds.samples is None and set(odds.results) == set(expected)
    for result, chances in expected.items():
        assert_exact(odds.results[result], chances)


@pytest.mark.parametrize("name", BY_HAND)
def test_the_examples_pass(name):
    (checked,) = tablelaw.check(GAMES / f"{name}.yaml")
    assert checked.faults == ()
