import json

import pytest

import tablelaw


@pytest.fixture
def encounter_of(tmp_path):
    """Builds an encounter from its sides, each a list of sheets."""

    def build(ruleset, sides, house_rules=(), **values):
        path = tmp_path / "encounter.yaml"
        path.write_text(json.dumps({"ruleset": ruleset, "sides": sides}), encoding="utf-8")
        return tablelaw.Encounter(path, house_rules=house_rules, values=values)

    return build


@pytest.fixture
def log_of():
    """The lines that a fight or an action says."""

    def lines_in(events):
        for event in events:
            if event.kind == "say":
                yield event.text
            yield from lines_in(event.steps)

    return lambda outcome: list(lines_in(outcome.trace))
