"""Hooks that come too early, too late, or where they never run."""

import pytest

import tablelaw

ROLL = "{roll: sneak, dice: 2, sides: 6}"
HALVE = "set: {damage: round_down(damage / 2)}"


@pytest.fixture
def rule(tmp_path):
    def saved(ruleset, changes, name="mine"):
        path = tmp_path / f"{name}.yaml"
        text = changes if changes.startswith(("powers", "actions")) else f"changes: [{changes}]"
        path.write_text(f"format: 1\nhouse_rule: {name}\nfor: {ruleset}\n{text}", "utf-8")
        return path

    return saved


def messages(path):
    return [fault.message for fault in tablelaw.check(path)[0].faults]


@pytest.mark.parametrize(
    ("ruleset", "change", "said"),
    [
        ("d20", "{after: attack_roll, when: not hit, steps: [stop]}", "'after: hit_or_miss'"),
        ("d20", "{after: hit_or_miss, when: damage > 5, steps: [stop]}", "here it is always 0"),
        ("d20", "{before: attack, when: rolled(attack) == 1, steps: [stop]}", "after: attack_roll"),
        ("scion", "{after: attack_roll, when: damage > 2, steps: [stop]}", "'after: roll_damage'"),
        ("scion", "{after: declare_defense, when: not hit, steps: [stop]}", "'after: attack_roll'"),
        ("larp", "{before: strike, when: damage > 1, steps: [stop]}", "'after: strike'"),
        ("d20", "{after_roll: damage, when: damage < 3, steps: [redo: this_roll]}", "is 'score'"),
        ("scion", "{after: roll_damage, steps: [add: {damage: 2}]}", "'before: take_wounds'"),
        ("d20", "{after: attack, steps: [add: {damage: 2}, say: '{damage}']}", "too late"),
        ("d20", "{after: attack, steps: [add: {damage: 2, actor.initiative: -1}]}", "too late"),
        ("d20", "{after: take_damage, when: hit == no, steps: [stop]}", "never holds"),
        ("d20", "{after: take_damage, steps: [add: {damage: 2}]}", "'before: take_damage'"),
        ("d20", "{after: hit_or_miss, steps: [add: {attack_total: 2}]}", "'before: hit_or_miss'"),
        ("d20", "{after: attack_roll, steps: [set: {advantage: yes}]}", "'before: attack_roll'"),
        ("d20", "{after: wound, steps: [subtract: {amount: 1}]}", "'before: wound'"),
        ("scion", "{after: roll_damage, steps: [add: {soak: 2}]}", "'before: apply_soak'"),
        ("larp", "{after: take_share, steps: [subtract: {damage: 1}]}", "'before: take_share'"),
        ("d20", "{after_roll: attack, steps: [add: {dice: 1}]}", "Use 'before_roll'"),
        ("scion", "{after_roll: d10, steps: [add: {extra_score: 1}]}", "change the 'score'"),
        ("d20", "{after: attack_roll, steps: [add: {damage: 2}]}", "'after: damage_roll'"),
        ("scion", "{before: attack, steps: [add: {pool: 2}]}", "afresh in 'declare_attack'"),
        (
            "larp",
            "{before: strike, steps: [add: {damage: 1}]}",
            "'after: [melee_attack, ranged_attack]'",
        ),
        (
            "d20",
            "{after: hit_or_miss, when: not hit, steps: [set: {damage: 1}]}",
            "'take_damage' runs only when 'hit'",
        ),
        ("d20", f"{{after: damage_roll, steps: [{ROLL}]}}", "'rolled(sneak)'"),
        ("d20", "{after: damage_roll, steps: [{roll: damage, sides: 6}]}", "No later step uses"),
        ("d20", "{after: take_damage, when: not hit, steps: [stop]}", "run only when 'hit'"),
        ("scion", "{after: fall, when: turned_aside, steps: [stop]}", "since 'effects'"),
        ("d20", "{before: take_damage, steps: [set: {hit: no}]}", "'after: hit_or_miss'"),
        ("larp", "{before: coin_flip, steps: [set: {initiative: side(2)}]}", "already tested"),
        (
            "scion",
            "{after: attack, when: hit and target.out, steps: [stop]}",
            "pending(target.out)",
        ),
        (
            "d20",
            "powers: {p: {after: take_damage, as: target, uses: {per_round: 1}, "
            f"steps: [{HALVE}]}}}}",
            "'before: take_damage'",
        ),
        (
            "d20",
            f"powers: {{p: {{after: damage_roll, steps: [{ROLL}]}}}}",
            "No later step uses this roll",
        ),
    ],
)
def test_it_gets_one_warning_that_leads_on(rule, ruleset, change, said):
    (message,) = messages(rule(ruleset, change))
    assert said in message


