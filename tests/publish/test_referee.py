"""Answering the referee, stepping back, and what stays on the phone."""

import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import tablelaw
from engine.odds.tiny_game import write_game
from publish.player import Player

ONE_ACTION = "[{act: first(it in side(1)), target: first(it in side(2))}, end: draw]"


def twins(me):
    for name in ("Ann", "Bo"):
        me.scan(name=name, hp=1, side=f"{name}'s lot")
        me.press("Add")


def test_a_real_coin_a_step_back_and_damage_that_lasts(player):
    me = player("larp")
    twins(me)
    me.press("Fight", "1", "Step back")
    assert me.asked == "Flip a coin"
    me.press("2", "First round")
    me.page.reload()
    me.press("Next round")
    assert me.asked == "Victory for Bo's lot, at round 2."
    me.press("Keep the damage")
    me.page.reload()
    me.press("Back to the last fight", "Keep the damage")
    assert me.texts(".person small") == ["Out, Damage taken 2", "Damage taken 1"]
    me.scan(name="Bo", hp=9)
    me.press("Save", "Ann", "Heal and reset", "Save", "Fight")
    assert me.texts(".fighter span") == ["1 / 1", "8 / 9"]


def test_scores_choices_options_and_actions_other_than_the_usual(player):
    me = player("scion/duel", sheets=True)
    me.press("Fight", "Just the score")
    for score in ("13", "5"):
        me.page.get_by_label("Score").fill(score)
        me.press("Enter")
        assert me.texts("#notice") == ["The score can be at most 12." if score == "13" else ""]
    me.press("3", "Step back", "7", "2", "2", "2", "First tick", "Aim", "Take the action")
    me.fill(pulled=True)
    me.press("Take the action", "Dodge", *["10"] * 11)
    rolls = {"join_battle": [5, 1], "attack": [[10] * 11]}
    choices = {"action": ["aim", "attack"], "defense": "dodge"}
    fight = tablelaw.Encounter("scion/duel", values={"pulled": True}).fight(
        rolls=rolls, choices=choices
    )
    wanted = [str(line).strip() for line in tablelaw.api.text.log(fight.trace)]
    assert me.texts(".log > *") == wanted[:7]


@pytest.mark.parametrize(
    ("die", "impossible", "possible"),
    [
        ({"faces": [0, 2, 10]}, "6", "12"),
        ({"sides": 4, "score": "face * 3"}, "7", "9"),
        ({"sides": 4, "reroll": "face == 2 or face == 3"}, "4", "5"),
    ],
)
def test_a_score_must_be_one_that_the_dice_can_make(player, tmp_path, die, impossible, possible):
    steps = "[{roll: luck, die: odd, dice: 3, keep_highest: 2}, say: '{rolled(luck)}']"
    me = player(write_game(tmp_path, steps, turn=ONE_ACTION, dice={"odd": die}), sheets=True)
    me.press("Fight", "Take the action", "Just the score")
    for score, notice in ((impossible, f"These dice cannot score {impossible}."), (possible, "")):
        me.page.get_by_label("Score").fill(score)
        me.press("Enter")
        assert me.texts("#notice") == [notice]
    assert me.texts(".log p") == [possible]


def test_stopping_in_the_middle_of_a_turn_keeps_the_changes_that_were_waiting(player, tmp_path):
    steps = "[add: {target.hp: -2}, {choose: go, default: yes}]"
    state = {"hp": {"default": 5, "deferred": "add"}}
    me = player(write_game(tmp_path, steps, turn=ONE_ACTION, state=state), sheets=True)
    me.press("Fight", "Take the action", "Stop", "Keep the damage")
    assert me.texts(".person small") == ["", "", "Hp 3", ""]


@pytest.mark.parametrize("name", ["d20/horde", "scion/band"])
def test_every_button_fits_on_a_small_phone(player, name):
    me = player(name, sheets=True)
    me.page.set_viewport_size({"width": 320, "height": 568})
    me.press("Fight")
    for _ in range(15):
        lowest = me.page.locator(".thumbs button").last.bounding_box()
        assert lowest["y"] + lowest["height"] <= 568
        me.page.locator(".thumbs .primary, .faces button").first.click()


def test_an_action_that_cannot_be_paid_for_is_not_offered(player):
    rule = "format: 1\nhouse_rule: dry\nfor: scion\nstate: {arrows: 0}\n"
    rule += "actions: {attack: {costs: {arrows: 1}}}"
    me = player("scion/duel", [tablelaw.Draft("dry.yaml", rule)], sheets=True)
    me.press("Fight", "Roll for me", "Roll for me", "First tick")
    assert me.texts(".thumbs .row button[aria-pressed]") == ["Guard", "Aim"]


def test_a_number_that_the_rules_do_not_allow_is_asked_for_again(player, tmp_path):
    steps = "[{choose: n, default: 2, min: 1, max: 3}, say: 'Took {n}.']"
    me = player(write_game(tmp_path, steps, turn=ONE_ACTION), sheets=True)
    me.press("Fight", "Take the action")
    for typed, notice in (("4", "At most 3."), ("1.5", "must be a whole number."), ("3", "")):
        me.page.get_by_label("N?").fill(typed)
        me.press("Enter")
        assert me.texts("#notice")[0].endswith(notice)
    assert me.texts(".log p") == ["Took 3."]


