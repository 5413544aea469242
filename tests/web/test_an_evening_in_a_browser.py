"""Few clicks, conditions, and one fight after another, in Chromium against a real server."""

from playwright.sync_api import expect

from session.fights import begin, duel
from web.browsing import press

ILLS = """
format: 1
house_rule: ills
for: d20
conditions:
  rattled: {lasts: {turns: 2}, adds: {attack_bonus: -4}}
"""


def visit(page, server, workspace, fight):
    page.goto(f"{server.address}fights/{workspace.fights.add(fight)}")


def test_the_band_with_knacks_takes_at_most_two_clicks_for_an_action(page, workspace):
    page.get_by_role("link", name="scion/giant").click()
    page.get_by_label("Name of this fight").fill("tonight")
    page.get_by_label("Leave foes to the rules").check()
    press(page, "Start the fight")
    clicks = 0
    while not page.get_by_role("link", name="The next fight").count():
        with page.expect_navigation():
            page.locator("#question .primary").click()
        clicks += 1
    fight = workspace.fights.open("tonight")
    answers = (answer for passage in fight.log() for answer in passage.answers)
    actions = sum(each.kind == "action" and each.who in fight.sides["heroes"] for each in answers)
    assert 4 <= clicks <= 2 * actions


def test_spending_beside_the_action_and_the_result(page, server, workspace):
    sides = "{a: [{name: Ava, melee: 4, weapon: xiphos, legend: 1, willpower: 1}], b: [name: Bo]}"
    fight = begin(f"ruleset: scion\nsides: {sides}", "legend-spending", asks_less=True)
    fight.roll(4), fight.roll(0)
    visit(page, server, workspace, fight)
    page.locator("#odds").get_by_label("Spend 1 Willpower").check()
    expect(page.locator("#odds")).to_have_attribute("aria-busy", "false")
    press(page, "Take the action")
    page.get_by_label("Or just the score").fill("0")
    press(page, "Enter the roll")
    expect(page.locator("#news")).to_contain_text("Ava misses Bo: 1 against DV")
    with page.expect_navigation():
        page.locator("#news [name=once]", has_text="roll again").click()
    expect(page.locator("#asked")).to_have_text("Ava rolls 7d10 for attack")
    state = workspace.fights.open("duel").state["Ava"]
    assert (state["willpower"], state["legend_points"]) == (0, 0)


def test_always_is_given_seen_and_taken_back(page, server, workspace):
    fight = duel()
    fight.act()
    visit(page, server, workspace, fight)
    page.get_by_label("Answer this way").select_option("everyone")
    press(page, "Choose")
    expect(page.locator("#orders")).to_contain_text("Everyone's defense: best")
    press(page, "Ask again")
    expect(page.locator("#orders")).not_to_contain_text("defense")


def test_a_condition_is_given_in_two_clicks_and_lifted_in_one(page, server, workspace):
    workspace.disk.write("house-rules/ills.yaml", ILLS)
    visit(page, server, workspace, begin("d20/duel", "ills", workspace=workspace, rolls_dice=True))
    orc = page.locator(".fighter", has=page.locator("b", has_text="Orc"))
    orc.locator("summary").click()
    with page.expect_navigation():
        orc.get_by_role("button", name="Give rattled").click()
    expect(orc).to_contain_text("It adds -4 to their attack bonus. 2 more of their turns.")
    press(page, "Lift rattled from Orc")
    expect(orc.locator(".condition")).to_have_count(0)
    orc.locator("summary").click()
    orc.get_by_label("A condition to make up").fill("<b>Wet")
    with page.expect_navigation():
        orc.get_by_role("button", name="Give it").click()
    expect(orc.locator(".condition")).to_contain_text("<b>Wet 1 action left.")


def test_the_party_goes_on_to_the_next_fight(page, server, workspace):
    fight = begin("d20/duel", rolls_dice=True)
    fight.correct("Knight", {"damage_taken": 9})
    fight.correct("Orc", {"damage_taken": 99})
    visit(page, server, workspace, fight)
    page.get_by_role("link", name="The next fight").click()
    page.get_by_role("link", name="d20/horde").click()
    page.get_by_text("Heal Knight").click()
    page.get_by_label("Damage taken").fill("4")
    page.get_by_label("Name of this fight").fill("second")
    press(page, "Start the fight")
    assert workspace.fights.open("second").state["Knight"]["damage_taken"] == 4
    page.goto(f"{server.address}fights/duel/players")
    expect(page.locator(".eyebrow")).to_contain_text("second")


def test_faces_are_kept_when_the_connection_fails(page, server, workspace):
    visit(page, server, workspace, begin("scion/duel"))
    page.route("**/answer", lambda route: route.abort())
    page.get_by_label("Faces").fill("10 9 8 1 2 3")
    page.get_by_role("button", name="Enter the roll").click()
    expect(page.locator("#unsent")).to_contain_text("does not answer")
    expect(page.get_by_label("Faces")).to_have_value("10 9 8 1 2 3")
    page.unroute("**/answer")
    page.wait_for_timeout(1600)  # Sooner would be taken for a double click.
    press(page, "Enter the roll")
    expect(page.locator("#asked")).to_contain_text("Brute rolls")


def test_the_news_leaves_the_question_and_the_wheel_in_view(page, server, workspace):
    fight = begin("scion/band", rolls_dice=True, asks_less=True, left_to_rules=["mob"], seed=1)
    page.set_viewport_size({"width": 390, "height": 750})
    visit(page, server, workspace, fight)
    expect(page.locator("#asked")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"{page.url}/players")
    expect(page.locator(".wheel")).to_be_in_viewport(ratio=1)
