"""Every command, flag, exit status, JSON key and CSV column that `test_results.py` leaves out."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from released.v1.driving import HERE, events, printed, run
from released.v1.matching import assert_holds

pytestmark = pytest.mark.usefixtures("campaign")

FEW = "--fights 200 --seed 1 --jobs 1"
SHORT = "--set last_tick=5 --fights 20 --seed 1 --jobs 1"
WORKINGS = {"value", "change", "test", "skipped"}
MISSPELT = "ruleset: scion\nsides:\n  a:\n    - name: A\n      strenght: 4\n  b:\n    - name: B\n"
COMMANDS = "list check resolve fight odds simulate compare show init new serve"


def assert_is_a_simulation(found, fights):
    assert_holds(found, {"fights": fights, "seed": 1, "cut_short": None})
    shares = [found["draws"], found["stalemates"], *found["wins"].values()]
    assert sum(it["share"] for it in shares) == pytest.approx(1)
    for it in (*shares, *found["out"].values()):
        assert 0 <= it["low"] <= it["share"] <= it["high"] <= 1
    for it in (found["length"], *found["tallies"].values()):
        assert it["min"] <= it["median"] <= it["max"]
        assert it["margin"] >= 0
        assert it["mean"] == pytest.approx(sum(value * p for value, p in it["distribution"]))
    assert isinstance(found["never_ran"], list)


@pytest.mark.parametrize("command", COMMANDS.split())
def test_help(command):
    assert command in run("--help").stdout
    assert command in run(f"{command} --help").stdout


def test_version():
    assert any(character.isdigit() for character in run("--version").stdout)


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("list", "scion/duel"),
        ("resolve scion/duel --seed 4242", "Brute"),
        ("fight d20/duel --seed 4242", "Knight"),
        ("fight d20/duel --explain", "seed"),
        ("odds scion/duel --actor Brute", "23.28%"),
        (f"simulate d20/duel {FEW}", "heroes"),
        (f"compare d20/duel cleave {FEW}", "cleave"),
        ("show scion --with counterattack", "counterattack"),
        ("check encounters/raid.yaml house-rules/lucky-break.yaml", "2 files"),
    ],
)
def test_a_command_prints_text(line, word):
    assert word.lower() in run(line).stdout.lower()


@pytest.mark.parametrize(
    "line",
    ["no-such-command", "fight", "fight scion/duel --no-such-flag", "fight scion/duel --set melee"],
)
def test_wrong_usage_is_status_2(line):
    assert run(line, 2).stderr


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("fight misspelt.yaml", "misspelt.yaml:5:7: "),
        ("check misspelt.yaml", "misspelt.yaml:5:7: "),
        ("resolve scion/duel --roll attack=99", "--roll:1:8: "),
        ("resolve scion/duel --faces attack=11", "--faces:1:8: "),
        ("resolve scion/duel --choose defense=duck", "--choose:1:9: "),
        ("odds scion/duel --actor Zed", "--actor:1:1: "),
        ("odds scion/duel --target Zed", "--target:1:1: "),
        ("odds scion/duel --action juggle", "--action:1:1: "),
        ("simulate scion/duel --with no-such-rule", "--with:1:1: "),
        ("show scion/duel --without no-such-rule", "--without:1:1: "),
        ("fight scion/duel --set Ava.melee=lots --json", "--set:1:11: "),
    ],
)
def test_a_fault_is_status_1_with_its_place(line, start):
    Path("misspelt.yaml").write_text(MISSPELT)
    message = run(line, 1).stderr.splitlines()
    assert message[0].startswith(start)
    assert "^" in message[2]


def test_a_warning_is_status_0_and_stays_out_of_the_json():
    result = run("resolve scion/duel --roll poison=1 --seed 1 --json")
    assert "poison" in result.stderr
    assert json.loads(result.stdout)["seed"] == 1


def test_a_drawn_seed_gives_the_same_fight_again():
    first = printed("fight scion/duel")
    assert printed(f"fight scion/duel --seed {first['seed']}") == first


def test_the_events_of_a_trace():
    line = "scion/duel --with knockback-diceless --with stunning-blows --seed 1"
    plain, explained = (
        list(events(printed(f"fight {line} {flag}")["trace"])) for flag in ("", "--explain")
    )
    assert all({"kind", "name", "text"} <= set(event) for event in explained)
    kinds = {event["kind"] for event in explained}
    assert kinds >= {"turn", "action", "procedure", "step", "house_rule"}
    assert kinds >= {"roll", "choice", "say", *WORKINGS}
    assert not WORKINGS & {event["kind"] for event in plain}


def test_the_keys_of_an_event():
    given = "--faces attack=10,10,9,8,7,7,3,1 --choose defense=dodge --roll damage=7"
    trace = printed(f"resolve scion/duel {given} --with knockback-diceless --seed 1")["trace"]

    def first(kind, name):
        return next(it for it in events(trace) if (it["kind"], it["name"]) == (kind, name))

    assert_holds(first("action", "attack"), {"actor": "Ava", "target": "Brute"})
    faces = [10, 10, 9, 8, 7, 7, 3, 1]
    assert_holds(first("roll", "attack"), {"actor": "Ava", "value": 8, "dice": 8, "faces": faces})
    assert_holds(first("choice", "defense"), {"actor": "Brute", "value": "dodge"})
    assert ["knockback-diceless"] in [event.get("house_rules") for event in events(trace)]


def test_list():
    files = printed("list")["files"]
    assert all(isinstance(it["summary"], str) and Path(it["path"]).is_file() for it in files)
    expected = {("encounter", "raid", "scion"), ("house_rule", "fireball", "d20")}
    for path in HERE.glob("rulesets/*/**/*.yaml"):
        ruleset, folder, *_ = path.relative_to(HERE / "rulesets").parts
        expected.add(
            {
                "ruleset.yaml": ("ruleset", ruleset, ruleset),
                "house-rules": ("house_rule", path.stem, ruleset),
                "encounters": ("encounter", f"{ruleset}/{path.stem}", ruleset),
            }[folder]
        )
    assert expected <= {(it["kind"], it["name"], it["ruleset"]) for it in files}


def test_check_as_json():
    found = printed("check house-rules/stunning-blows.yaml")
    assert_holds(found, {"ok": True, "faults": []})
    (file,) = found["files"]
    assert (Path(file["path"]), file["ok"]) == (Path("house-rules/stunning-blows.yaml"), True)
    assert_holds(file["examples"][0], {"name": "Three damage stuns", "passed": True})


def test_check_finds_faults_and_failed_examples():
    Path("misspelt.yaml").write_text(MISSPELT)
    rule = Path("house-rules/stunning-blows.yaml").read_text("utf-8")
    Path("wrong.yaml").write_text(rule.replace("{damage: 3}", "{damage: 4}"), "utf-8")
    found = printed("check misspelt.yaml wrong.yaml", 1)
    assert (found["ok"], [it["ok"] for it in found["files"]]) == (False, [False, False])
    assert found["files"][1]["examples"][0]["passed"] is False
    first, second = found["faults"]
    assert_holds(first, {"path": "misspelt.yaml", "line": 5, "column": 7, "severity": "error"})
    assert "strenght" in first["message"]
    assert isinstance(first["related"], list)
    assert second["details"] and all(isinstance(line, str) for line in second["details"])


def test_check_gives_related_places():
    Path("twice.yaml").write_text(MISSPELT.replace("strenght: 4", "wits: 4\n      wits: 3"))
    (fault,) = printed("check twice.yaml", 1)["faults"]
    assert (fault["line"], [place["line"] for place in fault["related"]]) == (6, [5])


def test_check_for_github(monkeypatch):
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    Path("misspelt.yaml").write_text(MISSPELT)
    output = run("check --format github misspelt.yaml", 1).stdout
    assert "::error file=misspelt.yaml,line=5,col=7" in output
    assert "::error" not in run("check --format text misspelt.yaml", 1).output


def test_show():
    whole = printed("show scion --with counterattack")["markdown"]
    changes = printed("show scion --with counterattack --diff")["markdown"]
    assert "roll_damage" in whole
    assert "counterattack" in changes
    assert len(changes) < len(whole) / 2
    own = printed("show raid --without knockback-scaled --set stunning_damage=4321")["markdown"]
    assert "stunning-blows" in own and "knockback-scaled" not in own
    assert "4321" in own.replace(",", "")


def test_simulate():
    found = printed(f"simulate scion/duel --with counterattack {FEW}")
    assert_is_a_simulation(found, 200)
    assert found["length"]["unit"] == "tick"
    assert {it["house_rule"] for it in found["never_ran"]} == {"counterattack"}
    assert all(it["step"] and it["line"] > 0 for it in found["never_ran"])


def test_jobs_never_change_the_figures():
    line = "simulate d20/duel --fights 3000 --seed 1"
    assert printed(f"{line} --jobs 2") == printed(f"{line} --jobs 1")


def test_compare():
    line = "compare scion/duel knockback-diceless knockback-scaled+no-hardness --actor Brute"
    baseline, diceless, both = printed(f"{line} {FEW}")["variants"]
    assert_holds(baseline, {"name": "baseline", "house_rules": []})
    assert_holds(diceless, {"name": "knockback-diceless", "house_rules": ["knockback-diceless"]})
    assert both["house_rules"] == ["knockback-scaled", "no-hardness"]
    assert not baseline["differences"]
    assert diceless["odds"]["results"]["knockback"]["mean"] == pytest.approx(1.63, abs=0.005)
    assert_is_a_simulation(diceless["simulation"], 200)
    differences = {(it["section"], it["name"]): it for it in diceless["differences"]}
    knockback = differences["action", "knockback"]
    assert knockback["difference"] == pytest.approx(1.60, abs=0.005)
    assert (knockback["margin"], knockback["exceeds_noise"]) == (0, True)
    assert differences["wins", "heroes"]["margin"] > 0


@pytest.mark.parametrize(
    ("flags", "result", "means"),
    [
        ("--vary Ava.melee=1..3", "pool", [8, 6, 7, 8]),
        ("--vary Ava.weapon=flail,labrys", "speed", [4, 5, 6]),
        ("--action guard --vary guard_speed=2,7", "speed", [3, 2, 7]),
        ("no-hardness --set Ava.melee=5 --target Brute", "pool", [10, 10]),
        ("no-hardness --roll attack=8 --choose defense=dodge", "extra_successes", [4, 4]),
        ("no-hardness --faces join_battle=1,1,1,1,1,1 --with dodge-without-legend", "dv", [5, 5]),
    ],
)
def test_the_flags_of_compare(flags, result, means):
    variants = printed(f"compare scion/duel {flags} {SHORT}")["variants"]
    assert [it["odds"]["results"][result]["mean"] for it in variants] == pytest.approx(means)


def test_compare_swaps_an_alternative_and_passes_over_a_trait():
    line = f"compare raid knockback-by-type --without stunning-blows {SHORT}"
    rules = [it["house_rules"] for it in printed(line)["variants"]]
    assert rules == [["knockback-scaled"], ["knockback-by-type"]]
    assert len(printed(f"compare retaliation.yaml counterattack {SHORT}")["variants"]) == 2


def test_a_report_and_a_spreadsheet():
    run(f"compare scion/duel knockback-diceless --actor Brute {FEW} --report a.html --csv a.csv")
    assert "knockback-diceless" in Path("a.html").read_text("utf-8")
    header, *cells = csv.reader(Path("a.csv").read_text("utf-8-sig").splitlines())
    columns = "variant,section,name,kind,value,margin,difference,difference_margin,exceeds_noise"
    assert header[:11] == f"{columns},fights,seed".split(",")
    rows = {tuple(row[:3]): dict(zip(header, row, strict=True)) for row in cells}
    sections = {"action", "wins", "endings", "length", "out", "tallies"}
    assert sections <= {row["section"] for row in rows.values()}
    exact = rows["knockback-diceless", "action", "knockback"]
    assert_holds(exact, {"kind": "mean", "exceeds_noise": "yes"})
    figures = [float(exact[it]) for it in ("value", "margin", "difference", "difference_margin")]
    assert figures == pytest.approx([1.63, 0, 1.60, 0], abs=0.005)
    sampled = rows["baseline", "wins", "heroes"]
    assert_holds(sampled, {"kind": "chance", "fights": "200", "seed": "1"})
    assert 0 < float(sampled["margin"]) < float(sampled["value"]) < 1


def test_init_writes_only_what_is_missing(monkeypatch):
    source = "https://github.com/OWNER/tablelaw"
    first = printed(f"init our-game --for d20 --source {source}")
    assert first["kept"] == []
    assert all(Path("our-game", path).is_file() for path in first["wrote"])
    shutil.rmtree("our-game/schemas")
    second = printed(f"init our-game --source {source}")
    assert {Path(path).parts[0] for path in second["wrote"]} == {"schemas"}
    assert sorted(second["wrote"] + second["kept"]) == sorted(first["wrote"])

    monkeypatch.chdir("our-game")
    files = ["README.md", ".pre-commit-config.yaml", ".vscode", "schemas/house-rule.schema.json"]
    assert all(Path(name).exists() for name in files)
    assert source in Path(".github/workflows/check.yml").read_text("utf-8")
    run("check .")
    assert printed("fight first-fight --with lucky-break")["unit"] == "round"


def test_new_writes_files_that_pass_and_refuses_a_name_in_use():
    for line, path in [
        ("house-rule third-wind", "house-rules/third-wind.yaml"),
        ("ruleset their-system", "rulesets/their-system.yaml"),
        ("encounter melee --for their-system", "encounters/melee.yaml"),
    ]:
        assert [Path(it) for it in printed(f"new {line}")["wrote"]] == [Path(path)]
        run(f"check {path}")
        run(f"new {line}", 1)
    run("fight melee")


def test_serve_refuses_a_folder_that_does_not_exist():
    assert run("serve no-such-folder --port 0", 1).stderr