def test_a_large_die_is_typed_and_the_phone_shows_what_it_rolls(player, tmp_path):
    steps = "[{roll: luck, dice: 2, sides: 100}, say: '{rolled(luck)}']"
    me = player(write_game(tmp_path, steps, turn=ONE_ACTION), sheets=True)
    me.press("Fight", "Take the action")
    for typed in ("101", "57"):
        me.page.get_by_label("Face").fill(typed)
        me.press("Enter")
    me.press("Roll for me")
    rest = int(me.texts(".log p")[0]) - 57
    assert me.texts(".thumbs .quiet") == [f"The phone rolled 57, {rest}."]


def test_a_hint_that_cannot_be_worked_out_does_not_stop_the_fight(player, tmp_path):
    steps = "[{choose: go, default: yes, hint: '{1 / x}'}, say: 'Went: {go}.']"
    me = player(write_game(tmp_path, steps, turn=ONE_ACTION), sheets=True)
    me.press("Fight", "Take the action", "No")
    assert me.texts(".log p") == ["Went: no."]


@pytest.mark.parametrize(
    ("steps", "turn", "message"),
    [
        ("[{repeat: [add: {x: 1}], until: x < 0}]", ONE_ACTION, "runs on far past any real rule"),
        ("[stop]", "[{repeat: [act: first(it in side(1))], until: round < 0}]", "runs on far past"),
        ("[do: test]", ONE_ACTION, "lead back to it without end. (rules.yaml, line"),
        ("[stop]", "[say: Again., {if: round > 0, then: [end: draw]}]", "far past any real one"),
        ("[set: {x: round(1 / x)}]", ONE_ACTION, "nothing can be divided by 0"),
        ("[refuse: '{actor} cannot.']", ONE_ACTION, "Ann cannot."),
    ],
)
def test_rules_that_cannot_go_on_stop_with_a_message(player, tmp_path, steps, turn, message):
    me = player(write_game(tmp_path, steps, turn=turn), sheets=True)
    me.press("Fight", "Play it out")
    assert message in me.texts(".thumbs .problem")[0]
    me.press("Step back")
    assert not me.texts(".thumbs .problem")


def test_once_opened_from_a_host_it_works_with_none(published, phone):
    site = published("larp")
    host = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site))
    threading.Thread(target=host.serve_forever, daemon=True).start()
    phone.context.set_offline(False)
    try:
        me = Player(phone, f"http://127.0.0.1:{host.server_port}/")
        phone.evaluate("navigator.serviceWorker.ready.then(() => {})")
        twins(me)
        me.press("Fight")
        dates = {page: page.stat().st_mtime for page in site.iterdir()}
        version = tablelaw.Rules("larp", house_rules=["pooled-hp"]).publish(site).version
        # A host's dates need not move on: some give every file one date, or restore an old copy's.
        for page, date in dates.items():
            os.utime(page, (date, date))
        phone.reload()
        phone.wait_for_selector("text=The rules are new")
        assert me.texts("#version") == [f"version {version}"]
        me.press("Forget this fight")
    finally:
        host.shutdown()
        host.server_close()
    phone.context.set_offline(True)
    phone.reload()
    phone.wait_for_selector("text=may be out of date")
    phone.get_by_role("link", name="Rules").click()
    phone.wait_for_selector("text=House rule: pooled hp.")
    me.scan(name="Cy", hp=3, side="Bo's lot")
    me.press("Add", "Fight", "Play it out")
    assert me.asked == "Victory for Bo's lot, at round 1."


WARDS = """
format: 1
house_rule: wards
for: larp
state: {resolve: {shared_by: side}}
conditions: {ward: {stacks: 3}}
changes: [{after: strike, when: actor.resolve > 99, steps: [{give: ward, to: actor}]}]
"""
COTERIE = """
ruleset: larp
house_rules: [wards.yaml]
scene: {first: us}
sides:
  us: [{name: Al, hp: 5, resolve: 4, ward: 2}, {name: Bo, hp: 5}]
  them: [{name: Cy, hp: 5, resolve: 9}, {name: Di, hp: 5}]
"""


@pytest.fixture
def coterie(player, tmp_path):
    (tmp_path / "wards.yaml").write_text(WARDS, encoding="utf-8")
    (tmp_path / "coterie.yaml").write_text(COTERIE, encoding="utf-8")
    return player("coterie.yaml", sheets=True)


def test_a_side_has_one_value_whoever_is_edited_moved_or_left_out(coterie):
    def resolve_of(name):
        coterie.press(name)
        value = coterie.value("resolve")
        coterie.press("Cancel")
        return value

    coterie.press("Bo")
    coterie.fill(resolve=1)
    coterie.press("Save")
    assert [resolve_of(name) for name in ("Al", "Bo", "Cy")] == ["1", "1", "9"]
    coterie.press("Al", "Heal and reset", "Save")
    coterie.page.get_by_label("Side of Al").select_option(label="them")
    coterie.page.get_by_label("Side of Cy").select_option(label="not fighting")
    coterie.press("Fight")
    assert coterie.texts(".fighter > small") == ["Resolve 1", "Resolve 9", "Resolve 9"]


