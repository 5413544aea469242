from textwrap import indent

import pytest
import yaml

from tablelaw import TablelawError

GAMES = {"d20": "d20/duel", "larp": "larp/ambush", "scion": "scion/duel"}


def steps_in(lines):
    for line in lines:
        yield from filter(None, [line.step])
        yield from steps_in(line.lines)


def errors(workspace, draft):
    return [str(it) for it in workspace.check(draft).faults if it.severity == "error"]


@pytest.mark.parametrize("game", GAMES)
def test_a_replacement_starts_as_the_step_that_it_replaces(workspace, game):
    rules, plain = workspace.rules(game), workspace.encounter(GAMES[game]).fight(seed=1)
    for step in steps_in(rules.rulebook().routines):
        rule = rules.rule_at_step("Same again", "replace", step)
        fight = workspace.encounter(GAMES[game], house_rules=[rule]).fight(seed=1)
        assert (fight.state, fight.length) == (plain.state, plain.length), step


@pytest.mark.parametrize("change", ["before", "after", "remove"])
def test_a_rule_can_start_at_every_step(workspace, change):
    rules = workspace.rules("d20")
    for step in steps_in(rules.rulebook().routines):
        rule = rules.rule_at_step("Mine", change, step)
        assert yaml.safe_load(rule.text)["changes"][0][change] == step
        assert change == "remove" or errors(workspace, rule) == []


@pytest.mark.parametrize("game", GAMES)
def test_every_part_can_be_written_back_as_it_is(workspace, game):
    rules = workspace.rules(game)
    for chapter in rules.rulebook().chapters.values():
        # With brackets or a nought in front, so that it differs and still means the same.
        values = {
            part.route: f"({part.text})" if part.route[0] == "formulas" else f"0{part.text}"
            for it in chapter
            for part in it.parts
            if part.route[0] == "formulas" or part.text.isdecimal()
        }
        assert not values or errors(workspace, rules.rule_changing("Mine", values)) == []


def test_a_rule_holds_only_what_was_changed(workspace):
    rules = workspace.rules("scion")
    (flail,) = (it for it in rules.rulebook().chapters["Catalogue: weapon"] if "flail" in str(it))
    values = {it.route: "9" if it.label == "speed" else it.text for it in flail.parts}
    rule = rules.rule_changing("Slow flails", values)
    assert (rule.file, yaml.safe_load(rule.text)) == (
        "house-rules/slow-flails.yaml",
        {
            "format": 1,
            "house_rule": "slow-flails",
            "for": "scion",
            "summary": "Changes flail.",
            "catalogues": {"weapon": {"entries": {"flail": {"speed": 9}}}},
        },
    )


def test_a_change_to_a_house_rules_part_says_how_it_stands_to_that_rule(workspace):
    rules = workspace.rules("scion", house_rules=["knockback-diceless"])
    for rule in (
        rules.rule_at_step("Mine", "replace", "knockback"),
        rules.rule_changing("Mine", {("settings", "stamina_resists_blades"): "no"}),
    ):
        assert errors(workspace, rule) == []
        assert yaml.safe_load(rule.text)["overrides"] == ["knockback-diceless"]
    assert "brace" in rules.rule_at_step("Mine", "replace", "knockback").text


def test_a_copy_of_a_ruleset_under_another_file_name_gets_rules_that_fit(workspace, put):
    put("rulesets/ours.yaml", workspace.copy_of_shipped("d20/ruleset.yaml").text)
    assert errors(workspace, workspace.rules("ours").rule_at_step("A", "after", "attack")) == []
    assert errors(workspace, workspace.starter("house_rule", "b", "ours")) == []


def test_an_unknown_step_is_refused(workspace):
    with pytest.raises(TablelawError, match="Did you mean 'attack'"):
        workspace.rules("d20").rule_at_step("Mine", "after", "atack")


def test_a_replacement_keeps_the_comments_and_layout_of_the_step(workspace, put):
    steps = "# Why\n- let: {a: 1}  # One\n\n# And then\n- say: Ouch\n"
    heading = "format: 1\nhouse_rule: a\nfor: d20\nprocedures:\n  mine:\n    steps:\n"
    put(
        "house-rules/a.yaml",
        f"{heading}{indent(steps, '    ')}  # Of the next\n  next:\n    steps: [stop]\n",
    )
    rule = workspace.rules("d20", house_rules=["a"]).rule_at_step("b", "replace", "mine")
    assert rule.text.endswith(f"    with:\n{indent(steps, '      ')}")


def test_a_formula_that_uses_a_table_of_its_own_name_can_be_changed(workspace, put):
    declared = "tables: {rank: {rows: {0: 1}}}\nformulas: {rank: rank(hp), hit_bonus: rank}\n"
    put("house-rules/a.yaml", f"format: 1\nhouse_rule: a\nfor: d20\n{declared}")
    rule = workspace.rules("d20", house_rules=["a"]).rule_changing("b", {("formulas", "rank"): "3"})
    assert yaml.safe_load(rule.text)["overrides"] == ["a"]
    assert errors(workspace, rule) == []


def test_a_setting_that_was_given_no_default_can_be_changed(workspace, put):
    put("house-rules/a.yaml", "format: 1\nhouse_rule: a\nfor: d20\nsettings: {luck: {min: 0}}\n")
    rules = workspace.rules("d20", house_rules=["a"])
    (part,) = rules.rulebook().chapters["Settings"][-1].parts
    rule = rules.rule_changing("b", {part.route: "3"})
    assert (part.text, yaml.safe_load(rule.text)["settings"]) == ("0", {"luck": 3})
    assert errors(workspace, rule) == []
