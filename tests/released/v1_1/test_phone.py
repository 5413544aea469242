"""Cards that the release printed, and what its referee left on a phone, work in today's referee."""

from contextlib import chdir
from urllib.parse import parse_qsl, urlsplit

import pytest

from released.phone import chromium, hosting, phone_holding
from released.v1.matching import assert_holds, assert_in_order
from released.v1_1.driving import publish_sites, recorded

CARDS = recorded("cards")
PHONES = recorded("phones")


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def origin(campaigns):
    with chdir(campaigns["kept"]):
        folder = publish_sites()
    with hosting(folder) as address:
        yield address


def assert_keeps_the_sheets(phone, kept):
    for name, sheet in kept["sheets"].items():
        assert_holds(phone.sheet_of(name), sheet, name)


@pytest.mark.parametrize(
    ("site", "names"),
    [("alley", ["Guard 2", "Søren & Co"]), ("ambush", ["Ines"]), ("court", ["Hedda", "Wolf 1"])],
)
def test_a_printed_card_opens_its_character(browser, origin, site, names):
    with phone_holding(browser, origin, {}) as phone:
        for name in names:
            phone.add_card(CARDS[site][name])
            pairs = parse_qsl(urlsplit(CARDS[site][name]).fragment)
            # A star stands for the parts that follow it, such as a weapon's damage.
            on_the_card = {field: text for field, text in pairs if text != "*"}
            assert_holds(phone.sheet_of(name), on_the_card, name)


@pytest.mark.parametrize("name", [name for name in PHONES if name != "fight-under-way"])
def test_sheets_sides_damage_and_the_scene_are_still_on_the_phone(browser, origin, name):
    kept = PHONES[name]
    with phone_holding(browser, origin, kept["storage"]) as phone:
        phone.open(f"/{kept['site']}/")
        assert_keeps_the_sheets(phone, kept)
        if "said" in kept:
            phone.play_a_fight()
            assert_in_order(phone.words(), kept["said"])


def test_a_fight_under_way_goes_on_or_the_player_is_told(browser, origin):
    """The release itself gives up a fight that another build of the page began."""
    kept = PHONES["fight-under-way"]
    with phone_holding(browser, origin, kept["storage"]) as phone:
        phone.open(f"/{kept['site']}/")
        if phone.is_in_a_fight():
            phone.press("Play it out")
            assert_in_order(phone.words(), kept["said"])
            phone.press("Forget this fight")
        else:
            assert phone.notice()
        assert_keeps_the_sheets(phone, kept)