def test_a_condition_shows_its_number_on_the_phone_and_the_card(coterie, tmp_path):
    coterie.press("Fight")
    assert coterie.texts(".fighter strong") == ["Ward 2"]
    assert "<b>Ward 2.</b>" in (tmp_path / "site" / "cards.html").read_text("utf-8")


def test_a_condition_shows_how_long_it_has_left(player):
    rule = """
    format: 1
    house_rule: awe
    for: larp
    conditions:
      awed: {lasts: {time: 3}}
      cowed: {lasts: {turns: 2}, counted_by: giver}
    changes:
      - after: first_exchange
        when: round == 1
        steps: [{give: [awed, cowed], to: defender, by: attacker}]
    """
    me = player("larp/ambush", [tablelaw.Draft("awe.yaml", rule)], sheets=True)
    me.press("Fight", "First round")
    assert me.texts(".fighter div small") == [
        "Awed, 3 rounds left",
        "Cowed, 2 more of Ines's turns",
    ]
    me.press("Next round")
    assert me.texts(".fighter div small") == [
        "Awed, 2 rounds left",
        "Cowed, 1 more of Ines's turns",
    ]


def test_moving_someone_away_and_back_leaves_each_side_its_own(coterie):
    for name, side in (("Di", "not fighting"), ("Cy", "us"), ("Cy", "them")):
        coterie.page.get_by_label(f"Side of {name}").select_option(label=side)
    coterie.press("Fight")
    assert coterie.texts(".fighter > small") == ["Resolve 4", "Resolve 4", "Resolve 9"]


def test_a_move_made_on_a_sheet_leaves_each_side_its_own(coterie):
    coterie.page.get_by_label("Side of Di").select_option(label="not fighting")
    for side in ("us", "them"):
        coterie.press("Cy")
        coterie.page.locator("select[name=side]").select_option(label=side)
        coterie.press("Save")
    coterie.press("Fight")
    assert coterie.texts(".fighter > small") == ["Resolve 4", "Resolve 4", "Resolve 9"]


def test_what_goes_on_into_the_next_fight(player, tmp_path):
    """Ann wins Cy over, curses him, and spends a gold piece and a point of focus."""
    steps = """
    - set: {target.side: actor.side}
    - {give: cursed, to: target, lasts: until_lifted}
    - subtract: {actor.gold: 1, actor.focus: 1}
    """
    state = {"gold": {"shared_by": "side"}, "focus": {"default": 3, "resets": "fight"}}
    conditions = {"cursed": {"adds": {"might": -3}}, "dazed": {"lasts": {"time": 1}}}
    sides = {
        "red": [{"name": "Ann", "gold": 9}],
        "blue": [{"name": "Cy", "gold": 1, "cursed": "no"}, {"name": "Di"}],
    }
    path = write_game(
        tmp_path, steps, turn=ONE_ACTION, sides=sides, state=state, conditions=conditions
    )
    me = player(path, sheets=True)
    me.press("Di")
    me.fill(dazed=True)
    me.press("Save", "Fight", "Take the action")
    assert me.texts(".fighter > small")[0] == "Gold 8, Focus 2"
    me.press("Keep the damage")
    assert me.texts(".person small") == ["Gold 8", "Cursed until lifted", ""]
    me.page.get_by_role("button", name="Fight", exact=True).click()
    assert me.texts(".fighter strong") == ["Cursed"]
    me.press("Step back", "Cy")
    me.fill(cursed_until_lifted=False)
    me.press("Save", "Fight")
    assert me.texts(".fighter strong") == []


def test_a_new_name_is_followed_on_other_sheets(player, tmp_path):
    sides = {"red": [{"name": "Ann", "ward": "Bo"}, {"name": "Bo"}], "blue": [{"name": "Cy"}]}
    sheet = {"ward": {"type": "character"}}
    path = write_game(tmp_path, "[say: '{actor.ward}']", turn=ONE_ACTION, sides=sides, sheet=sheet)
    me = player(path, sheets=True)
    me.press("Bo")
    me.fill(name="Bob")
    me.press("Save", "Fight")
    assert me.texts(".log p") == ["Bob"]


def test_a_side_that_cannot_strike_is_not_made_to_flee(player):
    rule = "format: 1\nhouse_rule: flee\nfor: larp\nstate: {blood: 0}\nactions:\n"
    rule += "  exchange: {costs: {blood: 1}}\n"
    rule += "  flee: {targets: nobody, whole_sides: yes, steps: [leave: actor]}"
    me = player("larp", [tablelaw.Draft("flee.yaml", rule)])
    twins(me)
    me.press("Fight", "1", "First round")
    assert (me.asked, me.texts(".thumbs [aria-pressed]")) == ("Ann's lot acts", ["Flee"])
    me.press("No action", "No action")
    assert me.asked == "A stalemate, at round 1."
