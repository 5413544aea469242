"""How `recorded/` and `saves/` were made, with release b286e35 as the tablelaw that is imported.

The tests do not run this. From `tests/`: python -m released.v1.record
"""

import json
import re
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import yaml

from released.v1.driving import HERE, dice_in, make_campaign, printed, serving

HIT = "--actor Brute --roll attack=8"
PLAYS = [
    *(f"fight scion/duel --seed {seed}" for seed in (0, 1, 987654321)),
    "fight scion/skirmish --seed 2",
    "fight scion/duel --roll join_battle=5 --roll join_battle=1 --choose action=aim --seed 1",
    "fight scion/duel --faces join_battle=10,8,3,7,1,2 --set pulled=yes --explain --seed 3",
    "fight scion/duel --set last_tick=3 --seed 4",
    "fight scion/duel --set Ava.lethal=7 --set Brute.lethal=7 --seed 4",
    "fight raid --seed 5",
    "fight raid --without stunning-blows --with knockback-by-type --set Thrall.melee=5 --seed 5",
    "fight raid --choose target='Thrall 3' --choose defense=dodge --seed 6",
    "fight retaliation.yaml --with counterattack --choose counterattack=no --seed 7",
    "fight first-fight --with lucky-break --seed 8",
    "fight bar-brawl --seed 9",
    "fight rope --seed 10",
    "fight d20/duel --set advantage=yes --seed 11",
    "fight d20/horde --seed 12",
    "fight larp/ambush --seed 13",
    "fight larp/ambush --set seconds_to_react=2.5 --set ends_when=first_falls --seed 13",
    "fight larp/ambush --with paid-first-strike --set Mina.blood=2 --seed 13",
    *(f"fight scion/duel --with {it.stem} --seed 14" for it in HERE.glob("rulesets/scion/h*/*")),
    *(f"fight d20/horde --with {it.stem} --seed 15" for it in HERE.glob("rulesets/d20/h*/*")),
    "resolve scion/duel --seed 1",
    f"resolve scion/duel {HIT} --seed 2",
    f"resolve scion/duel {HIT} --roll damage=7 --with knockback-diceless --seed 1",
    "resolve scion/duel --faces attack=10,10,9,8,7,7,3,1 --choose defense=dodge --seed 3",
    "resolve scion/duel --set pulled=yes --set Ava.melee=5 --roll attack=9 --seed 4",
    "resolve scion/duel --action double_attack --actor Brute --seed 5",
    "resolve scion/duel --action guard --seed 6",
    "resolve raid --actor 'Thrall 2' --target Eskil --roll attack=8 --seed 7",
    "resolve raid --without knockback-scaled --roll attack=7 --seed 7",
    "resolve d20/duel --faces attack=20 --seed 8",
    "resolve d20/duel --set disadvantage=yes --seed 9",
    "resolve larp/ambush --seed 10",
]
ODDS = [
    "odds scion/duel",
    "odds scion/duel --actor Brute --with knockback-scaled",
    f"odds scion/duel {HIT} --choose defense=dodge --set Ava.stamina=1",
    "odds scion/duel --faces attack=10,10,9,8,7,7,3,1",
    "odds scion/duel --action double_attack --actor Brute",
    "odds raid --without stunning-blows --actor Eskil --target 'Thrall 3'",
    "odds d20/duel --set advantage=yes --with exploding-weapon-dice",
    "odds larp/ambush",
]
SIMULATIONS = [
    "simulate scion/duel",
    "simulate scion/duel --with knockback-diceless --set Ava.melee=5",
    "simulate raid --without stunning-blows",
    "simulate d20/duel --roll initiative=20 --faces initiative=1 --set Orc.hp=30",
    "simulate d20/horde --with cleave",
    "simulate larp/ambush --with paid-first-strike --set Mina.blood=1 --choose first_strike=no",
]


def play(line):
    found = printed(line)
    found["first_dice"] = dice_in(found.pop("trace"))[:8]
    return found


def odds(line):
    found = printed(line)
    for result in found["results"].values():
        rounded = ([value, round(chance, 11)] for value, chance in result["distribution"])
        result["distribution"] = [pair for pair in rounded if pair[1]]
    return found


