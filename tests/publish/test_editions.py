"""Publishing again: what changed, and phones with tabs of both editions."""

import pytest
from playwright.sync_api import expect

import tablelaw
from publish.player import Player

CAST = """
ruleset: larp
house_rules: [{rules}]
sides:
  cast: [{{name: Ada, hp: {hp}, weapon: sword}}, {{name: Ben, hp: 4, weapon: shotgun}}]
"""
NEW = {"damage_per_potence": 2}


def publish(tmp_path, rules="", hp=5, **values):
    cast = tablelaw.Draft("cast.yaml", CAST.format(rules=rules, hp=hp))
    return tablelaw.Rules(cast, values=values).publish(tmp_path, url="http://example.org/")


def test_what_changed_is_told_before_and_after_with_no_sheet(tmp_path):
    assert "changes.html" not in publish(tmp_path).files
    again = publish(tmp_path, "pooled-hp", hp=6, surprise_seconds=3)
    page = (tmp_path / "changes.html").read_text("utf-8")
    assert "Surprise seconds\n  Was: 2\n  Now: 3" in page
    assert "less than 3 seconds" in page.split("less than 2 seconds")[1]
    assert "New: Pooled hp." in page
    assert "Ada" not in page
    assert "Print again the cards of Ada." in again.remarks
    assert any("https" in remark for remark in again.remarks)
    publish(tmp_path, "pooled-hp", hp=6, surprise_seconds=3)
    assert (tmp_path / "changes.html").read_text("utf-8") == page


def test_a_change_is_told_under_its_power_and_a_move_as_a_move(tmp_path):
    def changes(*powers):
        text = "format: 1\nhouse_rule: kit\nfor: d20\npowers:\n" + "".join(
            f"  {name}: {{before: take_damage, steps: [add: {{damage: {amount}}}]}}\n"
            for name, amount in powers
        )
        tablelaw.Rules("d20", house_rules=[tablelaw.Draft("kit.yaml", text)]).publish(tmp_path)
        return "".join(page.read_text("utf-8") for page in tmp_path.glob("changes.html"))

    changes(("smite", 5), ("jab", 1))
    page = changes(("smite", 6), ("jab", 1))
    assert "Smite\n  Was: Add 5 to damage.\n  Now: Add 6 to damage." in page
    assert "reads as before" not in page
    assert "Gone: Jab. A character" not in changes(("jab", 1), ("smite", 6))


def test_a_gun_that_cannot_be_used_heads_no_card(tmp_path):
    publish(tmp_path)
    assert "Ranged damage" not in (tmp_path / "cards.html").read_text("utf-8")


def test_matchups_take_a_cast_list():
    cast = tablelaw.Draft("cast.yaml", CAST.format(rules="", hp=5))
    assert tablelaw.Encounter(cast, is_a_cast=True).matchups().ranking[0].name == "Ada"


@pytest.fixture
def me(player):
    me = player("larp")
    me.scan(name="Ada", hp=5, weapon="sword", celerity=1, side="us")
    me.press("Add")
    me.scan(name="Ben", hp=4, weapon="knife", side="them")
    me.press("Add")
    return me


def new_tab(me):
    return Player(me.page.context.new_page(), me.address)


def test_an_old_tab_undoes_no_fight_under_new_rules(me, published):
    published("larp", values=NEW)
    fresh = new_tab(me)
    expect(fresh.page.locator(".news")).to_contain_text("Was: 1")
    fresh.press("Got it", "Fight", "First round")
    expect(me.page.locator("#freshness")).to_contain_text("old rules")
    expect(me.page.locator("h1")).to_have_text("A fight is under way")
    fresh.page.reload()
    expect(fresh.page.locator(".log")).to_contain_text("Ada strikes for 3.")


@pytest.mark.parametrize(
    ("taps", "kept"),
    [
        ([], ""),
        (["First round"], "Damage taken 3"),
        (["First round", "Next round"], "Damage taken 6"),
    ],
    ids=["at the start", "midway", "at the verdict"],
)
def test_new_rules_at_any_stage_lose_no_damage(me, published, taps, kept):
    me.press("Fight", *taps)
    published("larp", values=NEW)
    me.page.reload()
    me.press("Keep the damage")
    assert me.texts(".person small")[1].removeprefix("Out, ") == kept


def test_a_form_that_was_left_open_erases_no_damage(me):
    other = new_tab(me)
    other.scan(name="Ben", hp=4, weapon="knife", side="them")
    me.press("Fight", "Play it out", "Keep the damage")
    other.press("Save")
    assert other.texts(".person small")[1] == "Out, Damage taken 6"
    other.press("Fight")
    expect(other.page.get_by_role("alert").last).to_contain_text("Everyone on them is out")


@pytest.mark.pauses
def test_a_double_tap_is_one_step(me):
    me.press("Fight", "First round")
    me.page.get_by_role("button", name="Next round").dblclick()
    expect(me.page.locator(".thumbs h1")).to_contain_text("Victory for us")


def test_the_facts_of_a_scene_start_afresh(me):
    me.fill(seconds_to_react=1)
    me.press("Fight", "Play it out", "Keep the damage")
    assert me.page.locator("[name=seconds_to_react]").input_value() == ""


def test_scanning_again_keeps_the_range_that_was_set(me):
    me.press("Ben")
    me.fill(range="long")
    me.press("Save")
    me.scan(name="Ben", hp=7, weapon="knife", side="them")
    me.press("Save")
    assert me.texts(".picked")[1] == "Weapon knife, Range long"


def test_healing_gives_full_health_and_the_blood_that_they_began_with(player):
    me = player("larp", ["paid-first-strike"])
    me.scan(name="Ben", hp=4, damage_taken=2, side="them")
    me.press("Add", "Type a sheet")
    me.fill(name="Ada", hp=9, celerity=1, blood=3, side="1")
    me.press("Add", "Fight", "Play it out", "Keep the damage")
    for name, field, value in (("Ada", "blood", "3"), ("Ben", "damage_taken", "0")):
        me.press(name, "Heal and reset")
        assert me.page.locator(f"[name={field}]").input_value() == value
        me.press("Save")


def test_after_a_typed_sheet_a_card_asks_for_its_side(player):
    me = player("larp")
    me.press("Type a sheet")
    me.fill(name="Rook", hp=5)
    me.page.reload()
    me.press("Add")
    me.scan(name="Ally", hp=4, side="us")
    me.press("Add")
    expect(me.page.locator("form")).to_contain_text("Say which side")
    me.fill(side="0")
    me.press("Add")
    me.scan(name="Foe", hp=4, side="them")
    me.press("Add")
    sides = me.page.locator(".person select").evaluate_all("all => all.map((it) => it.value)")
    assert sides == ["0", "0", "1"]


def test_powers_and_conditions_show_on_cards_and_in_the_referee(player):
    me = player("scion/giant")
    cards = me.address.replace("index.html", "cards.html")
    me.scan(name="Bo", legend=2, knacks="*", **{"knacks.body_armor": "yes"}, side="us")
    me.press("Add")
    me.scan(name="Cy", side="them")
    me.press("Add", "Fight")
    expect(me.page.locator(".fighter").first).to_contain_text("Body Armor")
    me.page.goto(cards)
    expect(me.page.locator("article").first).to_contain_text("You are never knocked down")
