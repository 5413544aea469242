"""Every address in the manual, with just the fields that the release's pages sent."""

import json

import pytest

from released.v1.driving import HERE
from released.v1.matching import assert_holds, assert_in_order

RULE = (HERE / "campaign" / "house-rules" / "stunning-blows.yaml").read_text("utf-8")


def knight_to_act(server, name):
    table = server.start(name, "d20/duel", "typed")
    table.answer("typed", score="15")
    table.answer("typed", faces="2", score="")
    return table


def test_the_first_pages_offer_shipped_files_and_the_folders_own(server):
    assert all(name in server.get("/").words for name in ("scion/duel", "larp/ambush", "raid"))
    start = server.get("/start", {"encounter": "scion/duel"})
    assert all(name in start.text for name in ("knockback-diceless", "stunning-blows"))


def test_a_fight_with_typed_dice(server):
    table = server.start("typed", "scion/duel", "typed", ["knockback-diceless", "no-hardness"])
    table.answer("typed", faces="", score="0")
    table.answer("typed", faces="10 8 3 1", score="")
    table.answer("typed", action="attack", **{"target:attack": "Ava", "option:attack:pulled": "no"})
    table.answer("typed", answer="best")
    table.answer("typed", score="8")
    table.answer("typed", score="7")
    assert_holds(table.values("Ava"), {"bashing": "3", "melee": "3"})
    for text in (table.log(), table.get("/log").words):
        assert_in_order(text, ["Brute hits Ava", "Ava takes 3 bashing", "7 yd"])
    assert "format" in json.loads((server.folder / "fights" / "typed.json").read_text("utf-8"))


def test_house_rules_that_are_not_ticked_are_left_out(server):
    table = server.start("ticked", "raid", "page", ["stunning-blows"])
    assert "stunning-blows" in table.log()
    assert "knockback-scaled" not in table.log()


def test_an_option_is_a_hidden_no_and_then_a_tick(server):
    table = knight_to_act(server, "option")
    table.answer("typed", action="attack", **{"option:attack:advantage": ["no", "yes"]})
    table.answer("typed", faces="3 12")
    table.answer("typed", faces="8")
    assert table.values("Orc")["damage_taken"] == "11"


def test_odds_follow_the_plan(server):
    table = knight_to_act(server, "odds")
    plan = {"revision": table.get().fields["revision"], "action": "attack", "target:attack": "Orc"}
    assert "55" in table.get("/odds", plan).words
    with_advantage = table.get("/odds", {**plan, "option:attack:advantage": "yes"}).words
    assert "79.7" in with_advantage or "79.8" in with_advantage or "80" in with_advantage


def test_a_roll_a_turn_and_the_whole_fight_can_be_left_to_the_rules(server):
    table = server.start("left", "d20/duel", "typed")
    table.answer("typed", leave="question")
    assert "Knight has initiative" in table.log()
    assert "Orc has initiative" not in table.log()
    table.answer("typed", score="1")  # The knight goes first, and no one blow of his can win.
    table.answer("typed", leave="turn")
    assert "Victory for" not in table.log()
    table.answer("typed", leave="fight")
    assert "Victory for" in table.log()


def test_undo_and_redo(server):
    table = knight_to_act(server, "undone")
    table.post("/undo")
    assert "Orc has initiative 2" not in table.log()
    table.post("/redo")
    assert "Orc has initiative 2" in table.log()


def test_corrections_to_a_character_and_to_the_fight(server):
    table = knight_to_act(server, "corrected")
    table.correct("Orc", damage_taken="4", armor_class="11")
    table.post("/correct", {"field:critical_from": "19"})
    assert_holds(table.values("Orc"), {"damage_taken": "4", "armor_class": "11", "hp": "22"})
    assert_holds(table.values(""), {"critical_from": "19", "round": "1"})