def simulation(line):
    def figure(it):
        if "share" in it:
            return {"share": it["share"], "deviation": (it["share"] * (1 - it["share"])) ** 0.5}
        variance = sum((value - it["mean"]) ** 2 * share for value, share in it["distribution"])
        return {"mean": it["mean"], "deviation": variance**0.5}

    found = printed(f"{line} --fights 60000 --seed 1 --jobs 1")
    figures = {key: figure(found[key]) for key in ("draws", "stalemates", "length")}
    for section in ("wins", "out", "tallies"):
        figures[section] = {name: figure(it) for name, it in found[section].items()}
    return figures


def named(node, key):
    """Every name that stands after this key, at any depth."""
    if isinstance(node, dict):
        own = [node[key]] if isinstance(node.get(key), str) else []
        return own + named(list(node.values()), key)
    if isinstance(node, list):
        return list(dict.fromkeys(name for item in node for name in named(item, key)))
    return []


def names(path):
    rules = yaml.safe_load(path.read_text("utf-8"))
    rules.pop("examples", None)
    sections = ("settings", "scene", "fight_state", "sheet", "state", "formulas", "dice")
    found = {section: list(rules.get(section, ())) for section in sections}
    found["tables"] = {name: min(it["rows"]) for name, it in rules.get("tables", {}).items()}
    found["words"] = [word for words in rules.get("words", {}).values() for word in words]
    found["entries"] = [
        entry for it in rules.get("catalogues", {}).values() for entry in it.get("entries", ())
    ]
    found |= {"steps": named(rules, "step"), "rolls": named(rules, "roll")}
    found["choices"] = named(rules, "choose")
    found["fight"] = [it for it in rules.get("fight", ()) if it not in ("clock", "health", "sides")]
    for section in ("actions", "procedures"):
        found[section] = {
            name: {
                "steps": named(routine, "step"),
                "rolls": named(routine, "roll"),
                **{key: list(routine.get(key, ())) for key in ("options", "values", "results")},
            }
            for name, routine in rules.get(section, {}).items()
        }
    return {key: value for key, value in found.items() if value}


def type_faces(table, *faces):
    """Exactly as many as the page asks for, so that a replay with another pool shows up."""
    dice = int(re.search(r'id="asked">.* (\d+)d\d+ for', table.get().text)[1])
    table.answer("typed", faces=" ".join(map(str, (faces * dice)[:dice])))


def has_a_pending_change(table):
    return "tag coming" in table.get().text


def leave_turns(table, turns):
    """Goes on until no change is pending, so that each value has one reading."""
    left = 0
    while left < turns or has_a_pending_change(table):
        table.answer("page", leave="turn")
        left += 1
    return left


def scion_with_a_pending_wound(server):
    table = server.start("pending-wound", "scion/duel", "typed", ["knockback-diceless"])
    table.answer("typed", score=3)
    type_faces(table, 7, 10, 1, 2)
    table.answer("typed", action="attack", **{"target:attack": "Brute"})
    table.answer("typed", answer="dodge")
    type_faces(table, 10, 9, 8, 10)
    table.answer("typed", score=7)
    table.correct("Brute", lethal=4)
    table.answer("typed", action="attack", **{"option:attack:pulled": "yes"})
    table.answer("typed", answer="parry")
    type_faces(table, 10, 7, 8, 3)
    table.answer("typed", leave="turn")
    own = {"weapon": "(their own)", "weapon.damage": 2, "weapon.damage_type": "lethal"}
    table.join("Hound", "foes", {"count": 2, "dexterity": 3, "weapon.speed": 3, **own})
    table.answer("typed", score=1)
    table.answer("typed", leave="question")
    table.correct("", guard_speed=4, base_health_levels=40)
    table.correct("Ava", melee=5, weapon="labrys")
    leave_turns(table, 4)
    table.answer("page", action="guard")
    leave_turns(table, 2)
    for _ in range(leave_turns(table, 2)):
        table.post("/undo")
    return table, ["Ava", "Brute", "Hound 1", "Hound 2"]


def scion_with_a_correction_to_out(server):
    table = server.start("corrected-to-out", "raid", "typed", ["stunning-blows", "no-hardness"])
    for score in (2, 2, 2, 2, 0):
        table.answer("typed", score=score)
    table.correct("Dara", lethal=7)
    table.answer("typed", action="attack", **{"target:attack": "Thrall 2"})
    table.answer("typed", answer="best")
    type_faces(table, 10)
    table.answer("page", score=6)
    table.answer("page", leave="turn")
    table.correct("Thrall 1", next_tick=3)
    leave_turns(table, 1)
    table.join("Cato", "guards", {"wits": 4, "stamina": 5, "melee": 4, "weapon": "xiphos"})
    table.join("Thrall", "raiders", {"count": 2})
    leave_turns(table, 3)
    return table, ["Dara", "Eskil", "Cato", *(f"Thrall {number}" for number in range(1, 6))]


