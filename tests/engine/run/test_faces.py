"""Faces as values: listed faces, mixed pools, and formulas that read dice one by one."""

import pytest

from tablelaw import TablelawError

DICE = {
    "fate": {"faces": [-1, -1, 0, 0, 1, 1]},
    "rune": {"faces": ["blank", "sun", ["sun", "moon"], [2, "moon", "moon"]]},
    "star": {"faces": ["hit", ["hit", "star"], []], "score": "hit", "explode": "star > 0"},
    "ace": {"explode": "face == sides"},
    "d10": {"sides": 10, "score": "if face >= 7 then 1 else 0"},
}
FOUR_D6 = {"dice": 4, "sides": 6}
MIXED = {"pool": [{"die": "ace", "sides": "actor.might"}, {"dice": 2, "sides": 8}]}


@pytest.fixture
def rolling(game):
    def make(roll, x="rolled(it)", dice=DICE, **more):
        return game([{"roll": "it", **roll}, {"set": {"x": x}}], dice=dice, **more)

    return make


@pytest.mark.parametrize(
    ("roll", "faces", "x", "value"),
    [
        (FOUR_D6, "3 5 3 1", "showing(it, actor.might)", 2),
        (FOUR_D6, "3 5 3 1", "showing(it, actor.might, 6)", 3),
        (FOUR_D6, "3 5 3 1", "showing(it, actor.might + 2, 3)", 0),
        (FOUR_D6, "3 5 3 1", "showing(it, 5, 3)", 3),
        (FOUR_D6, "3 5 3 1", "10 * highest_die(it) + lowest_die(it)", 51),
        (FOUR_D6, "3 5 4 1", "10 * highest_die(it, 2) + lowest_die(it, 2)", 43),
        (FOUR_D6, "3 5 3 1", "highest_die(it, 5) + lowest_die(it, 0)", 0),
        (FOUR_D6 | {"keep_highest": 2}, "3 5 4 1", "lowest_die(it)", 4),
        ({"die": "d10", "dice": 2, "keep_highest": 1}, "1 4", "showing(it, 1)", 0),
        ({"die": "d10", "dice": 2, "keep_lowest": 1}, "4 1", "showing(it, 1)", 1),
        ({"die": "d10", "dice": 2}, "0 8", "highest_die(it)", 10),
        ({"die": "fate", "dice": 4}, "+1 -1 0 −1", "10 * rolled(it) + showing(it, -1)", -8),
        ({"die": "rune", "dice": 2}, "Moon+sun moon+2+moon", "rolled(it) + showing(it, moon)", 5),
        ({"die": "star", "dice": 2}, "hit+star hit 0", "rolled(it)", 2),
        (MIXED, "3 2 8 1", "rolled(it)", 14),
        (MIXED, "3 2 8 1", "10 * highest_die(it, 2) + showing(it, 1 + 1, 3)", 52),
        (MIXED | {"keep_highest": 1}, "3 3 1 6 4", "rolled(it)", 7),
        ({"pool": [{"dice": 0, "sides": "actor.might - 3"}, {"sides": 4}]}, "4", "rolled(it)", 4),
    ],
)
def test_typed_faces(rolling, roll, faces, x, value):
    resolution = rolling(roll, x).resolve(rolls={"it": [faces.split()]})
    assert (resolution.results["x"], resolution.warnings) == (value, ())


def test_a_symbol_may_share_its_name_with_a_result(game):
    steps = [{"roll": "it", "die": "rune"}, {"set": {"sun": "sun + showing(it, sun)"}}]
    encounter = game(steps, results={"sun": 5}, dice=DICE)
    assert encounter.resolve(rolls={"it": [["sun"]]}).results["sun"] == 6


