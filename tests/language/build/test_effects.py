"""Conditions, powers, costs, turns and memory."""

import json
import re
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

import tablelaw
from engine.wasm.same_fights import assert_same_fights
from sweeps import sweep
from tablelaw.api.text import log
from tablelaw.cli import main
from tablelaw.engine.wasm.scenario import Scenario
from tablelaw.explain.trace import events_within

CASES = yaml.load(Path(__file__).with_name("effects.yaml").read_text("utf-8"), yaml.BaseLoader)
OWN_RULESET = """
format: 1
ruleset: brawl
sheet: {might: 1}
state: {bruises: 0}
fight_state: {round: 0}
formulas: {out: bruises >= 6}
conditions:
  winded: {lasts: {turns: 1}, skips_turn: yes}
  fired_up:
    lasts: {time: 2}
    adds: {might: 1}
    changes: [{after: punch, when: round == 1, steps: [{give: winded, to: target}]}]
actions:
  punch: {steps: [add: {target.bruises: actor.might}]}
fight:
  clock: {unit: round, now: round}
  turn:
    - add: {round: 1}
    - for_each: actor
      in: everyone
      steps:
        - {act: actor, target: first(foe in actor.enemies)}
        - if: all(foe.out for foe in actor.enemies)
          then: [{end: victory, winner: actor.side}]
examples:
  - name: The actor does 2 + 2 + 1 + 1, and the target loses one of three turns
    fight: yes
    actor: {fired_up: yes}
    expect: {winner: actors, length: 4}
    expect_state: {actor: {bruises: 2}}
"""


@pytest.fixture
def save(tmp_path):
    def saved(name, content):
        path = tmp_path / f"{name}.yaml"
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return path

    return saved


@pytest.fixture
def rule(save):
    def saved(text, ruleset="d20"):
        return save("rule", f"format: 1\nhouse_rule: mine\nfor: {ruleset}\n{text}")

    return saved


@pytest.fixture
def duel(save, rule):
    def made(text, ruleset="d20", ann=None, bo=None):
        sides = {"a": [{"name": "Ann", **(ann or {})}], "b": [{"name": "Bo", **(bo or {})}]}
        path = save("duel", {"ruleset": ruleset, "sides": sides})
        return tablelaw.Encounter(path, house_rules=[rule(text, ruleset)])

    return made


def messages(path):
    return [fault.message for fault in tablelaw.check(path)[0].faults]


@pytest.mark.parametrize("case", CASES)
def test_the_examples_hold(case, save):
    assert messages(save("rule", {"format": 1, "house_rule": "case", **CASES[case]})) == []


@pytest.mark.parametrize("case", sweep(CASES, quick=25))
def test_compiled_fights_and_the_handouts_follow(case, save):
    written = CASES[case]
    example = written["examples"][-1]
    sides = example.get("sides") or {
        f"{role}s": [{"name": role.title(), **example.get(role, {})}]
        for role in ("actor", "target")
    }
    rules = [
        *written.get("requires", []),
        save("rule", {"format": 1, "house_rule": "c", **written}),
    ]
    path = save("fight", {"ruleset": written["for"], "sides": sides})
    values = {"last_round": 3} if written["for"] == "d20" else {}
    encounter = tablelaw.Encounter(path, house_rules=rules, values=values)
    assert assert_same_fights(Scenario(encounter.loaded.prepared), 2)["ended"] == 2
    pages = tablelaw.Rules(path, house_rules=rules)
    for page in (pages.handout(), pages.for_players()):
        for name in written.get("conditions", ()):
            assert name in page.lower()


def test_a_cost_that_steps_take_from_its_own_state_is_warned_of(rule):
    cost = "state: {mana: 0}\ncosts: {mana: {steps: [subtract: {actor.mana: amount}]}}"
    (message,) = messages(rule(cost))
    assert "give the cost 'paid_from: mana'" in message
    assert "no state called 'manna'" in messages(rule("costs: {mana: {paid_from: manna}}"))[0]


def test_a_ruleset_of_ones_own_needs_to_declare_nothing(save):
    assert messages(save("brawl", OWN_RULESET)) == []


def test_a_formula_behind_a_default_counts_as_read(save):
    rules = OWN_RULESET.replace("might: 1}\nstate", "might: {default: usual}}\nstate", 1)
    rules = rules.replace("formulas: {", "formulas: {usual: 1, ").replace("adds: {might: 1}", "")
    save("brawl", rules.split("examples:")[0])
    rule = {"formulas": {"usual": 2}, "changes": [{"remove": "setup"}]}
    assert (
        messages(save("mine", {"format": 1, "house_rule": "m", "for": "brawl.yaml", **rule})) == []
    )


def test_a_clock_that_counts_down_gets_a_warning(save):
    rules = OWN_RULESET.replace("add: {round: 1}", "subtract: {round: 1}").split("examples:")[0]
    (message,) = messages(save("brawl", rules))
    assert "the time of 'fired_up' never runs out" in message


def test_an_explanation_names_only_the_conditions_behind_a_number(duel):
    conditions = """conditions:
      rattled: {adds: {attack_bonus: -4}}
      keen: {adds: {attack_bonus: 2}}
      held: {sets: {armor_class: 0}}"""
    fight = duel(conditions, ann={"rattled": True, "attack_bonus": 5}, bo={"held": True})
    text = json.dumps(fight.resolve(rolls={"attack": 3}, seed=1).to_json()["trace"])
    assert "attack bonus 5 - 4 from rattled" in text
    assert "0 from held" in text
    assert "keen" not in text


def test_odds_take_in_a_condition_and_a_power(duel):
    rules = """
conditions: {rattled: {adds: {attack_bonus: -4}}}
state: {luck: 1}
powers:
  lucky:
    after: hit_or_miss
    when: not hit
    costs: {luck: 1}
    steps: [redo: [attack_roll, hit_or_miss]]
"""
    odds = duel(rules, ann={"rattled": True, "powers": "lucky"}).odds()
    assert odds.results["hit"].mean == pytest.approx(1 - (13 / 20) ** 2)


def test_always_attacking_never_goes_to_the_ally_whom_a_habit_would_heal(duel):
    healing = "actions: {heal: {targets: ally, use_when: target.damage_taken > 0, steps: []}}"
    table = tablelaw.Session(duel(healing, ann={"damage_taken": 1}), rolls_dice=False)
    table.roll(20)
    table.roll(1)
    table.act("attack", always="them")
    table.roll(2)
    table.pass_turn()
    table.roll(3)
    assert "Ann misses Bo: 3 against armor class 10." in table.news


def test_the_log_tells_what_is_left_of_an_amount(duel):
    rules = """
conditions: {ward: {about: It wears away.}}
changes:
  - {before: attack_roll, steps: [{give: ward, to: target, amount: 7}]}
  - {after: attack_roll, steps: [subtract: {target.ward: 4}, subtract: {target.ward: 0}]}
"""
    assert " ".join(lines_of(duel(rules).resolve(seed=1))).count("Bo's ward is down to 3.") == 1


@pytest.mark.parametrize(("hurt", "line"), [(0, "Ann still has 10"), (3, "Ann has 9")])
def test_the_log_tells_when_healing_does_nothing(duel, hurt, line):
    text = "powers: {mend: {targets: nobody, steps: [subtract: {actor.damage_taken: 2}]}}"
    played = duel(text, ann={"powers": ["mend"], "damage_taken": hurt}).resolve(action="mend")
    assert f"{line} health left." in [each.head.strip() for each in log(played.trace)]


SCUFFLE = """
format: 1
ruleset: scuffle
state: {bruises: 0}
fight_state: {round: 0}
formulas: {out: bruises >= 20}
"""