def scion_played_out(server):
    table = server.start("skirmish", "scion/skirmish", "page", ["fixed-turn-order"])
    table.answer("page", action="double_attack")
    table.answer("page", leave="fight")
    return table, []


def larp(server):
    table = server.start("ambush", "larp/ambush", "typed", ["paid-first-strike"])
    table.correct("", first="vampires")
    table.correct("Mina", blood=2, hp=30)
    table.answer("typed", leave="turn")
    table.join("Lars", "hunters", {"hp": 20, "weapon": "(their own)", "weapon.damage": 1})
    table.answer("typed", leave="turn")
    table.answer("typed", answer="yes")
    table.answer("typed", leave="turn")
    table.post("/undo")
    return table, ["Ines", "Joss", "Kell", "Lars", "Otto", "Mina"]


def d20(server):
    table = server.start("horde", "d20/horde", "typed", ["cleave"])
    for score in (19, 3, 12, 12, 7, 1, 15):
        table.answer("typed", score=score)
    plan = {"target:attack": "Goblin 3", "option:attack:advantage": ["no", "yes"]}
    table.answer("typed", action="attack", **plan)
    table.answer("typed", faces="4 20")
    table.answer("page", faces="1 2 3 1")
    table.join("Goblin", "foes", {"count": 2, "hp": 7})
    table.correct("Barbarian", damage_taken=5)
    leave_turns(table, 8)
    return table, ["Barbarian", *(f"Goblin {number}" for number in range(1, 9))]


def with_no_act_step(server):
    table = server.start("rope", "rope", "typed")
    table.answer("typed")
    table.answer("typed", score=3)
    table.answer("typed", faces=1)
    table.correct("Nils", slipped=4)
    table.answer("page")
    table.answer("page")
    table.post("/undo")
    return table, ["Nils", "Sefa"]


SAVES = [
    scion_with_a_pending_wound,
    scion_with_a_correction_to_out,
    scion_played_out,
    larp,
    d20,
    with_no_act_step,
]
WORTH_KEEPING = re.compile(
    r"bashing|lethal|prone|dv_penalty|poison_doses|next_tick|melee|tick|round|guard_speed"
    r"|hp|damage_taken|blood|slipped"
)


def shown(table, characters):
    log = table.log()
    # Only what the rules say is kept. The table's own lines may be reworded.
    said = re.findall(r"^- (?!The GM sets|.* arrives, on the side)(.*)$", log, re.M)
    said = [re.sub(r" \(house rule .*\)$", "", line) for line in said]
    verdict = re.search(r"^\*\*(Victory for .*|A draw|A stalemate)\.\*\*$", log, re.M)
    is_settled = not verdict and not has_a_pending_change(table)
    values = {
        name: {key: it for key, it in table.values(name).items() if WORTH_KEEPING.fullmatch(key)}
        for name in (["", *characters] if is_settled else [])
    }
    return {"said": said, "verdict": verdict and verdict[1], "values": values}


def saves(server):
    for make in SAVES:
        table, characters = make(server)
        path = shutil.copy(server.folder / "fights" / f"{table.name}.json", HERE / "saves")
        save = json.loads(Path(path).read_text("utf-8"))
        views = [shown(table, characters)]
        for _ in save["steps"][save["done"] :]:
            table.post("/redo")
            views.append(shown(table, characters))
        yield table.name, views


def write(name, pairs):
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(pairs))
    (HERE / "recorded" / f"{name}.json").write_text(f"{{\n{lines}\n}}\n", "utf-8")


def main():
    rulesets = HERE / "rulesets"
    write("rulesets", ((it.parent.name, names(it)) for it in rulesets.glob("*/ruleset.yaml")))
    rules = rulesets.glob("*/house-rules/*.yaml")
    write("house-rules", ((f"{it.parts[-3]}/{it.stem}", names(it)) for it in rules))
    with tempfile.TemporaryDirectory() as name, chdir(make_campaign(Path(name), "kept")):
        with serving(Path(name)) as server:
            write("saves", saves(server))
        write("plays", ((line, play(line)) for line in PLAYS))
        write("odds", ((line, odds(line)) for line in ODDS))
        write("simulations", ((line, simulation(line)) for line in SIMULATIONS))


if __name__ == "__main__":
    main()
