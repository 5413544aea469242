"""How `recorded/`, `saves/` and `published/` were made, with release 31dfb7e as `tablelaw`.

The tests do not run this. From `tests/`: python -m released.v1_1.record
"""

import json
import shutil
import tempfile
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pypdfium2
import yaml
import zxingcpp

from released.phone import chromium, hosting, phone_holding
from released.v1 import record as first_release
from released.v1.driving import printed
from released.v1_1.driving import (
    HERE,
    PRINTED_HOST,
    keys_in,
    make_campaign,
    number_of,
    publish_sites,
    standing,
)
from tablelaw import Encounter, Session

NEW_RULES = "epic-beats-auto-miss harsh-botches legend-spending rolled-defense distance"
PLAYS = [
    "fight scion/band --seed 1",
    "fight scion/bridge --with knockback-diceless --seed 2",
    "fight scion/duel --tactic Ava=aim_first --tactic foes=always_double --seed 3",
    "fight scion/skirmish --tactic everyone=weakest_target+aim_first --seed 4",
    "fight scion/duel --with all-in --seed 5",
    "fight scion/duel --set everyone.epic_dexterity=2 --set Ava.bashing_soak=1 --seed 6",
    "fight d20/horde --tactic heroes=random_target --set Goblin.count=4 --set Goblin.AC=9 --seed 7",
    "fight d20/horde --tactic everyone=spread_out --with morale --seed 8",
    *(f"fight scion/duel --with {name} --seed 9" for name in NEW_RULES.split()),
    *(f"fight {name} --seed 10" for name in ("ford", "court", "alley", "grove", "game-night")),
    "resolve scion/band --actor Gunslinger --roll attack=6 --choose reroll=no --seed 11",
    "resolve game-night --faces throw=7,6,6,2 --seed 12",
    "resolve game-night --action divine --faces omens=coin+skull,blank --seed 13",
]
ODDS = [
    "odds scion/duel --actor Brute --given hit --with knockback-scaled",
    "odds scion/duel --with rolled-defense",
    "odds d20/horde --actor everyone --given 'damage > 2'",
    "odds ford --actor Ogre --target party",
    "odds grove",
    *(f"odds game-night --action {name}" for name in ("wager", "match", "divine")),
]
SIMULATIONS = [
    "simulate scion/bridge",
    "simulate ford",
    "simulate grove",
    "simulate d20/horde --tactic heroes=random_target",
]
FEW = "--fights 400 --seed 1 --jobs 1"
KEYS = [
    "odds d20/horde --actor foes --given hit",
    f"simulate d20/horde --set Goblin.count=2 --set Barbarian.hp=8 {FEW}",
    f"compare d20/duel cleave --vary Orc.hp=20,22 --given hit {FEW}",
    f"compare d20/duel d20/horde cleave {FEW}",
    f"balance d20/horde --vary Goblin.count=4..8 --goal heroes=50% {FEW}",
    f"matchups d20/duel {FEW}",
    f"advise d20/duel {FEW}",
    "fight d20/duel --seed 1 --replay 3",
    "publish alley handouts",
]


def odds(line):
    found = first_release.odds(line)
    found.pop("pairs", None)
    return found


def keys(line):
    """A variant's simulation has the keys of `simulate`, so a few of them will do."""
    found = printed(line)
    found.pop("trace", None)
    for variant in found.get("variants", ()):
        variant["simulation"] = {key: variant["simulation"][key] for key in ("fights", "exact")}
    paths = set(keys_in(found))
    implied = {path.rpartition(mark)[0] for path in paths for mark in ("/", " is a ")}
    return sorted(paths - implied)


def sheets(encounter):
    """What the files gave. An entry that is written out has no name to keep."""
    return {
        sheet["name"]: {
            "side": sheet["side"],
            "values": {
                field: value
                for field, value in sheet["values"].items()
                if field not in sheet["defaults"] and value != "own weapon"
            },
        }
        for sheet in printed(f"show {encounter}")["characters"]
    }


def names(path):
    rules = yaml.safe_load(path.read_text("utf-8"))
    found = first_release.names(path)
    found["fight"] = [name for name in found.get("fight", ()) if name not in ("position", "fates")]
    found["tactics"] = list(rules.get("tactics", ()))
    return found


# Saves


def knight_and_orc(title):
    fight = Session(Encounter("d20/duel"), rolls_dice=False, seed=1, title=title)
    fight.roll(15)
    fight.roll(faces=[2])
    return fight


