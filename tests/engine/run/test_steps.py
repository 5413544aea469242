"""Every case in the YAML files here must come out the same in play, in odds and in simulation."""

from collections import Counter
from pathlib import Path

import pytest
import yaml

from tablelaw import TablelawError

CASES = {
    name: case
    for path in sorted(Path(__file__).parent.glob("steps*.yaml"))
    for name, case in yaml.safe_load(path.read_text("utf-8")).items()
}
SPREAD = [{"roll": "spread", "sides": 4}, {"let": {"n": "rolled(spread)"}}]


@pytest.fixture(params=CASES)
def case(request, game):
    declared = dict(CASES[request.param])
    steps, gives = declared.pop("steps"), declared.pop("gives")
    declared["tables"] = {
        **declared.get("tables", {}),
        "right": {"rows": dict(enumerate(gives, start=1))},
    }
    won_if_right = [
        {
            "do": "test",
            "actor": "first(one in side(1))",
            "target": "first(one in side(2))",
            "as": "it",
        },
        {"if": "it_x == right(it_face)", "then": [{"end": "victory", "winner": "side(1)"}]},
        {"end": "draw"},
    ]
    steps = [*SPREAD, {"set": {"face": "n"}}, *steps]
    return game(steps, results={"x": 0, "face": 0}, turn=won_if_right, **declared), gives


def test_in_play(case):
    encounter, gives = case
    assert [encounter.resolve(rolls={"spread": n}).results["x"] for n in (1, 2, 3, 4)] == gives


def test_in_odds(case):
    encounter, gives = case
    expected = {value: count / 4 for value, count in Counter(gives).items()}
    assert dict(encounter.odds().results["x"].distribution) == pytest.approx(expected)


def test_in_simulation(case):
    encounter, _ = case
    assert encounter.simulate(200, seed=1).wins["red"].share == 1


def test_a_refusal_is_a_message_in_the_words_of_the_rule(game):
    refusing = {"if": "n == 3", "then": [{"refuse": "{actor} cannot lift {n} stones."}]}
    encounter = game([*SPREAD, refusing])
    for run in (lambda: encounter.resolve(rolls={"spread": 3}), encounter.odds):
        with pytest.raises(TablelawError, match="Ann cannot lift 3 stones"):
            run()


def test_a_step_cannot_be_redone_where_its_names_are_gone(game):
    inner = [{"let": {"a": 1}}, {"step": "using", "steps": [{"set": {"x": "a"}}]}]
    with pytest.raises(TablelawError, match="it uses 'a', which is gone"):
        game([{"step": "outer", "steps": inner}, {"redo": "using"}])
