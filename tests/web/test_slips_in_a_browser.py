"""What only a browser shows: double clicks, held keys, Back, two tabs, and small screens."""

import pytest
from playwright.sync_api import expect

from session.fights import begin, blow, duel, scores
from web.browsing import press

TEN = """
ruleset: scion
sides:
  travellers: [{name: Marcus, brawl: 6}, name: Maria, name: Magnus, name: Old Wen, name: Zoë]
  collectors: [{name: Drowned, count: 5}]
"""
BUTTON_PLACES = "[...document.querySelectorAll('button, a')].map((it) => it.offsetTop)"
CUT_OFF = """() => [...document.querySelectorAll("main *")].filter((it) => {
  const box = it.getBoundingClientRect();
  if (!it.checkVisibility() || it.closest(".unseen, svg, pre, select")) return false;
  const hasText = [...it.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const spills = it.clientWidth && it.scrollWidth > it.clientWidth + 1;
  return hasText && (box.left < 0 || box.right > innerWidth || spills);
}).map((it) => it.outerHTML.slice(0, 80))"""


@pytest.fixture
def show(page, server, workspace):
    def shown(fight, route=""):
        page.goto(f"{server.address}fights/{workspace.fights.add(fight)}{route}")

    return shown


def guards(count):
    fight = duel()
    for _ in range(count):
        fight.act("guard")
    return fight


def centre_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.pauses
def test_a_double_click_is_one_step(page, show, workspace):
    show(guards(4))
    for button, milliseconds in [("Undo", 200), ("Undo", 400), ("Redo", 300), ("Pass", 250)]:
        before = workspace.fights.open("duel").revision
        page.get_by_role("button", name=button).click(trial=True)
        x, y = centre_of(page.get_by_role("button", name=button))
        # The browser's own clock spaces the clicks, however busy the machine is.
        page.clock.set_fixed_time(start := 1_000_000 + before)
        with page.expect_navigation():
            page.mouse.click(x, y)
            page.clock.set_fixed_time(start + milliseconds / 1000)
        page.mouse.click(x, y)
        page.clock.set_fixed_time(start + 0.9)
        page.wait_for_timeout(300)
        assert workspace.fights.open("duel").revision == before + 1, button
        if button == "Undo":
            expect(page.locator("#remarks")).to_contain_text("Undid")


@pytest.mark.parametrize("key", ["Enter", "u"])
def test_a_held_key_is_one_step(page, show, workspace, key):
    show(guards(3))
    page.get_by_role("button", name="Undo").focus()
    with page.expect_navigation():
        page.keyboard.down(key)
    for _ in range(12):
        page.keyboard.down(key)
        page.wait_for_timeout(35)
    assert workspace.fights.open("duel").revision == 2 + 3 + 1


def test_a_key_in_a_text_box_is_text_and_what_is_half_typed_is_kept(page, show):
    show(blow(duel()))
    expect(page.get_by_label("Faces")).to_be_focused()  # Autofocus can come after the load.
    page.keyboard.type("10 9u")
    expect(page.get_by_label("Faces")).to_have_value("10 9u")
    page.get_by_role("link", name="Correct Ava").click()
    page.get_by_label("Cover").fill("1")
    press(page, "Make the correction")
    expect(page.get_by_label("Faces")).to_have_value("10 9u")
    with page.expect_navigation():
        page.keyboard.press("Alt+u")
    expect(page.locator("#remarks")).to_contain_text("Undid the correction of Ava's cover to 1")


def test_back_never_shows_a_question_that_has_been_answered(page, show):
    show(duel())
    page.evaluate("addEventListener('pageshow', (it) => (sessionStorage.cached = it.persisted))")
    page.get_by_role("link", name="Correct Ava").click()
    page.get_by_label("Next tick").fill("5")
    press(page, "Make the correction")
    page.evaluate("history.go(-2)")
    page.wait_for_function("() => sessionStorage.cached")
    assert page.evaluate("sessionStorage.cached") == "true"
    expect(page.locator("#asked")).to_have_text("Brute acts")


def test_a_tab_that_is_behind_gets_no_odds_and_keeps_its_latecomer(page, show, workspace):
    show(duel())
    joining = page.context.new_page()
    joining.goto(f"{page.url}/join")
    joining.get_by_label("Name").fill("Cato")
    joining.get_by_label("Start from the sheet of").select_option("Brute")
    expect(joining.get_by_label("Side")).to_have_value("foes")
    joining.get_by_label("Wits", exact=True).fill("5")
    with workspace.fights.changing("duel") as fight:
        fight.act("guard")
    page.get_by_label("Pulled").first.check()
    expect(page.locator("#odds")).to_contain_text("moved on")
    press(joining, "Bring them in")
    expect(joining.locator(".notice")).to_contain_text("Its latest step is Ava's guard")
    press(joining, "Bring them in")
    expect(joining.locator("#asked")).to_have_text("Cato rolls 7d10 for join battle")


