"""Files and flags that seem to do one thing, and would do another without a word."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import tablelaw
from tablelaw.shipped_files import RULESETS

RAID = "ruleset: d20\nsides:\n  party: [{name: Ida}]\n  orcs: ../band.csv\n"


def put(file, text):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(text, "utf-8")


def rule(name, more="", ruleset="d20"):
    return f"format: 1\nhouse_rule: {name}\nfor: {ruleset}\n{more}"


@pytest.fixture
def raid(run):
    put("encounters/raid.yaml", RAID)
    put("band.csv", "name\nOrc\n")


@pytest.mark.parametrize(
    ("flags", "begins"),
    [
        ("resolve d20/duel --with claeve", "--with:1:1:"),
        ("resolve d20/duel --without cleave", "--without:1:1:"),
        ("resolve d20/duel --set nonesuch=1", "--set:1:1:"),
        ("resolve d20/duel --roll attack=99", "--roll:1:8:"),
        ("resolve d20/duel --faces attack=99", "--faces:1:8:"),
        ("resolve d20/duel --choose nonesuch=1", "--choose:1:1:"),
        ("resolve d20/duel --target Nonesuch", "--target:1:1:"),
        ("compare d20/duel --vary nonesuch=1..2", "--vary:1:1:"),
        ("compare d20/duel claeve", "RULE:1:1:"),
        ("new encounter a --for scoin", "--for:1:1:"),
        ("new encounter 1", "NAME:1:1:"),
        ("serve nowhere", "DIR:1:1:"),
    ],
)
def test_messages_name_the_flag_that_was_typed(run, flags, begins):
    assert run(flags).stderr.startswith(begins)


def test_scores_and_faces_are_used_in_the_order_typed(run_json):
    def attacks(events):
        for event in events:
            if (event["kind"], event["name"]) == ("roll", "attack"):
                yield event["value"]
            yield from attacks(event.get("steps", ()))

    flags = "--faces=attack=3 --seed 1 --roll attack=2 --faces attack=4"
    assert list(attacks(run_json(f"fight d20/duel {flags}")["trace"]))[:3] == [3, 2, 4]


def test_an_empty_expectation_gets_a_warning(run):
    example = "  - name: a\n    rolls: {attack: 1}\n    expect: {hit: no}\n    expect_state:\n"
    put("a.yaml", rule("a", f"examples:\n{example}    target: {{hp: 3}}\n{example}      actor:\n"))
    warned = [line for line in run("check a.yaml").stderr.splitlines() if "Nothing stands" in line]
    assert [line.partition(" warning")[0] for line in warned] == ["a.yaml:8:5:", "a.yaml:14:7:"]


def test_a_rule_that_displaces_its_namesake_says_so(run, raid):
    put("house-rules/a.yaml", rule("my-rule", "summary: One."))
    put("house-rules/b.yaml", rule("my-rule", "summary: Another."))
    put("encounters/raid.yaml", f"house_rules: [a]\n{RAID}")
    said = f"{Path('house-rules/b.yaml')} takes the place of {Path('house-rules/a.yaml')}"
    assert said in run("resolve raid --with b").stdout
    assert said in " ".join(run("compare raid b --fights 10 --jobs 1").stdout.split())
    assert "takes the place" not in run("resolve raid --with a").stdout


@pytest.mark.parametrize("other", ["Big Hit.yaml", "big-hit.yml"])
def test_two_files_of_one_name_are_both_named(run, other):
    put("house-rules/big-hit.yaml", rule("a"))
    put(f"house-rules/{other}", rule("b"))
    for result in (run("resolve d20/duel --with big-hit"), run("check .")):
        assert f"house-rules{os.sep}big-hit.yaml'" in result.stderr
        assert f"house-rules{os.sep}{other}'" in result.stderr
    assert run("resolve d20/duel --with house-rules/big-hit.yaml").exit_code == 0


def test_the_output_says_how_far_a_flag_reached(run):
    few = "--fights 10 --jobs 1"
    compared = run(f"compare scion/duel knockback-diceless --action double_attack {few}").stdout
    assert "Only the odds of one action use the action double_attack" in compared
    choosing = f"simulate scion/duel --choose action=double_attack {few}"
    assert "only the first time that it comes up in each fight" in run(choosing).stdout
    assert "only the first time" in run(f"{choosing} --json").stderr


@pytest.mark.parametrize("command", ["resolve", "odds", "compare --fights 10 --jobs 1"])
def test_an_option_of_another_action_gets_a_warning(run, command):
    warning = "--set:1:1: warning: 'pulled' is an option of attack"
    assert warning in run(f"{command} scion/duel --set pulled=yes --action guard").stderr
    assert warning not in run(f"{command} scion/duel --set pulled=yes").stderr


def test_a_folder_checks_the_same_from_outside(run):
    game = (RULESETS / "d20/ruleset.yaml").read_text("utf-8")
    put("camp/rulesets/mine/ruleset.yaml", game.replace("ruleset: d20", "ruleset: mine"))
    put("camp/rulesets/mine/house-rules/a.yaml", rule("a", ruleset="mine"))
    put("camp/house-rules/old/unused/b.yaml", rule("b", "requires: [a]", ruleset="mine"))
    assert run("check camp").stdout.endswith("no faults.\n")


@pytest.mark.parametrize("file", ["rulesets/d20.yaml", "rulesets/d20/ruleset.yaml"])
def test_a_copy_of_a_shipped_ruleset_keeps_its_shipped_files_listed(run_json, file):
    before = {it["name"] for it in run_json("list")["files"]}
    put(file, (RULESETS / "d20/ruleset.yaml").read_text("utf-8"))
    assert {it["name"] for it in run_json("list")["files"]} == before >= {"cleave", "d20/duel"}


@pytest.mark.parametrize(
    "flags", ["--csv band.csv", "--report encounters/../band.csv", "--csv link.csv"]
)
def test_results_never_overwrite_what_the_encounter_reads(run, raid, flags):
    Path("link.csv").hardlink_to("band.csv")
    assert "would overwrite" in run(f"compare raid cleave --fights 10 {flags}").stderr
    assert Path("band.csv").read_text() == "name\nOrc\n"


def test_the_report_and_the_figures_cannot_share_a_file(run):
    assert run("compare d20/duel cleave --csv out --report ./out").exit_code == 1


def test_the_step_summary_holds_every_fault(run, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    for number in range(12):
        put(f"house-rules/r{number}.yaml", rule("a", ruleset="'<b>'"))
    run("check --format github .")
    quoting = [it for it in Path("summary.md").read_text().splitlines() if "<b>" in it]
    assert sum("There is no ruleset" in line for line in quoting) == 12
    assert all(line.startswith("    ") for line in quoting)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_device_gets_one_line():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "tablelaw", "resolve", "d20/duel"]
        ran = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    said = f"tablelaw could not go on: {os.strerror(28)}.\n"
    assert (ran.returncode, ran.stderr) == (1, said)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("module", ["click", "numpy"])
def test_an_interrupt_while_starting_prints_nothing(module):
    script = f"""
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def on_import(event, about):
    if event == "import" and about[0] == "{module}":
        os.kill(os.getpid(), signal.SIGINT)
