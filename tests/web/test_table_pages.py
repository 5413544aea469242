"""The table's pages, through Flask's test client."""

import html
import re
from dataclasses import replace

import pytest

from session.fights import begin, blow, duel, logged, scores
from tablelaw import Chances, Draft, Encounter, Session
from tablelaw.shipped_files import RULESETS
from tablelaw.web.forms import values_in
from tablelaw.web.table import Forecast
from tablelaw.web.wheel import wheel_of

MARKUP = '<script>alert(1)</script> *&"'


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


@pytest.fixture
def post(client, workspace):
    """Posts to the fight called duel, as a page that is up to date would."""

    def posted(route, form):
        form = {"revision": workspace.fights.open("duel").revision, **form}
        return client.post(f"/fights/duel/{route}", data=form, follow_redirects=True)

    return posted


def start(client, encounter, **form):
    form = {"name": "duel", "dice": "page", **form}
    return client.post(f"/start?encounter={encounter}", data=form, follow_redirects=True)


@pytest.mark.parametrize(
    "encounter, house_rules",
    [
        ("scion/skirmish", ["counterattack", "fixed-turn-order"]),
        ("larp/ambush", ["pooled-hp"]),
        ("d20/horde", ["cleave"]),
    ],
)
def test_every_page_is_drawn_for_every_ruleset(client, post, encounter, house_rules):
    assert "Round 1" in words(start(client, encounter, house_rule=house_rules))
    for route in ("join", "correct", "log", "log.md", "players", "screens", "survivors"):
        assert client.get(f"/fights/duel/{route}").status_code == 200
    assert "Export the log" in words(post("answer", {"leave": "fight"}))
    assert "The fight is over" in words(post("answer", {}))
    assert "Round 1" in words(post("undo", {}))


def test_someone_who_can_take_no_action_is_offered_only_a_pass(client, post, workspace):
    rule = "format: 1\nhouse_rule: calm\nfor: d20\nconditions: {calmed: {forbids: attack}}"
    encounter = Encounter("d20/duel", house_rules=[Draft("calm.yaml", rule)])
    fight = Session(encounter, rolls_dice=False, title="duel")
    fight.roll(20)
    fight.roll(1)
    fight.give("Knight", "calmed")
    workspace.fights.add(fight)
    page = words(client.get("/fights/duel", follow_redirects=True))
    assert "There is no action that they can take." in page
    assert "Take the action" not in page
    assert "Take the action" in words(post("answer", {"pass": "yes"}))


def test_the_form_gives_the_action_its_target_and_options(client, post, workspace):
    workspace.fights.add(duel())
    plan = {"action": "attack", "target:attack": "Brute", "option:attack:pulled": ["no", "yes"]}
    assert "damage type bashing" in words(client.get("/fights/duel/odds", query_string=plan))
    post("answer", plan)
    post("answer", {"answer": "parry"})
    post("answer", {"score": "9"})
    assert "Brute takes 5 bashing" in words(post("answer", {"score": "9"}))


@pytest.mark.parametrize(
    "form, message",
    [
        ({}, "Type what the dice showed"),
        ({"faces": "1", "score": "1"}, "not both"),
        ({"score": "many"}, "must be a whole number"),
    ],
)
def test_a_refused_roll_keeps_what_was_typed_and_changes_nothing(
    post, folder, form, message, workspace
):
    workspace.fights.add(blow(duel()))
    before = folder.path("fights/duel.json").read_bytes()
    response = post("answer", {"dice": "typed", **form})
    assert (response.status_code, message in words(response)) == (422, True)
    assert all(f'value="{text}"' in response.text for text in form.values())
    assert folder.path("fights/duel.json").read_bytes() == before


def test_an_out_of_date_roll_is_not_put_into_the_next_question(post, workspace):
    workspace.fights.add(blow(duel(), 9))
    response = post("answer", {"revision": 4, "score": "9"})
    assert (response.status_code, "for damage" in words(response)) == (409, True)
    assert 'value="9"' not in response.text


def test_a_correction_holds_only_what_was_changed(post, workspace):
    workspace.fights.add(duel())
    form = {"field:lethal": "0", "field:prone": ["no", "yes"], "field:weapon": "xiphos"}
    assert "The GM sets Ava's prone to yes." in words(post("correct?character=Ava", form))
    assert workspace.fights.open("duel").state["Ava"]["prone"]
    assert "No value was changed" in words(post("correct?character=Ava", form))