def test_thrown_faces_can_be_typed_back(rolling):
    roll = {"pool": [{"die": name, "dice": 5} for name in ("fate", "rune", "star")]}
    encounter = rolling(roll, "100 * rolled(it) + 10 * showing(it, sun) + showing(it, moon)")
    thrown = encounter.resolve(seed=3)
    event = thrown.trace[0].steps[0]
    assert event.text.startswith("5 fate, 5 rune and 5 star: ")
    assert encounter.resolve(rolls={"it": [event.faces]}).results == thrown.results


def test_the_explanation_reads_in_words(rolling):
    x = "highest_die(it, 2) + showing(it, actor.might) + count(foe in actor.enemies where foe.out)"
    resolution = rolling(FOUR_D6, x).resolve(rolls={"it": [[3, 5, 4, 1]]})
    assert resolution.trace[0].steps[1].text == (
        "highest die(it, 2) 4 + showing(it, Ann's might 3) 1 + "
        "(the count of no foe in actor.enemies where foe.out) 0"
    )


def test_a_hook_on_a_die_changes_only_its_own_handful(rolling):
    hook = {"before_roll": "ace", "steps": [{"add": {"dice": 1}}]}
    rule = {"house_rule": "more", "summary": "One more ace.", "changes": [hook]}
    roll = {"pool": [{"sides": 8}, {"die": "ace", "sides": 4}]}
    resolution = rolling(roll, house_rules=[rule]).resolve(rolls={"it": [[8, 4, 1, 2]]})
    assert (resolution.results["x"], resolution.warnings) == (15, ())


def test_a_score_will_do_only_if_it_shows_the_die(rolling):
    assert rolling({"sides": 20}, "highest_die(it)").resolve(rolls={"it": 17}).results["x"] == 17
    with pytest.raises(TablelawError, match="die by die, so give its faces"):
        rolling(FOUR_D6, "highest_die(it)").resolve(rolls={"it": 17})


@pytest.mark.parametrize(
    ("roll", "faces", "message"),
    [
        ({"die": "fate"}, "2", "A fate die cannot show '2'. Use -1, 0 or 1."),
        ({"die": "rune"}, "moon", r"Use blank, sun, sun\+moon or 2\+moon\+moon."),
        (MIXED, "4 1 1", "A d3 cannot show 4."),
        ({"pool": [{"sides": 4}, {"die": "fate"}]}, "1", "1d4 and 1 fate, so it needs 2 faces"),
    ],
)
def test_impossible_faces_are_refused(rolling, roll, faces, message):
    with pytest.raises(TablelawError, match=message):
        rolling(roll).resolve(rolls={"it": [faces.split()]})


@pytest.mark.parametrize(
    ("roll", "x", "dice", "message"),
    [
        ({"die": "rune"}, "showing(it, mooon)", DICE, "Did you mean 'moon'"),
        ({"die": "rune"}, "showing(it, sun, moon)", DICE, "Symbols have no range"),
        (FOUR_D6, "highest_die(it, 1.5)", DICE, "whole number"),
        (FOUR_D6, "highest_die(itt)", DICE, "make no roll 'itt'"),
        ({"die": "fate", "sides": 8}, "0", DICE, "lists 6 faces"),
        (MIXED | {"dice": 2}, "0", DICE, "has its own 'dice'"),
        ({"pool": [{"dice": 2}]}, "0", DICE, "Say what to roll"),
        ({"die": "odd"}, "0", {"odd": {"faces": [[1, 2]]}}, "at most one number"),
        ({"die": "odd"}, "0", {"odd": {"faces": ["sun+moon"]}}, r"as in: \[sun, moon\]"),
        ({"die": "odd"}, "0", {"odd": {"faces": ["-", "+"]}}, "-1"),
        ({"die": "odd"}, "0", {"odd": {"faces": ["sun"], "explode": "sun > 0"}}, "never stop"),
    ],
)
def test_mistakes_in_the_rules(rolling, roll, x, dice, message):
    with pytest.raises(TablelawError, match=message):
        rolling(roll, x, dice)
