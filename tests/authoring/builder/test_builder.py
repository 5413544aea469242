"""Rules put together from lists."""

import random
from dataclasses import replace

import pytest

from authoring.builder.picking import RULES
from sweeps import sweep
from tablelaw import Draft, TablelawError, Workspace
from tablelaw.authoring.builder.sentences import Control

ADD = {
    "Add a when and then": "changes",
    "Add a condition": "conditions",
    "Add a power": "powers",
    "Add an action": "actions",
    "Add points to spend": "state",
}


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


def controls(builder):
    return [
        (part.key, piece)
        for part in builder.parts()
        for line in part.lines
        for piece in line.pieces
        if isinstance(piece, Control)
    ]


def picked(workspace, draft, label, value="", nth=-1):
    builder = workspace.builder(draft)
    if label in ADD:
        return replace(draft, text=builder.with_part(ADD[label]))
    if label == "Remove":
        return replace(draft, text=builder.without_part(builder.parts()[nth].key))
    part, control = [each for each in controls(builder) if each[1].label == label][nth]
    values = {choice.label: choice.value for choice in reversed(control.choices)}
    text = builder.with_choice(part, control.key, values[value] if values else value)
    return replace(draft, text=text)


def built(workspace, name):
    ruleset, picks, _ = RULES[name]
    draft = workspace.blank_rule(name, ruleset)
    for pick in picks:
        draft = picked(workspace, draft, *pick)
    return draft


def errors(workspace, draft):
    return [str(fault) for fault in workspace.check(draft).faults if fault.severity == "error"]


@pytest.mark.parametrize("name", RULES)
def test_a_rule_does_what_was_picked(workspace, name):
    draft = built(workspace, name)
    assert errors(workspace, replace(draft, text=f"{draft.text}\nexamples:{RULES[name][2]}")) == []


def test_the_file_is_tidy_and_its_numbers_are_settings(workspace):
    assert built(workspace, "big-hit").text == TIDY


TIDY = """format: 1
house_rule: big-hit
for: scion
summary:
author:

changes:
  - after: roll_damage
    when: damage >= big_hit_damage_limit
    steps:
      - {give: stunned, to: target}

settings:
  big_hit_damage_limit: 3
  stunned_lasts: 1

conditions:
  stunned:
    lasts: {turns: stunned_lasts}
    skips_turn: yes
"""


@pytest.mark.parametrize("ruleset", ["scion", "d20", "larp"])
@pytest.mark.parametrize("seed", sweep(range(4), quick=1))
def test_any_choices_pass_check_and_open_again_as_they_were(workspace, ruleset, seed):
    dice = random.Random(seed)
    draft = workspace.blank_rule("whim", ruleset)
    for label in dice.sample(sorted(ADD), 3):
        draft = picked(workspace, draft, label)
    refused = 0
    for turn in range(25):
        builder = workspace.builder(draft)
        part, control = dice.choice(controls(builder))
        typed = str(dice.randrange(9)) if control.kind == "number" else f"word{turn}"
        value = dice.choice(control.choices).value if control.choices else typed
        try:
            draft = replace(draft, text=builder.with_choice(part, control.key, value))
        except TablelawError:
            refused += 1
            continue
        again = workspace.builder(draft)
        assert all(each.lines for each in again.parts()), draft.text
        if control.kind != "button" and not value.startswith("(") and control.label != "Name":
            is_made = [each.value for key, each in controls(again) if each.label == control.label]
            assert value in is_made or value in ("give", "lift"), draft.text
        assert errors(workspace, draft) == [], draft.text
    assert refused <= 3


BY_HAND = """# From our Tuesday game.
format: 1
house_rule: mixed
for: scion

changes:
  - after: roll_damage  # once soak is off
    in_words: A big blow slows.
    when: damage >= 3
    steps:
      # Our favourite.
      - add: {target.next_tick: 1, actor.dv_penalty: 1}
  - after_roll: attack
    steps:
      - set: {score: "max(1, score)"}  # never nothing
"""


