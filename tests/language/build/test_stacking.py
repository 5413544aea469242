"""What house rules say about each other, and about an action's face to the world."""

from itertools import permutations

import pytest

from tablelaw import TablelawError

STEPS = [{"set": {"x": "actor.rating", "y": 7}}]
DECLARED = {"formulas": {"rating": 1}, "results": {"x": 0, "y": 0}}
FLOOR = {"house_rule": "floor", "formulas": {"rating": "max(3, rating)"}}
BONUS = {"house_rule": "bonus", "formulas": {"rating": "rating + 2"}}


@pytest.fixture
def stacked(game):
    return lambda *rules: game(STEPS, house_rules=rules, **DECLARED)


def test_the_explanation_shows_the_order_of_overrides(stacked):
    action = stacked(FLOOR, BONUS).resolve().trace[-1]
    event, layers = action.steps[0], []
    while event.steps:
        (event,) = event.steps
        layers.append((event.name, event.value, event.house_rules))
    assert layers == [
        ("rating", 5, ("bonus",)),
        ("rating before bonus", 3, ("floor",)),
        ("rating before floor", 1, ()),
    ]


@pytest.mark.parametrize(
    ("rules", "x"),
    [
        ([FLOOR | {"comes_after": "bonus"}, BONUS], 3),
        ([FLOOR | {"comes_before": ["bonus", "absent"]}, BONUS], 5),
    ],
)
def test_a_rule_takes_its_place_however_it_is_listed(stacked, rules, x):
    assert [stacked(*it).resolve().results["x"] for it in permutations(rules)] == [x, x]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ([FLOOR | {"conflicts_with": "bonus"}, BONUS], "'floor' and 'bonus' cannot go together"),
        ([BONUS, FLOOR | {"conflicts_with": "bonus"}], "'floor' and 'bonus' cannot go together"),
        (
            [FLOOR | {"comes_after": "bonus"}, BONUS | {"comes_after": "floor"}],
            "'floor' and 'bonus' each have to come before",
        ),
        ([FLOOR | {"main_action": "tset"}], "no action called 'tset'. Did you mean 'test'"),
        ([FLOOR | {"actions": {"test": {"withdraw": "z"}}}], "no result of 'test' called 'z'"),
    ],
)
def test_rules_that_cannot_stand_are_refused(stacked, rules, message):
    with pytest.raises(TablelawError, match=message):
        stacked(*rules)


def test_a_rule_that_restates_the_ruleset_is_not_overruled_unseen(stacked):
    same = {"house_rule": "same", "formulas": {"rating": 1}}
    other = {"house_rule": "other", "formulas": {"rating": 4}}
    (warning,) = stacked(same, other).warnings
    assert "list same later, with 'overrides: [other]'" in warning.message
    assert stacked(other, same | {"overrides": "other"}).resolve().results["x"] == 1
    assert not stacked(same, other | {"overrides": "same"}).warnings


def test_a_misspelt_neighbour_gets_a_warning(stacked):
    (warning,) = stacked(FLOOR | {"conflicts_with": "bonuss"}, BONUS).warnings
    assert "Did you mean 'bonus'?" in warning.message


def test_a_withdrawn_result_is_not_reported_but_a_caller_can_use_it(stacked):
    quiet = {"house_rule": "quiet", "actions": {"test": {"withdraw": "y"}}}
    twice = [{"do": "test", "as": "first", "report": True}, {"set": {"z": "first_y * 2"}}]
    other = {"house_rule": "other", "actions": {"twice": {"results": {"z": 0}, "steps": twice}}}
    encounter = stacked(quiet, other | {"main_action": "twice"})
    assert encounter.resolve("test").results == {"x": 1}
    assert encounter.resolve().results == {"z": 14, "first_x": 1}
    assert list(encounter.odds("test").results) == ["x"]