def test_an_action_between_the_edges_of_a_turn_is_in_that_turn(save):
    rest = """
conditions: {open: {lasts: {turns: 0}}}
actions:
  punch: {steps: [add: {target.bruises: if target.open then 5 else 1}, {give: open, to: target}]}
procedures: {upkeep: {steps: [say: Begin.]}, cleanup: {steps: [say: Done.]}}
fight:
  clock: {unit: round, now: round}
  own_turn: {begins: upkeep, ends: cleanup}
  turn:
    - for_each: actor
      in: everyone
      steps: [do: upkeep, {act: actor, target: first(foe in actor.enemies)}, do: cleanup]
    - end: stalemate
examples:
  - name: The opening is gone before the second punch
    fight: yes
    sides: {a: [name: Al, name: Bo], b: [name: Orc]}
    expect_state: {Orc: {bruises: 2}}
"""
    assert messages(save("scuffle", SCUFFLE + rest)) == []


def test_a_fallen_giver_does_not_count_though_the_loop_comes_to_them(save):
    rest = """
conditions: {burning: {lasts: {turns: 4}, counted_by: giver, each_turn: [add: {actor.bruises: 1}]}}
actions:
  flare:
    steps:
      - if: round == 1 and actor.list_position == 1
        then: [{give: burning, to: target}, set: {actor.bruises: 20}]
fight:
  clock: {unit: round, now: round}
  turn:
    - add: {round: 1}
    - {for_each: actor, in: everyone, steps: [{act: actor, target: first(foe in actor.enemies)}]}
    - {if: round == 6, then: [end: stalemate]}
examples:
  - {name: Four of the holder's turns, fight: yes, expect_state: {target: {bruises: 4}}}
"""
    assert messages(save("scuffle", SCUFFLE + rest)) == []


NO_HITS = "settings: {last_round: 3, fumble_up_to: 20, critical_from: 21}\n"


@pytest.mark.parametrize(
    "steps",
    [
        "add: {actor.damage_taken: 2}",
        "add: {giver.damage_taken: 2}",
        "add: {actor.damage_taken: 2}, tally: {damage_taken: 2}",
        "add: {actor.damage_taken: 1}, {do: wound, target: actor, with: {amount: 1}}",
        "add: {actor.damage_taken: 2}, {give: drained, to: actor}",
    ],
)
def test_what_a_condition_takes_is_counted_once(duel, steps):
    text = f"conditions: {{burning: {{each_turn: [{steps}]}}, drained: {{adds: {{hp: -1}}}}}}"
    found = duel(NO_HITS + text, ann={"burning": "yes"}).simulate(fights=10, seed=1).to_json()
    assert found["tallies"]["damage_taken"]["mean"] == 3 * 2


@pytest.mark.parametrize("own_count", ["", ", tallies: {damage_taken: 2}"])
@pytest.mark.parametrize("line", ["", ", say: Ouch."])
@pytest.mark.parametrize("start", ["actions: {zap: {", "powers: {zap: {held_when: yes, "])
def test_what_an_action_with_use_when_takes_is_counted_once(duel, start, line, own_count):
    steps = f"[add: {{target.damage_taken: 2}}{line}]"
    text = f"{start}use_when: yes, steps: {steps}{own_count}}}}}"
    found = duel(NO_HITS + text).simulate(fights=10, seed=1).to_json()
    assert found["tallies"]["damage_taken"]["mean"] == 2 * 3 * 2


@pytest.mark.parametrize(("damage", "times"), [(3, 0), (5, 1)])
def test_the_log_tells_why_a_power_did_not_go_off(duel, damage, times):
    text = "conditions: {stunned: {forbids: powers}}\npowers:\n  grit: {before: wound, as: target, "
    text += "when: amount > 4, uses: {per_fight: 1}, steps: [set: {amount: 0}]}"
    fight = duel(text, bo={"powers": ["grit"], "stunned": "yes"})
    played = fight.resolve(rolls={"attack": 15, "damage": damage})
    lines = [line.head.strip() for line in log(played.trace)]
    assert lines.count("Bo cannot use grit: stunned.") == times
    assert played.state["Bo"]["damage_taken"] == damage


def test_the_rules_pages_say_whose_doing_a_wound_is(rule):
    text = "conditions: {burning: {each_turn: [{add: {actor.damage_taken: 1}, by: giver}]}}"
    assert "That is the doing of" in tablelaw.Rules("d20", house_rules=[rule(text)]).handout()


def test_the_log_tells_of_a_fall_once(save, rule):
    text = "conditions:\n  burning: {sets: {takes_turns: yes}, "
    text += "each_turn: [add: {actor.damage_taken: 6}]}"
    sides = {"a": [{"name": "Ann", "burning": "yes"}, {"name": "Cy"}], "b": [{"name": "Bo"}]}
    path = save("fight", {"ruleset": "d20", "sides": sides})
    played = tablelaw.Encounter(path, house_rules=[rule(NO_HITS + text)]).fight(seed=1)
    lines = [line.head.strip() for line in log(played.trace)]
    assert [line for line in lines if " out." in line] == ["Ann is out.", "Ann is still out."]


def test_the_log_tells_of_a_roll_that_a_power_redoes(duel):
    rules = "powers: {savage: {held_when: yes, after: damage_roll, steps: [redo: damage_roll]}}"
    told = " ".join(lines_of(duel(rules).resolve(rolls={"attack": 15, "damage": [2, 5]})))
    assert "Rolled again, the damage roll is 5." in told
    assert "further damage" not in told


def test_the_log_tells_of_a_powers_roll_before_another_power_redoes_it(duel):
    rules = """
powers:
  omen: {held_when: yes, before: attack, steps: [{roll: luck, sides: 6}, let: {x: rolled(luck)}]}
  retest: {held_when: yes, after_roll: luck, when: score == 1, steps: [redo: this_roll]}
"""
    told = " ".join(lines_of(duel(rules).resolve(rolls={"luck": [1, 4], "attack": 2})))
    assert re.search("Ann rolls 1 for luck.*Rolled again, the luck roll is 4", told)
    assert "rolls 4" not in told


def test_the_log_tells_when_one_giver_takes_the_place_of_another(duel):
    rules = """
conditions: {marked: {one_per_giver: yes}}
changes:
  - after: attack_roll
    steps:
      - {give: marked, to: target}
      - {give: marked, to: target}
      - {give: marked, to: target, by: target}
"""
    told = " ".join(lines_of(duel(rules, bo={"marked": True}).resolve(seed=1)))
    assert told.count("in place of") == 1
    assert "Bo now has the marked condition from Bo, in place of Ann." in told


def test_the_log_tells_why_a_second_wait_does_nothing(duel):
    rules = "actions: {wait: {targets: nobody, use_when: round == 1, steps: [put_off: actor]}}"
    told = lines_of(duel(rules).fight(seed=1))
    assert told.count("Ann's turn is put off.") == 1
    assert told.count("Ann's turn has been put off once, and cannot be again.") == 1


def test_the_rules_pages_are_true_of_numbers_prices_and_what_is_forbidden(rule):
    rules = """
state: {blood: 0}
conditions:
  cowed: {stacks: 3, forbids: powers}
powers:
  rage: {after: start_of_turn, costs: {blood: 1}, steps: [{give: cowed, to: holder}]}
"""
    pages = tablelaw.Rules("d20", house_rules=[rule(rules)])
    assert "actor's cowed > 0" in pages.for_players().replace("\\>", ">")
    assert "cannot use any power that is an action, has a cost" in pages.for_players()
    assert "Use rage, for 1 blood?" in pages.handout()


def test_an_explanation_says_where_a_penalty_stops(duel):
    fight = duel("conditions: {weak: {adds: {strength: -5}}}", "scion", ann={"weak": True})
    text = json.dumps(fight.resolve(rolls={"attack": 4}, seed=1).to_json()["trace"])
    assert "strength 2 - 5 from weak, at least 0" in text