def amended_with_answers_waiting():
    """A miss has become a hit, so the damage roll is asked and the later answers wait."""
    fight = knight_and_orc("Amended")
    fight.act("attack", "Orc", {"advantage": True})
    fight.roll(faces=[3, 4])
    fight.act()
    fight.roll(faces=[18])
    fight.roll(faces=[2, 5])
    fight.pass_turn()
    fight.amend(number_of(fight, "attack") + 1, faces=[3, 17])
    return fight


def answered_anew_after_an_undo():
    fight = knight_and_orc("Undone")
    for attack, damage in ((19, [4]), (17, [6, 6])):
        fight.act()
        fight.roll(attack)
        fight.roll(faces=damage)
    for _ in range(4):
        fight.undo()
    fight.roll(faces=[8])
    return fight


def corrected_with_latecomers():
    encounter = Encounter("scion/bridge", house_rules=["knockback-scaled"], values={"pulled": True})
    fight = Session(encounter, seed=2, title="The bridge, at dusk", absent=["Brute 2"])
    for _ in range(4):
        fight.leave_turn()
    fight.correct("Ava", {"lethal": 2, "melee": 5, "weapon": {"damage": 6, "speed": 4}})
    fight.join("Hound", "foes", {"dexterity": 4, "weapon": {"damage": 2}}, count=2)
    fight.correct(None, {"guard_speed": 4})
    fight.amend(number_of(fight, "join_battle"), 0)
    fight.set_screens(replace(fight.screens, players=("foes",), shows_foes_numbers=True))
    for _ in range(5):
        fight.leave_turn()
    fight.undo()
    fight.undo()
    return fight


def ended_by_a_correction():
    fight = knight_and_orc("Ended")
    fight.act()
    fight.correct("Orc", {"damage_taken": 22})
    return fight


def a_band_with_tactics():
    fight = Session(Encounter("scion/band"), seed=3, title="Band")
    for _ in range(14):
        fight.leave_turn()
    return fight


def from_rosters_played_out():
    fight = Session(Encounter("ford"), seed=5, title="Ford")
    fight.leave_turn()
    fight.join("Guide", "party", {"hp": 40, "attack_bonus": 8})
    fight.play_out()
    fight.amend(number_of(fight, "damage"))
    if fight.question:
        fight.play_out()
    return fight


def with_symbols_on_the_dice():
    fight = Session(Encounter("game-night"), rolls_dice=False, seed=6, title="Game night")
    fight.act("divine")
    fight.roll(faces=[1, -1, 0, 1])
    fight.roll(faces=["coin+skull", "blank"])
    fight.roll(faces=[1, 4, 2])
    fight.choose(3)
    fight.act()
    fight.roll(faces=[7, 6, 6, 2])
    return fight


def with_whole_sides_acting():
    fight = Session(Encounter("alley"), seed=7, title="Alley")
    fight.leave_turn()
    fight.correct("Vesna", {"damage_taken": 1, "hp": 30})
    fight.join("Lars", "watch", {"hp": 20, "weapon": "great axe"})
    return fight


SAVES = [
    amended_with_answers_waiting,
    answered_anew_after_an_undo,
    corrected_with_latecomers,
    ended_by_a_correction,
    a_band_with_tactics,
    from_rosters_played_out,
    with_symbols_on_the_dice,
    with_whole_sides_acting,
]


def said_in(events):
    for event in events:
        if event.kind == "say":
            yield event.text
        yield from said_in(event.steps)


def view(fight):
    said = [line for passage in fight.log() for line in said_in(passage.events)]
    return {"standing": standing(fight), "said": said}


def saves():
    for make in SAVES:
        name = make.__name__.replace("_", "-")
        make().save(HERE / "saves" / f"{name}.json")
        fight = Session.load(HERE / "saves" / f"{name}.json")
        views = [view(fight)]
        while fight.can_redo:
            fight.redo()
            views.append(view(fight))
        yield name, views


def write_survivors():
    fight = Session(Encounter("scion/duel"), seed=1)
    fight.correct("Ava", {"lethal": 2, "bashing": 1, "weapon": {"damage": 6, "speed": 4}})
    (HERE / "campaign/rosters/after-duel.yaml").write_text(fight.survivors(["Ava"]), "utf-8")


# The phone


