"""A condition with several givers does what a condition for each of them would."""

import json
from itertools import product

import pytest

import tablelaw
from engine.wasm.same_fights import assert_same_fights
from sweeps import sweep
from tablelaw.engine.wasm.scenario import Scenario

SHEETS = {"d20": {"hp": 14}, "scion": {"strength": 4, "dexterity": 4}, "larp": {"hp": 5}}
BLOW = {"d20": "attack", "scion": "attack", "larp": "strike"}
DURATIONS = ({"turns": 2}, "until_next_turn", {"time": 3}, {"turns": 0}, "until_lifted")
POSITIONS = (1, 2, 3, 4)
CASES = [
    (ruleset, lasts, counted_by, at_once)
    for lasts, counted_by, ruleset in product(DURATIONS, ("giver", "holder"), SHEETS)
    for at_once in ("no", "yes", "giving", "lifting")[: 4 if ruleset == "scion" else 1]
]


def noted(book, amount="giver.list_position"):
    return [{"add": {f"holder.{book}": amount}}]


def rules(ruleset, lasts, counted_by, at_once, is_one):
    """Each blow hexes a foe, and some lift the striker's own hex from the others."""
    name_for = {who: "hexed" if is_one else f"hexed_{who}" for who in POSITIONS}
    gives, lifts = ("yes" if at_once in ("yes", each) else "no" for each in ("giving", "lifting"))
    conditions = {
        name: {
            "givers": len(POSITIONS) if is_one else 1,
            "lasts": lasts,
            "counted_by": counted_by,
            "ends_when": "giver.out",
            "adds": {"burden": "giver.list_position"},
            "each_turn": noted("ticked"),
            "on_end": noted("ended"),
            "every": {"time": "1 + giver.list_position", "steps": noted("pulsed")},
            "changes": [
                {
                    "after": "end_of_turn",
                    "when": "remainder(holder.turns + giver.list_position, 5) == 0",
                    "steps": [{"lift": name, "from": "holder", "at_once": lifts}],
                }
            ],
        }
        for name in name_for.values()
    }
    changes = [
        {
            "after": BLOW[ruleset],
            "when": f"actor.list_position == {who} and remainder(actor.turns + {who}, 3) {test}",
            "steps": [step],
        }
        for who, name in name_for.items()
        for test, step in (
            ("!= 0", {"give": name, "to": "actor.enemies", "by": "actor", "at_once": gives}),
            ("== 0", {"lift": name, "from": "everyone", "by": "actor", "at_once": lifts}),
        )
    ]
    from_one = " + ".join(
        f"count(foe in everyone where foe.list_position == {who} and self.{name}_by(foe)) * {who}"
        for who, name in name_for.items()
    )
    totals = {"turns": 1, "borne": "actor.burden", "seen": "actor.shows", "asked": "actor.from_one"}
    counted = {f"actor.{book}": amount for book, amount in totals.items()}
    return {
        "format": 1,
        "house_rule": "hexes",
        "for": ruleset,
        "sheet": {"burden": 0},
        "state": dict.fromkeys((*totals, "ticked", "ended", "pulsed"), 0),
        "formulas": {"shows": f"if {' or '.join(conditions)} then 1 else 0", "from_one": from_one},
        "conditions": conditions,
        "changes": [*changes, {"after": "start_of_turn", "steps": [{"add": counted}]}],
    }


@pytest.mark.parametrize("case", sweep(CASES, quick=6))
def test_one_condition_plays_as_one_for_each_giver(case, tmp_path):
    ruleset = case[0]
    sides = {side: [{"name": side, "count": 2, **SHEETS[ruleset]}] for side in ("Red", "Blue")}
    fight = tmp_path / "fight.yaml"
    fight.write_text(json.dumps({"ruleset": ruleset, "sides": sides}), "utf-8")
    books = []
    for is_one in (False, True):
        rule = tmp_path / f"{is_one}.yaml"
        written = rules(*case, is_one)
        rule.write_text(json.dumps(written), "utf-8")
        encounter = tablelaw.Encounter(fight, house_rules=[rule])
        ends = (encounter.fight(seed=seed).state.values() for seed in (1, 2))
        kept = written["state"]
        books.append([{book: state[book] for book in kept} for end in ends for state in end])
    assert books[0] == books[1]
    assert any(state["ended"] for state in books[0]) or case[1:] == ({"turns": 0}, case[2], "no")
    assert assert_same_fights(Scenario(encounter.loaded.prepared), 2)["ended"] == 2