def test_latecomers_with_a_count_and_a_weapon_of_their_own(server):
    table = server.start("joined", "raid", "page", ["stunning-blows"])
    assert table.get("/join", {"like": "Eskil"}).fields["field:melee"] == "4"
    own = {"weapon": "(their own)", "weapon.damage": "3", "weapon.speed": "2"}
    table.join("Thrall", "raiders", {"count": "2", "wits": "4", **own})
    assert [table.values(f"Thrall {number}")["wits"] for number in (3, 4, 5)] == ["2", "4", "4"]
    copied = table.get("/join", {"like": "Thrall 5"}).fields
    assert_holds(copied, {"field:weapon.damage": "3", "field:weapon.speed": "2"})


def test_rules_with_no_act_step_wait_before_each_turn(server):
    table = server.start("waiting", "rope", "page")
    assert "drags" not in table.log()
    table.answer("page")
    assert table.log().count("drags") == 2


def test_a_value_that_cannot_be_changes_nothing(server):
    table = server.start("refused", "d20/duel", "typed")
    assert table.send("/answer", {"dice": "typed", "faces": "21"}).status == 422
    assert "has initiative" not in table.log()


def test_an_answer_for_another_revision_is_not_applied(server):
    table = server.start("stale", "d20/duel", "typed")
    form = {"revision": table.get().fields["revision"], "dice": "typed", "score": "9"}
    table.post("/answer", form)
    assert table.send("/answer", form).status == 409
    assert "Orc has initiative" not in table.log()


def test_a_fight_that_does_not_exist(server):
    assert server.request("/fights/never-started").status == 404


@pytest.mark.parametrize(("host", "status"), [("localhost", 200), ("elsewhere.invalid", 403)])
def test_only_this_machines_names_are_answered(server, host, status):
    assert server.request("/", headers={"Host": f"{host}:{server.port}"}).status == status


def test_a_post_from_another_site_is_refused(server):
    table = knight_to_act(server, "guarded")
    assert table.send("/undo", headers={"Origin": "http://elsewhere.invalid"}).status == 403
    assert "Orc has initiative 2" in table.log()


def test_the_workshop_lists_and_opens_files(server):
    assert all(name in server.get("/workshop").words for name in ("cleave", "lucky-break", "raid"))
    own = server.get("/workshop/edit", {"file": "house-rules/stunning-blows.yaml"})
    assert "stunning_damage" in own.text
    shipped = server.get("/workshop/edit", {"shipped": "d20/house-rules/cleave.yaml"})
    assert "cleave" in shipped.text


@pytest.mark.parametrize("kind", ["house_rule", "encounter"])
def test_the_workshop_starts_a_file(server, kind):
    assert "d20" in server.get("/workshop/new", {"kind": kind, "ruleset": "d20"}).text


def test_the_workshop_checks_a_draft(server):
    draft = {"file": "house-rules/stunning-blows.yaml", "text": RULE, "seen": ""}
    sound = server.request("/workshop/check", draft)
    assert sound.status == 200
    assert "Three damage stuns" in sound.words
    misspelt = RULE.replace("after: roll_damage", "after: rol_damage")
    assert "rol_damage" in server.request("/workshop/check", {**draft, "text": misspelt}).words


def test_the_workshop_compares_a_draft(server):
    draft = {"file": "house-rules/stunning-blows.yaml", "text": RULE, "seen": ""}
    form = {**draft, "baseline": "scion/duel", "fights": "2000"}
    reply = server.request("/workshop/compare", form)
    assert reply.status == 200
    assert all(word in reply.words for word in ("stunning-blows", "heroes", "foes"))


def test_the_workshop_saves_only_over_what_it_has_seen(server):
    path = server.folder / "house-rules" / "dazing-blows.yaml"
    first = RULE.replace("stunning-blows", "dazing-blows")
    second = first.replace("reels", "sways")

    def save(text, seen):
        form = {"file": "house-rules/dazing-blows.yaml", "text": text, "seen": seen}
        reply = server.request("/workshop/save", form)
        return reply.status, json.loads(reply.text)

    status, saved = save(first, "")
    assert (status, path.read_text("utf-8")) == (200, first)
    assert saved["notice"]
    assert (save(second, "")[0], path.read_text("utf-8")) == (409, first)
    assert (save(second, saved["seen"])[0], path.read_text("utf-8")) == (200, second)
