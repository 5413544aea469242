"""Rules that would never finish stop with a message that names the step, under every command."""

import pytest

from safety.small_rules import lines, ruleset

FIGHTS = ["fight", "simulate --fights 20"]
COMMANDS = ["resolve", "odds", *FIGHTS]

ENDLESS_ACTIONS = {
    "loop": ruleset("[{repeat: [{add: {harm: 1}}], until: harm < 0}]"),
    "long loop": ruleset("[{repeat: [{add: {harm: 1}}], times: 1000000000000}]"),
    "loop with dice": ruleset("[{repeat: [{roll: it, sides: 2}], until: rolled(it) > 2}]"),
    "loops in loops": ruleset("[{times: 50, repeat: " * 6 + "[{add: {harm: 1}}]" + "}]" * 6),
    "loop over pairs": ruleset(
        "[{repeat: [{set: {harm: sum(count(b in everyone where b.hp > a.hp) for a in everyone)}}],"
        " until: harm < 0}]"
    ),
    "recursion": ruleset("[{do: strike}]"),
    "recursion by act": ruleset("[{act: target, target: actor}]"),
    "mutual recursion": ruleset(
        "[{do: echo}]", "procedures: {echo: {steps: [{step: trouble_too, steps: [{do: strike}]}]}}"
    ),
    "doubling calls": ruleset(
        "[{do: trouble0}]",
        "procedures:\n  trouble20: {}\n"
        + lines("  trouble#: {steps: [{do: trouble@}, {do: trouble@}]}", 20),
    ),
}
ENDLESS_FIGHTS = {
    "idle turns": ruleset(turn="[stop]"),
    "busy turns": ruleset(turn=f"[{{repeat: [{{let: {{a: {'1+' * 999}1}}}}], times: 500}}]"),
}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("rules", ENDLESS_ACTIONS)
def test_an_endless_action_names_its_step(run, rules, command):
    result = run(f"{command} fight.yaml", {"rules.yaml": ENDLESS_ACTIONS[rules]})
    assert result.exit_code == 1
    assert result.stderr.startswith("rules.yaml:")
    assert "'trouble" in result.stderr.splitlines()[0]


@pytest.mark.parametrize("command", FIGHTS)
@pytest.mark.parametrize("rules", ENDLESS_FIGHTS)
def test_an_endless_fight_names_its_turn(run, rules, command):
    result = run(f"{command} fight.yaml", {"rules.yaml": ENDLESS_FIGHTS[rules]})
    assert result.exit_code == 1
    assert result.stderr.startswith("rules.yaml:15:3: The fight is still going")


def test_a_huge_pool_counts_as_many_steps(run):
    rules = ruleset("[{repeat: [{roll: it, dice: 1000, sides: 1}], times: 1000}]")
    assert "is still going" in run("simulate fight.yaml --fights 1", {"rules.yaml": rules}).stderr


def test_check_stops_an_endless_example(run):
    example = "examples: [{name: Never, expect: {harm: 0}}]"
    result = run("check rules.yaml", {"rules.yaml": ENDLESS_ACTIONS["loop"] + example})
    assert result.exit_code == 1
    assert "in the step 'trouble', is still going" in result.stderr
