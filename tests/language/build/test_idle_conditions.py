"""Conditions that end before they can count, beside their near twins that do not."""

import pytest

import tablelaw

AIM = "actions: {aim: {targets: nobody, steps: [{give: x, to: actor}]}}"
ON_A_HIT = "changes: [{after: take_damage, steps: [{give: x, to: target}]}]"
GAZE = "powers: {gaze: {before: strike, targets: enemy, gives: x, to: target}}"
AS_A_TURN_BEGINS = "changes: [{after: start_of_turn, steps: [{give: x, to: actor}]}]"
HASTE = "changes: [{after: aim, steps: [{act: actor, target: actor.usual_target}]}]"
EXPOSED = "formulas: {attack_bonus_against(foe): if foe.x then 2 else 0}"
KEEN = "adds: {attack_bonus: 5}"
WARY = "adds: {armor_class: 4}"
BURN = "every: {time: 3, steps: [say: Ow]}"


@pytest.fixture
def warnings(tmp_path):
    def found(condition, rest, ruleset=None):
        ruleset = ruleset or ("larp" if rest == GAZE else "d20")
        path = tmp_path / "rule.yaml"
        text = f"format: 1\nhouse_rule: r\nfor: {ruleset}\nconditions: {{x: {{{condition}}}}}\n"
        path.write_text(text + rest, encoding="utf-8")
        return [fault.message for fault in tablelaw.check(path)[0].faults]

    return found


@pytest.mark.parametrize(
    ("condition", "rest", "said"),
    [
        (f"lasts: until_next_turn, {KEEN}", AIM, "has ended by their next one"),
        (f"lasts: {{time: 1}}, {KEEN}", AIM, "has ended by their next one"),
        (f"lasts: until_next_turn, {KEEN}", ON_A_HIT, "has ended by their next one"),
        (f"lasts: {{turns: 0}}, {WARY}", AIM, "before anything can use it"),
        ("lasts: until_next_turn, skips_turn: yes", GAZE, "the turn that it would skip"),
        ("lasts: until_next_turn, skips_turn: yes", ON_A_HIT, "the turn that it would skip"),
        ("on_end: [say: Boom]", ON_A_HIT, "'on_end' never runs"),
        (f"lasts: {{time: 2}}, {BURN}", ON_A_HIT, "before this much time has passed"),
    ],
)
def test_one_that_cannot_count_gets_one_warning(warnings, condition, rest, said):
    (warning,) = warnings(condition, rest)
    assert said in warning


@pytest.mark.parametrize(
    ("condition", "rest"),
    [
        (f"lasts: {{turns: 1}}, {KEEN}", AIM),
        (f"lasts: until_next_turn, {WARY}", AIM),
        (f"lasts: until_next_turn, {KEEN}", f"{AIM}\n{HASTE}"),
        (f"lasts: {{turns: 0}}, {KEEN}", AS_A_TURN_BEGINS),
        ("lasts: until_next_turn", f"{ON_A_HIT}\n{EXPOSED}"),
        ("lasts: until_next_turn, skips_turn: yes", AS_A_TURN_BEGINS),
        ("lasts: until_next_turn, counted_by: giver, skips_turn: yes", GAZE),
        (f"lasts: {{time: 1}}, {KEEN}", AIM.replace("actor}]", "actor}, put_off: actor]")),
        ("lasts: until_next_turn, skips_turn: yes", ON_A_HIT.replace("target", "actor")),
        ("on_end: [say: Boom]", ""),
        ("ends_when: giver.out, on_end: [say: Boom]", ON_A_HIT),
        (f"lasts: {{time: 3}}, {BURN}", ON_A_HIT),
    ],
)
def test_one_that_can_gets_none(warnings, condition, rest):
    assert warnings(condition, rest) == []


@pytest.mark.parametrize(
    ("ruleset", "effect", "to", "is_too_soon"),
    [
        ("d20", "adds: {attack_bonus: -2}", "target", True),
        ("d20", "skips_turn: yes", "target", True),
        ("d20", "changes: [{before: attack, steps: [set: {disadvantage: yes}]}]", "target", True),
        ("scion", "adds: {attack_pool: -2}", "target", True),
        ("d20", "adds: {attack_bonus: 2}", "actor", False),
        ("d20", "adds: {attack_bonus: -2, armor_class: -2}", "target", False),
        ("d20", "adds: {attack_bonus: -2}, counted_by: giver", "target", False),
        ("d20", "about: A mere marker", "target", False),
        ("scion", "adds: {knockdown_pool: -2}", "target", False),
    ],
)
def test_one_that_lasts_until_their_next_turn(warnings, ruleset, effect, to, is_too_soon):
    hook = f"changes: [{{before: attack, steps: [{{give: x, to: {to}}}]}}]"
    said = warnings(f"lasts: until_next_turn, {effect}", hook, ruleset)
    assert ["write 'lasts: {turns: 1}'" in message for message in said] == [True] * is_too_soon