def test_the_reset_of_a_set_is_shown_and_is_warned_of_where_there_are_no_rounds(rule):
    path = rule(
        "state: {attackers: {type: characters, resets: round}}\n"
        "formulas: {dv_modifier: dv_modifier - attackers}",
        "scion",
    )
    (message,) = messages(path)
    assert "These rules have no rounds" in message
    assert (
        "a set of characters, resets (`round`)"
        in tablelaw.Rules("scion", house_rules=[path]).handout()
    )


def test_an_offer_cannot_ask_about_the_target(rule):
    (message,) = messages(rule("actions: {aid: {offered_when: target != actor, steps: []}}"))
    assert "begin the steps with an 'if' and a 'refuse'" in message


@pytest.mark.parametrize(
    ("targets", "among"),
    [
        ("enemy", "any target among actor's enemies where target's out = no ("),
        ("ally", "any target on actor's side ("),
    ],
)
def test_the_players_read_whom_a_power_can_be_aimed_at(rule, targets, among):
    power = f"{{after: start_of_turn, targets: {targets}, steps: [say: Boo]}}"
    pages = tablelaw.Rules("d20", house_rules=[rule(f"powers: {{hex: {power}}}")])
    assert among in pages.for_players()


POTIONS = """
state: {potions: 0}
actions:
  drink: {targets: nobody, costs: {potions: 2}, steps: [subtract: {actor.damage_taken: 2}]}
"""


def test_what_cannot_be_paid_for_is_not_offered_and_is_refused(duel):
    poor = duel(POTIONS, ann={"potions": 1}, bo={"potions": 2})
    with pytest.raises(tablelaw.TablelawError, match="costs 2 potions, and they have 1"):
        poor.resolve(action="drink")
    table = tablelaw.Session(poor, rolls_dice=False)
    table.roll(20)
    table.roll(1)
    assert [action.name for action in table.question.actions] == ["attack"]


LASTING = """
state: {potions: 1, shouted: {default: no, resets: fight}, reacted: {default: no, resets: own_turn}}
conditions:
  shaken: {}
  cursed: {lasts: until_lifted}
  lame: {lasts: {turns: 9}}
  blind: {lasts: until_lifted}
changes:
  - after: setup
    steps:
      - let: {ann: first(fighter in everyone)}
      - {give: [shaken, cursed], to: ann}
      - {give: lame, to: ann, lasts: until_lifted}
      - {give: blind, to: ann, lasts: fight}
      - set: {ann.shouted: yes, ann.reacted: yes, ann.potions: 0}
"""


def test_what_goes_on_into_the_next_fight_is_what_was_declared(duel):
    table = tablelaw.Session(duel(LASTING), rolls_dice=False)
    table.roll(1)
    table.roll(20)
    carried = yaml.safe_load(table.survivors("Ann"))[0]
    quiet = LASTING.replace("after: setup", "after: setup\n    when: no")
    state = duel(quiet, ann=carried).resolve(actor="Bo", rolls={"attack": 2}).state["Ann"]
    held = {name for name in ("shaken", "cursed", "lame", "blind", "shouted") if state[name]}
    assert held == {"cursed", "lame"}
    assert (state["potions"], state["reacted"]) == (0, False)


def test_a_correction_is_no_wound(duel):
    rules = "state: {pain: 0}\nchanges: [{after: is_hurt, steps: [add: {actor.pain: amount}]}]"
    table = tablelaw.Session(duel(rules), rolls_dice=False)
    table.roll(20)
    table.roll(1)
    table.correct("Bo", {"damage_taken": 3})
    table.act()
    table.roll(15)
    table.roll(4)
    assert (table.state["Bo"]["damage_taken"], table.state["Bo"]["pain"]) == (7, 4)


def test_a_limit_alone_is_no_choice(duel):
    fight = duel("powers: {rout: {after: attack, uses: {per_fight: 1}, steps: [leave: holder]}}")
    with pytest.raises(tablelaw.TablelawError, match="no choice"):
        fight.resolve(choices={"rout": "no"})


def test_a_fault_in_the_ruleset_leads_to_the_rule_that_called_it(duel):
    fight = duel("changes: [{after: attack, steps: [{do: wound, target: nobody}]}]")
    with pytest.raises(tablelaw.TablelawError, match=r"rule.yaml:4:\d+: note: This step leads"):
        fight.resolve(rolls={"attack": 2})


def test_a_gm_can_turn_a_condition_on_and_set_what_a_side_shares(save, rule):
    rules = """
state: {morale: {shared_by: side}}
conditions: {stunned: {lasts: {turns: 1}, skips_turn: yes}}
changes: [{after: attack, when: actor.morale > 9, steps: [stop]}]
"""
    sides = {"a": [{"name": "Ann"}], "b": [{"name": "Imp", "count": 2}]}
    path = save("fight", {"ruleset": "d20", "sides": sides})
    table = tablelaw.Session(tablelaw.Encounter(path, house_rules=[rule(rules)]), rolls_dice=False)
    for initiative in (20, 10, 1):
        table.roll(initiative)
    table.correct("Imp 1", {"stunned": "yes", "morale": 4})
    table.pass_turn()
    assert table.question.who == "Imp 2"
    assert (table.state["Imp 1"]["stunned"], table.state["Imp 2"]["morale"]) == (False, 4)


