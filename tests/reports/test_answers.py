"""Sweeps and the long questions, as a terminal, a page and a spreadsheet show them."""

import csv
import threading

import pytest

import tablelaw
from reports.test_reports import Page
from studies.duel_game import write_blows
from tablelaw.reports.page import answer_fragment

NAME = "<b>$x^$"


@pytest.fixture(autouse=True)
def fight(tmp_path):
    return tablelaw.Encounter(write_blows(tmp_path, {"Ann": {}}, {"Cy": {}, NAME: {"hp": 0}}))


def test_two_sweeps_print_as_a_grid_and_fill_columns_of_a_spreadsheet(tmp_path, run):
    flags = "--vary Ann.skill=4,9 --vary Cy.armor=0..2 --fights 9 --csv all.csv"
    lines = run(f"compare fight.yaml {flags}").stdout.splitlines()
    start = lines.index("Hit, with Cy.armor across")
    assert [line.split() for line in lines[start + 1 : start + 4]] == [
        ["Ann.skill", "0", "1", "2"],
        ["4", "40.00%", "30.00%", "20.00%"],
        ["9", "90.00%", "80.00%", "70.00%"],
    ]
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {(it["Ann.skill"], it["Cy.armor"], it["name"]): it for it in csv.DictReader(file)}
    assert float(rows["9", "2", "hit"]["value"]) == pytest.approx(0.7)


@pytest.mark.parametrize(
    ("command", "charts"),
    [
        ("compare fight.yaml --vary Ann.skill=1..3", True),
        ("compare fight.yaml --vary Ann.skill=1..20 --vary Ann.is_pinned=no --given hit", True),
        ("balance fight.yaml --vary Ann.skill=1..9 --goal red=50%", True),
        ("matchups fight.yaml", True),
        ("advise fight.yaml", False),
    ],
)
def test_a_page_leads_with_the_answer_and_suits_any_background(
    tmp_path, run, run_json, command, charts
):
    answer = run_json(f"{command} --fights 50 --seed 1")["answer"]
    shown = run(f"{command} --fights 50 --seed 1 --report page.html").stdout
    assert " ".join(shown.split()).startswith(answer)
    html = (tmp_path / "page.html").read_text("utf-8")
    page = Page(html)
    assert ("p", answer) in page.texts
    assert ("svg" in page.tags, "currentColor" in html) == (charts, charts)
    assert not {"b", "script", "link", "img", "image"} & set(page.tags)


def test_a_run_with_no_fight_finished_still_makes_a_page(fight, monkeypatch):
    monkeypatch.setattr("tablelaw.engine.cancellation._GRACE_SECONDS", -1)
    (stop := threading.Event()).set()
    for found in (
        fight.advise(stop=stop),
        fight.matchups(stop=stop),
        fight.balance("Ann.skill", "1..9", "red=50%", stop=stop),
        fight.compare(vary={"Ann.skill": [1, 2]}, actor="everyone", stop=stop),
        fight.compare(vary={"Ann.skill": [1, 2], "Cy.skill": [1]}, stop=stop),
        tablelaw.compare_across({"one": fight}, stop=stop),
    ):
        assert "No fight was finished" in answer_fragment(found)
        assert found.to_json()["answer"].startswith("No fight was finished")


def test_a_sweep_of_a_rules_own_setting_shows_the_fight_without_the_rule(tmp_path, run):
    rule = "format: 1\nhouse_rule: fog\nfor: blows\nsettings: {fog: 0}\nformulas: {cover: fog}"
    (tmp_path / "fog.yaml").write_text(rule, "utf-8")
    lines = run("compare fight.yaml fog.yaml --vary fog=1,2 --fights 9").stdout.splitlines()
    start = lines.index("Hit")
    assert [line.split() for line in lines[start + 2 : start + 4]] == [
        ["1", "50.00%", "40.00%"],
        ["2", "50.00%", "30.00%"],
    ]