def test_a_fault_in_what_the_screen_shows_still_leaves_undo(client, post, folder):
    larp = (RULESETS / "larp/ruleset.yaml").read_text("utf-8")
    folder.write("rulesets/odd.yaml", larp.replace("full: full_hp", "full: round(9 / hp)"))
    sides = "sides: {a: [{name: Al, hp: 4, celerity: 1}], b: [{name: Bo, hp: 4}]}"
    folder.write("encounters/odd.yaml", f"ruleset: odd\n{sides}")
    start(client, "odd")
    assert "odd.yaml, line" in words(post("correct?character=Al", {"field:hp": "0"}))
    assert "4 of 2" in words(post("undo", {}))


@pytest.mark.parametrize(
    "form, message",
    [
        ({"name": "x" * 201}, "a title of up to 200"),
        ({"house_rule": ["knockback-scaled", "knockback-by-type"]}, "are alternatives"),
    ],
)
def test_a_fight_that_cannot_start_says_why(client, folder, form, message):
    assert message in words(start(client, "scion/duel", **form))
    assert not list(folder.root.iterdir())


def test_a_house_rule_of_the_encounter_can_be_unticked(client, folder, workspace):
    written = (RULESETS / "scion/encounters/duel.yaml").read_text("utf-8")
    extra = "house_rules: [counterattack]\nsettings: {counter_cost: 1}\n"
    folder.write("encounters/mine.yaml", written + extra)
    offered = client.get("/start?encounter=mine").text
    assert re.findall(r'name="house_rule" value="([^"]*)"[^>]*checked', offered) == [
        "counterattack"
    ]
    start(client, "mine")
    assert workspace.fights.open("duel").rules == ("scion",)


def test_a_damaged_or_missing_save_gets_a_page_that_says_so(client, folder):
    folder.write("fights/torn.json", '{"format": 1, "revi')
    assert "torn" in words(client.get("/"))
    assert "is cut short" in words(client.get("/fights/torn"))
    assert client.get("/fights/other").status_code == 404


def test_users_text_is_never_markup(client, post, folder):
    sides = f"sides: {{'{MARKUP}': [{{name: '{MARKUP}', hp: 4}}], b: [{{name: Bo, hp: 4}}]}}"
    facts = f"summary: '{MARKUP}'\nscene: {{seconds_to_react: 0}}"
    folder.write("encounters/odd.yaml", f"ruleset: larp\n{facts}\n{sides}")
    pages = [start(client, "odd"), post("answer", {"leave": "turn"})]
    pages.append(post("join", {"name": MARKUP, "side": "b"}))
    routes = ["/", "/start?encounter=odd", "/workshop", "/workshop/edit?file=encounters/odd.yaml"]
    pages += map(client.get, [*routes, "/fights/duel/log", "/fights/duel/correct"])
    pages += (client.get(f"/fights/duel/{it}") for it in ("players", "screens", "survivors"))
    for page in pages:
        assert "&lt;script&gt;" in page.text
        assert "<script>" not in page.text
    assert r"\<script\>alert(1)\</script\> \*\&" in client.get("/fights/duel/log.md").text


def test_the_markdown_log_has_each_action_with_its_rolls(client, workspace):
    workspace.fights.add(blow(duel(), 9, 9, 5))
    log = client.get("/fights/duel/log.md").text
    assert "## Tick 0\n\n**Ava: attack on Brute**\n\n- Ava hits Brute" in log
    assert "*Rolls: Ava's attack 9; Ava's damage 9; Brute's knockdown 5.*" in log


def test_a_time_keeps_its_wedge_and_a_crowd_is_counted():
    fight = scores(
        begin("ruleset: scion\nsides: {a: [{name: Al, count: 8}], b: [name: Bo]}"), *[0] * 9
    )
    board = replace(fight.board, order=[replace(it, due=5) for it in fight.board.order])
    early, late = (wheel_of(replace(board, time=now)) for now in (0, 5))
    assert early.wedges[5] == late.wedges[0]
    assert (len(late.wedges[0].tokens), late.wedges[0].more[0]) == (3, 6)


def test_a_refusal_is_told_without_its_line_of_the_file(client, post, folder, workspace):
    actions = "actions: {pray: {targets: nobody, steps: [refuse: '{actor} has no god.']}}"
    folder.write("house-rules/pray.yaml", f"format: 1\nhouse_rule: pray\nfor: scion\n{actions}")
    workspace.fights.add(duel("pray", workspace=workspace))
    assert words(client.get("/fights/duel/odds?action=pray")) == "Ava has no god."
    refused = words(post("answer", {"action": "pray"}))
    assert ("Ava has no god." in refused, "pray.yaml" in refused) == (True, False)