@pytest.mark.parametrize(
    ("ruleset", "text", "said"),
    [
        ("d20", "conditions: {x: {adds: {atack_bonus: 1}}}", "Did you mean 'attack_bonus'?"),
        ("d20", "conditions: {x: {adds: {damage_taken: 1}}}", "Change state with steps"),
        ("d20", "conditions: {x: {adds: {out: 1}}}", "Use 'sets'"),
        ("d20", "powers: {x: {at_once: yes, steps: [stop]}}", "needs 'gives'"),
        ("d20", "state: {x: {type: characters, deferred: soon}}", "way to merge"),
        (
            "d20",
            "words: {kind: [fire, acid]}\nsheet: {deals: {type: kind}, resists: {list_of: [fire]}}"
            "\nformulas: {x: 'has(resists, deals)'}",
            "Add it to that field's 'list_of'",
        ),
        ("d20", "conditions: {x: {lasts: 3}}", "{turns: 2} for the holder's turns"),
        ("d20", "conditions: {x: {forbids: atack}}", "Did you mean 'attack'?"),
        ("d20", "changes: [{before: wound, when: critical, steps: [stop]}]", "belongs to 'attack'"),
        ("d20", "formulas: {x: self.can_take(attack)}", "Only a step"),
        (
            "d20",
            "changes: [{after: attack, when: actor.can_take(3), steps: [stop]}]",
            "Name an action",
        ),
        (
            "scion",
            "requires: [rolled-defense]\nconditions: {x: {sets: {dodge_dv: 0}}}",
            "No step in force reads 'dodge_dv'",
        ),
        ("larp", "conditions: {x: {forbids: exchange}}", "use 'skips_turn: yes'"),
        ("d20", "conditions: {hp: {}}", "have another 'hp'"),
        ("d20", "conditions: {x: {}}\npowers: {x: {}}", "Two things are called 'x'"),
        ("d20", "changes: [{after: attack, steps: [{give: x, to: target}]}]", "under 'conditions'"),
        (
            "d20",
            "conditions: {x: {}}\nchanges: [{after: attack, steps: [set: {target.x: yes}]}]",
            "{give: x, to: target}",
        ),
        ("d20", "powers: {x: {costs: {hp: 1}, adds: {hp: 1}}}", "no 'gives' or 'steps'"),
        ("d20", "powers: {x: {targets: enemy, gives: {y: {}}}}", "Add 'to: target'"),
        ("d20", "actions: {attack: {uses: {per_turn: 1, per_fight: 2}}}", "just one limit"),
        (
            "d20",
            "conditions: {x: {stacks: 2, each_turn: [{give: x, to: holder, amount: 2}]}}",
            "give it 'times'",
        ),
        ("d20", "powers: {x: {gives: {y: {one_per_giver: yes}}, to: actor.side}}", "to a group"),
        (
            "d20",
            "powers: {x: {after: attack, targets: ally, steps: [stop], costs: {round: target.hp}}}",
            "before its target is picked",
        ),
        ("scion", "actions: {guard: {uses: {per_round: 1}}}", "have no rounds"),
        ("larp", "powers: {x: {after: sum_damage, steps: [say: Hi]}}", "'as: actor.side'"),
        (
            "larp",
            "powers: {x: {before: take_share, as: target, when: actor.potence > 0, steps: [stop]}}",
            "the actor only stands for their side",
        ),
        ("larp", "powers: {x: {after: strike, gives: {y: {}}, to: target}}", "use 'targets'"),
        (
            "larp",
            "conditions: {y: {}}\nchanges: [{after: strike, steps: [{give: y, to: target}]}]",
            "'to: target.side'",
        ),
        ("d20", "formulas: {armor_class: armor_class + 1}", "'adds: {armor_class: 1}'"),
        *(
            ("d20", f"conditions: {{x: {{on_end: [{{give: x, to: {to}}}]}}}}", "'every: {time: 5")
            for to in ("holder", "Actor", "holder.side", "everyone")
        ),
        (
            "scion",
            "conditions: {x: {lasts: {time: 4}, on_end: [{give: y, to: holder}]}, y: {about: Y.}}",
            "they can act with neither",
        ),
        ("d20", "conditions: {x: {lasts: until_next_turn, each_turn: [say: Ow]}}", "just ended"),
        (
            "d20",
            "conditions: {x: {lasts: until_next_turn}}\n"
            "powers: {y: {after: start_of_turn, when: not holder.x, steps: [say: Ah]}}",
            "'lasts: {turns: 1}'",
        ),
        ("d20", "powers: {x: {when: hit, steps: [stop]}}", "needs a moment"),
        ("d20", "actions: {x: {when: yes, steps: [stop]}}", "'offered_when' or 'use_when'"),
        ("d20", "conditions: {x: {}, each_turn: [say: Ow]}", "Indent it further"),
        ("larp", "powers: {x: {before: take_share, steps: [stop]}}", "add 'as: target'"),
        (
            "d20",
            "powers: {x: {after: take_damage, steps: [{do: jab, actor: holder, target: actor}]}}"
            "\nactions: {jab: {steps: [say: Ow]}}",
            "to themselves",
        ),
        ("d20", "actions: {attack: {costs: {hp: 1}}}", "a number under 'state'"),
        ("d20", "actions: {attack: {use_when: hit}}", "before the action begins"),
        ("d20", "formulas: {hp_left: giver.hp}", "only inside a condition"),
        ("d20", "changes: [{after: attack, when: actor.side.hp > 1, steps: [stop]}]", "shared_by"),
        ("larp", "changes: [{after: strike, steps: [put_off: actor]}]", "no order of turns"),
        ("scion", "actions: {shout: {steps: [say: Hi]}}", "'costs: {speed: 5}'"),
        ("larp", "powers: {p: {after: coin_flip, steps: [say: Hi]}}", "Add 'as: everyone'"),
        ("scion", "powers: {p: {before: close_tick, steps: [say: Hi]}}", "Nobody acts in"),
        (
            "scion",
            "requires: [rolled-defense]\nformulas: {dodge_dv: dodge_dv + 2}",
            "No step in force reads 'dodge_dv'",
        ),
        (
            "scion",
            "requires: [fixed-turn-order]\n"
            "changes: [{after: roll_damage, steps: [add: {target.next_tick: 2}]}]",
            "No step in force reads 'next_tick'",
        ),
        ("d20", "changes: [{before: is_healed, steps: [set: {amount: 0}]}]", "the step that heals"),
        ("larp", "changes: [{before: is_hurt, steps: [subtract: {amount: 1}]}]", "deals the harm"),
        (
            "scion",
            "actions: {jab: {steps: [{do: attack, skip: next_tick}, add: {target.next_tick: 1}]}}",
            "'jab' takes no time",
        ),
        (
            "scion",
            "changes: [{after: attack_roll, steps: [set: {target.next_tick: 5}]}]",
            "{put_off: target, by: 5}",
        ),
        (
            "scion",
            "changes: [{after: attack, steps: "
            "[set: {target.next_tick: 'max(target.next_tick, tick + 5)'}]}]",
            "{put_off: target, by: 5}",
        ),
        (
            "scion",
            "changes: [{after: attack_roll, when: pool > 9, steps: [set: {hit: yes}]}]",
            "The log has already gone by 'hit'",
        ),
        (
            "scion",
            "changes: [{after: attack, steps: [subtract: {actor.poison_doses: 1}]}]",
            "add 'at_once: yes'",
        ),
        (
            "scion",
            "conditions: {ward: {changes: [{after: attack, steps: [{lift: ward, from: holder}]}]}}",
            "counts in full for every blow",
        ),
        (
            "scion",
            "words: {virtue: [valor]}\nsheet: {valor: 3}\nstate: {left: {default: valor}}",
            "'default: self.valor'",
        ),
        (
            "d20",
            "conditions: {x: {lasts: {turns: 1}}}\n"
            "changes: [{replace: everyone_acts, with: [act: first(c in everyone)]}]",
            "nobody's turn begins or ends",
        ),
    ],
)
def test_a_slip_gets_a_message_that_leads_on(rule, ruleset, text, said):
    assert said in " ".join(messages(rule(text, ruleset)))


@pytest.mark.parametrize(
    "text",
    [
        "actions: {shout: {costs: {speed: 0}, steps: [say: Hi]}}",
        "actions: {shout: {steps: [do: guard]}}",
        "actions: {wait: {steps: [{put_off: actor, by: 2}]}}",
        "changes: [{after: attack_roll, steps: [add: {target.next_tick: 1}]}]",
        "actions: {shout: {steps: [say: Hi]}}\n"
        "changes: [{after: take_action, steps: [add: {actor.next_tick: 1}]}]",
    ],
)
def test_time_that_is_accounted_for_gets_no_warning(rule, text):
    assert messages(rule(text, "scion")) == []


@pytest.mark.parametrize(
    "moment", ["after: close_tick, as: everyone", "after: keep_feet", "after: first_wait"]
)
def test_a_power_that_someone_can_answer_gets_no_warning(rule, moment):
    assert messages(rule(f"powers: {{p: {{{moment}, steps: [say: Hi]}}}}", "scion")) == []


@pytest.mark.parametrize(
    "text",
    [
        "changes: [{replace: aim, with: [add: {actor.next_tick: 2}]}]",
        "actions: {aim: {steps: [add: {actor.next_tick: 2}]}}",
    ],
)
def test_whatever_replaces_an_actions_steps_replaces_its_speed(duel, text):
    state = duel(text, "scion").resolve(action="aim").state["Ann"]
    assert (state["next_tick"], state["dv_penalty"]) == (2, 0)


@pytest.mark.parametrize(
    ("step", "line"),
    [("melee_attack", "Ann strikes for 4."), ("strike", "In the end, Ann adds 4.")],
)
def test_the_log_tells_of_damage_as_a_rule_has_left_it(duel, step, line):
    doubled = f"changes: [{{after: {step}, steps: [set: {{damage: damage * 2}}]}}]"
    fight = duel(doubled, "larp", ann={"hp": 9, "weapon": "knife"}, bo={"hp": 9})
    assert line in json.dumps(fight.resolve().to_json()["trace"])


def lines_of(outcome):
    return [line.head.strip() for line in log(outcome.trace) if line.style == "say"]


