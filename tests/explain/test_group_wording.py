"""An explanation names a group's members, and never quotes its formula."""

import pytest

from tablelaw import Draft, Encounter
from tablelaw.api.text import explain

SIDES = "{a: [name: Al], b: [{name: Bo, hp: 4}, {name: Cy, hp: 9}, {name: Di, damage_taken: 10}]}"
STANDING = "it in actor.enemies where not it.out"


@pytest.mark.parametrize(
    "formula, words",
    [
        (
            f"with_highest(it.hp for {STANDING})",
            "(the one with the highest hp of Bo: 4 and Cy: 9) Cy",
        ),
        (f"sum(it.hp + 1 for {STANDING})", "(the total value of Bo: 5 and Cy: 10) 15"),
        (f"first({STANDING})", "(the first of Bo and Cy) Bo"),
        ("all(it.out for it in actor.enemies)", "('out' holds for all of Bo, Cy and Di): no"),
        ("count(n in 1 to 20)", "(the count of 1, 2, 3, 4, 5, 6, 7, 8 and 12 more) 20"),
    ],
)
def test_a_group_is_put_into_words(formula, words):
    action = f"look: {{steps: [let: {{seen: '{formula}'}}, say: '{{seen}}']}}"
    rule = Draft("look.yaml", f"format: 1\nhouse_rule: look\nfor: d20\nactions: {{{action}}}")
    encounter = Encounter(Draft("e.yaml", f"ruleset: d20\nsides: {SIDES}"), house_rules=[rule])
    assert any(it.working.startswith(words) for it in explain(encounter.resolve("look").trace))


def test_where_nobody_can_leave_that_is_given_as_no_reason():
    duel = Encounter("d20/duel", values={"Orc.hp": 1})
    workings = [it.working for it in explain(duel.resolve(rolls={"attack": 15}).trace)]
    assert "Orc's out: yes" in workings
    assert not any("has_left" in working for working in workings)
