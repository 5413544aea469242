"""What the pages hold, and what a card can and cannot do to the referee."""

import base64
import json
import re
import shutil
import zlib

import pytest

import tablelaw
from engine.odds.tiny_game import write_game

ENCOUNTERS = [it.name for it in tablelaw.available() if it.kind == "encounter"]
MARKUP = "</script><img src=x onerror=alert(1)>&amp;"


def packed_module(site):
    data = re.search(r'id="rules">(.*?)</script>', (site / "index.html").read_text("utf-8"))[1]
    return json.loads(data)["module"]


def hosted(site):
    """The text of each file that goes online, with the compiled rules unpacked."""
    pages = "".join(it.read_text("utf-8") for it in site.iterdir() if it.name != "cards.html")
    packed = packed_module(site)
    return pages.replace(packed, "") + zlib.decompress(base64.b64decode(packed)).decode("latin-1")


@pytest.mark.parametrize("name", ENCOUNTERS)
def test_the_referee_is_small_and_names_no_character_or_folder(published, name):
    site = published(name)
    assert (site / "index.html").stat().st_size < 300_000
    text, sides = hosted(site), tablelaw.Encounter(name).sides
    assert not [it for side in sides.values() for it in side if re.search(rf"\b{it}\b", text)]
    assert "ruleset.yaml, line" in text
    assert not re.search(r"[/\\]ruleset\.yaml", text)


def test_the_hosted_pages_are_the_same_whoever_is_in_the_encounter(published):
    with_characters = hosted(site := published("larp/ambush"))
    shutil.rmtree(site)
    assert with_characters == hosted(published("larp"))
    assert "Otto" in hosted(published("larp/ambush", sheets=True))


def test_an_encounters_tactics_are_not_compiled_in(published):
    rules = tablelaw.Encounter("scion/band").house_rules
    assert packed_module(published("scion/band")) == packed_module(
        published("scion", house_rules=rules)
    )


BAD_CARDS = {
    "name=Eve&hp=-1": "HP must be at least 0.",
    "name=Eve&hp=1e3": "HP must be a number.",
    f"name=Eve&hp={'9' * 25}": "HP can be at most",
    "name=Eve": "HP is needed.",
    "name=Eve&hp=1&weapon=constructor": "Weapon cannot be “constructor”.",
    "name=Eve&hp=1&weapon=*&weapon.damage=-2": "Damage must be at least 0.",
    "name=Eve&hp=1&proficient=maybe": "Proficient cannot be “maybe”.",
    "name=Eve&hp=1&damage_taken=-5": "Damage taken must be at least 0.",
    "name=Eve&hp=1&weapon=sw": "This link may have been cut short.",
    "%E0%A4&__proto__=1&hp=1": "Name is needed.",
}


def test_a_scanned_sheet_is_held_to_the_types_and_ranges(player):
    me = player("larp")
    for fragment, problem in BAD_CARDS.items():
        me.open_card(fragment)
        me.press("Add")
        assert problem in " ".join(me.texts(".problem"))
        me.press("Cancel")
    assert not me.texts(".person")


def test_text_stays_text_on_every_page(player, tmp_path):
    turn = "[{act: first(it in side(1)), target: first(it in side(2))}, end: draw]"
    sides = {MARKUP: [{"name": MARKUP}], "blue": [{"name": "Cy"}]}
    file = write_game(
        tmp_path, f"[say: '{{actor}}: {MARKUP}']", sides=sides, turn=turn, summary=MARKUP
    )
    me = player(file, sheets=True)
    me.scan(name=f"{MARKUP}2", side=MARKUP, **{MARKUP: 1})
    assert "know nothing of" in me.texts(".problem")[1]
    me.press("Add", "Fight")
    assert me.texts(".log p") == [f"{MARKUP}: {MARKUP}"]
    for page in ("index.html", "rules.html", "cards.html"):
        me.page.goto((tmp_path / "site" / page).as_uri())
        me.page.get_by_text(MARKUP).first.wait_for()
        assert not me.page.locator("img").count()
