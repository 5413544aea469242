"""Two words in braces, picked by the number before them."""

import pytest

from tablelaw import Draft, Encounter, TablelawError
from tablelaw.explain.trace import events_within

RULE = """
format: 1
house_rule: counting
for: d20
changes:
  - before: attack_roll
    steps:
      - {step}
"""


def under(step, bonus=0):
    rule = Draft("counting.yaml", RULE.format(step=step))
    return Encounter("d20/duel", house_rules=[rule], values={"Knight.attack_bonus": bonus})


@pytest.mark.parametrize(("bonus", "line"), [(0, "0 dice, 1 pip"), (1, "1 die, 2 pips")])
def test_each_goes_by_its_own_number(bonus, line):
    step = 'say: "{actor.attack_bonus} {die|dice}, {actor.attack_bonus + 1} {pip|pips}"'
    assert line in [event.text for event in events_within(under(step, bonus).resolve(seed=1).trace)]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ('say: "{actor} {die|dice}"', "Put a whole number before this"),
        ('refuse: "{1} {die|dice}"', "Only the text of a 'say'"),
        ('say: "{1} {a|b} {a|b} {a|b} {a|b}"', "3 times"),
    ],
)
def test_a_slip_is_named(step, message):
    with pytest.raises(TablelawError, match=message):
        under(step)
