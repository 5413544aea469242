"""A ruleset's own checks of an encounter."""

from pathlib import Path

import pytest

import tablelaw


def larp(ours, theirs, rule=""):
    sides = [
        ", ".join(f"{{name: {name}{number}, hp: 5, range: {it}}}" for number, it in enumerate(side))
        for name, side in (("A", ours), ("B", theirs))
    ]
    Path("mine.yaml").write_text(f"format: 1\nhouse_rule: mine\nfor: larp\n{rule}\n")
    Path("fight.yaml").write_text(
        f"ruleset: larp\nhouse_rules: mine.yaml\nsides:\n  a: [{sides[0]}]\n  b: [{sides[1]}]\n"
    )
    return tablelaw.Encounter("fight.yaml")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("ours", "theirs", "nearest"),
    [
        (["long"], ["melee", "melee"], "B0 is at melee"),
        (["beyond", "close"], ["long"], "A1 is at close"),
        (["long"], ["beyond"], "A0 is at long"),
    ],
)
def test_ranges_that_contradict_each_other_get_one_warning(ours, theirs, nearest):
    (warning,) = larp(ours, theirs).warnings
    assert f"The ranges contradict each other: {nearest} range" in warning.message
    assert warning.place.source.name == "fight.yaml"


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["long", "melee"], ["melee"]),
        (["long"], ["long", "beyond"]),
        (["close"], ["close", "long"]),
    ],
)
def test_ranges_that_agree_get_none(ours, theirs):
    assert larp(ours, theirs).warnings == ()


def test_a_house_rule_can_lift_a_check_or_make_it_refuse():
    assert larp(["long"], ["melee"], "checks: {ranges_agree: {when: no}}").warnings == ()
    with pytest.raises(tablelaw.TablelawError, match="B0 is too near"):
        larp(["long"], ["melee"], 'checks: {ranges_agree: {refuse: "{self} is too near."}}')


def test_a_check_sees_the_starting_state():
    rule = 'checks: {hurt: {when: hp_left < 6, warn: "{self} has {hp_left}."}}'
    (warning,) = larp(["melee"], ["melee"], rule).warnings
    assert warning.message.startswith("A0 has 5.")


@pytest.mark.parametrize("verb", ["warn", "refuse"])
def test_one_message_names_every_offender(verb):
    rule = f'checks: {{near: {{when: range == melee, {verb}: "{{self}} is near."}}}}'
    try:
        (fault,) = larp(["melee", "long", "melee"], ["melee"], rule).warnings
    except tablelaw.TablelawError as refusal:
        (fault,) = refusal.faults
    assert fault.severity == {"warn": "warning", "refuse": "error"}[verb]
    assert fault.message == "A0 is near. This check also finds A2 and B0."
    notes = [(note.place.line, note.message) for note in fault.related[:2]]
    assert notes == [(4, "A2 is near."), (5, "B0 is near.")]


def test_a_crowd_of_offenders_is_counted_and_each_line_is_shown_once():
    Path("mine.yaml").write_text(
        "format: 1\nhouse_rule: mine\nfor: d20\nchecks: {weak: {when: hp < 11, warn: Weak.}}\n"
    )
    sides = "{a: [{name: Rat, count: 99}], b: [{name: Ann}]}"
    Path("fight.yaml").write_text(f"ruleset: d20\nhouse_rules: mine.yaml\nsides: {sides}\n")
    (warning,) = tablelaw.Encounter("fight.yaml").warnings
    assert warning.message.endswith("Rat 30, Rat 31 and 69 more.")
    assert len(warning.related) == 1
