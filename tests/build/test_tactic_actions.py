"""A tactic's action gets a target that suits it, whatever the rules' usual target is."""

import pytest

import tablelaw

RULES = """
format: 1
ruleset: healers
state: {hurt: 0}
formulas: {out: hurt >= 3}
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
tactics: {Ann: {actions: [%s]}}
sides:
  red: [{name: Ann}, {name: Bo, hurt: 1}]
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
        (HITS_ED, "{action: heal, target: first(it in actor.allies where it.out)}", ("hit", "Ed")),
        (HITS_ED, "{action: hit, target: first(it in actor.allies)}", ("hit", "Bo")),
        (HITS_ED, "{action: hit}", ("hit", "Ed")),
        (HEALS_BO, "{action: hit}", ("hit", "Di")),
        (HEALS_BO, "{action: heal}", ("heal", "Bo")),
        (RESTS, "{action: hit}", ("hit", "Di")),
        (RESTS, "{action: hit, when: target.hurt > 0}, {action: heal}", ("heal", "Ann")),
    ],
)
def test_what_is_done_and_to_whom(tmp_path, usual, entries, done):
    (tmp_path / "rules.yaml").write_text(RULES % usual, encoding="utf-8")
    (tmp_path / "fight.yaml").write_text(ENCOUNTER % entries, encoding="utf-8")
    characters = tablelaw.Encounter(tmp_path / "fight.yaml").simulate(1).characters
    counted = [
        (tally, name)
        for name, figures in characters.items()
        for tally, times in figures.tallies.items()
        if times.mean
    ]
    assert counted == [done]
