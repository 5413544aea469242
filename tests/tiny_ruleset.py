"""The `game` fixture, for tests of the language itself."""

import itertools

import pytest
import yaml

import tablelaw

SIDES = {
    "red": [{"name": "Ann", "might": 3}, {"name": "Bo", "might": 5}],
    "blue": [{"name": "Cy", "might": 5}, {"name": "Di", "might": 1}],
}


@pytest.fixture(scope="session")
def game(tmp_path_factory):
    """Makes an encounter under a tiny ruleset whose one action sets the result `x`."""
    folder = tmp_path_factory.mktemp("games")
    numbers = itertools.count()

    def save(content):
        path = folder / f"{next(numbers)}.yaml"
        path.write_text(yaml.safe_dump(content, sort_keys=False, allow_unicode=True), "utf-8")
        return path

    def make(steps, *, results=None, turn=None, house_rules=(), **declared):
        ruleset = {
            "format": 1,
            "ruleset": "tiny",
            **declared,
            "sheet": {"might": 0, **declared.get("sheet", {})},
            "state": {"hp": 10, **declared.get("state", {})},
            "formulas": {"out": "hp <= 0", **declared.get("formulas", {})},
            "actions": {"test": {"results": results or {"x": 0}, "steps": steps}},
            "fight": {"clock": {"unit": "round", "now": 1}, "turn": turn or [{"end": "draw"}]},
        }
        rules = [save({"format": 1, "for": "tiny", **rule}) for rule in house_rules]
        encounter = save({"ruleset": save(ruleset).name, "sides": SIDES})
        return tablelaw.Encounter(encounter, house_rules=rules)

    return make
