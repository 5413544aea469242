"""What a session shows: its log, its export, its board, the players' view and the survivors."""

import re
from dataclasses import replace
from datetime import date

import yaml

import tablelaw
from session.fights import begin, blow, duel, scores
from tablelaw.session.board import distinct_initials


def test_the_export_is_a_record_that_a_player_can_follow():
    fight = duel()
    fight.act("double_attack", "Brute", {"pulled": True, "second_target": "Brute"})
    fight.choose("dodge")
    fight.join("Cato", "foes")
    scores(fight, 0, 0).choose()
    fight.correct("Ava", {"lethal": 2})
    text = fight.to_markdown()
    assert text.startswith(f"# duel\n\nRules: scion.\n\nBegun on {date.today()}.")
    assert "- **heroes:** Ava\n- **foes:** Brute\n" in text
    assert "**Ava: double attack on Brute (pulled, second target Brute)**" in text
    assert "*Choices: Brute's defense dodge.*\n\n- Cato arrives, on the side of foes.\n" in text
    assert "**Ava: double attack on Brute (continued)**" in text
    assert "- The GM sets Ava's lethal to 2. It was 0." in text
    assert "| Ava | heroes | 5 of 7 | lethal 2, DV penalty 2 |" in text
    assert text.endswith("**This fight is not finished. The record stops at tick 2.**\n")


def test_the_news_is_the_whole_of_the_last_action():
    sides = (
        "{a: [{name: Al, damage_bonus: 30}], b: [{name: Rat, count: 5, hp: 1}, {name: Og, hp: 99}]}"
    )
    fight = scores(begin(f"ruleset: d20\nsides: {sides}", "cleave"), 20, *[1] * 6)
    fight.act()
    scores(fight, 15, 1)
    assert fight.news[0].startswith("Al hits Rat 1")
    assert sum("is out" in line for line in fight.news) == 5


def test_health_is_never_shown_below_nothing():
    assert str(blow(duel(), 9, 20, 5).board.fighters[1].health) == "0 of 7"


def test_initials_are_distinct_and_stay_when_others_arrive():
    names = ["Marcus", "Maria", "Magnus", "Thrall 1", "Troll 1", "Mad Anne", "X", "x"]
    assert distinct_initials(names) == ["Ma", "Mr", "Mg", "T1", "Tr1", "Md", "X", "x2"]


def test_the_players_see_the_foes_numbers_only_if_the_gm_says_so():
    sides = "{party: [{name: Al, hp: 12}], foes: [{name: Ogre, hp: 59, armor_class: 17}]}"
    fight = scores(begin(f"ruleset: d20\nsides: {sides}"), 20, 1)
    fight.act()
    scores(fight, 19, 6).correct("Ogre", {"hp": 58})
    view = fight.players_view
    assert view.news == ("Al hits Ogre.", "Ogre is hurt.")
    assert (view.acting, str(view.board.fighters[0].health)) == ("Ogre", "12 of 12")
    assert not re.search(r"\b(6|17|5\d)\b", repr(view))
    fight.set_screens(replace(fight.screens, shows_foes_numbers=True))
    assert fight.players_view.news[0] == "Al hits Ogre: 19 against armor class 17."
    assert str(fight.players_view.board.fighters[1].health) == "52 of 58"


def test_the_players_are_told_what_befell_them_but_not_how():
    fight = duel()
    fight.act("guard")
    assert blow(fight, 8, 7, 5).players_view.news == (
        "Brute hits Ava.",
        "Ava takes 3 bashing.",
        "Ava needs 2 to stay up and gets 6.",
    )


def test_survivors_carry_their_sheets_and_wounds_into_the_next_encounter(workspace):
    own = "{name: 'No: 1 #', melee: 3, lethal: 1, weapon: {damage: 5, speed: 3}}"
    fight = scores(begin(f"ruleset: scion\nsides: {{a: [{own}], b: [name: Bo]}}"), 0, 1)
    fight.correct("No: 1 #", {"lethal": 3, "prone": True})
    fight.correct("Bo", {"lethal": 7})
    file = workspace.fights.save_survivors(fight)
    other = workspace.fights.save_survivors(fight, state=["prone"])
    assert "prone: yes" in (workspace.folder / other).read_text()
    text = f"ruleset: scion\nsides: {{a: [from: {file}], b: [name: Cy]}}"
    following = workspace.encounter(tablelaw.Draft("next.yaml", text))
    assert following.warnings == ()
    next_fight = tablelaw.Session(following, rolls_dice=False)
    carried = next_fight.state["No: 1 #"]
    assert (list(next_fight.state), carried["lethal"], carried["prone"]) == (
        ["No: 1 #", "Cy"],
        3,
        False,
    )
    assert following.odds().results["speed"].mean == 3
    assert "next_tick" not in fight.lasting_state