def test_the_log_tells_of_a_blow_before_what_answers_it(duel):
    rules = "powers: {endure: {after: goes_out, steps: [subtract: {holder.damage_taken: 1}]}}"
    fight = duel(rules, bo={"hp": 3, "powers": "endure"})
    assert lines_of(fight.resolve(rolls={"attack": 15, "damage": 5}))[1:] == [
        "Bo takes 5 and is out.",
        "Bo has 1 health left.",
        "Bo is back in the fight.",
    ]


def test_whoever_has_left_is_not_said_to_be_out(duel):
    fight = duel("changes: [{after: damage_roll, steps: [leave: target]}]")
    lines = lines_of(fight.resolve(rolls={"attack": 15, "damage": 5}))
    assert lines[-1] == "Bo takes 5 and has 5 of 10 hp left."


def test_an_action_that_is_forbidden_is_refused(duel):
    fight = duel("conditions: {calmed: {forbids: attack}}", ann={"calmed": True})
    with pytest.raises(tablelaw.TablelawError, match="Ann cannot take the attack action: calmed"):
        fight.resolve()


def test_calls_without_end_are_blamed_on_the_rule_that_makes_them(duel):
    rules = """changes:
      - {after: wound, steps: [{do: wound, with: {amount: 1}}]}
      - {after: is_hurt, steps: [say: Ow]}"""
    with pytest.raises(tablelaw.TablelawError, match=r"^\S*rule.yaml:5:\d+: This call of 'wound'"):
        duel(rules, bo={"hp": 99}).resolve(rolls={"attack": 15})


@pytest.mark.parametrize("order", [1, -1])
def test_a_default_of_0_gives_way_to_another_rules(rule, order):
    mine = rule("state: {legend_points: 0}", "scion")
    rules = [mine, "legend-spending"][::order]
    fight = tablelaw.Encounter("scion/duel", house_rules=rules, values={"Ava.legend": 3})
    assert fight.resolve(actor="Ava", action="guard").state["Ava"]["legend_points"] == 9


def test_check_says_when_two_rules_cannot_go_together(rule):
    mine = rule("changes: [{replace: knockback, with: [set: {knocked_down: yes}]}]", "scion")
    (checked,) = tablelaw.check(mine, house_rules=["knockback-diceless"])
    assert "both change the step 'knockback'" in checked.faults[0].message
    assert checked.faults[0].message.endswith("they cannot be played together.")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("", ["Bo rolls 7 for save."]),
        (', say: "A {rolled(save)}."', ["A 7."]),
        (', {if: "showing(save, 20) > 0", then: [stop]}', ["Bo rolls for save."]),
    ],
)
def test_the_log_tells_once_of_a_roll_that_a_power_makes(duel, line, said):
    steps = f"[{{roll: save, die: d20}}{line}]"
    fight = duel(f"powers: {{p: {{held_when: yes, after: attack, as: target, steps: {steps}}}}}")
    assert lines_of(fight.resolve(rolls={"attack": 2, "save": [[7]]}))[1:] == said


def test_nobody_begins_several_attacks_who_cannot_make_one(duel):
    rules = "state: {arrows: 0}\nactions: {attack: {costs: {arrows: 1}}}"
    fight = duel(rules, ann={"attacks": [{"name": "Shot", "times": 2}]}).fight(seed=1)
    assert set(lines_of(fight)[2:]) == {
        f"{who} cannot take the attack action." for who in ("Ann", "Bo")
    }


def test_what_a_rule_changes_has_the_steps_of_a_power_that_is_an_action(rule):
    zap = rule("powers: {zap: {targets: enemy, steps: [{do: wound, with: {amount: 77}}]}}")
    assert "77" in tablelaw.Rules("d20", house_rules=[zap]).handout(only_changes=True)
    in_words = CliRunner().invoke(main, ["show", str(zap)]).output.partition("As steps")[0]
    assert "77" in in_words


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("state: {seen: {type: characters, resets: round}}", "It starts afresh as each round"),
        (
            "state: {seen: {type: characters}}\nformulas:\n  is_vain: has(seen, self)",
            "`has(seen, self)`",
        ),
        (
            "actions: {aid: {targets: ally, use_when: target.hp_left < 3, steps: [say: Here.]}}",
            "Its target is an ally. A simulated fighter takes it when `target.hp_left < 3`",
        ),
        ("changes: [{after_roll: d20, steps: [add: {score: 1}]}]", "Add `1` to `score`."),
        ("powers: {x: {after: open_round, steps: [say: Ah]}}", "For each `actor` in `everyone`"),
    ],
)
def test_a_rule_is_shown_as_it_was_written(rule, text, said):
    assert said in CliRunner().invoke(main, ["show", str(rule(text))]).output


def test_the_log_tells_of_a_fall_that_the_end_of_a_condition_causes(duel):
    rules = """conditions: {bold: {adds: {hp: 5}}}
changes: [{after: attack, steps: [{lift: bold, from: target}]}]"""
    fight = duel(rules, bo={"bold": True, "damage_taken": 12})
    lines = lines_of(fight.resolve(rolls={"attack": 2}))
    assert lines[1:] == ["Bo loses the bold condition.", "Bo is out."]


@pytest.mark.parametrize(("needs", "warnings"), [("", 1), ("requires: [fixed-turn-order]", 0)])
def test_ticks_do_not_become_rounds_unseen(rule, needs, warnings):
    mine = rule(f"conditions: {{bleeding: {{lasts: {{time: 10}}}}}}\n{needs}", "scion")
    fight = tablelaw.Encounter("scion/duel", house_rules=["fixed-turn-order", mine])
    said = "counted in rounds and not in ticks"
    assert sum(said in fault.message for fault in fight.warnings) == warnings


@pytest.mark.parametrize("attacks", [[], [{"name": "Claw", "times": 2}]])
def test_an_action_that_is_forbidden_at_its_own_question_is_withdrawn(duel, attacks):
    fight = duel("conditions: {calmed: {forbids: attack}}", ann={"attacks": attacks})
    table = tablelaw.Session(fight, rolls_dice=False)
    table.roll(20)
    table.roll(1)
    table.give("Ann", "calmed")
    assert table.question.actions == ()
    assert table.chances(fights=20)["a"].share == 0
    table.leave_turn()
    assert (table.question.who, table.state["Bo"]["damage_taken"]) == ("Bo", 0)


def test_players_hear_of_a_wound_that_comes_with_a_condition(duel):
    rules = """conditions: {burning: {}}
powers:
  fire: {targets: enemy, steps: [add: {target.damage_taken: 3}, {give: burning, to: target}]}"""
    table = tablelaw.Session(duel(rules, ann={"powers": "[fire]"}), rolls_dice=False)
    table.roll(20)
    table.roll(1)
    table.act("fire")
    assert "Bo is hurt." in table.players_view.news


def test_a_default_of_0_for_a_field_of_the_ruleset_still_clashes(save):
    rules = [
        save(name, {"format": 1, "house_rule": name, "for": "d20", "sheet": {"armor_class": base}})
        for name, base in (("bare", 0), ("plated", 12))
    ]
    with pytest.raises(tablelaw.TablelawError, match="both change"):
        tablelaw.Encounter("d20/duel", house_rules=rules)


def test_players_are_told_what_comes_back_and_what_is_shared(rule):
    rules = "state: {nerve: {shared_by: side}}\nactions: {attack: {uses: {per_round: 1}}}"
    page = tablelaw.Rules("d20", house_rules=[rule(rules)]).for_players()
    assert "**Nerve.** A whole side shares it." in page
    assert "It starts afresh as each round opens." in page


def test_a_clash_with_a_shipped_rule_stands_at_the_name_that_can_be_changed(rule):
    path = rule("requires: [knacks]\npowers: {untouchable: {adds: {cover: 1}}}", "scion")
    (fault,) = tablelaw.check(path)[0].faults
    assert fault.place.source.path == path
    assert fault.related[0].place.source.path.name == "knacks.yaml"