def test_a_broken_file_leads_to_the_workshop(client, folder):
    folder.write("encounters/torn.yaml", "ruleset: [scion")
    folder.write("house-rules/ripped.yaml", "house_rule: [ripped")
    page = client.get("/start?encounter=torn")
    assert 'href="/workshop/edit?file=encounters/torn.yaml"' in page.text
    assert str(folder.root) not in words(page)
    page = client.get("/start?encounter=scion/duel")
    assert 'href="/workshop/edit?file=house-rules/ripped.yaml"' in page.text


def test_no_order_of_play_is_shown_unless_the_clock_declares_one(client, folder):
    d20 = (RULESETS / "d20/ruleset.yaml").read_text("utf-8")
    folder.write("rulesets/odd.yaml", d20.replace(", order: initiative", ""))
    folder.write("encounters/odd.yaml", "ruleset: odd\nsides: {a: [name: Al], b: [name: Bo]}")
    page = words(start(client, "odd"))
    assert ("Round 1" in page, "Order of play" in page) == (True, False)


def test_tags_spell_out_words_but_leave_names_alone(client, folder):
    fields = "state: {weapon: {deferred: last}, rival: {type: character}}"
    folder.write("house-rules/tags.yaml", f"format: 1\nhouse_rule: tags\nfor: scion\n{fields}")
    sides = "sides: {a: [{name: Al, rival: B_9, weapon: unarmed_heavy}], b: [name: B_9]}"
    folder.write("encounters/odd.yaml", f"ruleset: scion\n{sides}")
    assert "weapon: unarmed heavy" in words(page := start(client, "odd", house_rule="tags"))
    assert "rival: B_9" in words(page)
    assert "B 9" not in words(client.get("/fights/duel/correct?character=Al"))


@pytest.mark.parametrize("picked, speed", [("(their own)", 9), ("labrys", 6)])
def test_a_latecomers_columns_count_only_for_an_entry_of_their_own(post, picked, speed, workspace):
    workspace.fights.add(duel())
    post("join", {"name": "Cato", "side": "foes", "field:weapon": picked, "field:weapon.speed": 9})
    (weapon,) = (it for it in workspace.fights.open("duel").fields("Cato") if it.columns)
    assert (weapon.value, values_in([weapon])["weapon.speed"]) == (picked, str(speed))


def test_a_slim_chance_still_gets_a_bar():
    forecast = Forecast("damage", Chances([(0, 0.999), (1, 0.001)], 0.001))
    assert forecast.bars == [(0, 0, 0.999), (1, 1, 0.001)]


def test_targets_show_their_health_and_a_second_comes_from_the_same_list(client, workspace):
    workspace.fights.add(duel())
    page = words(client.get("/fights/duel"))
    assert "Target Brute (7 of 7) Second target the same target Brute (7 of 7) By default" in page


def test_rules_that_balk_in_mid_action_point_to_undo(post, folder, workspace):
    change = "changes: [{after: attack_roll, steps: [refuse: Not today.]}]"
    folder.write("house-rules/balk.yaml", f"format: 1\nhouse_rule: balk\nfor: scion\n{change}")
    workspace.fights.add(blow(duel("balk", workspace=workspace)))
    assert "Not today. If no answer gets past this, undo" in words(post("answer", {"score": "3"}))
    assert "If no answer" not in words(post("answer", {"score": "many"}))


def test_ranges_are_trimmed_alike_however_seldom_a_blow_lands():
    def reach(lands):
        tail = [(damage, lands / 2**damage) for damage in range(1, 36)]
        return Forecast("damage", Chances([(0, 1 - lands), *tail], None)).bars[-1].high

    assert reach(0.001) == reach(0.6) == 8


def test_every_warning_of_the_command_line_is_on_the_start_page(client, folder, workspace):
    folder.write("encounters/band.csv", "Name,Hit Points,Shoe size\nOgre,59,14\n")
    folder.write("encounters/raid.yaml", "ruleset: d20\nsides: {a: band.csv, b: [name: Al]}")
    warnings, page = (
        workspace.encounter("raid").warnings,
        words(client.get("/start?encounter=raid")),
    )
    assert "Shoe size" in page
    assert all(it.message in page for it in warnings)


def test_the_start_page_sets_the_scene(client, workspace):
    form = {"listed": ["Ines", "Joss"], "present": "Ines", "field:first": "vampires"}
    assert "Vampires to act" in words(start(client, "larp/ambush", **form))
    assert workspace.fights.open("duel").sides["hunters"] == ("Ines", "Kell")


def test_the_start_page_gives_tactics_and_the_table_draws_the_ground(client, workspace):
    assert 'name="tactic:Ava"' in client.get("/start?encounter=scion/bridge").text
    form = {"house_rule": "distance", "tactic:Ava": ["", "aim_first"]}
    assert words(start(client, "scion/bridge", **form)).count("the edge") == 2
    assert workspace.fights.open("duel").played.record.encounter.tactics["Ava"] == ["aim_first"]


