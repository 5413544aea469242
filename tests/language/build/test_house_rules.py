"""How house rules stack. Each step appends a digit to `x`, so `x` shows what ran, in order."""

from itertools import permutations

import pytest

from tablelaw import TablelawError


def digit(value):
    return [{"set": {"x": f"x * 10 + {value}"}}]


STEPS = [
    {"step": "opening", "steps": digit("actor.bonus")},
    {"step": "middle", "steps": [{"step": "inner", "steps": digit("size")}]},
    {"step": "closing", "steps": digit("band(1)")},
]
DECLARED = {
    "formulas": {"bonus": "1"},
    "settings": {"size": 2},
    "tables": {"band": {"rows": {0: 3, 5: 0}}},
}


def rule(name, *changes, **declared):
    return {"house_rule": name, "changes": list(changes), **declared}


def replacing(name, step, value, **declared):
    return rule(name, {"replace": step, "with": digit(value)}, **declared)


def after(name, step, value):
    return rule(name, {"after": step, "steps": digit(value)})


@pytest.fixture
def ran(game):
    return lambda *rules: game(STEPS, house_rules=rules, **DECLARED).resolve().results["x"]


@pytest.mark.parametrize(
    ("rules", "x"),
    [
        ([], 123),
        ([replacing("a", "middle", 7), after("b", "middle", 8)], 1783),
        ([rule("a", {"remove": "middle"}), after("b", "middle", 8)], 183),
        ([rule("a", {"remove": "middle"}), rule("b", {"remove": ["middle", "inner"]})], 13),
        ([rule("a", {"before": "test", "steps": digit(9)}), after("b", "inner", 8)], 91283),
        (
            [
                rule("a", formulas={"bonus": "bonus + 1"}),
                rule("b", formulas={"bonus": "bonus + 2"}),
            ],
            423,
        ),
        ([rule("a", formulas={"bonus": "bonus + 1"}), rule("b", formulas={"bonus": "might"})], 423),
        (
            [
                rule("a", tables={"band": {"rows": {1: 6}}}),
                rule("b", tables={"band": {"rows": {5: 1}}}),
            ],
            126,
        ),
        ([rule("a", settings={"size": 5}), rule("b", settings={"Size": 5})], 153),
        ([replacing("a", "inner", 7, overrides=["b"]), replacing("b", "inner", 8)], 173),
        ([replacing("a", "middle", 7, overrides=["b"]), after("b", "inner", 8)], 173),
        ([rule("a", sheet={"bonus": 6})], 623),
        (
            [
                rule("a", {"after": "opening", "steps": [{"step": "added", "steps": digit(7)}]}),
                after("b", "added", 8) | {"requires": ["a"]},
            ],
            17823,
        ),
        (
            [
                rule(
                    "a",
                    {"before": "opening", "steps": [{"set": {"actor.might": 4}}]},
                    state={"might": {}},
                ),
                rule("b", formulas={"bonus": "might"}),
            ],
            423,
        ),
    ],
)
def test_rules_combine_in_any_order(ran, rules, x):
    assert {ran(*order) for order in permutations(rules)} == {x}


def test_inserts_at_one_place_run_in_listed_order(ran):
    seven, eight = after("a", "opening", 7), after("b", "opening", 8)
    assert (ran(seven, eight), ran(eight, seven)) == (17823, 18723)


@pytest.mark.parametrize(
    "rules",
    [
        [replacing("a", "inner", 7), replacing("b", "inner", 8)],
        [replacing("a", "inner", 7), rule("b", {"remove": "inner"})],
        [replacing("a", "middle", 7), after("b", "inner", 8)],
        [rule("a", formulas={"bonus": "4"}), rule("b", formulas={"bonus": "5"})],
        [rule("a", settings={"size": 4}), rule("b", settings={"size": 5})],
        [rule("a", alternative="way"), rule("b", alternative="way")],
    ],
)
def test_a_clash_shows_both_places_in_either_order(ran, rules):
    for order in permutations(rules):
        with pytest.raises(TablelawError, match="Leave one out") as raised:
            ran(*order)
        (fault,) = raised.value.faults
        quoted = {it.place.source.lines[2] for it in (fault, *fault.related)}
        assert quoted == {"house_rule: a", "house_rule: b"}


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (replacing("a", "midle", 7), "no step called 'midle'. Did you mean 'middle'"),
        (rule("a", formulas={"bonnus": "2"}), "Nothing uses 'bonnus'.* Did you mean 'bonus'"),
        (rule("a", requires=["b"]), "needs the house rule 'b'"),
    ],
)
def test_a_rule_that_would_do_nothing_is_a_fault(ran, broken, message):
    with pytest.raises(TablelawError, match=message):
        ran(broken)


def test_what_is_hooked_after_an_action_runs_even_if_the_action_stops(ran):
    stopping = rule("a", {"after": "opening", "steps": ["stop"]})
    assert ran(stopping, after("b", "test", 8), after("c", "closing", 9)) == 18


def test_a_hook_can_redo_its_own_step(ran):
    redoing = rule("b", {"after": "middle", "steps": [{"redo": "middle"}]})
    assert ran(after("a", "middle", 7), redoing, after("c", "middle", 9)) == 1272793
