"""The table's pages, through Flask's test client."""

import html
import re

import pytest

from session.sittings import begin, blow, duel, play, score, state
from tablelaw.odds.exact import Chances
from tablelaw.session.entries import Acted, Chose
from tablelaw.session.saves import Saves
from tablelaw.shipped_files import RULESETS
from tablelaw.web.plans import Forecast
from tablelaw.web.wheel import wheel_of

MARKUP = '<script>alert(1)</script> *&"'


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


@pytest.fixture
def post(client, folder):
    """Posts to the fight called duel, as a page that is up to date would."""
    saves = Saves(folder)

    def posted(route, form):
        form = {"revision": saves.open("duel").record.revision, **form}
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
    for route in ("join", "correct", "log", "log.md"):
        assert client.get(f"/fights/duel/{route}").status_code == 200
    assert "Export the log" in words(post("answer", {"leave": "fight"}))
    assert "The fight is over" in words(post("answer", {}))
    assert "Round 1" in words(post("undo", {}))


def test_the_form_gives_the_action_its_target_and_options(client, post, folder):
    Saves(folder).add("duel", duel())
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
def test_a_refused_roll_keeps_what_was_typed_and_changes_nothing(post, folder, form, message):
    Saves(folder).add("duel", play(duel(), *blow("Ava", 9, 9)[:2]))
    before = folder.path("fights/duel.json").read_bytes()
    response = post("answer", {"dice": "typed", **form})
    assert (response.status_code, message in words(response)) == (422, True)
    assert all(f'value="{text}"' in response.text for text in form.values())
    assert folder.path("fights/duel.json").read_bytes() == before


def test_an_out_of_date_roll_is_not_put_into_the_next_question(post, folder):
    Saves(folder).add("duel", play(duel(), *blow("Ava", 9, 9)[:3]))
    response = post("answer", {"revision": 4, "score": "9"})
    assert (response.status_code, "for damage" in words(response)) == (409, True)
    assert 'value="9"' not in response.text


def test_a_correction_holds_only_what_was_changed(post, folder):
    Saves(folder).add("duel", duel())
    form = {"field:lethal": "0", "field:prone": ["no", "yes"], "field:weapon": "xiphos"}
    assert "The GM sets Ava's prone to yes." in words(post("correct?character=Ava", form))
    assert state(Saves(folder).open("duel"))["Ava"]["prone"]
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
        ({"name": "../duel"}, "Name the fight with"),
        ({"house_rule": ["knockback-scaled", "knockback-by-type"]}, "are alternatives"),
    ],
)
def test_a_fight_that_cannot_start_says_why(client, folder, form, message):
    assert message in words(start(client, "scion/duel", **form))
    assert not list(folder.root.iterdir())


def test_a_house_rule_of_the_encounter_can_be_unticked(client, folder):
    written = (RULESETS / "scion/encounters/duel.yaml").read_text("utf-8")
    extra = "house_rules: [counterattack]\nsettings: {counter_cost: 1}\n"
    folder.write("encounters/mine.yaml", written + extra)
    offered = client.get("/start?encounter=mine").text
    assert re.findall(r'name="house_rule" value="([^"]*)"[^>]*checked', offered) == [
        "counterattack"
    ]
    start(client, "mine")
    assert Saves(folder).open("duel").record.opening.house_rules == ()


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
    for page in pages:
        assert "&lt;script&gt;" in page.text
        assert "<script>" not in page.text
    assert r"\<script\>alert(1)\</script\> \*\&" in client.get("/fights/duel/log.md").text


def test_the_markdown_log_has_each_action_with_its_rolls(client, folder):
    Saves(folder).add("duel", play(duel(), *blow("Ava", 9, 9), score("knockdown", 5)))
    log = client.get("/fights/duel/log.md").text
    assert log.startswith("# duel\n\nRules: scion.\n\n## Start\n")
    assert "## Tick 0\n\n**Ava: attack on Brute**\n\n- Ava hits Brute" in log
    assert "*Rolls: Ava's attack 9; Ava's damage 9; Brute's knockdown 5.*" in log


def test_a_time_keeps_its_wedge_and_a_crowd_is_counted():
    early, late = (wheel_of(now, dict.fromkeys(range(9), 5)) for now in (0, 5))
    assert early.wedges[5] == late.wedges[0]
    assert (len(late.wedges[0].tokens), late.wedges[0].more[0]) == (3, 6)


def test_a_refusal_is_told_without_its_line_of_the_file(client, post, folder):
    actions = "actions: {pray: {targets: nobody, steps: [refuse: '{actor} has no god.']}}"
    folder.write("house-rules/pray.yaml", f"format: 1\nhouse_rule: pray\nfor: scion\n{actions}")
    rolls = score("join_battle", 4), score("join_battle", 2)
    Saves(folder).add("duel", play(begin("scion/duel", "pray", finder=folder.finder), *rolls))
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
    sides = "sides: {a: [{name: Al, rival: B_9}], b: [name: B_9]}"
    folder.write("encounters/odd.yaml", f"ruleset: scion\n{sides}")
    assert "weapon: unarmed light" in words(page := start(client, "odd", house_rule="tags"))
    assert "rival: B_9" in words(page)
    assert "B 9" not in words(client.get("/fights/duel/correct?character=Al"))


@pytest.mark.parametrize("picked, speed", [("(their own)", 9), ("labrys", 6)])
def test_a_latecomers_columns_count_only_for_an_entry_of_their_own(post, folder, picked, speed):
    Saves(folder).add("duel", duel())
    post("join", {"name": "Cato", "side": "foes", "field:weapon": picked, "field:weapon.speed": 9})
    sitting = play(Saves(folder).open("duel"), score("join_battle", 0))
    assert sitting.odds(Acted("Cato", "attack")).results["speed"].mean == speed


def test_a_slim_chance_still_gets_a_bar():
    forecast = Forecast("damage", Chances([(0, 0.999), (1, 0.001)], 0.001))
    assert forecast.bars == [(0, 0, 0.999), (1, 1, 0.001)]


def test_nobody_is_not_offered_for_an_option_that_needs_somebody(client, folder):
    Saves(folder).add("duel", duel())
    page = words(client.get("/fights/duel"))
    assert "Second target by the rules Ava Brute By default the same one again." in page


def test_rules_that_balk_in_mid_action_point_to_undo(post, folder):
    change = "changes: [{after: attack_roll, steps: [refuse: Not today.]}]"
    folder.write("house-rules/balk.yaml", f"format: 1\nhouse_rule: balk\nfor: scion\n{change}")
    entries = score("join_battle", 4), score("join_battle", 2), Acted("Ava"), Chose("defense")
    Saves(folder).add("duel", play(begin("scion/duel", "balk", finder=folder.finder), *entries))
    assert "Not today. If no answer gets past this, undo" in words(post("answer", {"score": "3"}))
    assert "If no answer" not in words(post("answer", {"score": "many"}))
