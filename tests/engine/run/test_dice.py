import pytest

from tablelaw import TablelawError

SUCCESSES = {"sides": 10, "score": "if face == 10 then 2 else if face >= 7 then 1 else 0"}


@pytest.fixture
def rolling(game):
    def make(die, x="rolled(it)", turn=None, **roll):
        steps = [{"roll": "it", "die": "die", **roll}, {"set": {"x": x}}]
        return game(steps, dice={"die": die}, turn=turn)

    return make


def thrown(encounter, *faces):
    return encounter.resolve(rolls={"it": [faces]})


@pytest.mark.parametrize(
    ("die", "roll", "faces", "score"),
    [
        (SUCCESSES, {"dice": 4}, (10, 7, 6, 1), 3),
        (SUCCESSES, {"dice": "2 - 5 + 4"}, (8,), 1),
        ({"sides": 10, "explode": "face == sides"}, {}, (10, 10, 8), 28),
        ({"sides": 10, "reroll": "face == 1"}, {}, (1, 1, 9), 9),
        ({"sides": 8}, {"dice": 4, "keep_highest": 3}, (3, 3, 3, 8), 14),
        ({"sides": 8}, {"dice": 4, "keep_lowest": 2}, (3, 8, 3, 3), 6),
        ({"sides": 6, "explode": "face == 6"}, {"dice": 2, "keep_highest": 1}, (5, 6, 1), 7),
        ({"explode": "face == sides"}, {"sides": "actor.might"}, (3, 2), 5),
        (
            {"sides": 10, "inputs": {"goal": 7}, "score": "if face >= goal then 1 else 0"},
            {"dice": 3, "with": {"goal": "target.might"}},
            (4, 5, 6),
            2,
        ),
    ],
)
def test_typed_faces(rolling, die, roll, faces, score):
    resolution = thrown(rolling(die, **roll), *faces)
    assert (resolution.results["x"], resolution.warnings) == (score, ())


def test_a_single_reroll_does_not_repeat(rolling):
    resolution = thrown(rolling({"sides": 10, "reroll_once": "face == 1"}), 1, 1, 9)
    assert resolution.results["x"] == 1
    assert [warning.place.column for warning in resolution.warnings] == [8]


def test_one_roll_gives_several_counts(rolling):
    x = "100 * rolled(it) + 10 * showing(it, 1) + showing(it, 7, 9)"
    assert thrown(rolling(SUCCESSES, x, dice=6), 1, 1, 1, 7, 9, 10).results["x"] == 432


def test_a_negative_pool_rolls_nothing_in_play_odds_and_simulation(rolling):
    turn = [
        {"do": "test", "as": "it"},
        {"if": "it_x == 2", "then": [{"end": "victory", "winner": "side(1)"}]},
        {"end": "draw"},
    ]
    encounter = rolling(SUCCESSES, "rolled(it) + 2", turn, dice=-4)
    assert encounter.resolve().results["x"] == 2
    assert encounter.odds().results["x"].distribution == [(2, 1.0)]
    assert encounter.simulate(50).wins["red"].share == 1


@pytest.mark.parametrize(
    ("die", "roll"),
    [
        ({"sides": 6, "explode": "face >= 1"}, {}),
        ({"sides": 6, "reroll": "face <= 6"}, {}),
        ({"sides": 6, "reroll": "face <= 3", "explode": "face > 3"}, {}),
        ({"explode": "face > 0"}, {"sides": "actor.might"}),
        ({"explode": "face == sides"}, {"sides": 1}),
    ],
)
def test_a_die_that_never_stops_is_refused_on_loading(rolling, die, roll):
    with pytest.raises(TablelawError, match="never stop"):
        rolling(die, **roll)


@pytest.mark.parametrize(
    ("die", "given", "message"),
    [
        (SUCCESSES, 5, "cannot score 5"),
        (SUCCESSES, -1, "cannot score -1"),
        (SUCCESSES, [[7]], "needs 2 faces, not 1"),
        (SUCCESSES, [[7, 7, 7]], "needs 2 faces, not 3"),
        (SUCCESSES, [[7, 11]], "cannot show 11"),
        ({"sides": 6, "score": "face * 2"}, 7, "cannot score 7"),
        ({"sides": 6, "explode": "face == 6"}, [[6, 2]], "needs more faces"),
    ],
)
def test_impossible_dice_are_refused(rolling, die, given, message):
    with pytest.raises(TablelawError, match=message):
        rolling(die, dice=2).resolve(rolls={"it": given})


def test_an_exploding_die_can_be_given_any_high_score(rolling):
    encounter = rolling({"sides": 6, "explode": "face == 6"})
    assert encounter.resolve(rolls={"it": 601}).results["x"] == 601


def test_a_redone_roll_is_made_afresh_even_when_it_is_shared(game):
    steps = [
        {"step": "throw", "steps": [{"roll": "it", "sides": 100}]},
        {"if": "rolled(it) <= 50", "then": [{"redo": "throw"}]},
    ]
    calling = [{"do": "second_chance", "same_roll": "it"}, {"set": {"x": "rolled(it)"}}]
    encounter = game(calling, procedures={"second_chance": {"steps": steps}})
    assert encounter.resolve(rolls={"it": [3, 9]}).results["x"] == 9
    assert encounter.odds().results["x"].mean == pytest.approx((75.5 + 50.5) / 2)
