"""A party goes on into another encounter."""

import pytest

from session.fights import begin
from tablelaw import Session, TablelawError

RULE = """
format: 1
house_rule: curses
for: scion
conditions:
  cursed: {lasts: until_lifted}
  dazed: {lasts: fight}
"""
HEAD = "ruleset: scion\nhouse_rules: [legend-spending, curses]\nsides:\n"


@pytest.fixture
def ended(workspace):
    write = workspace.disk.write
    write("house-rules/curses.yaml", RULE)
    write("party.csv", "name,melee,legend,willpower\nAva,3,2,2\nIvo,1,1,1\n")
    write("encounters/gate.yaml", HEAD + "  us: ../party.csv\n  them: [name: Rat]")
    write(
        "encounters/hall.yaml",
        HEAD + "  rats: [name: Rat]\n  us: [from: ../party.csv, name: Guide]",
    )
    write("encounters/pit.yaml", HEAD + "  party: [name: Stand-in]\n  them: [name: Rat]")
    fight = begin("gate", workspace=workspace, rolls_dice=True, asks_less=True, seed=1)
    fight.correct("Ava", {"lethal": 2, "legend_points": 1, "willpower": 0, "prone": True})
    fight.correct("Ava", {"melee": 9})
    for condition in ("cursed", "dazed"):
        fight.give("Ava", condition)
    fight.give("Ava", "Limping", lasts="until_lifted")
    fight.give("Ava", "Wet", lasts="fight")
    fight.correct("Rat", {"lethal": 9})
    assert fight.winner == "us"
    return fight


def on_to(workspace, name, fight, **how):
    homes = [workspace.encounter("gate")]
    return Session(
        workspace.encounter(name), rolls_dice=False, party=fight.party(homes=homes, **how)
    )


def of(fight, name, *fields):
    values = {field.name: field.value for field in fight.fields(name)}
    return [values[field] for field in fields]


@pytest.mark.parametrize("encounter", ["hall", "pit"])
def test_wounds_points_and_lasting_conditions_go_on(workspace, ended, encounter):
    fight = Session.from_text(on_to(workspace, encounter, ended).to_text())
    fields = "lethal", "legend_points", "willpower", "cursed", "dazed", "prone"
    assert of(fight, "Ava", *fields) == ["2", "1", "0", "yes", "no", "no"]
    (ava,) = (each for each in fight.board.fighters if each.name == "Ava")
    assert [each.name for each in ava.conditions if each.name] == ["cursed", "Limping"]


def test_they_take_their_own_side_or_else_that_of_the_stand_ins(workspace, ended):
    hall, pit = (on_to(workspace, name, ended) for name in ("hall", "pit"))
    assert hall.sides == {"rats": ("Rat",), "us": ("Ava", "Ivo", "Guide")}
    assert pit.sides == {"party": ("Ava", "Ivo"), "them": ("Rat",)}
    assert (hall.screens.players, pit.screens.players) == (("us",), ("party",))


@pytest.mark.parametrize("encounter", ["hall", "pit", "scion/duel"])
def test_their_sheets_still_come_from_their_own_file(workspace, ended, encounter):
    workspace.disk.write("party.csv", "name,melee,legend,willpower\nAva,5,2,2\nIvo,1,1,1\n")
    assert of(on_to(workspace, encounter, ended), "Ava", "melee", "lethal") == ["5", "2"]


def test_that_file_is_remembered_from_fight_to_fight(workspace, ended):
    assert {each.home for each in on_to(workspace, "pit", ended).travellers()} == {"gate"}


def test_resting_healing_and_staying_behind(workspace, ended):
    rested = on_to(workspace, "pit", ended, rested=["Ava"], characters=["Ava"])
    assert of(rested, "Ava", "lethal", "legend_points", "willpower", "cursed") == [
        "0",
        "4",
        "2",
        "no",
    ]
    assert rested.sides["party"] == ("Ava",)
    healed = on_to(workspace, "pit", ended, values={"Ava": {"lethal": 1}})
    assert of(healed, "Ava", "lethal", "legend_points") == ["1", "1"]


def test_a_slip_is_refused(workspace, ended):
    with pytest.raises(TablelawError, match="at least 0"):
        on_to(workspace, "pit", ended, values={"Ava": {"lethal": -1}})
    with pytest.raises(TablelawError, match="Nobody is going on"):
        ended.party(characters=[])


def test_the_players_screen_follows(workspace, ended):
    first = workspace.fights.add(ended)
    workspace.fights.add(on_to(workspace, "pit", ended), after=first)
    assert workspace.fights.latest_after(first).title == "pit"


def test_a_copy_of_one_of_the_party_has_none_of_their_wounds(workspace, ended):
    fight = on_to(workspace, "pit", ended)
    while not fight.has_begun:
        fight.leave_question()
    fight.join("Twin", "party", like="Ava")
    assert of(fight, "Twin", "lethal", "melee") == ["0", "3"]


def test_rest_does_not_bring_back_a_survivors_wounds(workspace, ended):
    workspace.fights.save_survivors(ended)
    text = HEAD + "  us: ../rosters/after-duel.yaml\n  them: [name: Rat]"
    workspace.disk.write("encounters/later.yaml", text)
    later = begin("later", workspace=workspace, rolls_dice=True, seed=1)
    assert of(later, "Ava", "lethal", "cursed") == ["2", "yes"]
    rested = on_to(workspace, "pit", later, rested=["Ava"])
    assert of(rested, "Ava", "lethal", "cursed") == ["0", "no"]


def test_those_who_changed_sides_go_back(workspace):
    rule = "format: 1\nhouse_rule: charm\nfor: d20\nstate: {luck: {shared_by: side}}\n"
    rule += "changes: [{after: attack, when: actor.luck > 9, steps: [set: {target.side: side(1)}]}]"
    workspace.disk.write("house-rules/charm.yaml", rule)
    text = "ruleset: d20\nhouse_rules: [charm]\nsides: {us: [%s], them: [%s]}"
    cast = "{name: Al, luck: 1}, name: Bo", "{name: Imp, luck: 7}, name: Orc"
    workspace.disk.write("encounters/gate.yaml", text % cast)
    workspace.disk.write("encounters/pit.yaml", text % ("name: Stand-in", "name: Rat"))
    first = begin("gate", workspace=workspace, rolls_dice=True, seed=1)
    first.correct("Bo", {"side": "them", "luck": 7})
    first.correct("Imp", {"side": "us"})
    first.correct("Al", {"luck": 2})
    assert on_to(workspace, "pit", first).sides["us"] == ("Al", "Bo")
    for rested, luck in (([], "2"), (["Imp", "Al"], "1")):
        second = on_to(workspace, "pit", first, characters=["Imp", "Al"], rested=rested)
        assert of(second, "Imp", "luck") == [luck]
    assert "luck: 7" not in first.survivors(["Al", "Imp"])


def test_a_group_stays_one(workspace):
    text = "ruleset: d20\nsides: {us: [%s], them: [name: Rat]}"
    workspace.disk.write("encounters/gate.yaml", text % "{name: Guard, count: 2}, name: Bo")
    workspace.disk.write("encounters/pit.yaml", text % "name: Stand-in")
    first = begin("gate", workspace=workspace, rolls_dice=True, seed=1)
    first.correct("Rat", {"damage_taken": 10})
    characters = on_to(workspace, "pit", first).played.now.prepared.encounter.characters
    assert [character.group for character in characters] == [1, 1, 3, 4]