def test_a_link_can_tick_a_house_rule_on_the_start_page(client):
    page = client.get("/start?encounter=scion/duel&house_rule=no-hardness").text
    assert re.findall(r'name="house_rule" value="([^"]*)"[^>]*checked', page) == ["no-hardness"]


def test_the_home_page_has_start_first_and_each_save_with_its_state(client, folder, post):
    start(client, "larp/ambush")
    post("answer", {"leave": "fight"})
    start(client, "scion/duel", name="Act 3: the bridge", dice="typed")
    folder.write("fights/torn.json", "{")
    shown = (
        "Start a fight .* Act 3: the bridge scion/duel · Start .* open .* "
        "duel larp/ambush · Victory .* finished .* torn It is cut short"
    )
    assert re.search(shown, words(client.get("/")))


@pytest.mark.parametrize(
    "route, form",
    [
        ("correct?character=Ava", {"was:lethal": "1", "field:lethal": "1", "field:cover": "37"}),
        ("join", {"name": "Cato", "side": "foes", "field:cover": "37"}),
    ],
)
def test_a_form_from_a_tab_that_is_behind_comes_back_filled_in(post, workspace, route, form):
    workspace.fights.add(duel())
    response = post(route, {"revision": 1, **form})
    assert (response.status_code, "nothing was changed" in words(response)) == (409, True)
    assert 'name="field:cover" value="37"' in response.text
    assert 'name="field:lethal" value="0"' in response.text, "What was not edited is as it now is."


def test_a_tab_that_is_behind_gets_no_odds(client, workspace):
    workspace.fights.add(duel())
    assert "moved on" in words(client.get("/fights/duel/odds?action=attack&revision=1"))
    assert "moved on" in words(client.get("/fights/duel/odds?action=attack&revision=2&fight=other"))


def test_a_sheet_that_is_picked_counts_with_all_that_it_started_with(post, workspace):
    sides = "{a: [{name: Al, melee: 4, lethal: 2}], b: [name: Bo]}"
    workspace.fights.add(scores(begin(f"ruleset: scion\nsides: {sides}"), 1, 0))
    blank = {"was:melee": "0", "field:melee": "0", "was:wits": "2", "field:wits": "5"}
    post("join", {"name": "Cy", "side": "a", "like": "Al", **blank})
    values = values_in(workspace.fights.open("duel").fields("Cy"))
    assert (values["melee"], values["wits"], values["lethal"]) == ("4", "5", "2")


def test_an_amendment_is_shown_before_it_is_made(client, post, workspace):
    workspace.fights.add(fight := blow(duel(), 9, 7, 5))
    route = f"amend?answer={logged(fight, 'damage')}"
    assert route in client.get("/fights/duel").text
    assert 'name="score" value="7"' in client.get(f"/fights/duel/{route}").text
    assert "Brute's lethal: 3 → 4" in words(post(route, {"score": "8"}))
    assert workspace.fights.open("duel").state["Brute"]["lethal"] == 3
    assert "Amended Ava's damage roll of 7" in words(post(route, {"score": "8", "commit": "yes"}))
    assert workspace.fights.open("duel").state["Brute"]["lethal"] == 4


def test_hidden_numbers_are_not_in_the_players_page_at_all(client, post, workspace):
    sides = "{party: [name: Al], foes: [{name: Ogre, hp: 5917, armor_class: -4242}]}"
    fight = scores(begin(f"ruleset: d20\nsides: {sides}"), 20, 1)
    fight.act()
    workspace.fights.add(scores(fight, 10, 6))
    page = client.get("/fights/duel/players").text
    assert ("Al hits Ogre." in page, re.findall("591|4242|99\\.9", page)) == (True, [])
    post("screens", {"players": "party", "shows_foes_numbers": "yes"})
    assert "5911 of 5917" in words(client.get("/fights/duel/players/now"))


def test_the_survivors_are_saved_in_the_folder(post, workspace):
    workspace.fights.add(blow(duel(), 9, 12, 5))
    assert "from: ../rosters/after-duel.yaml" in words(post("survivors", {"character": "Ava"}))
    assert (workspace.folder / "rosters/after-duel.yaml").read_text().startswith("- name: Ava\n")


def test_sampled_odds_are_marked(client, workspace, monkeypatch):
    workspace.fights.add(fight := duel())
    address = f"/fights/duel/odds?revision={fight.revision}&fight={fight.fight_id}&action=attack"
    assert "≈" not in client.get(address).text
    monkeypatch.setattr("tablelaw.limits.ODDS_WORK", 1)
    assert re.search(r"hit ≈\d", words(client.get(address)))
