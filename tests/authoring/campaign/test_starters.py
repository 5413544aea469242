import json
import subprocess
import sys
from pathlib import Path

import pytest

from tablelaw.shipped_files import RULESETS

DEMANDING = """\
format: 1
ruleset: demanding
scene: {range: {required: yes, min: 5}}
catalogues: {tool: {fields: {weight: 1}}}
sheet:
  tool: {type: tool, required: yes}
  rank: {required: yes, min: 3}
  mood: {one_of: [calm, wild], required: yes}
  rival: {type: character}
state: {out: no}
actions: {wait: {targets: nobody, steps: [stop]}}
fight: {sides: 3, clock: {unit: round, now: 1}, turn: [{end: draw}]}
"""


def everything_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def assert_sound(run, summary):
    checked = run("check .")
    assert (checked.stderr, checked.stdout) == ("", f"Checked {summary}: no faults.\n")


@pytest.mark.parametrize(
    "ruleset", sorted(it.parent.name for it in RULESETS.glob("*/ruleset.yaml"))
)
def test_a_new_folder_works_and_its_starters_stack(run, ruleset):
    assert run(f"init . --for {ruleset}").exit_code == 0
    assert "house-rules/second-wind.yaml" in run("new house-rule 'Second Wind'").stdout
    assert_sound(run, "3 files and 4 examples")
    rules = "--with lucky-break --with second-wind"
    resolved = run(f"resolve first-fight {rules} --roll second_wind_die=6 --json")
    assert json.loads(resolved.stdout)["results"]["second_wind_happens"] is True


def test_a_new_ruleset_can_be_fought_and_changed_by_name(run):
    for command in ("ruleset mine", "encounter brawl --for mine", "house-rule luck"):
        assert run(f"new {command}").exit_code == 0
    assert_sound(run, "3 files and 4 examples")
    assert json.loads(run("fight brawl --with luck --seed 1 --json").stdout)["ending"] == "victory"


def test_starters_give_what_a_ruleset_requires(run):
    Path("demanding.yaml").write_text(DEMANDING)
    for kind in ("encounter", "house-rule"):
        assert run(f"new {kind} trial --for demanding.yaml").exit_code == 0
    assert_sound(run, "3 files and 2 examples")


@pytest.mark.parametrize("name", ["no", "attack", "Zoë", "strength", "null"])
def test_an_awkward_name_still_passes(run, name):
    for command in ("house-rule", "encounter", "ruleset"):
        assert run(f"new {command} {name}").exit_code == 0
    assert_sound(run, "3 files and 4 examples")


def test_rules_are_found_by_name_from_outside_the_folder(run):
    run("init mine")
    result = run("resolve mine/encounters/first-fight.yaml --with 'Lucky Break' --json")
    assert "lucky_break_happens" in json.loads(result.stdout)["results"]


def test_init_fills_gaps_and_replaces_nothing(run):
    run("init .")
    for path in everything_in("."):
        path.write_text("mine")
    Path("README.md").unlink()
    before = everything_in(".")
    output = run("init .").stdout
    assert everything_in(".").items() > before.items()
    assert (output.count("wrote"), output.count("kept")) == (1, len(before))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("new house-rule mine", "already has this name"),
        ("new house-rule My_Rule", "already has this name"),
        ("new ruleset scion", "already has this name"),
        ("new encounter ../escape", "Start the name with a letter"),
        ("new encounter ''", "Start the name with a letter"),
        ("new encounter fine --for scoin", "Did you mean 'scion'?"),
        ("init fresh --for scoin", "Did you mean 'scion'?"),
        ("init house-rules/mine.yaml", "cannot be written"),
    ],
)
def test_a_refusal_writes_nothing(run, command, message):
    Path("house-rules").mkdir()
    for name in ("mine.yaml", "my-rule.yml"):
        Path("house-rules", name).write_text("mine")
    before = everything_in(".")
    result = run(command)
    assert (result.exit_code, everything_in(".")) == (1, before)
    assert message in result.stderr


def test_the_editor_settings_lead_to_schemas_that_the_starters_pass(run):
    run("init .")
    run("new ruleset mine")
    for schema, patterns in json.loads(Path(".vscode/settings.json").read_text())[
        "yaml.schemas"
    ].items():
        (path,) = Path().glob(patterns[0])
        assert f"$schema=.{schema}\n" in path.read_text(encoding="utf-8")
        command = [sys.executable, "-m", "check_jsonschema", "--schemafile", schema, path]
        assert subprocess.run(command, check=False).returncode == 0


@pytest.mark.parametrize("name", ["aux", "NUL", "com1.yaml"])
def test_a_name_that_windows_keeps_for_a_device_is_refused(run, tmp_path, name):
    assert "Windows" in run(f"new house-rule {name}").stderr
    assert not list(tmp_path.iterdir())


def test_a_plain_campaign_has_nothing_for_tools_and_speaks_of_none(run, tmp_path):
    output = run("init . --plain").output
    files = [it for it in tmp_path.rglob("*") if it.is_file()]
    assert {it.name for it in files} == {"README.md", "lucky-break.yaml", "first-fight.yaml"}
    texts = [output, *(it.read_text("utf-8") for it in files)]
    assert not any(word in text for text in texts for word in ("schemas", "workflow"))
    assert run("check .").exit_code == 0
