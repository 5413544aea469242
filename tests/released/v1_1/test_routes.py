"""The addresses that this release added to its manual, with the fields that its pages sent."""

import html
import re
from urllib.parse import urlencode

import pytest

from released.v1.driving import Table
from released.v1_1.driving import HERE
from tablelaw import Workspace

RULE = (HERE / "campaign" / "house-rules" / "grit.yaml").read_text("utf-8")


def after_a_blow(server, name):
    """The knight has dealt 7, and the orc is to act."""
    table = server.start(name, "d20/duel", "typed")
    table.answer("typed", score="15")
    table.answer("typed", score="2")
    table.answer("typed", action="attack")
    table.answer("typed", score="19")
    table.answer("typed", faces="4")
    return table


def test_the_start_page_ticks_the_rules_in_its_address(server):
    page = server.get("/start", {"encounter": "d20/duel", "house_rule": "cleave"})
    assert page.fields["house_rule"] == "cleave"


def test_starting_with_settings_tactics_and_someone_away(server):
    form = {
        "name": "set-up",
        "dice": "page",
        "listed": ["Wren", "Zoë", "Ogre"],
        "present": ["Wren", "Ogre"],
        "house_rule": ["party-luck", "healing"],
        "field:critical_from": "18",
        "tactic:party": "random_target",
    }
    assert server.request("/start?encounter=ford", form).status == 303
    table = Table(server, "set-up")
    assert table.values("")["critical_from"] == "18"
    assert "Wren has initiative" in table.log()
    assert "Zoë has initiative" not in table.log()


def test_passing(server):
    table = after_a_blow(server, "passed")
    table.post("/answer", {"dice": "typed", "pass": "yes"})
    assert table.values("")["round"] == "2"


def test_an_amendment_is_shown_and_then_made(server):
    table = after_a_blow(server, "amended")
    numbers = re.findall(r"/amend\?answer=(\d+)", html.unescape(table.get("/log").text))
    damage = {"answer": max(map(int, numbers))}
    assert table.get("/amend", damage).fields["faces"] == "4"
    route = f"/amend?{urlencode(damage)}"
    assert table.send(route, {"faces": "8"}).status == 200
    assert table.values("Orc")["damage_taken"] == "7"
    table.post(route, {"faces": "8", "commit": "yes"})
    assert table.values("Orc")["damage_taken"] == "11"


@pytest.mark.parametrize(("form", "damage"), [({"use": "yes"}, "7"), ({}, "0")])
def test_waiting_answers_are_used_or_dropped(server, form, damage):
    table = after_a_blow(server, f"waiting-{damage}")
    table.post("/undo")
    table.post("/undo")
    table.answer("typed", score="18")
    table.post("/waiting", form)
    assert table.values("Orc")["damage_taken"] == damage


def test_chances_and_advice(server):
    table = after_a_blow(server, "weighed")
    table.post("/screens", {"players": "heroes", "shows_chances": "yes", "offers_advice": "yes"})
    assert all(word in table.get("/chances").words for word in ("heroes", "foes", "%"))
    assert all(word in table.get("/advice").words for word in ("Knight", "%"))


def test_the_players_screen_has_the_foes_numbers_only_if_asked(server):
    table = after_a_blow(server, "screened")
    table.correct("Orc", hp="777")
    assert table.get("/screens").fields["players"] == "heroes"
    assert "Knight" in table.get("/players").words
    assert "777" not in table.get("/players").words
    table.post("/screens", {"players": "heroes", "shows_foes_numbers": "yes"})
    assert "777" in table.get("/players").words


def test_survivors_go_into_a_roster(server):
    table = after_a_blow(server, "survived")
    assert "Orc" in table.get("/survivors").words
    assert table.send("/survivors", {"character": "Orc", "state": "damage_taken"}).status < 400
    (roster,) = (server.folder / "rosters").glob("*survived*")
    text = f"ruleset: d20\nsides:\n  old: ../rosters/{roster.name}\n  new: [{{name: Ava}}]\n"
    (server.folder / "encounters" / "next.yaml").write_text(text)
    fight = Workspace(server.folder).encounter("next").resolve(actor="Orc", seed=1)
    assert list(fight.state) == ["Orc", "Ava"]
    assert fight.state["Orc"]["damage_taken"] == 7


def test_the_rulebook(server):
    page = server.get("/workshop/rulebook", {"ruleset": "d20", "with": "grit"})
    assert all(word in page.text for word in ("damage_roll", "hp_per_grit"))


@pytest.mark.parametrize("kind", ["house_rule", "encounter", "ruleset"])
def test_the_workshop_starts_a_file_with_a_name(server, kind):
    page = server.get("/workshop/new", {"kind": kind, "ruleset": "d20", "name": "Night Watch"})
    assert "night-watch" in page.text


def test_the_workshop_checks_and_compares_with_the_fields_in_the_manual(server):
    draft = {"file": "house-rules/grit.yaml", "text": RULE}
    misspelt = {**draft, "text": RULE.replace("after: damage_roll", "after: damage_rol")}
    assert "damage_rol" in server.request("/workshop/check", misspelt).words
    form = {**draft, "baseline": "d20/duel", "fights": "200", "seed": "1"}
    reply = server.request("/workshop/compare", form)
    assert reply.status == 200
    assert all(word in reply.words for word in ("grit", "heroes"))
