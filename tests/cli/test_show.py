from pathlib import Path

import pytest

import tablelaw

HOUSE_RULES = [it for it in tablelaw.available() if it.kind == "house_rule"]


def test_the_handout_has_the_steps_their_hooks_and_the_house_rule(run):
    page = run("show scion --with knockback-diceless").stdout
    assert "- **4. Calculate raw damage** (`raw_damage`). Only when `hit`." in page
    assert "**House rule: knockback-diceless.** In place of `knockback`:" in page
    assert "| `labrys` | 0 | 8 | lethal | 0 | 6 | melee |" in page


def test_diff_has_only_what_changed_and_what_it_was(run):
    page = run("show scion --with dodge-without-legend --diff").stdout
    now, was = page.split("Without it:")
    assert "`dodge_rating`: `dexterity + athletics`" in now
    assert "athletics + legend" in was
    assert "parry_dv" not in page


@pytest.mark.parametrize("rule", HOUSE_RULES, ids=lambda it: it.name)
def test_every_house_rule_is_marked_in_the_handout_and_the_diff(run, rule):
    for flag in ("", "--diff"):
        page = run(f"show {rule.ruleset} --with {rule.name} {flag}").stdout
        assert f"**House rule: {rule.name}.**" in page


def test_an_encounter_shows_its_own_settings(run):
    assert "**Here it is `1`.**" in run("show larp/ambush").stdout


def test_users_text_stays_text(run):
    rule = 'format: 1\nhouse_rule: x\nfor: d20\nsummary: "<b>*hi*</b> [a](b) \\e[2J"\n'
    Path("x.yaml").write_text(rule, "utf-8")
    assert "\\<b\\>\\*hi\\*\\</b\\> \\[a\\](b) \ufffd\\[2J" in run("show d20 --with x.yaml").stdout


def test_a_sheet_shows_no_points_as_0_and_marks_columns_that_were_left_out(run):
    Path("two.yaml").write_text(
        "ruleset: scion\nhouse_rules: legend-spending\nsides:\n"
        "  a:\n"
        "    - {name: Ann, legend: 2, willpower: 1, weapon: {Damage: 4, speed: 5}}\n"
        "    - {name: Bob, weapon: {accuracy: 2}}\n"
        "  b: [{name: Cy}]\n"
    )
    lines = run("show two.yaml").stdout.splitlines()
    assert "| legend points | 4 (default) | 0 (default) |" in lines
    assert "| legend points | 0 (default) |" in lines
    assert "| willpower | 1 | 0 (default) |" in lines
    assert "| weapon.damage | 4 | 0 (default) |" in lines
    assert "| weapon.speed | 5 | 5 (default) |" in lines
