"""Compiled and interpreted fights end in the same state, fight by fight."""

import json
from collections import Counter
from contextlib import suppress
from typing import get_args

import pytest

import tablelaw
from engine.wasm.random_rules import random_encounter
from engine.wasm.same_fights import assert_same_fights
from rulesets.test_house_rules import RULESET_OF, SHEETS, TRAITS
from tablelaw.api.arguments import request_given
from tablelaw.engine.cancellation import Cancellation
from tablelaw.engine.wasm.compiler import arithmetic, module, shortcuts, state
from tablelaw.engine.wasm.player import interpret
from tablelaw.engine.wasm.scenario import Scenario
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import Function, GroupFunction
from tablelaw.language.program.steps import Refuse, Say, Step
from tablelaw.shipped_files import RULESETS

ENCOUNTERS = [f"{it.parents[1].name}/{it.stem}" for it in RULESETS.glob("*/encounters/*.yaml")]
SEEDS = range(16)


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    return [random_encounter(folder, seed).loaded.prepared for seed in SEEDS]


@pytest.mark.parametrize("name", sorted(ENCOUNTERS))
def test_a_shipped_encounter(name):
    prepared = tablelaw.Encounter(name).loaded.prepared
    assert assert_same_fights(Scenario(prepared), 2) == {"ended": 2}


@pytest.mark.parametrize("rule", RULESET_OF)
def test_a_shipped_house_rule(tmp_path, rule):
    sheet = SHEETS[RULESET_OF[rule]] | TRAITS.get(rule, {})
    sides = {side: [{"name": side.title(), **sheet, "count": 2}] for side in ("red", "blue")}
    path = tmp_path / "encounter.yaml"
    path.write_text(json.dumps({"ruleset": RULESET_OF[rule], "sides": sides}), encoding="utf-8")
    prepared = tablelaw.Encounter(path, house_rules=[rule]).loaded.prepared
    assert assert_same_fights(Scenario(prepared), 4) == {"ended": 4}


def test_the_shipped_tactics():
    tactics = {
        "heroes": ["spread_out", "aim_first"],
        "Ava": ["weakest_target", "always_double"],
        "foes": "random_target",
    }
    prepared = tablelaw.Encounter("scion/skirmish", tactics=tactics).loaded.prepared
    assert assert_same_fights(Scenario(prepared), 2) == {"ended": 2}


def test_a_group_inside_a_group_stays_within_budget_with_the_most_characters(tmp_path):
    sides = {side: [{"name": side.title(), "count": 250}] for side in ("red", "blue")}
    path = tmp_path / "encounter.yaml"
    path.write_text(json.dumps({"ruleset": "d20", "sides": sides}), encoding="utf-8")
    encounter = tablelaw.Encounter(
        path, tactics={"everyone": "spread_out"}, values={"last_round": 1}
    )
    assert assert_same_fights(Scenario(encounter.loaded.prepared), 1) == {"ended": 1}


def test_a_side_in_the_middle_has_enemies_at_both_ends_of_the_list(tmp_path):
    sides = {side: [{"name": side.title(), "count": 2}] for side in ("red", "green", "blue")}
    path = tmp_path / "encounter.yaml"
    path.write_text(json.dumps({"ruleset": "d20", "sides": sides}), encoding="utf-8")
    encounter = tablelaw.Encounter(path, tactics={"everyone": "spread_out"})
    assert assert_same_fights(Scenario(encounter.loaded.prepared), 4) == {"ended": 4}


def test_a_shortcut_gives_up_when_the_target_is_set_to_nobody(tmp_path):
    (tmp_path / "away.yaml").write_text(
        "format: 1\nhouse_rule: away\nfor: d20\nchanges:\n  - after: attack\n    steps:\n"
        "      - let: {other: first(foe in actor.enemies where foe != target)}\n"
        "      - set: {target: other}\n",
        encoding="utf-8",
    )
    encounter = tablelaw.Encounter("d20/duel", house_rules=[tmp_path / "away.yaml"])
    assert assert_same_fights(Scenario(encounter.loaded.prepared), 3) == {"ended": 3, "gave up": 3}


def test_generated_rules(generated):
    seen = sum((assert_same_fights(Scenario(it), 3) for it in generated), Counter())
    assert seen["ended"] > 10 * seen["fault"] > 0
    assert seen["gave up"] < seen["ended"] / 10


def test_generated_rules_with_given_answers_and_as_one_action(generated):
    request = request_given({"c": [7]}, {"action": ["rest", "strike"], "target": ["Cy", "Bo"]})
    fights, actions = Counter(), Counter()
    for prepared in generated[:4]:
        fights += assert_same_fights(Scenario(prepared, request), 2)
        actions += assert_same_fights(Scenario(prepared, move=request.move(prepared)), 4)
    assert fights["ended"] >= 4
    assert actions["ended"] >= 8


def test_the_generated_rules_run_every_step_and_function(generated):
    def parts_of(formula):
        yield type(formula)
        yield getattr(formula, "function", None)
        for part in formula.parts:
            yield from parts_of(part)

    used = {Say, Refuse}  # One is silent here, and the other is among the faults.
    for prepared in generated:
        scenario = Scenario(prepared)
        for number in range(1, 4):
            with suppress(tablelaw.TablelawError):
                for step in interpret(scenario, 1, number, Cancellation())[0].steps_run:
                    used |= {type(step), *(it for each in step.formulas for it in parts_of(each))}
    assert {*get_args(Step), *get_args(tree.Formula), *Function, *GroupFunction} - used == set()


@pytest.mark.parametrize(
    "plant",
    [
        lambda patch: patch.setitem(arithmetic._COMPARISONS, "<=", "lt_s"),
        lambda patch: patch.setattr(state, "kept_values_again", lambda *_: iter(())),
        lambda patch: patch.setattr(
            shortcuts,
            "_ends_of_a_group",
            lambda way, ends=shortcuts._ends_of_a_group: [ends(way)[1]] * 2,
        ),
        lambda patch: patch.setitem(
            module._runtime(), "round", module._runtime()["round"].replace("const 2", "const 1")
        ),
        lambda patch: patch.setitem(
            module._runtime(), "sort", module._runtime()["sort"].replace("i64.ge_s", "i64.gt_s")
        ),
    ],
    ids=["a comparison", "a stale value", "a group cut short", "a rounding", "the order of equals"],
)
def test_a_planted_bug_is_found(generated, monkeypatch, plant):
    plant(monkeypatch)
    with pytest.raises(AssertionError):
        test_generated_rules(generated)