def test_survivors_keep_what_no_rule_in_force_knows(workspace):
    workspace.disk.write("crew.csv", "Name,HP,Notes,AC\nAl,12,owes: 5 gold,old\nDi,9,,\n")
    workspace.disk.write("luck.yaml", "format: 1\nhouse_rule: luck\nfor: d20\nsheet: {luck: 0}\n")
    text = "ruleset: d20\nsides: {a: [from: crew.csv, {name: Cy, luck: 3}], b: [name: Bo]}\n"
    text += "house_rules: [luck.yaml]\ncolumns: {AC: ignore}"
    unlucky = workspace.encounter(tablelaw.Draft("now.yaml", text), without=["luck"])
    fight = tablelaw.Session.from_text(tablelaw.Session(unlucky).to_text())
    assert yaml.safe_load(fight.survivors(["Al", "Di", "Cy"])) == [
        {"name": "Al", "hp": 12, "Notes": "owes: 5 gold", "unused column AC": "old"},
        {"name": "Di", "hp": 9},
        {"name": "Cy", "luck": 3},
    ]
    file = workspace.fights.save_survivors(fight, ["Al", "Cy"])
    text = f"ruleset: d20\nhouse_rules: [luck.yaml]\nsides: {{a: {file}, b: [name: Bo]}}"
    following = begin(text, workspace=workspace)
    assert {it.name: it.value for it in following.fields("Cy")}["luck"] == "3"


def test_a_note_that_was_ignored_stays_ignored_among_survivors(workspace):
    workspace.disk.write("crew.csv", 'Name,HP,Notes\nAva,20,"Familiar: bite +4 to hit, 1d4+2"\n')
    file = "crew.csv"
    for columns in ("{Notes: ignore}", "{}", "{}"):
        text = f"ruleset: d20\ncolumns: {columns}\nsides: {{a: {file}, b: [name: Bo]}}"
        fight = begin(text, workspace=workspace)
        assert yaml.safe_load(fight.survivors(["Ava"])) == [
            {"name": "Ava", "hp": 20, "unused column Notes": "Familiar: bite +4 to hit, 1d4+2"}
        ]
        file = workspace.fights.save_survivors(fight, ["Ava"])


def test_survivors_keep_unknown_words_and_the_name_of_their_own_entry(workspace):
    rule = "format: 1\nhouse_rule: knacks\nfor: scion\nsheet: {knacks: {list_of: [cats_grace]}}"
    workspace.disk.write("knacks.yaml", rule)
    roster = "Name,Knacks,Weapon,Weapon Damage\nSig,Cat's Grace; Moon Howl,Gram,5L\n"
    workspace.disk.write("crew.csv", roster)
    file = "crew.csv"
    for _ in range(2):
        text = f"ruleset: scion\nhouse_rules: [knacks.yaml]\nsides: {{a: {file}, b: [name: Bo]}}"
        fight = tablelaw.Session.from_text(begin(text, workspace=workspace).to_text())
        (sig,) = yaml.safe_load(fight.survivors(["Sig"]))
        assert (sig["knacks"], sig["weapon"]) == ("Cat's Grace; Moon Howl", "Gram")
        assert (sig["weapon.damage"], sig["weapon.damage_type"]) == (5, "lethal")
        file = workspace.fights.save_survivors(fight, ["Sig"])
    fight.correct("Sig", {"weapon": "xiphos"})
    assert yaml.safe_load(fight.survivors(["Sig"]))[0]["weapon"] == "xiphos"
    fight.correct("Sig", {"knacks": "none"})
    assert yaml.safe_load(fight.survivors(["Sig"]))[0]["knacks"] == "Moon Howl"


def test_a_word_is_a_tag_only_while_it_is_not_the_default(workspace):
    rule = "format: 1\nhouse_rule: moods\nfor: d20\n"
    rule += "state: {mood: {one_of: [calm, wild], default: calm}}"
    workspace.disk.write("moods.yaml", rule)
    fight = begin("d20/duel", "moods.yaml", workspace=workspace)
    fight.correct("Orc", {"mood": "wild"})
    tags = [[tag.text for tag in it.conditions] for it in fight.board.fighters]
    assert tags == [[], ["mood: wild"]]