def scanned(phone, site):
    """Each card's address without its host, read off the printed page."""
    phone.page.goto(f"{phone.origin}/{site}/cards.html")
    pictures = [
        sheet.render(scale=2.5).to_pil() for sheet in pypdfium2.PdfDocument(phone.page.pdf())
    ]
    links = [code.text for picture in pictures for code in zxingcpp.read_barcodes(picture)]
    return {
        dict(parse_qsl(urlsplit(link).fragment))["name"]: link.removeprefix(PRINTED_HOST)
        for link in sorted(links)
    }


def fill(phone, name, value):
    box = phone.page.locator(f'[name="{name}"]')
    if box.evaluate("box => box.tagName") == "SELECT":
        box.select_option(value)
    else:
        box.fill(value)


def scene_with_typed_sheets(phone, cards):
    for name in ("Kell", "Otto", "Mina", "Joss"):
        phone.add_card(cards["ambush"][name])
    phone.press("Type a sheet")
    typed = {"name": "Björn", "hp": "16", "weapon": "*", "weapon.damage": "7", "blood": "2"}
    for name, value in typed.items():
        fill(phone, name, value)
    phone.press("Add")
    phone.page.get_by_label("Side of Joss").select_option(label="not fighting")
    fill(phone, "seconds_to_react", "1")
    return "ambush"


def damage_kept(phone, cards):
    for address in cards["alley"].values():
        phone.add_card(address)
    phone.press("Fight", "First round", "Stop", "Keep the damage")
    return "alley"


def the_gms_sheets_with_a_wound(phone, cards):
    phone.open("/duel/")
    phone.press("Ava")
    fill(phone, "lethal", "2")
    phone.press("Save")
    return "duel"


def fight_under_way(phone, cards):
    for address in cards["alley"].values():
        phone.add_card(address)
    phone.press("Fight", "First round")
    return "alley"


def played_out(phone):
    phone.press("Play it out")
    return phone.page.locator(".log p").evaluate_all(
        "(lines) => lines.map((line) => line.firstChild.textContent)"
    )


def given_sheets(phone):
    """As the screen shows them, but only the fields that the phone holds a value for."""
    (stored,) = phone.page.evaluate("Object.values(localStorage).map(JSON.parse)")
    for character in stored["characters"]:
        shown = phone.sheet_of(character["name"])
        fields = ["side", *character["sheet"], *character["carried"]]
        yield character["name"], {name: shown[name] for name in fields if shown[name] != "*"}


def phones(browser, origin, cards):
    for make in (
        scene_with_typed_sheets,
        damage_kept,
        the_gms_sheets_with_a_wound,
        fight_under_way,
    ):
        with phone_holding(browser, origin, {}) as phone:
            site = make(phone, cards)
            kept = {"site": site, "storage": phone.page.evaluate("({...localStorage})")}
            if make is fight_under_way:
                kept["said"] = played_out(phone)
                phone.press("Forget this fight")
            kept["sheets"] = dict(given_sheets(phone))
            if make in (scene_with_typed_sheets, damage_kept):  # These throw no dice.
                phone.press("Fight")
                kept["said"] = played_out(phone)
            yield make.__name__.replace("_", "-"), kept


def record_the_phone():
    with chromium() as browser, hosting(publish_sites()) as origin:
        with phone_holding(browser, origin, {}) as phone:
            cards = {site: scanned(phone, site) for site in ("alley", "ambush", "court")}
        write("cards", cards.items())
        write("phones", phones(browser, origin, cards))
    for name in ("offline.js", "rules.html"):
        shutil.copy(Path("site/alley", name), HERE / "published")


def write(name, pairs):
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(pairs))
    (HERE / "recorded" / f"{name}.json").write_text(f"{{\n{lines}\n}}\n", "utf-8")


def main():
    rulesets = (HERE / "rulesets").glob("*/ruleset.yaml")
    write("rulesets", ((path.parent.name, names(path)) for path in rulesets))
    rules = (HERE / "rulesets").glob("*/house-rules/*.yaml")
    write("house-rules", ((f"{path.parts[-3]}/{path.stem}", names(path)) for path in rules))
    write_survivors()
    with tempfile.TemporaryDirectory() as folder, chdir(make_campaign(Path(folder), "kept")):
        write("saves", saves())
        write("plays", ((line, first_release.play(line)) for line in PLAYS))
        write("odds", ((line, odds(line)) for line in ODDS))
        write("keys", ((line, keys(line)) for line in KEYS))
        encounters = ("ford", "court", "alley", "grove", "aftermath", "scion/band")
        write("sheets", ((name, sheets(name)) for name in encounters))
        record_the_phone()
        write("simulations", ((line, first_release.simulation(line)) for line in SIMULATIONS))


if __name__ == "__main__":
    main()
