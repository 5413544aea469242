"""Workings and handouts say nothing false of rules that are unlike the shipped ones."""

import pytest

import tablelaw
from tablelaw.api.rules import rule_description
from tablelaw.api.text import explain
from tablelaw.language.program.wounds import wounds_in

RULESET = """
format: 1
ruleset: tiny
settings: {health: 9}
catalogues:
  strike:
    empty_list: no_strikes
    fields: {kind: {one_of: [fire, cold], default: cold}, dice: 1}
  weapon:
    fields: {harm: 1, pierce: {hidden: yes}}
    entries: {pick: {pierce: 3}}
sheet:
  armor: 0
  guardian: {type: character}
  weapon: {type: weapon, default: pick}
  strikes: {type: strike}
state: {hp: 0, ward: 0, cuts: 0}
formulas:
  out: hp + ward <= cuts
  cover_against(foe): guardian.armor
actions:
  hit:
    results: {cover: 0}
    steps:
      - set: {cover: actor.cover_against(target)}
      - {if: actor.armor + 1 == 1, then: [add: {target.cuts: 3}]}
fight:
  clock: {unit: round, now: 1}
  health: {left: hp + ward - cuts, full: health}
  turn: [end: draw]
"""
ENCOUNTER = """
ruleset: rules.yaml
settings: {health: 20}
sides:
  red:
    - {name: Ann, hp: 20, guardian: Bo, strikes: [{name: breath, kind: fire, dice: 0}]}
    - {name: Bo, hp: 20, armor: 4}
  blue: [{name: Guard 1, hp: 9}, {name: Guard 5, hp: 9}]
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "rules.yaml").write_text(RULESET, "utf-8")
    (tmp_path / "fight.yaml").write_text(ENCOUNTER, "utf-8")
    return tmp_path / "fight.yaml"


def test_a_working_has_the_right_owner_and_every_operand(path):
    workings = [line.working for line in explain(tablelaw.Encounter(path).resolve().trace)]
    assert "Bo's armor 4" in workings
    assert "Ann's armor 0 + 1 is 1" in workings


def test_the_gms_page(path):
    page = tablelaw.Rules(path).handout()
    assert "breath (kind fire, dice 0)" in page
    assert "| Guard 1 | Guard 5 |" in page
    assert page.count("Here it is") == 1


def test_players_are_not_told_that_a_hidden_column_is_blank(path):
    assert "does not list" not in tablelaw.Rules(path).for_players()


@pytest.mark.parametrize(
    "health", ["", "#", "health: {left: if cuts > hp then 0 else 1, full: 1} #"]
)
def test_what_adds_to_health_is_no_wound(path, health):
    rules = RULESET.replace("health: {left", f"{health}health: {{left")
    path.with_name("rules.yaml").write_text(rules, "utf-8")
    program = tablelaw.Encounter(path).loaded.prepared.program
    assert [field.name for field in wounds_in(program)] == ["cuts"]


def test_a_wound_is_told_from_what_only_picks_a_number():
    rule = "format: 1\nhouse_rule: mine\nfor: d20\nstate: {level: 0}\n"
    rule += "formulas: {out: hp_left == 0}\n"
    rule += "powers: {tough: {held_when: level >= 2, adds: {hp: 5}}}"
    rules = tablelaw.Rules("d20", house_rules=[tablelaw.Draft("mine.yaml", rule)])
    assert [field.name for field in wounds_in(rules.loaded.prepared.program)] == ["damage_taken"]


def test_a_rule_is_shown_with_all_that_it_has_a_hand_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house-rules").mkdir()
    rules = {
        "one": "sheet: {grit: 1}\ntables: {bonus: {rows: {0: 0, 3: 1}}}\n"
        "formulas: {damage_bonus_against(foe): bonus(grit)}",
        "two": "requires: [one]\noverrides: [one]\nsheet: {grit: 4}\n"
        "tables: {bonus: {rows: {3: 5}}}\n"
        "changes: [{after: hit_or_miss, when: not hit, steps: [add: {round: 1}]}]",
    }
    for name, text in rules.items():
        heading = f"format: 1\nhouse_rule: {name}\nfor: d20\n"
        (tmp_path / f"house-rules/{name}.yaml").write_text(heading + text, "utf-8")
    in_words = rule_description("two").partition("As steps")[0]
    for told in ("If not given: 4", "3 or more: 5", "Add 1 to round"):
        assert told in in_words
