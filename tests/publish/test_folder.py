"""What `publish` writes, and what it leaves alone."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tablelaw import Draft, TablelawError, Workspace
from tablelaw.cli import main


def contents(folder):
    return {it.name: it.read_bytes() for it in Path(folder).iterdir()}


def test_publishing_again_replaces_its_own_files_and_no_others(published):
    site = published("larp/ambush")
    (site / "notes.txt").write_text("mine")
    rules = site / "rules.html"
    rules.write_bytes(rules.read_bytes().replace(b"\n", b"\r\n"))  # As Git may, on Windows.
    published("larp/ambush", house_rules=["pooled-hp"])
    assert "House rule: pooled hp." in rules.read_text("utf-8")
    assert (site / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "edit", [lambda _: b"my own page", lambda it: it.replace(b"Ines", b"Iris")]
)
def test_a_file_that_is_not_as_it_was_written_stops_everything(published, edit):
    site = published("larp/ambush")
    (site / "cards.html").write_bytes(edit((site / "cards.html").read_bytes()))
    before = contents(site)
    with pytest.raises(TablelawError, match=r"'cards.html' was not written by tablelaw"):
        published("larp/ambush", house_rules=["pooled-hp"])
    assert contents(site) == before


def test_the_version_follows_the_rules_and_settings_but_not_the_scene(tmp_path):
    def version(flags):
        command = ["publish", "larp/ambush", str(tmp_path), "--json", *flags.split()]
        return json.loads(CliRunner().invoke(main, command).stdout)["version"]

    plain = version("")
    assert version("--set seconds_to_react=9 --set Otto.hp=3") == plain
    assert len({plain, version("--with pooled-hp"), version("--set surprise_seconds=3")}) == 3


def test_the_command_says_that_the_cards_are_not_for_hosting(tmp_path):
    command = ["publish", "larp/ambush", str(tmp_path)]
    assert "for printing, not for hosting" in CliRunner().invoke(main, command).stdout
    assert "older cards.html" in CliRunner().invoke(main, [*command, "--no-cards"]).stdout


@pytest.mark.parametrize(
    "url",
    ["example.org", "javascript:alert(1)", "https://example.org/#a", "https://me:pw@example.org"],
)
def test_an_address_that_a_card_cannot_use_is_refused(tmp_path, url):
    result = CliRunner().invoke(main, ["publish", "larp/ambush", str(tmp_path), "--url", url])
    assert (result.exit_code, contents(tmp_path)) == (1, {})
    assert result.stderr.startswith("--url")
    assert "pw" not in result.stderr


def test_a_workspace_publishes_a_draft_into_its_own_folder(tmp_path):
    draft = Draft("encounters/a.yaml", "ruleset: d20\nsides: {a: [{name: Ann}], b: [{name: Bo}]}")
    assert Workspace(tmp_path).publish(draft).folder == tmp_path / "published"
    assert "<h2>Ann</h2>" in (tmp_path / "published/cards.html").read_text("utf-8")
