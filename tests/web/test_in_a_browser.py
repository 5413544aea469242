"""Whole evenings at the table, in Chromium against a real server."""

import json

from click.testing import CliRunner
from playwright.sync_api import expect

from session.fights import begin, duel, scores
from tablelaw.cli import main
from tablelaw.web.forms import values_in
from web.browsing import press

TIED_RIVALS = """
ruleset: larp
sides:
  north: [{name: Nia, hp: 3, celerity: 1, blood: 1, weapon: knife}]
  south: [{name: Sol, hp: 3, celerity: 1, weapon: knife}]
house_rules: [paid-first-strike]
"""


def start(page, encounter, *house_rules, dice="I type them in"):
    page.reload()
    page.get_by_role("link", name=encounter).first.click()
    page.get_by_label("Name of this fight").fill("tonight")
    page.get_by_label(dice).check()
    page.get_by_label("Ask only what matters").uncheck()
    for rule in house_rules:
        page.locator(f"[name=house_rule][value={rule}]").check()
    press(page, "Start the fight")


def key(page, asked, *keys, typing=""):
    """Answers with the keyboard alone, starting from wherever the page puts the focus."""
    expect(page.locator("#asked")).to_have_text(asked)
    expect(page.locator("[autofocus]")).to_be_focused()
    *before, last = keys or ["Enter"]
    for each in before:
        page.keyboard.press(each)
    page.keyboard.type(typing)
    with page.expect_navigation():
        page.keyboard.press(last)


def type_score(page, asked, score):
    key(page, asked, "Tab", "Enter", typing=str(score))


def fought_unattended(encounter, flags):
    result = CliRunner().invoke(main, ["fight", encounter, "--json", *flags.split()])
    assert result.stderr == ""
    return json.loads(result.stdout)["state"]


def fighter(page, name):
    return page.locator(".fighter", has_text=name)


def test_a_scion_fight_by_keyboard_with_an_undo_and_a_crash(page, server, workspace):
    start(page, "scion/duel", "knockback-scaled", "knockback-diceless")
    key(page, "Ava rolls 6d10 for join battle", typing="10 9 8 1 2 3")
    type_score(page, "Brute rolls 4d10 for join battle", 0)
    expect(page.get_by_role("img", name="The wheel, at tick 0")).to_be_visible()
    expect(page.locator("#odds")).to_contain_text("37.6%")

    key(page, "Ava acts")
    key(page, "How does Brute defend against Ava?", "ArrowRight", "Enter")
    key(page, "Ava rolls 8d10 for attack", typing="10 10 9")
    expect(page.get_by_role("alert")).to_contain_text("needs 8 faces, not 3")
    key(page, "Ava rolls 8d10 for attack", "End", "Enter", typing=" 8 7 7 3 1")
    type_score(page, "Ava rolls 10d10 for damage", 10)
    expect(fighter(page, "Brute")).to_contain_text("1 of 7")
    key(page, "Ava acts", "u")
    expect(fighter(page, "Brute")).to_contain_text("7 of 7")
    key(page, "Ava rolls 10d10 for damage", "Control+a", "Enter", typing="7")
    page.get_by_text("Explain").first.click()
    expect(page.locator(".working").first).to_contain_text("10 10 9 8 7 7 3 1")

    press(page, "Take the action")
    server.kill()
    server.start()
    page.goto(server.address)
    page.get_by_role("link", name="tonight").click()
    key(page, "How does Brute defend against Ava?")
    type_score(page, "Ava rolls 8d10 for attack", 8)
    type_score(page, "Ava rolls 10d10 for damage", 9)
    expect(fighter(page, "Brute")).to_contain_text("4 → 0 of 7")
    key(page, "Brute acts")
    key(page, "How does Ava defend against Brute?")
    type_score(page, "Brute rolls 10d10 for attack", 0)

    expect(page.locator("#asked")).to_have_text("Victory for heroes")
    assert workspace.fights.open("tonight").state == fought_unattended(
        "scion/duel",
        "--with knockback-diceless --faces join_battle=10,9,8,1,2,3 --roll join_battle=0 "
        "--choose defense=dodge --faces attack=10,10,9,8,7,7,3,1 --roll damage=7 "
        "--roll attack=8 --roll damage=9 --roll attack=0",
    )
    with page.expect_download() as download:
        page.get_by_role("link", name="Export the log").click()
    assert download.value.path().read_text("utf-8").endswith("**Victory for heroes.**\n")


