"""The commands and flags that this release added. `recorded/keys.json` has their JSON keys."""

import csv
import shutil
from pathlib import Path

import pytest

from released.v1.driving import printed, run
from released.v1.matching import assert_holds
from released.v1_1.driving import HERE

pytestmark = pytest.mark.usefixtures("campaign")

FEW = "--fights 400 --seed 1 --jobs 1"
CHANGED = "--with cleave --without morale --set Ogre.hp=30 --tactic party=first_target"


@pytest.mark.parametrize("command", ["balance", "matchups", "advise", "publish"])
def test_help(command):
    assert command in run("--help").stdout
    assert command in run(f"{command} --help").stdout


@pytest.mark.parametrize(
    "line",
    [
        "balance ford --vary Goblin.count=1..3 --goal party=50%",
        "matchups ford",
        "advise ford --actor Wren",
    ],
)
def test_a_question_takes_the_shared_flags_and_writes_a_report(line):
    assert run(f"{line} {CHANGED} --fights 50 --seed 1 --jobs 1 --report answer.html").stdout
    assert "<html" in Path("answer.html").read_text("utf-8")


@pytest.mark.parametrize("command", ["resolve", "odds"])
def test_one_action_takes_a_tactic(command):
    assert printed(f"{command} d20/horde --tactic heroes=first_target --seed 1")["results"]


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("fight d20/duel --tactic heroes=juggling", "--tactic:"),
        ("odds d20/duel --given juggled", "--given:"),
        ("balance d20/duel --vary Orc.hp=1..3 --goal jugglers=50%", "--goal:"),
        ("publish larp site --url nowhere", "--url:"),
    ],
)
def test_a_fault_is_status_1_with_its_flag(line, start):
    assert run(line, 1).stderr.startswith(start)


def test_replay_plays_a_fight_of_the_simulation():
    for notable in printed(f"simulate d20/duel {FEW}")["notable"].values():
        fight = printed(f"fight d20/duel --seed 1 --replay {notable['number']}")
        assert_holds(fight, {key: notable[key] for key in ("ending", "winner", "length")})


def test_a_simulation_with_no_dice_is_exact():
    found = printed(f"simulate larp/ambush {FEW}")
    assert (found["exact"], found["length"]["margin"]) == (True, 0)


def test_findings():
    line = "simulate scion/duel --set everyone.epic_dexterity=6 --set last_tick=20"
    findings = {found["kind"]: found for found in printed(f"{line} {FEW}")["findings"]}
    assert findings["stalemates"]["step"] == "automatic_miss"
    assert findings["stalemates"]["text"]


@pytest.mark.parametrize(
    ("flags", "best"),
    [
        ("--vary Goblin.count=1..30 --goal heroes=50%", 6),
        ("--vary Goblin.count=1,6,30 --goal Barbarian.out=50%", 6),
        ("--vary Goblin.count=1,6 --goal length=1", 1),
        ("--vary Goblin.count=1,6 --goal attacks=25", 6),
        ("--vary last_round=1,100 --goal stalemates=99%", 1),
    ],
)
def test_the_goals_of_balance(flags, best):
    assert printed(f"balance d20/horde {flags} {FEW}")["best"]["value"] == best


def test_matchups_rank_from_the_strongest_down():
    found = printed(f"matchups ford --set Goblin.count=1 {FEW}")
    assert_holds(found["ranking"][0], {"name": "Ogre", "beats": 3, "opponents": 3})
    assert found["ranking"][-1]["name"].startswith("Goblin")
    assert all(pair["low"] <= pair["share"] <= pair["high"] for pair in found["pairs"])


def test_advice_is_best_first():
    options = printed("advise d20/duel --actor Orc --fights 5000 --seed 1 --jobs 1")["options"]
    best = {"advantage": True, "disadvantage": False}
    assert_holds(options[0], {"action": "attack", "target": "Knight", "options": best})
    assert (options[0]["is_as_good"], options[-1]["is_as_good"]) == (True, False)
    assert sum(option["is_usual"] for option in options) == 1


def test_sweeps_cross_and_names_can_move_together():
    sweeps = "--vary heroes.attack_bonus=4,9 --vary Orc.armor_class+Orc.hp=10,15"
    variants = printed(f"compare d20/duel {sweeps} --tactic foes=first_target {FEW}")["variants"]
    hits = {
        tuple(map(int, variant["values"].values())): variant["odds"]["results"]["hit"]["mean"]
        for variant in variants
        if variant["values"]
    }
    assert hits == pytest.approx({(4, 10): 0.75, (4, 15): 0.5, (9, 10): 0.95, (9, 15): 0.75})


def test_a_spreadsheet_has_a_column_for_each_sweep():
    run(f"compare d20/horde --vary heroes.tactic=first_target,random_target {FEW} --csv a.csv")
    rows = csv.DictReader(Path("a.csv").read_text("utf-8-sig").splitlines())
    assert {"first_target", "random_target"} <= {row["heroes.tactic"] for row in rows}


def test_show_for_players():
    assert "1 for every 10 HP." in printed("show d20 --with grit --players")["markdown"]


def test_publish_keeps_the_cast_out_of_the_referee_unless_asked():
    found = printed("publish ford site --with grit --without morale --set hp_per_grit=7 --cards")
    assert {"index.html", "rules.html", "cards.html", "offline.js"} <= set(found["files"])
    pages = {name: Path(found["folder"], name).read_text("utf-8") for name in found["files"]}
    assert [name for name, text in pages.items() if "Wren" in text] == ["cards.html"]
    assert "1 for every 7 HP." in pages["rules.html"]
    assert found["version"] in pages["rules.html"]
    run("publish ford open --no-cards --sheets")
    assert not Path("open/cards.html").exists()
    assert "Wren" in Path("open/index.html").read_text("utf-8")


def test_publish_replaces_the_pages_of_the_release_but_not_a_gms_own():
    shutil.copytree(HERE / "published", "site")
    run("publish d20 site --with grit")
    assert "1 for every 10 HP." in Path("site/rules.html").read_text("utf-8")
    Path("site/rules.html").write_text("Our own page")
    run("publish d20 site", 1)
    assert Path("site/rules.html").read_text() == "Our own page"


def test_init_writes_a_workflow_for_the_players_pages():
    run("init our-game --for d20 --source https://github.com/OWNER/tablelaw")
    assert "tablelaw publish" in Path("our-game/.github/workflows/pages.yml").read_text("utf-8")


def test_list_has_every_file_that_shipped():
    listed = {file["name"] for file in printed("list")["files"]}
    assert {path.stem for path in HERE.glob("rulesets/*/house-rules/*")} <= listed
    assert {"scion/band", "scion/bridge"} <= listed