def test_the_players_are_told_what_limits_an_action_and_what_can_end_a_condition(rule):
    path = rule("""
conditions:
  fading: {changes: [{after: end_of_turn, steps: [{lift: fading, from: holder}]}]}
  brief: {}
  scarred: {}
actions:
  hex:
    offered_when: actor.damage_taken > 0
    steps: [{give: [fading, scarred], to: target}, {give: brief, to: target, lasts: {time: 1}}]
""")
    page = tablelaw.Rules("d20", house_rules=[path]).for_players()
    assert "**Fading.** Unless it is lifted, it lasts for the fight." in page
    assert "**Brief.** Unless it is given for another time, it lasts for the fight." in page
    assert "**Scarred.** It lasts for the fight." in page
    assert "It is on offer only if actor's damage taken" in page


def test_the_log_tells_of_a_new_giver_whom_the_condition_depends_on(save, rule):
    path = rule("""
conditions: {blessed: {ends_when: giver.out}}
changes: [{after: attack, steps: [{give: blessed, to: target}]}]
""")
    sides = {"a": [{"name": "Ann"}, {"name": "Cy"}], "b": [{"name": "Bo"}]}
    fight = tablelaw.Encounter(
        save("fight", {"ruleset": "d20", "sides": sides}),
        house_rules=[path],
        values={"last_round": 1},
    ).fight(rolls={"initiative": [20, 10, 1], "attack": [2, 2, 2]})
    told = "\n".join(line.head for line in log(fight.trace))
    assert "Bo now has the blessed condition from Cy, in place of Ann." in told


def test_the_log_tells_of_a_renewal_and_the_summary_of_uses_left(save, rule):
    path = rule("""
conditions: {sore: {lasts: {time: 5}}}
actions: {attack: {uses: {per_fight: 5}}}
changes: [{after: attack, steps: [{give: sore, to: target}]}]
""")
    sides = {"a": [{"name": "Ann", "damage_dice": 0}], "b": [{"name": "Bo", "damage_dice": 0}]}
    fight = save("fight", {"ruleset": "d20", "sides": sides, "settings": {"last_round": 2}})
    told = CliRunner().invoke(main, ["fight", str(fight), "--with", str(path)]).output
    assert told.count("Bo's sore condition starts afresh.") == 1
    assert told.count("attack uses left 3") == 2


def test_a_roll_is_credited_to_the_rule_that_changed_its_dies_setting():
    blow = tablelaw.Encounter("scion/duel", house_rules=["plain-damage-tens"]).resolve(
        rolls={"attack": 8}, seed=1
    )
    rolls = {each.name: each for each in events_within(blow.trace) if each.kind == "roll"}
    assert (rolls["attack"].house_rules, rolls["damage"].house_rules) == (
        (),
        ("plain-damage-tens",),
    )


@pytest.mark.parametrize(
    "ticks", ["each_turn: [{HURT}]", "every: {time: 1, steps: [{HURT}]}", "on_end: [{HURT}]"]
)
@pytest.mark.parametrize(("hidden", "named"), [("no", "burning, "), ("yes", "")])
def test_the_log_names_the_condition_behind_a_wound(duel, ticks, hidden, named):
    ticks = ticks.replace("HURT", "do: wound, target: actor, with: {amount: 7}")
    rules = f"conditions: {{burning: {{hidden: {hidden}, lasts: {{time: 2}}, {ticks}}}}}"
    played = duel(rules, bo={"burning": True}).fight(rolls={"attack": [1] * 6}, seed=1)
    first = next(line for line in log(played.trace) if "Bo takes" in line.head)
    assert (first.head.strip(), first.credit) == (
        "Bo takes 7 and has 3 of 10 hp left.",
        f"({named}house rule mine)",
    )


def test_the_explanation_of_a_second_blow_counts_the_first(duel):
    rules = "changes: [{after: apply_soak, steps: [set: {damage: 2}]}]"
    fight = duel(rules, "scion", ann={"dexterity": 5, "melee": 5, "brawl": 5}, bo={"bashing": 1})
    result = fight.resolve(action="double_attack", rolls={"attack": 6, "damage": [1, 1]}, seed=1)
    wounds = (event for event in events_within(result.trace) if event.name == "Bo's bashing")
    assert [event.value for event in wounds if event.kind == "change"] == [1 + 2, 1 + 2 + 2]


def own_fight(save, turn, procedures, own_turn, ann, **sections):
    """Ann and Bo for two rounds, in a ruleset where a hit is one bruise."""
    rounds = [
        {"add": {"round": 1}},
        {"for_each": "actor", "in": "everyone", "where": "actor.takes_turns", "steps": turn},
        {"if": "round >= 2", "then": [{"end": "draw"}]},
    ]
    waits = {"targets": "nobody", "use_when": "actor.waits > 0", "costs": {"waits": 1}}
    ruleset = {
        "format": 1,
        "ruleset": "own",
        "state": {"bruises": 0, "begun": 0, "ended": 0, "lost": 0, "waits": 0},
        "fight_state": {"round": 0},
        "formulas": {"out": "bruises >= 9", "takes_turns": "not out"},
        "actions": {
            "hit": {"steps": [{"add": {"target.bruises": 1}}]},
            "wait": waits | {"steps": [{"put_off": "actor"}]},
        },
        "procedures": {name: {"steps": steps} for name, steps in procedures.items()},
        "fight": {
            "clock": {"unit": "round", "now": "round"},
            "own_turn": dict(zip(("begins", "ends"), own_turn, strict=True)),
            "lost_turn": [{"add": {"actor.lost": 1}}],
            "turn": rounds,
        },
        **sections,
    }
    sides = {"a": [{"name": "Ann", **ann}], "b": [{"name": "Bo"}]}
    path = save("fight", {"ruleset": str(save("own", ruleset)), "sides": sides})
    encounter = tablelaw.Encounter(path)
    assert assert_same_fights(Scenario(encounter.loaded.prepared), 1)["ended"] == 1
    return encounter.fight(seed=1)


HIT = {"act": "actor", "target": "first(foe in actor.enemies)"}


@pytest.mark.parametrize("action", [HIT, {"do": "one"}])
def test_a_turn_of_three_actions_is_lost_once(save, action):
    procedures = {"go": [{"repeat": [action], "times": 3}], "one": [HIT]}
    conditions = {"stunned": {"lasts": {"turns": 1}, "skips_turn": "yes"}}
    played = own_fight(
        save, [{"do": "go"}], procedures, ("go", "go"), {"stunned": "yes"}, conditions=conditions
    )
    assert (played.state["Ann"]["lost"], played.state["Bo"]["bruises"]) == (1, 3)


@pytest.mark.parametrize("own_turn", [("up", "down"), ("go", "go")])
def test_a_turn_that_is_put_off_begins_and_ends_once(save, own_turn):
    procedures = {"up": [{"add": {"actor.begun": 1}}], "down": [{"add": {"actor.ended": 1}}]}
    procedures["go"] = [{"do": "up"}, HIT, {"do": "down"}]
    state = own_fight(save, [{"do": "go"}], procedures, own_turn, {"waits": 1}).state
    assert (state["Ann"]["begun"], state["Ann"]["ended"], state["Bo"]["bruises"]) == (2, 2, 2)


BEGUN, ENDED = ({"add": {f"actor.{count}": 1}} for count in ("begun", "ended"))