def test_a_larp_fight_with_a_coin_a_choice_and_a_crash(page, server, folder, workspace):
    folder.write("encounters/rivals.yaml", TIED_RIVALS)
    start(page, "rivals")
    key(page, "Nia rolls 1d2 for coin", typing="2")
    key(page, "Spend 1 blood to go first?", "ArrowRight", "Enter")
    expect(page.locator(".queue b")).to_have_text(["Sol", "Nia"])
    expect(page.locator(".wheel")).to_have_count(0)
    press(page, "Take the action")
    press(page, "Take the action")
    press(page, "Undo")
    server.kill()
    server.start()
    press(page, "Redo")
    key(page, "Spend 1 blood to go first?")
    key(page, "North to act", "l")

    expect(page.locator("#asked")).to_have_text("Victory for north")
    flags = "--roll coin=2 --choose first_strike=no --choose first_strike=yes"
    unattended = fought_unattended(str(folder.path("encounters/rivals.yaml")), flags)
    assert workspace.fights.open("tonight").state == unattended


def test_two_tabs_a_correction_and_a_latecomer_on_a_phone(page, workspace):
    page.set_viewport_size({"width": 360, "height": 740})
    start(page, "scion/duel", dice="The page rolls")
    page.get_by_label("Guard", exact=True).check()
    expect(page.locator("#odds")).to_have_text("speed 3")
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    with page.expect_navigation():
        page.get_by_role("button", name="Take the action").dblclick()
    press(other_tab, "Leave this turn to the rules")
    expect(other_tab.locator(".notice.warning")).to_contain_text("already moved on")
    assert workspace.fights.open("tonight").revision == 2

    page.get_by_role("link", name="Correct Ava").click()
    page.get_by_label("Lethal", exact=True).fill("2")
    press(page, "Make the correction")
    expect(fighter(page, "Ava")).to_contain_text("5 of 7")
    page.get_by_role("link", name="Latecomer").click()
    page.get_by_label("Name").fill("Cato")
    press(page, "Bring them in")
    expect(page.locator("#log")).to_contain_text("Cato joins battle with")
    page.get_by_text("Explain").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_enter_answers_from_a_list_and_a_refusal_can_be_reloaded(page, server, workspace):
    workspace.fights.add(duel(title="tonight"))
    page.goto(address := f"{server.address}fights/tonight")
    key(page, "Ava acts", "Tab", "Enter")
    key(page, "How does Brute defend against Ava?")
    key(page, "Ava rolls 8d10 for attack", typing="1")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page).to_have_url(address)
    assert page.reload().status == 200


def test_a_required_option_holds_up_only_its_own_action(page, server, folder, workspace):
    shove = "{targets: nobody, options: {effort: {required: yes}}, steps: [say: 'At {effort}.']}"
    rule = f"format: 1\nhouse_rule: shoves\nfor: d20\nactions:\n  shove: {shove}"
    folder.write("house-rules/shoves.yaml", rule)
    workspace.fights.add(
        scores(begin("d20/duel", "shoves", workspace=workspace, title="tonight"), 20, 1)
    )
    page.goto(f"{server.address}fights/tonight")
    key(page, "Knight acts")
    key(page, "Knight rolls 1d20 for attack", typing="1")
    key(page, "Orc acts", "ArrowRight", "Tab", "3", "Enter")
    expect(page.locator("#news")).to_contain_text("At 3.")
    key(page, "Knight acts", "ArrowRight", "l")


def test_a_latecomer_can_copy_a_sheet_with_an_entry_written_out(page, server, workspace):
    foes = "[{name: Thug, count: 2, melee: 3, weapon: {accuracy: 2, speed: 7}}]"
    fight = begin(f"ruleset: scion\nsides: {{heroes: [name: Al], foes: {foes}}}", title="tonight")
    workspace.fights.add(scores(fight, 1, 1, 1))
    page.goto(f"{server.address}fights/tonight/join")
    expect(page.get_by_label("Accuracy")).to_be_hidden()
    page.get_by_label("Start from the sheet of").select_option("Thug 2")
    page.get_by_label("Accuracy").fill("4")
    press(page, "Bring them in")
    type_score(page, "Thug 3 rolls 2d10 for join battle", 0)
    fight = workspace.fights.open("tonight")
    values = values_in(fight.fields("Thug 3"))
    assert [values[it] for it in ("melee", "weapon.accuracy", "weapon.speed")] == ["3", "4", "7"]
    assert "Thug 3" in fight.sides["foes"]