def test_what_is_picked_stays_picked_and_late_odds_move_nothing(page, show):
    page.route("**/odds?*", lambda route: None)
    show(scores(begin(TEN), 2, *[0] * 9))
    page.get_by_label("Target").first.select_option("Drowned 3")
    page.get_by_label("Pulled").first.check()
    page.get_by_label("Double attack", exact=True).check()
    expect(page.locator("[name='target:double_attack']")).to_have_value("Drowned 3")
    expect(page.get_by_label("Pulled").last).to_be_checked()
    before = page.evaluate(BUTTON_PLACES)
    page.unroute("**/odds?*")
    expect(page.locator("#odds")).to_contain_text("%")
    assert page.evaluate(BUTTON_PLACES) == before


def test_ten_fighters_and_every_turn_are_in_view_at_1280_by_800(page, show):
    fight = scores(begin(TEN), *[1] * 10)
    for name in fight.state:
        fight.correct(name, {"lethal": 2, "prone": True, "dv_penalty": 1})
    page.set_viewport_size({"width": 1280, "height": 800})
    show(fight)
    for selector in (".fighter", ".queue li"):
        bottoms = page.locator(selector).evaluate_all(
            "(all) => all.map((it) => it.getBoundingClientRect().bottom)"
        )
        assert (len(bottoms), max(bottoms) <= 800) == (10, True), selector


def test_every_value_is_whole_on_a_phone(page, show, server):
    fight = blow(duel("distance", "knockback-by-type"), 9, 7)
    fight.leave_turn()
    show(fight)
    table = page.url
    routes = ["", "/log", "/amend?answer=4", "/correct?character=Ava", "/join", "/players"]
    addresses = [server.address, f"{server.address}start?encounter=scion/band"]
    for address in (*addresses, *(table + it for it in routes)):
        page.goto(address)
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        page.evaluate("document.querySelectorAll('details').forEach((it) => (it.open = true))")
        for width in (320, 390):
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate(CUT_OFF) == [], (address, width)
            assert page.evaluate("document.documentElement.scrollWidth") == width, address


def test_an_old_roll_is_amended_while_the_players_screen_follows(page, show):
    show(blow(blow(duel(), 1), 1))
    players = page.context.new_page()
    players.goto(f"{page.url}/players")
    expect(players.locator("#news")).to_have_text("Brute misses Ava.")
    page.get_by_title("Amend Ava's attack").click()
    page.get_by_label("Faces").fill("0 0 0 0 7 1 1 1")
    press(page, "See what would differ")
    expect(page.locator("#differences ins")).to_have_text("Ava hits Brute: 10 against DV 5.")
    press(page, "Make the amendment")
    expect(page.locator("#waiting")).to_contain_text("Brute's attack roll of 1")
    expect(players.locator("#news")).to_have_text("Ava hits Brute.")
    for score in ("7", "5"):
        page.get_by_label("Or just the score").fill(score)
        press(page, "Enter the roll")
    expect(page.locator("#news")).to_contain_text("Brute misses Ava")
    expect(page.locator("#waiting")).to_have_count(0)


def test_chances_and_advice_hold_up_no_answer_move_no_button_and_can_be_switched_off(page, show):
    page.set_viewport_size({"width": 390, "height": 700})
    page.route("**/chances?*", lambda route: None)
    show(duel())
    press(page, "Take the action")
    before = page.evaluate(BUTTON_PLACES)
    page.unroute("**/chances?*")
    expect(page.locator("#chances polyline")).to_have_count(2)
    page.get_by_role("button", name="What would help most").click()
    expect(page.locator("#advice li")).to_have_count(3)
    assert page.evaluate(BUTTON_PLACES)[: len(before)] == before
    page.get_by_role("button", name="parry").click()
    expect(page.get_by_label("Parry")).to_be_checked()

    page.get_by_role("link", name="Screens").click()
    page.get_by_label("chance of winning").uncheck()
    page.get_by_label("what would help most").uncheck()
    press(page, "Save")
    expect(page.locator("#chances, #help")).to_have_count(0)
