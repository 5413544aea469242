"""A comparison's page, as a group of players would be sent it."""

import re

import pytest
from click.testing import CliRunner

from tablelaw.cli import main
from tablelaw.shipped_files import RULESETS

RULE = "knockback-diceless"


def page_of(folder, *arguments):
    command = ["compare", *arguments, "--fights", "300", "--seed", "1"]
    result = CliRunner().invoke(main, [*command, "--report", str(folder / "page.html")])
    assert result.exit_code == 0, result.output
    return (folder / "page.html").read_text("utf-8").partition("<main>")[2]


@pytest.mark.parametrize(
    "more", [[], ["--players"], ["scion/bridge"], ["--vary", "Ava.melee=1..3", "--players"]]
)
def test_it_opens_with_the_rule_the_answer_and_one_chart(tmp_path, more):
    written = (RULESETS / "scion" / "house-rules" / f"{RULE}.yaml").read_text("utf-8")
    summary = re.search(r"^summary: (.{25})", written, re.MULTILINE)[1]
    page = page_of(tmp_path, "scion/duel", RULE, *more)
    opening = page.partition("<table")[0]
    assert opening.index(summary) < opening.index('class="answer"') < opening.index("<svg")
    assert opening.count("<svg") == 1


def test_the_players_version_has_no_foes_numbers_and_no_steps(tmp_path):
    command = [
        "scion/duel",
        "no-hardness",
        "epic-beats-auto-miss",
        "--set",
        "Brute.epic_dexterity=6",
    ]
    for_the_gm, for_players = page_of(tmp_path, *command), page_of(tmp_path, *command, "--players")
    for secret in ("Brute", "automatic_miss", "dv"):
        assert re.search(rf"\b{secret}\b", for_the_gm)
        assert not re.search(rf"\b{secret}\b", for_players)
    assert ">Ava<" in for_players


def test_a_sweep_of_the_foes_is_no_page_for_players(tmp_path):
    command = (
        f"compare scion/duel --vary Brute.melee=1..2 --fights 9 --players --report {tmp_path}/a"
    )
    result = CliRunner().invoke(main, command)
    assert "varies the foes' numbers" in result.stderr
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
