"""The workshop in Chromium, against a real server."""

import pytest
from playwright.sync_api import expect

RULE = "format: 1\nhouse_rule: heavy\nfor: d20\nsettings:\n  extra: 2\n"
HEAVY = (
    f"{RULE}changes:\n  - after: attack\n    steps:\n      - add: {{target.damage_taken: extra}}\n"
)
FILE = "house-rules/heavy.yaml"


@pytest.fixture
def text(page, server, folder):
    folder.write(FILE, HEAVY)
    page.goto(f"{server.address}workshop/edit?file={FILE}")
    expect(page.locator("#checked")).to_contain_text("No faults.")
    return page.get_by_label("The file's text")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def test_a_party_a_rule_and_a_fight_with_nothing_but_the_page(page, folder):
    page.get_by_role("link", name="Workshop", exact=True).click()
    button(page.get_by_role("region", name="scion"), "New encounter").click()
    page.keyboard.type("Bar brawl\n")
    page.get_by_label("name of Hero").fill("Ida")
    page.keyboard.type("\n\n5\n")  # Past the count, to the first field.
    page.get_by_label("Name of the side foes").fill("thugs")
    button(page.get_by_role("group", name="heroes"), "Paste").click()
    page.get_by_label("The cells").fill("Name\tStr\tMelee\nBo\t4\t3\n")
    button(page, "Add them").click()
    expect(page.locator("#glance")).to_contain_text("thugs")
    page.keyboard.press("Control+s")
    expect(page.locator("#saved")).to_contain_text("Saved as encounters/bar-brawl.yaml")
    saved = folder.path("encounters/bar-brawl.yaml").read_text()
    assert all(it in saved for it in ("Ida\n      strength: 5", "name: Bo", "# This many"))

    page.get_by_role("link", name="Workshop", exact=True).click()
    page.get_by_role("region", name="scion").get_by_role("link", name="Rulebook").click()
    button(page.get_by_role("group", name="roll_damage"), "Add after").click()
    page.keyboard.type("Stunning blows\n")
    expect(page.locator("#checked")).to_contain_text("No faults.")
    page.get_by_label("The file's text").click()
    page.keyboard.press("Control+End")
    page.keyboard.type("      - add: {target.next_t")
    expect(page.locator("#completions")).to_contain_text("The tick of the next action")
    page.keyboard.type("\n2}")
    expect(page.locator("#trial")).to_contain_text("Foe 1’s next tick")
    button(page, "Keep as an example").click()
    expect(page.locator("#checked")).to_contain_text("Passes")
    button(page, "Start a fight with this").click()
    expect(page.get_by_role("checkbox", name="stunning-blows")).to_be_checked()
    button(page, "Start the fight").click()
    expect(page.locator("main")).to_contain_text("Ida")
    assert "stunning-blows" in next(folder.path("fights").glob("*.json")).read_text()


def test_the_text_has_an_editors_habits(page, text):
    text.click()
    page.keyboard.press("Control+End")
    page.keyboard.press("Tab")
    page.keyboard.insert_text("    - if: 1 > 0")
    page.keyboard.press("Enter")
    page.keyboard.insert_text("then:")
    page.keyboard.press("Enter")
    page.keyboard.insert_text("- say: 'A.'")
    page.keyboard.press("Enter")
    page.keyboard.press("-")
    page.keyboard.insert_text(f" say: '{'So long a line. ' * 30}{{targt}}'")
    typed = "      - if: 1 > 0\n        then:\n          - say: 'A.'\n          - say: 'So"
    assert text.input_value().startswith(HEAVY + typed)
    assert text.evaluate("it => it.scrollWidth <= it.clientWidth && it.scrollTop === 0")
    expect(page.locator("#coloured .error")).to_have_text("targt")
    page.get_by_role("button", name="Go to line").click()
    assert text.evaluate("it => it.value.slice(it.selectionStart)").startswith("targt")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(text).not_to_be_focused()


