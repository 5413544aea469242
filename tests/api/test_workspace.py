import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import tablelaw
from tablelaw import Draft, Encounter, SaveConflictError, TablelawError
from tablelaw.shipped_files import RULESETS

RAID = "ruleset: d20\nsides:\n  party: [{name: Ida, hp: 9}]\n  orcs: [{name: Orc, count: 2}]\n"


def rule(name, setting="luck"):
    return f"format: 1\nhouse_rule: {name}\nfor: d20\nsettings: {{{setting}: 1}}\n"


def test_every_name_that_is_kept_can_be_imported():
    assert [getattr(tablelaw, name).__name__ for name in tablelaw.__all__] == tablelaw.__all__


def test_text_is_played_without_being_saved(workspace):
    raid = workspace.encounter(
        Draft("encounters/raid.yaml", RAID), house_rules=Draft("house-rules/a.yaml", rule("a"))
    )
    assert raid.sides == {"party": ("Ida",), "orcs": ("Orc 1", "Orc 2")}
    assert raid.house_rules == ("a",)
    assert list(workspace.folder.iterdir()) == []


def test_text_of_the_wrong_kind_is_refused(workspace):
    with pytest.raises(TablelawError, match="is a house rule, but an encounter is needed"):
        workspace.encounter(Draft("encounters/a.yaml", rule("a")))


def test_nothing_outside_the_folder_is_read_or_written(workspace, put):
    outside = put("../outside.yaml", RAID)
    put("../band.csv", "name\nSpy\n")
    (workspace.folder / "encounters").mkdir()
    (workspace.folder / "encounters/link.yaml").symlink_to(outside)
    with_roster = Draft("encounters/a.yaml", f"{RAID}  spies: ../../band.csv\n")
    for reference in (outside, "../outside.yaml", "link", with_roster):
        with pytest.raises(TablelawError, match="outside"):
            workspace.encounter(reference)
    for file in ("../encounters/a.yaml", "encounters/link.yaml", "notes.txt"):
        with pytest.raises(TablelawError):
            workspace.save(Draft(file, "lost"))
    assert outside.read_text() == RAID
    assert all(it.is_shipped for it in workspace.available())


def test_whatever_can_be_saved_is_listed_under_a_name_that_opens_it(workspace, put):
    workspace.save(Draft("old/house-rules/a.yaml", rule("a")))
    workspace.save(Draft("house-rules/broken.yaml", "house_rule: ["))
    put("house-rules/big-hit.yaml", rule("one"))
    put("house-rules/Big Hit.yaml", rule("two"))
    own = [it for it in workspace.available("house_rule") if not it.is_shipped]
    assert [it.name for it in own if not it.ruleset] == ["broken"]
    opened = [workspace.encounter("d20/duel", house_rules=it.name) for it in own if it.ruleset]
    assert sorted(it.house_rules for it in opened) == [("a",), ("one",), ("two",)]


def test_the_rules_for_an_encounter_say_which_it_lists(workspace, put):
    put("house-rules/mine.yaml", rule("mine"))
    put("house-rules/other-game.yaml", rule("other-game").replace("d20", "larp"))
    put("encounters/raid.yaml", f"house_rules: [cleave]\n{RAID}")
    offered = {it.name: is_listed for it, is_listed in workspace.house_rules_for("raid").items()}
    assert (offered["cleave"], offered["mine"], "other-game" in offered) == (True, False, False)


def test_what_a_rule_requires_is_spelt_as_the_list_has_it(workspace, put):
    put("house-rules/mine.yaml", rule("mine") + "requires: [Reroll Low Damage]\n")
    offered = {it.name: it.requires for it in workspace.house_rules_for("d20/duel")}
    assert offered["mine"] == ("reroll-low-damage",)


@pytest.mark.parametrize("kind", ["house_rule", "encounter", "ruleset"])
def test_a_starter_is_named_once_and_has_no_faults(workspace, kind):
    saved = workspace.save(workspace.starter(kind, "Big Hit", "larp"))
    assert saved.file.endswith("s/big-hit.yaml")
    assert workspace.check(saved.file).faults == ()


def test_a_changed_file_and_a_taken_name_are_told_apart(workspace, put):
    mine = workspace.save(Draft("house-rules/big-hit.yaml", rule("a")))
    put(mine.file, "# Theirs\n")
    for draft, was_changed in [
        (mine, True),
        (Draft(mine.file, "new"), False),
        (replace(mine, file="house-rules/Big Hit.yml"), False),
    ]:
        with pytest.raises(SaveConflictError) as raised:
            workspace.save(draft)
        assert (raised.value.was_changed, raised.value.theirs.text) == (was_changed, "# Theirs\n")
    workspace.save(replace(raised.value.theirs, text=mine.text))
    assert workspace.read(mine.file).text == rule("a")


def test_of_several_saves_from_one_reading_only_one_counts(workspace):
    opened = workspace.save(Draft("house-rules/a.yaml", "first"))

    def tries(number):
        try:
            return tablelaw.Workspace(workspace.folder).save(replace(opened, text=str(number))).text
        except SaveConflictError:
            return None

    with ThreadPoolExecutor(8) as threads:
        saved = list(filter(None, threads.map(tries, range(8))))
    assert saved == [workspace.read(opened.file).text]


def test_a_ruleset_is_checked_once_and_again_when_it_changes(workspace, put):
    text = (RULESETS / "d20/ruleset.yaml").read_text("utf-8")
    path = put("rulesets/mine.yaml", text + "# a")
    put("encounters/a.yaml", RAID.replace("d20", "mine"))
    put("encounters/b.yaml", RAID.replace("d20", "mine").replace("Ida", "Bo"))

    def program(name):
        return workspace.encounter(name).loaded.prepared.program

    with ThreadPoolExecutor(4) as threads:
        first, *others = threads.map(program, "abab")
    assert all(it is first for it in others)
    before = path.stat()
    path.write_text(text + "# b", "utf-8")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert program("a").ruleset.source.text.endswith("# b")


@pytest.mark.parametrize(
    ("call", "called"),
    [
        (lambda: Encounter("d20/duel", house_rules=["claeve"]), "house_rules"),
        (lambda: Encounter("d20/duel", without=["cleave"]), "without"),
        (lambda: Encounter("d20/duel", values={"nonesuch": 1}), "values"),
        (lambda: Encounter("d20/duel").resolve(rolls={"attack": 99}), "rolls"),
        (lambda: Encounter("d20/duel").resolve(actor="Nobody Here"), "actor"),
        (lambda: Encounter("d20/duel").fight(seed=-1), "seed"),
        (lambda: Encounter("d20/duel").fight(seed="x"), "seed"),
        (lambda: Encounter("d20/duel").simulate(2.5), "fights"),
    ],
)
def test_messages_name_arguments_and_not_flags(call, called):
    with pytest.raises(TablelawError) as raised:
        call()
    assert str(raised.value).startswith(f"{called}:1:")
    assert "--" not in str(raised.value)
