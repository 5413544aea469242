"""An action gets a target that suits it, whatever the rules' usual target is."""

import json

import pytest

import tablelaw
from engine.wasm.same_fights import assert_same_fights
from tablelaw.api.arguments import request_given
from tablelaw.engine.wasm.scenario import Scenario

RULES = """
format: 1
ruleset: healers
state: {hurt: 0}
formulas:
  out: hurt >= 3
  stands: not out
  would_finish(foe): foe.out
actions:
  hit: {steps: [{tally: {hit: 1}, for: target}]}
  heal: {targets: ally, steps: [{tally: {heal: 1}, for: target}]}
  rest: {targets: nobody, steps: [{tally: {rest: 1}}]}
fight:
  clock: {unit: round, now: 1}
  turn:
    - let:
        ann: first(it in everyone)
    - {act: ann, action: %s, target: %s}
    - end: draw
"""
ENCOUNTER = """
ruleset: rules.yaml
tactics: {Ann: {%s}}
sides:
  red: [{name: Ann}, {name: Bo, hurt: 1}, {name: Fay, hurt: 3}]
  blue: [{name: Cy, hurt: 3}, {name: Di}, {name: Ed}]
"""
HITS_ED = ("hit", "nth(3 for it in ann.enemies)")
HEALS_BO = ("heal", "first(it in ann.allies)")
RESTS = ("rest", "nobody")


@pytest.mark.parametrize(
    ("usual", "entries", "done"),
    [
        (HITS_ED, "{action: heal}", ("heal", "Ann")),
        (HITS_ED, "{action: heal, target: first(it in actor.allies)}", ("heal", "Bo")),
        (
            HITS_ED,
            "{action: heal, target: first(it in actor.allies where it.hurt > 9)}",
            ("hit", "Ed"),
        ),
        (HITS_ED, "{action: hit, target: first(it in actor.allies)}", ("hit", "Bo")),
        (HITS_ED, "{action: hit}", ("hit", "Ed")),
        (HEALS_BO, "{action: hit}", ("hit", "Di")),
        (HEALS_BO, "{action: heal}", ("heal", "Bo")),
        (RESTS, "{action: hit}", ("hit", "Di")),
        (RESTS, "{action: hit, when: target.hurt > 0}, {action: heal}", ("heal", "Ann")),
    ],
)
def test_what_is_done_and_to_whom(tmp_path, usual, entries, done):
    assert candidates(tmp_path, usual, f"actions: [{entries}]") == [done]


@pytest.mark.parametrize(
    ("usual", "action", "target"),
    [
        (HITS_ED, "heal", "Bo"),
        (HITS_ED, "hit", "Ed"),
        (HEALS_BO, "hit", "Di"),
        (("hit", "first(it in ann.allies)"), "hit", "Bo"),
    ],
)
def test_a_person_who_names_only_the_action_gets_a_target_that_suits_it(
    tmp_path, usual, action, target
):
    rules = RULES.replace("for: target}]", 'for: target}, {say: "It is {target}."}]')
    (tmp_path / "rules.yaml").write_text(rules % usual, encoding="utf-8")
    sides = ENCOUNTER.replace("tactics: {Ann: {%s}}", "")
    (tmp_path / "fight.yaml").write_text(sides, encoding="utf-8")
    encounter = tablelaw.Encounter(tmp_path / "fight.yaml")
    chosen = {"action": action}

    assert f"It is {target}." in json.dumps(encounter.fight(choices=chosen).to_json())
    assert encounter.simulate(1, choices=chosen).characters[target].tallies[action].mean == 1
    scenario = Scenario(encounter.loaded.prepared, request_given({}, chosen))
    assert assert_same_fights(scenario, 1) == {"ended": 1}

    table = tablelaw.Session(encounter)
    (offer,) = (offer for offer in table.question.actions if offer.name == action)
    table.act(action)
    assert f"It is {target}." in table.news
    assert offer.targets[0].value == target or usual[0] == action


def test_where_the_rules_pick_nobody_only_the_table_finds_a_target(tmp_path):
    rules = RULES.replace("for: target}]", 'for: target}, {say: "It is {target}."}]')
    (tmp_path / "rules.yaml").write_text(rules % RESTS, encoding="utf-8")
    sides = ENCOUNTER.replace("tactics: {Ann: {%s}}", "")
    (tmp_path / "fight.yaml").write_text(sides, encoding="utf-8")
    table = tablelaw.Session(tablelaw.Encounter(tmp_path / "fight.yaml"))
    table.act("hit")
    assert "It is Di." in table.news
    as_released = table.to_text().replace(', "target": "Di"', "")
    assert "It is Di." not in tablelaw.Session.from_text(as_released).news


MOST_HURT = "with_highest(it.hurt for it in actor.enemies)"
FALLEN = "first(it in actor.enemies where it.out)"


@pytest.mark.parametrize(
    ("tactic", "done"),
    [
        (f"target: {MOST_HURT}", "hit Ed"),
        (f"target: {MOST_HURT}, ties: random", "hit Ed"),
        (f"target: {MOST_HURT}, keep_target: yes", "hit Ed"),
        (f"actions: [{{action: hit, target: {MOST_HURT}}}, {{action: heal}}]", "heal Ann"),
        (
            f"target: {MOST_HURT}, actions: [{{action: rest, when: not target.out and no}}]",
            "hit Ed",
        ),
        (
            "target: first(it in actor.enemies where any(ally.out for ally in actor.allies))",
            "hit Ed",
        ),
        (f"target: if actor.hurt > 0 then {FALLEN} else {MOST_HURT}", "hit Ed"),
        (f"target: if actor.hurt == 0 then {FALLEN} else {MOST_HURT}", "hit Cy"),
        (f"target: {FALLEN}", "hit Cy"),
        (f"target: {FALLEN}, ties: random", "hit Cy"),
        (f"actions: [{{action: hit, target: {FALLEN}}}]", "hit Cy"),
        ("target: first(it in actor.enemies where not it.stands)", "hit Cy"),
        ("target: first(it in actor.enemies where would_finish(it))", "hit Cy"),
        (f"target: {MOST_HURT}, actions: [{{action: hit, when: target.out}}]", "hit Cy"),
        (
            "actions: [{action: heal, target: with_highest(it.hurt for it in actor.allies)}]",
            "heal Fay",
        ),
    ],
)
def test_an_enemy_who_is_out_is_found_only_by_a_tactic_that_asks(tmp_path, tactic, done):
    assert candidates(tmp_path, HITS_ED, tactic) == [tuple(done.split())]


def test_out_can_be_a_state_field(tmp_path):
    rules = RULES.replace("  out: hurt >= 3\n", "").replace("{hurt: 0}", "{hurt: 0, out: no}")
    encounter = ENCOUNTER.replace("hurt: 3", "hurt: 3, out: yes")
    assert candidates(tmp_path, HITS_ED, f"target: {MOST_HURT}", rules, encounter) == [
        ("hit", "Ed")
    ]
    assert candidates(tmp_path, HITS_ED, f"target: {FALLEN}", rules, encounter) == [("hit", "Cy")]


def candidates(tmp_path, usual, tactic, rules=RULES, encounter=ENCOUNTER):
    (tmp_path / "rules.yaml").write_text(rules % usual, encoding="utf-8")
    (tmp_path / "fight.yaml").write_text(encounter % tactic, encoding="utf-8")
    characters = tablelaw.Encounter(tmp_path / "fight.yaml").simulate(1).characters
    return [
        (tally, name)
        for name, figures in characters.items()
        for tally, times in figures.tallies.items()
        if times.mean
    ]
