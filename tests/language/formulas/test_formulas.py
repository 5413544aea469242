"""Formulas against Python's `Fraction`, for one world and for many at once."""

import math
import operator
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

from tablelaw import TablelawError

SPREAD = [{"roll": "spread", "sides": 7}, {"let": {"n": "rolled(spread) - 4"}}]


def half_away_from_zero(number):
    return math.floor(abs(number) + Fraction(1, 2)) * (1 if number > 0 else -1)


SUMS = {"+": operator.add, "-": operator.sub}
PRODUCTS = {"*": operator.mul, "/": operator.truediv}
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
OF_ONE = {
    "-": operator.neg,
    "abs": abs,
    "round_down": math.floor,
    "round_up": math.ceil,
    "round": half_away_from_zero,
}

# Each strategy gives a formula's text, and a function from `n` to its exact value.


def constant(text):
    return text, lambda n: Fraction(text)


def chain(operands, operators):
    """Written with no brackets, and worked out from left to right."""

    def build(first, rest):
        def value(n):
            total = first[1](n)
            for symbol, (_, operand) in rest:
                total = operators[symbol](total, operand(n))
            return total

        return " ".join([first[0], *(f"{symbol} {text}" for symbol, (text, _) in rest)]), value

    pairs = st.tuples(st.sampled_from(sorted(operators)), operands)
    return st.builds(build, operands, st.lists(pairs, max_size=2))


def call(name, inner):
    return f"{name}({inner[0]})", lambda n: Fraction(OF_ONE[name](inner[1](n)))


def pick(function, one, other):
    text = f"{function.__name__}({one[0]}, {other[0]})"
    return text, lambda n: function(one[1](n), other[1](n))


def comparison(symbol, left, right):
    return f"{left[0]} {symbol} {right[0]}", lambda n: COMPARISONS[symbol](left[1](n), right[1](n))


def conditional(a, b, c, then, otherwise):
    text = f"(if {a[0]} or not {b[0]} and {c[0]} then {then[0]} else {otherwise[0]})"
    return text, lambda n: (then if a[1](n) or (not b[1](n) and c[1](n)) else otherwise)[1](n)


def larger_formulas(inner):
    sums = chain(chain(inner, PRODUCTS), SUMS)
    tests = st.builds(comparison, st.sampled_from(sorted(COMPARISONS)), inner, inner)
    return st.one_of(
        sums.map(lambda it: (f"({it[0]})", it[1])),
        st.builds(call, st.sampled_from(sorted(OF_ONE)), sums),
        st.builds(pick, st.sampled_from([min, max]), inner, inner),
        st.builds(conditional, tests, tests, tests, inner, inner),
    )


LEAVES = st.one_of(
    st.just(("n", Fraction)),
    st.integers(0, 12).map(str).map(constant),
    st.sampled_from(["0.1", "0.7", "1.1", "2.5"]).map(constant),
)
FORMULAS = chain(chain(st.recursive(LEAVES, larger_formulas, max_leaves=9), PRODUCTS), SUMS)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(FORMULAS)
def test_a_formula_agrees_with_exact_fractions(game, formula):
    text, exact = formula
    encounter = game([*SPREAD, {"set": {"x": f"round_down(1000 * ({text}))"}}])
    expected = []
    for n in range(-3, 4):
        try:
            expected.append(math.floor(1000 * exact(n)))
        except ZeroDivisionError:
            with pytest.raises(TablelawError, match="divided by 0"):
                encounter.resolve(rolls={"spread": n + 4})
        else:
            assert encounter.resolve(rolls={"spread": n + 4}).results["x"] == expected[-1]
    if len(expected) < 7:
        with pytest.raises(TablelawError, match="divided by 0"):
            encounter.odds()
    else:
        chances = {value: count / 7 for value, count in Counter(expected).items()}
        assert dict(encounter.odds().results["x"].distribution) == pytest.approx(chances)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("2 + 3 * 4", 14),
        ("13 - 4 - 4", 5),
        ("if -3 < -1 then 1 else 0", 1),
        ("round_down(9 / 2) * 2", 8),
        ("round_down(90 * 0.7)", 63),
        ("round_up(50 * 1.1)", 55),
        ("round_down(-7 / 2)", -4),
        ("round(-5 / 2)", -3),
        ("max(0, 2 - 6)", 0),
        ("round_down(1000000000000000 * 0.7)", 700_000_000_000_000),
        ("IF 7 − 2 × 2 ≥ 6 ÷ 2 THEN Actor.Might ELSE 0", 3),
        ("+".join(["1"] * 1999), 1999),
        ("(" * 50 + "7" + ")" * 50, 7),
    ],
    ids=lambda it: str(it)[:40],
)
def test_a_formula_worked_by_hand(game, formula, value):
    assert game([{"set": {"x": formula}}]).resolve().results["x"] == value


@pytest.mark.parametrize(
    "formula",
    ["(n + 5) * 1000000000000000", "1000000000000000 + n + 4", "(n + 4294967300) * 4294967296"],
)
def test_overflow_is_an_error_and_never_a_wrap(game, formula):
    encounter = game([*SPREAD, {"set": {"x": formula}}])
    for run in (encounter.resolve, encounter.odds):
        with pytest.raises(TablelawError, match="past the limit"):
            run()


def test_a_failed_action_leaves_the_encounter_as_it_was(game):
    share = "round_up(6 / count(foe in actor.enemies where foe.might > n + 5))"
    encounter = game([*SPREAD, {"add": {"target.hp": -4}}, {"set": {"x": share}}])
    with pytest.raises(TablelawError, match="divided by 0"):
        encounter.resolve(rolls={"spread": 4})
    assert encounter.resolve(rolls={"spread": 1}).state["Cy"]["hp"] == 6
