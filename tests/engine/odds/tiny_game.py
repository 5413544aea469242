"""A ruleset just large enough to hold one action under test."""

import yaml

import tablelaw
from tablelaw.engine.odds.exact import exact_odds
from tablelaw.engine.run.answers import Answers
from tablelaw.engine.run.play import plan_move

SIDES = {
    "red": [{"name": "Ann", "might": 3}, {"name": "Bo", "might": 2}],
    "blue": [{"name": "Cy", "might": 1}, {"name": "Di", "might": 4}],
}


def write_game(folder, steps, *, results=None, sides=SIDES, turn=None, tallies=None, **declared):
    """`steps` is YAML text. The action `test` has the result `x` unless told otherwise."""
    action = {"results": results or {"x": 0}, "tallies": tallies or {}}
    ruleset = {
        "format": 1,
        "ruleset": "tiny",
        **declared,
        "sheet": {"might": 0, **declared.get("sheet", {})},
        "state": {"hp": 5, **declared.get("state", {})},
        "fight_state": {"round": 0},
        "formulas": {"out": "hp <= 0", **declared.get("formulas", {})},
        "actions": {"test": action | {"steps": yaml.safe_load(steps)}},
        "fight": {
            "clock": {"unit": "round", "now": "round"},
            "turn": yaml.safe_load(turn or "[end: draw]"),
        },
    }
    encounter = {"ruleset": "rules.yaml", "sides": sides}
    for name, content in (("rules", ruleset), ("fight", encounter)):
        text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
        (folder / f"{name}.yaml").write_text(text, encoding="utf-8")
    return folder / "fight.yaml"


def game(folder, steps, **declared):
    return tablelaw.Encounter(write_game(folder, steps, **declared))


def exactly(encounter, **more):
    """The main action's odds, with no sampling to fall back on."""
    prepared = encounter.loaded.prepared
    move = plan_move(prepared, None, None, None)
    return exact_odds(prepared, move, Answers(prepared.program), **more)