@pytest.mark.parametrize(
    ("turn", "begun", "blows"),
    [
        ([{"if": "not actor.out", "then": [BEGUN, HIT, ENDED]}], 2, 2),
        ([HIT, BEGUN, HIT, ENDED], 2, 4),
        ([{"repeat": [BEGUN, HIT, ENDED], "times": 3}], 6, 6),
        ([{"repeat": [BEGUN, HIT, ENDED], "until": "actor.begun >= 2 * round"}], 4, 4),
        ([{"repeat": [{"repeat": [BEGUN, HIT, ENDED], "times": 2}], "times": 2}], 8, 8),
        ([{"repeat": [HIT], "times": 1}, BEGUN, HIT, HIT, ENDED], 2, 6),
    ],
)
@pytest.mark.parametrize("after_blows", [0, 1])
def test_a_wait_changes_only_the_order(save, turn, begun, blows, after_blows):
    """In two rounds. Ann waits once, before her first blow or her second."""
    wait = {"targets": "nobody", "costs": {"waits": 1}, "steps": [{"put_off": "actor"}]}
    wait["use_when"] = f"any(foe.bruises == {after_blows} for foe in actor.enemies)"
    actions = {"hit": {"steps": [{"add": {"target.bruises": 1}}]}, "wait": wait}
    played = own_fight(
        save, [{"do": "go"}], {"go": turn}, ("go", "go"), {"waits": 1}, actions=actions
    )
    ann, bo = played.state.values()
    assert (ann["waits"], ann["begun"], ann["ended"], bo["bruises"]) == (0, begun, begun, blows)


LUCK = [{"roll": "luck", "dice": dice, "sides": 1} for dice in (1, 5)]


@pytest.mark.parametrize(
    ("turn", "begun", "blows"),
    [
        ([{"if": "actor.bruises > 0", "then": [HIT, BEGUN], "else": [HIT]}], 2, 2),
        ([{"repeat": [HIT, BEGUN], "times": "2 + actor.waits"}], 3 + 2, 3 + 2),
        (
            [{"step": "sum", "steps": [LUCK[0], BEGUN]}, HIT, LUCK[1], {"say": "{rolled(luck)}"}],
            2,
            2,
        ),
        ([*LUCK, HIT, {"add": {"actor.begun": "rolled(luck)"}}], 5 + 5, 2),
    ],
)
def test_what_a_turn_worked_out_before_a_wait(save, turn, begun, blows):
    """In two rounds. Ann waits at once, and Bo then hits her."""
    ann, bo = own_fight(
        save, [{"do": "go"}], {"go": turn}, ("go", "go"), {"waits": 1}
    ).state.values()
    assert (ann["begun"], bo["bruises"]) == (begun, blows)


def test_an_action_outside_the_own_turn_is_lost_each_time(save):
    turn = [{"if": "actor.list_position == 1", "then": [HIT], "else": [{"do": "go"}]}]
    conditions = {"stunned": {"skips_turn": "yes"}}
    played = own_fight(
        save, turn, {"go": [HIT]}, ("go", "go"), {"stunned": "yes"}, conditions=conditions
    )
    assert played.state["Ann"]["lost"] == 2


def test_ones_own_ruleset_says_who_takes_turns_and_the_log_credits_only_the_cause(save):
    conditions = {
        "dying": {"sets": {"takes_turns": "yes"}, "skips_turn": "yes"},
        "slowed": {"lasts": {"time": 1}, "ends_when": "bruises > 99"},
        "burning": {"every": {"time": 1, "steps": [{"add": {"actor.bruises": 1}}, {"say": "Ow."}]}},
    }
    ann = {"bruises": 9, **dict.fromkeys(conditions, "yes")}
    played = own_fight(
        save, [{"do": "go"}], {"go": [HIT]}, ("go", "go"), ann, conditions=conditions
    )
    credits = {line.head.strip(): line.credit for line in log(played.trace)}
    assert (credits["Ow."], credits["Ann loses the slowed condition."]) == ("(burning)", "")


def test_pages_tell_the_starting_side_from_the_side_and_use_the_title_of_a_cost(rule, duel):
    text = "state: {mp: {default: 1, title: Mana}}\npowers:\n  home: {held_when: yes, "
    text += "after: start_of_turn, costs: {mp: 1}, steps: [set: {actor.side: actor.starting_side}]}"
    pages = tablelaw.Rules("d20", house_rules=[rule(text)])
    assert "becomes `actor.starting_side`" in pages.handout()
    assert "starting side" in pages.for_players()
    assert "for 1 Mana?" in tablelaw.Session(duel(text), seed=1).question.text


@pytest.mark.parametrize(
    ("ruleset", "text", "warning"),
    [
        ("larp", "powers: {roar: {use_when: yes, steps: [say: Roar.]}}", "only the first of"),
        (
            "scion",
            "conditions: {keen: {lasts: {turns: 0}, adds: {melee: 1}}}\n"
            "changes: [{before: declare_attack, steps: [{give: keen, to: actor}]}]",
            "add 'at_once: yes'",
        ),
        (
            "scion",
            "conditions: {keen: {lasts: {turns: 0}, adds: {melee: 1}}}\n"
            "changes: [{after: refresh, steps: [{give: keen, to: actor}]}]",
            "so nobody ever has it",
        ),
        (
            "scion",
            "powers: {cry: {after: start_of_turn, to: holder.enemies, gives: {shaken: "
            "{lasts: until_next_turn, counted_by: giver, adds: {melee: -1}}}}}",
            "misses the turn that is beginning",
        ),
        (
            "scion",
            "conditions: {keen: {adds: {melee: 1}}}\n"
            "changes: [{after: start_of_turn, steps: [{give: keen, to: actor}]}]",
            "misses the turn that is beginning",
        ),
    ],
)
def test_what_would_come_at_the_wrong_time_gets_a_warning(rule, ruleset, text, warning):
    assert any(warning in message for message in messages(rule(text, ruleset)))


HEX = """
state: {mana: 3, stamina: 2}
actions: {attack: {costs: {stamina: 1}}}
conditions:
  hexed: {about: It burns., each_turn: [{do: wound, target: giver, with: {amount: 37}}]}
powers:
  rebuke:
    {about: Hex them., after: take_damage, as: target, costs: {mana: 2}, gives: hexed, to: actor}
  jeer:
    before: attack_roll
    in_words: A jeer spoils it.
    as: actor.enemies
    steps: [set: {disadvantage: yes}]
"""


def test_the_pages_leave_out_no_cost_limit_or_giver(rule):
    pages = tablelaw.Rules("d20", house_rules=[rule(HEX)])
    for told in (
        "It costs 2 mana.",
        "set to 37",
        '"hexed" from target',
        "target's out = no and target's mana ≥ 2",
        "among actor's enemies where character's takes turns = yes",
        "A jeer spoils it.",
    ):
        assert pages.for_players().count(told) == 1
    assert "It costs `1` stamina." in pages.handout(only_changes=True)


def test_a_powers_sentence_goes_when_another_rule_changes_the_power(rule):
    dearer = "requires: [knacks]\noverrides: [knacks]\n"
    dearer += "powers: {untouchable_opponent: {costs: {legend_points: 3}}}"
    page = tablelaw.Rules("scion", house_rules=["knacks", rule(dearer, "scion")]).for_players()
    assert "It costs 3 legend points." in page
    assert "1 Legend to become untouchable" not in page


@pytest.mark.parametrize("use", ["targets: enemy", "after: take_damage"])
@pytest.mark.parametrize(
    ("change", "told"),
    [
        ("{title: Bolt}", "Pay 1 to zap."),
        ("{costs: {mana: 3}}", "It costs 3 mana."),
        ("{costs: {mana: 3}, in_words: Pay 3 to zap.}", "Pay 3 to zap."),
    ],
)
def test_a_powers_sentence_stands_for_its_steps_while_it_is_true(rule, use, change, told):
    base = "format: 1\nhouse_rule: base\nfor: d20\nstate: {mana: 3}\npowers:\n"
    base += f"  zap: {{{use}, in_words: Pay 1 to zap., costs: {{mana: 1}}, steps: [say: Zap.]}}"
    later = rule(f"overrides: [base]\npowers: {{zap: {change}}}")
    rules = [tablelaw.Draft("base.yaml", base), later]
    page = tablelaw.Rules("d20", house_rules=rules).for_players()
    assert told in page
    assert ("Pay 1 to zap." in page) == ("Pay 1" in told)
    assert "It costs 1 mana." not in page


