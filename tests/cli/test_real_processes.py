"""Every command as a process of its own, since a crash at exit shows in no other way."""

import re
import signal
import subprocess
import sys
from urllib.request import urlopen

import pytest

from tablelaw.cli import main

pytestmark = pytest.mark.slow

ENCOUNTERS = {
    "scion/duel": ("Ava", "Ava.melee=1..3", "heroes=50%", "no-hardness"),
    "d20/duel": ("Knight", "Knight.hp=20..22", "heroes=50%", "cleave"),
    "larp/ambush": ("Otto", "Otto.hp=10..12", "vampires=50%", "pooled-hp"),
}


def commands(encounter, actor, sweep, goal, rule):
    ruleset, few = encounter.split("/")[0], "--fights 100 --seed 1"
    with_reports = [
        f"compare {encounter} {rule} {few}",
        f"balance {encounter} --vary {sweep} --goal {goal} {few}",
        f"matchups {encounter} {few}",
        f"worth {encounter} --for {actor} {few}",
        f"builds {encounter} --like {actor} --vary {sweep.partition('.')[2]} {few}",
        f"advise {encounter} --actor {actor} {few}",
    ]
    return [
        *with_reports,
        *(f"{command} --report report.html" for command in with_reports),
        *(f"{command} {encounter}" for command in ("resolve", "fight", "odds", "show")),
        f"simulate {encounter} {few}",
        f"simulate {encounter} {encounter} {few}",
        f"publish {encounter} pages",
        f"init campaign --for {ruleset}",
        f"new house-rule mine --for {ruleset}",
    ]


COMMANDS = [
    "list",
    "check .",
    *(c for item in ENCOUNTERS.items() for c in commands(item[0], *item[1])),
]


def started(command, folder):
    arguments = [sys.executable, "-m", "tablelaw", *command.split()]
    return subprocess.Popen(
        arguments, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


@pytest.mark.parametrize("command", COMMANDS)
def test_it_exits_with_0(command, tmp_path):
    (tmp_path / "rule.yaml").write_text(
        "format: 1\nhouse_rule: rule\nfor: d20\nsettings: {last_round: 9}"
    )
    process = started(command, tmp_path)
    output, _ = process.communicate()
    assert process.returncode == 0, output
    assert (tmp_path / "report.html").exists() == ("--report" in command)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_serve_exits_with_0_when_interrupted(tmp_path):
    # A suite that runs in the background hands down an order to ignore Ctrl+C.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = started("serve --port 0", tmp_path)
    signal.signal(signal.SIGINT, usual)
    try:
        address = re.search(r"http://\S+/", process.stdout.readline())[0]
        with urlopen(address) as page:
            assert page.status == 200
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    finally:
        process.kill()
    assert process.returncode == 0


def test_no_command_is_left_out():
    assert {"serve", *(command.split()[0] for command in COMMANDS)} == set(main.list_commands(None))