sys.addaudithook(on_import)
from tablelaw.__main__ import main
main()
"""
    command = [sys.executable, "-c", script, "resolve", "d20/duel"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (-signal.SIGINT, "")


@pytest.mark.parametrize(
    ("file", "shipped", "remark"),
    [
        ("house-rules/cleave.yaml", "d20/house-rules/cleave.yaml", "house rule cleave"),
        ("rulesets/d20.yaml", "d20/ruleset.yaml", "ruleset d20"),
    ],
)
def test_a_file_that_stands_in_for_a_shipped_one_is_named(run, tmp_path, file, shipped, remark):
    night = tmp_path / "a/b/c/night.yaml"
    night.parent.mkdir(parents=True)
    night.write_text("ruleset: d20\nhouse_rules: [cleave]\nsides: {a: {name: A}, b: {name: B}}")
    assert "in place of" not in run("fight a/b/c/night.yaml").output
    (tmp_path / file).parent.mkdir()
    (tmp_path / file).write_bytes((RULESETS / shipped).read_bytes())
    expected = f"{Path(file)} is used in place of the shipped {remark}."
    for command in ("fight", "odds", "show"):
        assert expected in run(f"{command} a/b/c/night.yaml").output


@pytest.mark.parametrize(
    ("line", "section"), [("settings: {first: a}", "scene"), ("scene: {last_round: 3}", "settings")]
)
def test_a_setting_and_a_scene_fact_are_each_sent_to_their_own_section(line, section):
    sides = "sides: {a: [{name: Al, hp: 3}], b: [{name: Bo, hp: 3}]}"
    with pytest.raises(tablelaw.TablelawError, match=f"goes under '{section}'"):
        tablelaw.Encounter(tablelaw.Draft("night.yaml", f"ruleset: larp\n{line}\n{sides}"))