@pytest.mark.parametrize("steps", ["[say: Boom.]", "[]"])
def test_a_sentence_goes_when_a_rule_listed_before_it_wins(rule, steps):
    base = "format: 1\nhouse_rule: base\nfor: d20\n"
    base += "actions: {zap: {in_words: A small spark., steps: [say: Zap.]}}"
    first = rule(f"overrides: [base]\nactions: {{zap: {{steps: {steps}}}}}")
    rules = [first, tablelaw.Draft("base.yaml", base)]
    assert "A small spark." not in tablelaw.Rules("d20", house_rules=rules).for_players()


def test_a_sentence_does_not_cover_an_earlier_rules_part_of_the_formula():
    page = tablelaw.Rules("scion", house_rules=["knacks", "ranged-weapons"]).for_players()
    (entry,) = (line for line in page.splitlines() if line.startswith("- **Can parry against"))
    assert "Divine Wrath" in entry


def test_a_powers_title_is_not_that_of_the_list_that_holds_it(rule):
    titled = rule("powers: {zap: {title: Bolt, steps: [say: Zap.]}, tough: {adds: {hp: 4}}}")
    assert "**Powers.** Any of" in tablelaw.Rules("d20", house_rules=[titled]).for_players()


@pytest.mark.parametrize(
    ("written", "warns"),
    [
        ("powers: {rally: {targets: nobody, use_when: yes, steps: [say: Up.]}}", True),
        (
            "powers: {rally: {}}\nactions: {rally: {use_when: actor.rally, steps: [say: Up.]}}",
            False,
        ),
    ],
)
def test_only_a_power_is_told_that_it_needs_a_moment(rule, written, warns):
    warnings = tablelaw.Rules("larp", house_rules=[rule(written, "larp")]).warnings
    assert any("With no moment" in each.message for each in warnings) == warns


@pytest.mark.parametrize("ruleset", ["d20", "scion"])
def test_a_taunt_turns_someone_who_keeps_their_target(rule, save, ruleset):
    taunt = """
conditions: {goaded: {sets: {would_attack(foe): foe != giver}}}
changes:
  - after: attack
    when: actor.side == side(1)
    steps: [say: "At {target}.", {give: goaded, to: actor, by: target, at_once: yes}]
"""
    tough = {"hp": 999} if ruleset == "d20" else {"stamina": 99}
    sides = {"one": [{"name": "Orc", **tough}], "two": [{"name": "Foe", "count": 2, **tough}]}
    written = {"ruleset": ruleset, "sides": sides, "tactics": {"Orc": "spread_out"}}
    encounter = tablelaw.Encounter(save("fight", written), house_rules=[rule(taunt, ruleset)])
    aimed = [line.head for line in log(encounter.fight(seed=1).trace) if "At Foe" in line.head]
    assert aimed[0] == aimed[2] != aimed[1]


ENDLESS_CHAINS = {
    "triggers": """state: {turned: no}
powers:
  up: {held_when: yes, as_soon_as: not turned, steps: [set: {holder.turned: yes}]}
  down: {held_when: yes, as_soon_as: turned, steps: [set: {holder.turned: no}]}""",
    "ends": """conditions:
  hot: {ends_when: yes, on_end: [{give: cold, to: holder}]}
  cold: {ends_when: yes, on_end: [{give: hot, to: holder}]}
changes: [{after: attack, steps: [{give: hot, to: target}]}]""",
}


@pytest.mark.parametrize("chain", ENDLESS_CHAINS)
def test_a_chain_without_end_is_blamed_on_the_rule(duel, chain):
    with pytest.raises(tablelaw.TablelawError, match="keep setting each other off") as raised:
        duel(ENDLESS_CHAINS[chain]).fight(seed=1)
    (fault,) = raised.value.faults
    assert fault.place.source.path.name == "rule.yaml"


def test_dice_on_a_sheet_are_set_part_by_part(rule):
    (message,) = messages(rule("conditions: {wolf: {sets: {damage: 2d4}}}"))
    assert "damage_dice, damage_sides, damage_bonus, second_dice" in message


def test_a_hit_that_a_rule_turns_aside_is_not_told_as_too_low(duel):
    fight = duel("changes: [{after: hit_or_miss, steps: [set: {hit: no}]}]")
    lines = "\n".join(map(str, log(fight.resolve(rolls={"attack": 15}).trace)))
    assert "Ann does not hit Bo." in lines


def test_more_uses_than_come_back_get_a_warning(duel):
    power = "powers: {parry: {after: attack, uses: {per_round: 1}, steps: [say: Clang.]}}"
    (warning,) = duel(power, ann={"powers": ["Parry"], "parry_uses": 3}).warnings
    assert "this number does not last" in warning.message


THREE_ACTIONS = """
format: 1
ruleset: three
state: {hp: 9, ap: {default: 3, resets: own_turn}}
fight_state: {round: 0}
formulas: {out: hp <= 0}
powers:
  riposte:
    after: strike
    as: target
    when: not free
    steps: [{do: strike, actor: holder, target: actor, with: {free: yes}}]
procedures:
  take_turn: {steps: [{repeat: [{act: actor, target: first(foe in actor.enemies)}], times: 3}]}
actions:
  strike:
    values: {free: no}
    costs: {ap: if free then 0 else 1}
    steps: [subtract: {target.hp: 1}]
  wait: {targets: nobody, steps: [put_off: actor]}
fight:
  clock: {unit: round, now: round}
  own_turn: {begins: take_turn, ends: take_turn}
  turn:
    - {for_each: fighter, in: everyone, steps: [{do: take_turn, actor: fighter}]}
    - end: draw
examples:
  - name: With no points left, the actor strikes back for free, and fells the target at the second
    fight: yes
    actor: {powers: [Riposte]}
    target: {hp: 5}
    expect_state: {actor: {hp: 7}, target: {hp: 0}}
"""


@pytest.mark.parametrize("spelling", ["take_turn", "Take Turn"])
def test_a_turn_of_several_actions_has_free_reactions_and_ends_with_a_fall(save, spelling):
    assert messages(save("three", THREE_ACTIONS.replace("take_turn:", f"{spelling}:"))) == []


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ("do: take_turn", "Say whose, with 'actor'"),
        (
            "{do: take_turn, actor: fighter}, {repeat: [act: fighter], times: 2}",
            "starts this again",
        ),
    ],
)
def test_a_slip_in_a_turn_of_several_actions(save, steps, said):
    rules = THREE_ACTIONS.split("examples:")[0].replace("{do: take_turn, actor: fighter}", steps)
    assert any(said in message for message in messages(save("three", rules)))


def test_a_turn_that_a_correction_cuts_short_is_over(save, rule):
    power = "powers: {keen: {held_when: yes, as_soon_as: in_own_turn, steps: [add: {holder.n: 1}]}}"
    sides = {"a": [{"name": "Al"}, {"name": "Bo"}], "b": [{"name": "Orc"}]}
    path = save("fight", {"ruleset": "d20", "sides": sides})
    encounter = tablelaw.Encounter(path, house_rules=[rule(f"state: {{n: 0}}\n{power}")])
    table = tablelaw.Session(encounter, rolls_dice=False)
    for initiative in (20, 10, 1):
        table.roll(initiative)
    table.act("attack")
    table.correct("Al", {"damage_taken": 10})
    table.act("attack")
    table.roll(2)
    assert {field.name: field.value for field in table.fields("Al")}["n"] == "1"