@pytest.mark.parametrize(
    ("ruleset", "change"),
    [
        ("d20", "{before: take_damage, steps: [set: {hit: no}, say: Parried, stop]}"),
        ("d20", "{after: hit_or_miss, steps: [set: {hit: no}]}"),
        ("d20", "{after: hit_or_miss, when: not hit, steps: [set: {hit: yes, damage: 0}, stop]}"),
        ("d20", "{after: take_damage, steps: [{do: wound, with: {amount: 2}}, add: {damage: 2}]}"),
        ("d20", "{after: hit_or_miss, steps: [set: {advantage: yes}, redo: attack_roll]}"),
        ("d20", "{after: [attack_roll, damage_roll], when: damage > 5, steps: [stop]}"),
        ("d20", "{after: take_damage, steps: [set: {spare_damage: 0}]}"),
        ("d20", f"{{after: attack, steps: [{ROLL}, say: '{{rolled(sneak)}}']}}"),
        ("d20", f"{{after: attack, steps: [{{repeat: [{ROLL}], until: rolled(sneak) > 7}}]}}"),
        ("d20", "{after_roll: attack, steps: [add: {dice: 1}, redo: this_roll]}"),
        ("d20", "{after: attack, when: target.out, steps: [say: Down]}"),
        ("scion", "{after: attack, when: pending(target.out), steps: [say: Down]}"),
        ("scion", "{after: attack, when: not target.out, steps: [say: Up]}"),
        ("scion", "{after: attack, steps: [do: close_tick, {if: target.out, then: [say: Down]}]}"),
        ("scion", "{before: knockback, steps: [set: {knockback: 1}]}"),
        ("scion", "{before: attack, when: is_second_blow or extra_dice < 0, steps: [say: Twice]}"),
        ("scion", "{after: automatic_miss, when: auto_miss, steps: [set: {hit: yes}]}"),
        ("scion", "{after: attack, when: not hit and target.out, steps: [say: Down]}"),
        ("scion", "{after: attack, steps: [set: {knocked_down: yes, target.prone: yes}]}"),
        (
            "scion",
            "{after: attack, steps: [{add: {target.lethal: 9}, at_once: yes}, "
            "{if: target.out, then: [say: Down]}]}",
        ),
        ("d20", "{after: take_damage, steps: [subtract: {damage: spare_damage}]}"),
        ("d20", "{before: damage_roll, steps: [set: {hit: no}, say: Parried]}"),
        ("d20", "{before: damage_roll, when: critical, steps: [redo: [attack_roll, hit_or_miss]]}"),
        (
            "d20",
            "actions: {attack: {values: {again: no}}}\nchanges: [{after: hit_or_miss, "
            "when: not again, steps: [set: {again: yes}, redo: [attack_roll, hit_or_miss]]}]",
        ),
        ("larp", "{after: strike, steps: [add: {damage: 1}]}"),
        ("larp", "{before: strike, steps: [set: {damage: 5}, stop]}"),
    ],
)
def test_one_that_comes_in_time_gets_none(rule, ruleset, change):
    assert messages(rule(ruleset, change)) == []


def test_only_check_tells_of_it(rule):
    late = rule("d20", "{after: take_damage, steps: [add: {damage: 2}]}")
    assert messages(late)
    assert not tablelaw.Encounter("d20/duel", house_rules=[late]).warnings


@pytest.mark.parametrize("value", ["attack_total", "damage"])
@pytest.mark.parametrize("step", ["attack_roll", "hit_or_miss", "damage_roll", "take_damage"])
@pytest.mark.parametrize("verb", ["before", "after"])
def test_a_bonus_is_warned_of_exactly_when_it_does_no_more_harm(rule, verb, step, value):
    def harm(*rules):
        duel = tablelaw.Encounter("d20/duel", house_rules=rules)
        blows = (duel.resolve(rolls={"attack": face, "damage": 1}) for face in (9, 12))
        return [[each["damage_taken"] for each in blow.state.values()] for blow in blows]

    path = rule("d20", f"{{{verb}: {step}, steps: [add: {{{value}: 3}}]}}")
    assert bool(messages(path)) == (harm(path) == harm())