def test_figures_follow_a_setting_and_a_comparison_says_when_it_is_old(page, text):
    wins = page.locator("#glance .wins")
    expect(wins).to_have_count(2)
    button(page, "Work it out").click()
    expect(page.get_by_role("img", name="Who wins")).to_contain_text("heavy")
    expect(page.locator("#comparison")).not_to_have_class("out-of-date")
    page.get_by_role("slider", name="Extra").fill("0")
    expect(wins.last.locator("p").last).to_have_text(wins.first.locator("p").last.inner_text())
    expect(page.locator("#comparison")).to_have_class("out-of-date")


def test_an_evening_a_point_and_builds_are_weighed_and_kept_as_pages(page, text):
    answer = page.locator("#comparison")
    page.locator("[name=fights]").evaluate("it => it.add(new Option('', 200, true, true))")
    expect(page.locator("#then-1")).to_be_hidden()
    page.get_by_label("Then go on to").select_option("d20/duel")
    expect(page.locator("#then-1")).to_be_visible()
    button(page, "Work it out").click()
    expect(answer).to_contain_text("then d20/duel. To win it is to win them all")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save as a page for players").click()
    assert "How the party fares" in saved.value.path().read_text("utf-8")
    page.get_by_label("What a point is worth").check()
    button(page, "Work it out").click()
    expect(answer).to_contain_text("Before the change of rules, it was")
    page.get_by_label("Builds").check()
    page.get_by_label("Traits and their values").fill("hp=10,20,30; armor_class=10..12")
    page.get_by_label("Only where").fill("hp + 10 * armor_class == 130")
    button(page, "Work it out").click()
    expect(answer.locator(".answer")).to_contain_text("the 3 builds")


def test_a_refused_save_is_seen_and_has_three_ways_on(page, text, folder):
    for choice, on_disk in (("mine", "# Mine"), ("theirs", "# Theirs"), ("both", "# Theirs")):
        folder.write(FILE, f"{HEAVY}# Theirs, {choice}\n")
        text.fill(f"{HEAVY}# Mine\n")
        page.locator("#weigh").focus()
        page.keyboard.press("Control+s")
        expect(page.locator("#conflict")).to_be_in_viewport()
        expect(page.locator("#conflict pre del")).to_contain_text(f"# Theirs, {choice}")
        button(page, f"Keep {choice}").click()
        expect(page.locator("#standing")).to_contain_text("Saved as")
        assert on_disk in folder.path(FILE).read_text()
    assert "# Mine" in folder.path("house-rules/heavy-2.yaml").read_text()


def test_back_after_saving_leads_to_the_saved_text(page, server):
    page.goto(f"{server.address}workshop")
    for line in ("# One\n", "# Two\n"):
        page.get_by_role("link", name="cleave Damage").click()
        text = page.get_by_label("The file's text")
        expect(page.locator("#checked")).to_contain_text("No faults.")
        text.fill(text.input_value() + line)
        button(page, "Save").first.click()
        expect(page.locator("#saved")).to_contain_text("Saved as")
        last = text.input_value()
        page.go_back()
    assert last.endswith("# One\n# Two\n")


def test_a_message_that_the_server_has_gone_leaves_when_it_is_back(page, text, server):
    server.kill()
    text.fill(f"{HEAVY}# More\n")
    expect(page.locator("#checked")).to_contain_text("does not answer")
    server.start()
    expect(page.locator("#checked")).to_contain_text("No faults.")
    expect(page.get_by_text("does not answer")).to_have_count(0)


def test_long_work_shows_progress_and_keeps_its_figures_when_stopped(page, text):
    page.locator("[name=fights]").evaluate("it => it.add(new Option('', 1e6, true, true))")
    page.get_by_label("Encounter").select_option("d20/horde")
    button(page, "Work it out").click()
    expect(page.locator("progress[value]")).to_be_visible()
    button(page, "Stop").click()
    expect(page.locator("#comparison")).to_contain_text("Stopped early")
