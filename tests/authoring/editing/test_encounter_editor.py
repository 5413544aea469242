import pytest

from tablelaw import Draft, TablelawError

RAID = """\
# Friday's raid
ruleset: d20
sides:
  party:
    - name: Ida  # Kim's cleric
      AC: 15
  orcs: ../orcs.csv
"""


@pytest.fixture
def edit(workspace, put):
    put("orcs.csv", "Name,HP\nOrc,7\nOgre,59\n")
    return lambda text=RAID: workspace.editor(Draft("encounters/raid.yaml", text))


@pytest.fixture
def sheets(workspace):
    def by_name(text):
        rules = workspace.rules(Draft("encounters/raid.yaml", text))
        return {it.name: it.values for it in rules.sheets}

    return by_name


def test_a_field_under_another_name_shows_and_changes_in_its_own_row(edit):
    assert edit().grid().sides["party"][0].cells == {"name": "Ida", "armor_class": "15"}
    assert edit().with_cell("party", 0, "armor_class", "17") == RAID.replace("15", "17")
    assert edit().with_cell("party", 0, "armor_class", "") == RAID.replace("      AC: 15\n", "")


def test_copies_and_counts_make_characters_with_names_of_their_own(edit, sheets):
    text = edit(edit().with_copy("party", 0)).with_cell("party", 1, "count", "2")
    found = sheets(edit(text).with_character("party"))
    assert list(found) == ["Ida", "Ida B 1", "Ida B 2", "Newcomer", "Orc", "Ogre"]
    assert found["Ida B 2"]["armor_class"] == 15
    assert text.startswith(RAID.partition("  orcs")[0])


def test_a_new_character_starts_within_the_range_of_each_required_field(edit, put, sheets):
    fields = "sheet: {debt: {required: yes, max: -2}, pace: {type: decimal, required: yes, min: 3}}"
    put("house-rules/owing.yaml", f"format: 1\nhouse_rule: owing\nfor: d20\n{fields}\n")
    text = "ruleset: d20\nhouse_rules: [owing]\nsides: {a: [], b: []}\n"
    found = sheets(edit(edit(text).with_character("a")).with_character("b"))["Newcomer"]
    assert (found["debt"], found["pace"]) == (-2, 3)


def test_a_house_rule_is_taken_out_however_its_suffix_is_spelt(edit):
    assert "Mine" not in edit(f"{RAID}house_rules: [../Mine.YAML]\n").without_house_rule("mine")


def test_pasted_cells_are_read_as_a_roster_is(edit, sheets):
    text, warnings = edit().with_pasted(
        "party", "Name\tHit Points\tPlayer\r\nBo\t11 (2d8)\tKim\r\n"
    )
    assert sheets(text)["Bo"]["hp"] == 11
    assert ["'Player'" in it.message for it in warnings] == [True]
    with pytest.raises(TablelawError, match="headings"):
        edit().with_pasted("party", "Bo\t11")


def test_a_pick_from_a_roster_can_be_counted_and_overridden(edit, sheets, workspace):
    assert workspace.rosters(Draft("encounters/raid.yaml", "")) == ["../orcs.csv"]
    assert edit().names_in("../orcs.csv") == ["Orc", "Ogre"]
    text = edit(edit().without_character("orcs", 0)).with_pick("orcs", "../orcs.csv", "Ogre")
    text = edit(text).with_cell("orcs", 0, "count", "2")
    assert {name: it["hp"] for name, it in sheets(text).items() if name != "Ida"} == {
        "Ogre 1": 59,
        "Ogre 2": 59,
    }
    assert sheets(edit().with_cell("orcs", 0, "hp", "3"))["Ogre"]["hp"] == 3


def test_sides_are_added_renamed_and_removed(edit, workspace):
    text = edit(edit().with_side("wolves")).with_character("wolves")
    text = edit(edit(text).with_side_renamed("party", "The Good")).without_side("orcs")
    sides = workspace.encounter(Draft("encounters/raid.yaml", text)).sides
    assert sides == {"The Good": ("Ida",), "wolves": ("Newcomer",)}
    with pytest.raises(TablelawError, match="no other side"):
        edit().with_side_renamed("party", "Orcs")


def test_house_rules_and_settings_come_and_go(edit, workspace):
    text = edit().with_house_rule("cleave")
    assert workspace.encounter(Draft("encounters/raid.yaml", text)).house_rules == ("cleave",)
    assert "cleave" not in edit(text).without_house_rule("cleave")
    (section, setting, _), *_ = edit().grid().facts
    assert edit(edit().with_fact(section, setting.name, "7")).grid().facts[0][2] == "7"


def test_an_entry_of_their_own_starts_as_the_one_that_they_had(edit):
    duel = "ruleset: scion\nsides: {a: [{name: Al, weapon: flail}], b: [{name: Bo}]}\n"
    own = edit(duel).with_cell("a", 0, "weapon", "(their own)")
    cells = edit(edit(own).with_cell("a", 0, "weapon.speed", "9")).grid().sides["a"][0].cells
    assert (cells["weapon.damage"], cells["weapon.speed"]) == ("6", "9")


def test_tactics_follow_a_new_name_and_go_with_whoever_is_removed(edit):
    text = f"{RAID}tactics:\n  party: spread_out\n  Ida: weakest_target\n  orcs: first_target\n"
    assert edit(text).with_cell("party", 0, "name", "Una") == text.replace("Ida", "Una")
    assert "Ida" not in edit(text).without_character("party", 0)
    assert edit(text).without_side("party").endswith("tactics:\n  orcs: first_target\n")


def test_a_pick_shows_its_own_numbers_beside_one_of_a_like_name(edit, put):
    put("guards.csv", "Name,HP\nGuard 2,30\nGuard,7\n")
    picks = ", ".join(f"{{from: ../guards.csv, name: {name}}}" for name in ("Guard 2", "Guard"))
    grid = edit(f"ruleset: d20\nsides: {{a: [{picks}], b: [name: Bo]}}").grid_as_played()
    assert [each.as_played["hp"] for each in grid.sides["a"]] == ["30", "7"]


def test_a_field_that_names_someone_follows_their_new_name(edit, put):
    rule = "format: 1\nhouse_rule: guards\nfor: d20\nsheet: {ward: {type: character}}"
    put("house-rules/guards.yaml", rule)
    sides = "sides: {a: [{name: Al}, {name: Gus, ward: Al}], b: [name: Bo]}"
    text = edit(f"ruleset: d20\nhouse_rules: [guards]\n{sides}").with_cell("a", 0, "name", "Ali")
    assert "{name: Ali}, {name: Gus, ward: Ali}" in text

    sides = "sides: {a: [{name: Imp, count: 2}, {name: Gus, ward: Imp 2}], b: [name: Bo]}"
    text = edit(f"ruleset: d20\nhouse_rules: [guards]\n{sides}").with_cell("a", 0, "name", "Elf")
    assert "{name: Elf, count: 2}, {name: Gus, ward: Elf 2}" in text
