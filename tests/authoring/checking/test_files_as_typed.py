"""However a file was typed or saved, every command gives the clean file's result or a message."""

import io
import json
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from tablelaw.cli import main

GAME = (Path(__file__).parent / "rulesets/game.yaml").read_text(encoding="utf-8")
FIGHT = """\
ruleset: game
house_rules: [heavy-blows]
sides:
  heroes:
    - name: Zoë
      strength: 3
      epic_strength: 10
      prone: yes
      weapon: war_hammer
  foes:
    - name: Bob
"""
RULE = """\
format: 1
house_rule: heavy-blows
for: game
catalogues:
  weapon:
    entries:
      war_hammer: {weight: 4, wound: cut}
changes:
  - after: hurt
    steps:
      - if: actor.strength >= 3 and harm <= 99 and harm != 0 and actor.weapon.wound == cut
        then:
          - set:
              harm: round_down(harm * 4 / 2) - 1 + actor.epic_strength
          - say: "{target} flies."
          - add: {target.bruise: 1}
"""
ROSTER = "name,strength,epic_strength,prone,weapon\nZoë,3,10,yes,war_hammer\n"
WITH_ROSTER = FIGHT[: FIGHT.index("  heroes")] + "  heroes: {}\n" + FIGHT[FIGHT.index("  foes") :]
RESOLVE = "resolve fight.yaml --roll strike=8 --seed 1 --json"
CLEAN_RESULTS = {"hit": True, "harm": 23}
CLEAN_STATE = {
    "Zoë": {"bruise": 0, "cut": 0, "prone": True, "out": False},
    "Bob": {"bruise": 1, "cut": 4, "prone": False, "out": False},
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def saved_and_run(command, files):
        clean = {"rulesets/game.yaml": GAME, "house-rules/heavy-blows.yaml": RULE}
        for name, content in {**clean, "fight.yaml": FIGHT, **files}.items():
            Path(name).parent.mkdir(exist_ok=True)
            if content is not None:
                Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return CliRunner().invoke(main, command, catch_exceptions=False)

    return saved_and_run


def fight(old, new):
    assert old in FIGHT
    return {"fight.yaml": FIGHT.replace(old, new, 1)}


def rule(old, new):
    assert old in RULE
    return {"house-rules/heavy-blows.yaml": RULE.replace(old, new, 1)}


def saved_as(save):
    return {"fight.yaml": save(FIGHT), "house-rules/heavy-blows.yaml": save(RULE)}


def roster(content, name="heroes.csv"):
    return {"fight.yaml": WITH_ROSTER.format(name), name: content}


def workbook(*rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return roster(saved.getvalue(), "heroes.xlsx")


HEADER = ["Name", "Strength", "Epic Strength", "Prone", "Weapon"]
SAME = {
    "clean": {},
    "crlf": saved_as(lambda text: text.replace("\n", "\r\n")),
    **{
        encoding: saved_as(lambda text, encoding=encoding: text.encode(encoding))
        for encoding in ("utf-8-sig", "utf-16")
    },
    "no final newline": saved_as(str.rstrip),
    "dashes": saved_as("---\n{}---\n".format),
    "trailing space": saved_as(lambda text: text.replace("\n", " \t\n")),
    ".yml": {"house-rules/heavy-blows.yaml": None, "house-rules/heavy-blows.yml": RULE},
    "Strength": fight("strength", "Strength"),
    **{name: fight("epic_strength", name) for name in ("Epic Strength", "epic-strength")},
    "War Hammer": fight("war_hammer", "War Hammer"),
    "Heavy Blows": fight("heavy-blows", "Heavy Blows"),
    "Cut": rule("wound: cut", "wound: Cut"),
    "capitals in a formula": rule("actor.epic_strength", "Actor.Epic_Strength"),
    **{word: fight("yes", word) for word in ("Yes", "ON", "TRUE")},
    "No": fight("Bob", "Bob\n      prone: No"),
    **{three: fight("3", three) for three in ('"3"', "+3", "03", "3.0", "“3”", "\xa03\xa0")},
    "010": fight("10", "010"),
    **{f"{dash}0": fight("Bob", f"Bob\n      cut: {dash}0") for dash in "−–"},
    **{
        typed: rule(plain, typed)
        for plain, typed in [
            *[(") - 1", ") − 1"), (") - 1", ") – 1"), ("*", "×"), ("/", "÷"), (" * ", "\xa0*\xa0")],
            *[(">=", "≥"), ("<=", "≤"), ("!=", "≠"), ("== cut", "== “cut”")],
        ]
    },
    "empty value": fight("Bob", "Bob\n      strength:\n      weapon:"),
    "no brackets": fight("[heavy-blows]", "heavy-blows"),
    "merge": fight("strength: 3", "<<: {strength: 3, prone: no}"),
    "csv": roster(ROSTER),
    "semicolons": roster(ROSTER.replace(",", ";").replace("3", "3,0")),
    "tsv": roster(ROSTER.replace(",", "\t").encode("utf-16"), "heroes.tsv"),
    "csv with a bom": roster(ROSTER.encode("utf-8-sig")),
    "title and blanks": roster(
        "Our heroes\n\n,name,,strength,epic_strength,prone,weapon\n,,,\n,Zoë,,3,10,yes,war_hammer\n"
    ),
    "padded and quoted": roster(f'{", ".join(HEADER)},Cut\n "Zoë" , 3.0 ,"10",Yes,War Hammer,\n'),
    "xlsx": workbook(["Heroes"], [], [None, *HEADER], [None, "Zoë", 3.0, "10", True, "War Hammer"]),
}
MESSAGES = {
    **{
        typed: (fight("3", typed), "fight.yaml:6:17", "whole number")
        for typed in ("2.5", "three", "1:30")
    },
    "tab": (fight("      strength", "\tstrength"), "fight.yaml:6:1", "a tab"),
    "no-break space": (fight("  strength", "\xa0\xa0strength"), "fight.yaml:6:5", "no-break space"),
    "required": (
        rule("catalogues:", "sheet: {luck: {required: yes}}\ncatalogues:")
        | fight("Bob", "Bob\n      luck: 1"),
        "fight.yaml:5:7",
        "needs a value for 'luck'",
    ),
    "key twice": (fight("prone", "strength"), "fight.yaml:8:7", "fight.yaml:6:7: note"),
    "key twice by case": (fight("prone", "Strength"), "fight.yaml:8:7", "fight.yaml:6:7: note"),
    "name twice": (fight("Bob", "Zoë"), "fight.yaml:11:13", "fight.yaml:5:13: note"),
    "field": (fight("strength", "strenght"), "fight.yaml:6:7", "Did you mean 'strength'?"),
    "weapon": (fight("war_hammer", "war_hamer"), "fight.yaml:9:15", "Did you mean 'war_hammer'?"),
    "house rule": (fight("blows", "blow"), "fight.yaml:2:15", "Did you mean 'heavy-blows'?"),
    "step": (rule("hurt", "hrut"), ":9:12", "Did you mean 'hurt'?"),
    "expcet": (rule("changes:", "examples: [{expcet: }]\nchanges:"), ":8:13", "mean 'expect'?"),
    "comma": (
        rule('say: "{target} flies."', "let: {force: max(0, x)}"),
        ":15:",
        "force: max(0, x)",
    ),
    **{
        typed: (rule("round_down(harm * 4 / 2) - 1 + actor.epic_strength", typed), ":14:", ours)
        for typed, ours in {
            "[RawDam] - [TarStr]": "write names bare",
            "a ? b : c": "if a then b else c",
            "a && b": "a and b",
            "!prone": "not prone",
            ">3": "score > 3",
            "if a = b": "a == b",
        }.items()
    },
    "braces": (rule('"{target} flies."', "{target} flies"), ":15:", "must be in quotes"),
    "indent": (rule("          - say", "           - say"), ":15:12", "indent"),
    "empty file": ({"fight.yaml": ""}, "fight.yaml:1:1", "is empty"),
    "binary file": ({"fight.yaml": b"\x89PNG\0\0\0"}, "fight.yaml:1:1", "is not text"),
    "missing file": ({"fight.yaml": None}, "fight.yaml:1:1", "There is no file"),
    "folder": ({"fight.yaml": None, "fight.yaml/notes": ""}, "fight.yaml:1:1", "folder"),
    "tag": (fight("3", "!!python/name:os.getcwd"), "fight.yaml:6:17", "does not read YAML tags"),
    "newer": (rule("format: 1", "format: 2"), ":1:9", "Install a newer tablelaw"),
    "near miss": (roster(ROSTER.replace("weapon", "wepon")), "heroes.csv:1:35", "mean 'weapon'?"),
    "header twice": (roster(ROSTER.replace("prone", "Name")), "heroes.csv:1:29", "row 1 twice"),
    "too many cells": (roster(ROSTER + "Al,1,1,no,club,1\n"), "heroes.csv:3:16", "Row 3 has more"),
    "open quote": (roster(ROSTER + '"Al,1\n'), "heroes.csv:3:1", "row 3 is never closed"),
    "cell": (workbook(HEADER, ["Zoë", 2.5]), "heroes.xlsx:2:2", "whole number"),
}


@pytest.mark.parametrize("form", SAME)
def test_the_result_is_the_clean_files(run, form):
    checked, resolved = run("check fight.yaml", SAME[form]), run(RESOLVE, SAME[form])
    assert (checked.exit_code, checked.stderr, resolved.stderr) == (0, "", "")
    outcome = json.loads(resolved.stdout)
    assert (outcome["results"], outcome["state"]) == (CLEAN_RESULTS, CLEAN_STATE)


@pytest.mark.parametrize("form", MESSAGES)
def test_a_mistake_gets_its_place_and_its_fix(run, form):
    files, place, advice = MESSAGES[form]
    for command in ("check", "resolve", "fight", "odds", "simulate"):
        result = run(f"{command} fight.yaml", files)
        assert result.exit_code == 1
        assert place in result.stderr.split(" ")[0]
        assert advice in result.stderr


@pytest.mark.parametrize("name", ["No", "On", "007", "1:30", "Null", "Sword [magic]"])
def test_a_name_is_that_very_text(run, name):
    files = fight("Bob", name)
    assert json.loads(run(RESOLVE, files).stdout)["state"][name]["cut"] == 4
    assert f"{name} flies." in run(RESOLVE.removesuffix(" --json"), files).stdout


def test_two_aliased_goblins_are_wounded_separately(run):
    files = fight("- name: Bob", "- &goblin {name: Gob, cut: 1}\n    - {<<: *goblin, name: Hob}")
    state = json.loads(run(RESOLVE, files).stdout)["state"]
    assert (state["Gob"]["cut"], state["Hob"]["cut"]) == (5, 1)


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        (fight("Bob", "Bob #2"), "fight.yaml:11:17: warning: YAML drops '#2'"),
        (roster(ROSTER.replace("weapon", "weapon,Notes")), "warning: The column 'Notes'"),
        (roster(ROSTER + "Total,3,10\n"), "warning: 'Total' is read as a character"),
    ],
    ids=["hash", "unknown column", "row of totals"],
)
def test_a_warning_stops_nothing(run, files, warning):
    for command in ("check", "resolve", "fight", "odds", "simulate --fights 5"):
        result = run(f"{command} fight.yaml", files)
        assert result.exit_code == 0
        assert warning in result.stderr