def test_other_parts_and_comments_are_left_untouched(workspace):
    draft = Draft("house-rules/mixed.yaml", BY_HAND.replace("target.next_tick", "target.lethal"))
    assert [bool(part.lines) for part in workspace.builder(draft).parts()] == [True, False]
    text = picked(workspace, draft, "When", "knockback has been worked out").text
    assert "after: knockback" in text
    for kept in (*(line[line.index("#") :] for line in BY_HAND.split("\n") if "#" in line),):
        assert kept in text
    assert "in_words: A big blow slows." in text
    assert BY_HAND[BY_HAND.index("  - after_roll") :] in text


@pytest.mark.parametrize(
    ("pick", "message"),
    [
        (("Number", "two"), "whole number"),
        (("Name", "prone"), "already have"),
        (("Name", "9 lives"), "Start the name"),
        (("Remove",), "still uses"),
    ],
)
def test_a_slip_is_refused(workspace, pick, message):
    with pytest.raises(TablelawError, match=message):
        picked(workspace, built(workspace, "big-hit"), *pick)


def test_it_works_for_a_ruleset_that_names_nothing_for_it(workspace):
    workspace.save(workspace.starter("ruleset", "own"))
    assert errors(workspace, workspace.blank_rule("first", "own")) == []


@pytest.mark.parametrize(
    ("ruleset", "moment", "too_late", "in_time"),
    [
        ("d20", "a blow has dealt its damage", "damage", "target.damage_taken"),
        ("d20", "an attack has hit or missed", "attack_total", "damage"),
        ("scion", "an attack is declared", "extra_dice", "pool"),
        ("scion", "a blow has dealt its damage", "damage", "raw_damage"),
    ],
)
def test_a_number_that_has_had_its_effect_cannot_be_changed(
    workspace, ruleset, moment, too_late, in_time
):
    draft = picked(workspace, workspace.blank_rule("late", ruleset), "When", moment)
    shown = controls(workspace.builder(picked(workspace, draft, "What happens", "add to")))
    (changed,) = (control for _, control in shown if control.label == "What is changed")
    offered = {choice.value for choice in changed.choices}
    assert (too_late in offered, in_time in offered) == (False, True)


def test_changes_to_numbers_are_offered_only_while_a_trait_is_left(workspace):
    workspace.save(workspace.starter("ruleset", "own"))
    draft = picked(workspace, workspace.blank_rule("all", "own"), "Add a condition")
    more = "+ a change to a number"
    for _ in range(20):
        if more in [control.label for _, control in controls(workspace.builder(draft))]:
            draft = picked(workspace, draft, more)
    assert more not in [control.label for _, control in controls(workspace.builder(draft))]
    assert errors(workspace, draft) == []


def test_an_effect_that_a_new_moment_cannot_have_does_not_turn_into_another(workspace):
    hurts = workspace.blank_rule("thorns", "larp")
    assert "do: take_share" in hurts.text
    moved = picked(workspace, hurts, "When", "a character has taken their share")
    assert "say:" in moved.text
    assert "damage_taken" not in moved.text


def test_someone_who_only_stands_for_a_side_is_called_that(workspace):
    builder = workspace.builder(workspace.blank_rule("thorns", "larp"))
    (whom,) = (control for _, control in controls(builder) if control.label == "Whom")
    labels = [choice.label for choice in whom.choices]
    assert labels == ["whoever is listed first on the target's side", "the actor"]


def test_a_new_name_follows_into_the_examples(workspace):
    draft = built(workspace, "vitae")
    draft = replace(draft, text=f"{draft.text}examples:{RULES['vitae'][2]}")
    nth = [each.value for _, each in controls(workspace.builder(draft)) if each.label == "Name"]
    renamed = picked(workspace, draft, "Name", "ward", nth.index("blood shield"))
    assert "blood_shield" not in renamed.text
    assert {passed for _, passed in workspace.check(renamed).examples} == {True}
