"""The rules and the cards, as they come out of a printer."""

from urllib.parse import parse_qsl, urlsplit

import pypdfium2
import pytest
import zxingcpp

from publish.conftest import ADDRESS
from publish.player import Player


def printed(phone, path, paper="A4"):
    phone.goto(path.as_uri())
    return list(pypdfium2.PdfDocument(phone.pdf(format=paper)))


def scanned(sheets):
    """Each card's link by its character's name, read from pictures of about 180 dots an inch."""
    pictures = (sheet.render(scale=2.5).to_pil() for sheet in sheets)
    links = (code.text for picture in pictures for code in zxingcpp.read_barcodes(picture))
    return {dict(parse_qsl(urlsplit(link).fragment))["name"]: link for link in links}


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_larp_rules_fit_on_two_pages_with_both_house_rules(published, phone, paper):
    site = published("larp", house_rules=["paid-first-strike", "pooled-hp"])
    assert len(printed(phone, site / "rules.html", paper)) <= 2


def test_each_card_carries_its_own_sheet_after_the_address(published, phone):
    links = scanned(printed(phone, published("larp/ambush", url=ADDRESS[:-1]) / "cards.html"))
    assert sorted(links) == ["Ines", "Joss", "Kell", "Mina", "Otto"]
    assert links["Kell"] == f"{ADDRESS}#name=Kell&hp=6&weapon=*&weapon.damage=2&side=hunters"


def test_a_printed_card_opens_its_character_in_the_referee(published, phone):
    site = published("scion/duel", url=ADDRESS)
    link = scanned(printed(phone, site / "cards.html"))["Brute"]
    me = Player(phone, (site / "index.html").as_uri())
    me.open_card(link.removeprefix(f"{ADDRESS}#"))
    shown = [me.value(it) for it in ("name", "strength", "epic_strength", "wits", "weapon")]
    assert shown == ["Brute", "5", "2", "2", "flail"]
    me.press("Add")
    assert (me.texts(".person button"), me.page.url) == (["Brute"], me.address)
    assert me.page.get_by_label("Name of side 1").input_value() == "foes"


def test_a_card_shows_the_numbers_that_the_ruleset_picks(published, phone):
    phone.goto((published("larp/ambush") / "cards.html").as_uri())
    ines, _, _, otto, _ = phone.locator(".worked-out").all_inner_texts()
    # A shotgun's 3, doubled at close range.
    assert ines.replace("Ranged damage:", "").split() == [
        "melee",
        "0",
        "close",
        "6",
        "long",
        "3",
        "beyond",
        "0",
    ]
    assert otto.split() == ["Melee", "damage", "5"]  # 9 / 3, and 2 for Potence.


def test_a_card_shows_the_state_that_a_character_starts_with(published):
    cards = (published("scion/duel", house_rules=["legend-spending"]) / "cards.html").read_text(
        "utf-8"
    )
    assert "<dt>Legend points</dt><dd>9</dd>" in cards  # Ava's Legend of 3, squared.
    assert "<dt>Lethal</dt>" not in cards


def test_a_card_shows_no_points_as_0(published):
    site = published("scion/duel", house_rules=["legend-spending"], values={"Brute.legend": 0})
    assert "<dt>Legend points</dt><dd>0</dd>" in (site / "cards.html").read_text("utf-8")


def test_a_card_keeps_the_words_of_its_sheet(published, tmp_path):
    rule = "format: 1\nhouse_rule: knacks\nfor: scion\nsheet: {knacks: {list_of: [cats_grace]}}"
    sig = "{name: Sig, knacks: [Moon Howl], weapon: Gram, weapon damage: 5}"
    fight = f"ruleset: scion\nhouse_rules: knacks.yaml\nsides: {{a: [{sig}], b: [name: Bo]}}"
    (tmp_path / "knacks.yaml").write_text(rule, "utf-8")
    (tmp_path / "fight.yaml").write_text(fight, "utf-8")
    cards = (published("fight.yaml") / "cards.html").read_text("utf-8")
    assert ("Gram" in cards, "Moon Howl" in cards, "own weapon" in cards) == (True, True, False)
