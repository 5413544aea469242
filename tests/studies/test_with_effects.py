"""The questions, asked of rules that have conditions, powers and a side's state."""

import json
from functools import partial

import pytest

import tablelaw
from tablelaw.api.text import log
from tablelaw.reports.spreadsheet import as_csv

RULE = """
format: 1
house_rule: gifts
for: d20
sheet: {resists: {list_of: [weapon, fire]}}
state:
  luck: {shared_by: side}
formulas:
  armor_class_against(foe): armor_class_against(foe) + 1
conditions:
  hidden_away: {adds: {armor_class: 5}}
powers:
  keen: {adds: {attack_bonus: 3}}
  smite: {uses: {per_fight: 1}, steps: [say: Smitten.]}
changes:
  - {before: wound, when: "has(target.resists, weapon)", steps: [set: {amount: 0}]}
  - {after: attack_roll, steps: [add: {attack_total: actor.luck}]}
"""
RIPOSTE = """
format: 1
house_rule: riposte
for: scion
powers:
  riposte:
    after: attack_roll
    as: target
    when: not hit and not is_a_counter
    steps: [{do: attack, actor: holder, target: actor, with: {is_a_counter: yes}, skip: next_tick}]
"""


@pytest.fixture
def write(tmp_path):
    (tmp_path / "gifts.yaml").write_text(RULE, encoding="utf-8")
    (tmp_path / "riposte.yaml").write_text(RIPOSTE, encoding="utf-8")

    def written(name, *heroes, rules=("gifts.yaml",), ruleset="d20", foe=None):
        sides = {"us": heroes, "them": [{"name": "Orc", **(foe or {})}]}
        path = tmp_path / f"{name}.yaml"
        encounter = {"ruleset": ruleset, "house_rules": rules, "sides": sides}
        path.write_text(json.dumps(encounter), encoding="utf-8")
        return path

    return written


def total_on_a_ten(encounter, actor="Al"):
    return encounter.resolve(actor=actor, rolls={"attack": 10}).results["attack_total"]


def test_a_value_for_a_side_can_be_set_on_any_of_them(write):
    path = write("fight", {"name": "Al", "luck": 5}, {"name": "Bo"})
    assert total_on_a_ten(tablelaw.Encounter(path, values={"Bo.luck": 2})) == 12
    assert [sheet.values["luck"] for sheet in tablelaw.Rules(path).sheets] == [5, 5, 0]


def test_a_second_value_for_a_side_gets_a_warning(write):
    path = write("fight", {"name": "Al", "luck": 5}, {"name": "Bo", "luck": 1})
    encounter = tablelaw.Encounter(path)
    assert ["A side has one 'luck'" in each.message for each in encounter.warnings] == [True]
    assert total_on_a_ten(encounter, "Bo") == 15


def test_twins_on_one_side_rank_alike_whichever_gives_its_value(write):
    path = write("fight", {"name": "Al", "luck": 9}, {"name": "Bo"})
    wins = tablelaw.Encounter(path).matchups(fights=2000, seed=1).wins
    assert wins["Al"]["Bo"].share == pytest.approx(0.5, abs=0.04)


def test_what_is_given_for_a_rule_that_is_left_out_is_passed_over(write):
    al = {"name": "Al", "powers": ["Keen"], "hidden_away": True, "smite_uses": 3}
    path = write("fight", al)
    assert total_on_a_ten(tablelaw.Encounter(path)) == 13
    assert total_on_a_ten(tablelaw.Encounter(path, without=["gifts"])) == 10


def test_a_reserve_is_never_there_without_the_rule_that_calls_them_in(write, tmp_path):
    call = "actions: {call: {targets: ally, steps: [set: {target.has_left: no}]}}"
    (tmp_path / "call.yaml").write_text(f"format: 1\nhouse_rule: call\nfor: d20\n{call}")
    wolf = {"name": "Wolf", "has_left": True}
    path = write("fight", {"name": "Al"}, wolf, rules=["call.yaml"])
    assert list(tablelaw.Encounter(path).sides["us"]) == ["Al", "Wolf"]
    assert list(tablelaw.Encounter(path, without=["call"]).sides["us"]) == ["Al"]
    with pytest.raises(tablelaw.TablelawError, match="All of 'us' are in reserve"):
        tablelaw.Encounter(write("alone", wolf, rules=["call.yaml"]), without=["call"])


def test_a_printed_number_still_counts_without_a_rule_that_builds_on_it():
    giant = tablelaw.Encounter("scion/giant", without=["knacks"])
    assert giant.resolve(choices={"defense": "dodge"}, seed=1).results["dv"] == 5


@pytest.mark.parametrize(("listed", "given", "total"), [([], "yes", 13), (["Keen"], "no", 10)])
def test_a_power_can_be_set_to_yes_or_no(write, listed, given, total):
    path = write("fight", {"name": "Al", "powers": listed})
    assert total_on_a_ten(tablelaw.Encounter(path, values={"Al.keen": given})) == total


def test_an_evening_warns_of_state_that_one_fight_has_no_rule_for(write):
    lucky = write("lucky", {"name": "Al"})
    plain = write("plain", {"name": "Al"}, rules=())
    (warning,) = tablelaw.Encounter(lucky, then=[plain, lucky]).warnings
    assert "plain" in warning.message
    assert "keep no track of 'luck'" in warning.message
    assert not tablelaw.Encounter(lucky, then=[lucky, plain]).warnings


def test_worth_names_the_list_of_a_word_that_is_no_power(write):
    found = tablelaw.Encounter(write("fight", {"name": "Al"})).worth("Al", fights=200, seed=1)
    assert found.traits[0].label == "weapon under resists"
    assert found.to_json()["traits"][0]["listed_under"] == "resists"
    assert as_csv(found).splitlines()[1].startswith("weapon,resists,")
    assert "keen" in [trait.label for trait in found.traits]


def test_an_attack_that_never_lands_is_not_blamed_on_the_riposte(write):
    al = {"name": "Al", "cover": 12, "powers": ["Riposte"]}
    path = write("fight", al, rules=["riposte.yaml"], ruleset="scion", foe={"armor_bashing": 40})
    encounter = tablelaw.Encounter(path, values={"last_tick": 40})
    assert encounter.odds(actor="Orc").results["auto_miss"].mean == 1
    told = [each.text for each in encounter.simulate(50, seed=1).findings]
    (about_the_orc,) = (text for text in told if "by Orc" in text)
    assert "every attempt stops at the step 'automatic_miss'" in about_the_orc


RETINUE = """
format: 1
house_rule: retinue
for: d20
sheet: {ward: {type: character}}
state:
  ki: {resets: fight}
  parries: {default: 1, resets: own_turn}
actions:
  flurry: {targets: nobody, costs: {ki: 1, parries: 1}, steps: [say: Whoosh.]}
  call: {targets: ally, steps: [set: {target.has_left: no}]}
changes:
  - {after: roll_initiative, steps: [say: "{actor} has {actor.ki} ki, and wards {actor.ward}."]}
"""
HARMLESS = {"hp": 1, "damage_dice": 0}


@pytest.fixture
def with_retinue(write, tmp_path):
    (tmp_path / "retinue.yaml").write_text(RETINUE, encoding="utf-8")
    return partial(write, rules=["retinue.yaml"], foe=HARMLESS)


def next_fight_in_an_evening(first, second, **given):
    evening = tablelaw.Encounter(first, then=[second], **given).fight(seed=1)
    return "\n".join(line.head for line in log(evening.then[0].trace))


def next_fight_at_the_table(first, second):
    played = tablelaw.Session(tablelaw.Encounter(first), seed=1, left_to_rules=["us", "them"])
    sequel = tablelaw.Session(tablelaw.Encounter(second), seed=1, party=played.party())
    return "\n".join(line.head for passage in sequel.log() for line in passage.lines)


@pytest.mark.parametrize("next_fight", [next_fight_in_an_evening, next_fight_at_the_table])
def test_a_sheet_gives_points_a_ward_and_a_reserve_for_every_fight(with_retinue, next_fight):
    party = [
        {"name": "Al", "ki": 3, "ward": "Bo"},
        {"name": "Bo", "ward": "Orc"},
        {"name": "Wolf", "has_left": True},
    ]
    told = next_fight(with_retinue("gate", *party), with_retinue("hall", {"name": "Stand-in"}))
    assert "Al has 3 ki, and wards Bo." in told
    assert "Bo has 0 ki, and wards nobody." in told
    assert "Wolf" not in told


@pytest.mark.parametrize("who", ["Al", "us", "everyone"])
def test_the_party_can_be_given_what_only_a_later_fight_knows(write, with_retinue, who):
    gate = write("gate", {"name": "Al"}, rules=(), foe=HARMLESS)
    hall = with_retinue("hall", {"name": "Stand-in"})
    assert "Al has 7 ki" in next_fight_in_an_evening(gate, hall, values={f"{who}.ki": 7})


def test_a_later_file_is_told_that_its_state_is_not_used(write):
    gate = write("gate", {"name": "Al", "luck": 2})
    assert not tablelaw.Encounter(gate, then=[gate]).warnings
    hall = write("hall", {"name": "Al", "luck": 3})
    (warning,) = tablelaw.Encounter(gate, then=[hall]).warnings
    assert warning.message.startswith("Al brings 'luck' from the fight before")
    hall = write("hall", {"name": "Al"}, {"name": "Cy", "luck": 3})
    (warning,) = tablelaw.Encounter(gate, then=[hall]).warnings
    assert warning.message.startswith("The party brings its 'luck' from the fight before")


@pytest.mark.parametrize(("parries", "warnings"), [(0, 0), (1, 0), (3, 1)])
def test_more_points_than_a_reset_gives_back_get_a_warning(with_retinue, parries, warnings):
    found = tablelaw.Encounter(with_retinue("gate", {"name": "Al", "parries": parries})).warnings
    assert ["does not last" in each.message for each in found] == [True] * warnings


def test_a_reserve_fights_their_duels(with_retinue):
    path = with_retinue("gate", {"name": "Al"}, {"name": "Wolf", "has_left": True})
    assert tablelaw.Encounter(path).matchups(fights=50, seed=1).wins["Wolf"]["Orc"].share == 1


def test_a_field_that_each_attack_has_its_own_of_is_not_called_worthless(write):
    al = {"name": "Al", "attacks": [{"name": "Bite", "damage": "1d6"}]}
    encounter = tablelaw.Encounter(write("fight", al, rules=()))
    found = encounter.worth("Al", fights=50, seed=1)
    assert {trait.name for trait in found.traits} == {"hp", "armor_class", "initiative_bonus"}
    assert "The numbers under attacks were not raised." in found.remarks
    for swept in (
        encounter.compare(vary={"Al.attack_bonus": [1, 2]}, fights=50),
        encounter.balance("Al.attack_bonus", "1..2", "us=50%", fights=50),
    ):
        (warning,) = swept.warnings
        assert "has its own 'attack_bonus'" in warning.message


def test_worth_does_not_weigh_how_a_formula_was_given():
    giant = tablelaw.Encounter("scion/duel", values={"Ava.dodge_dv": 2})
    found = giant.worth("Ava", fights=10, seed=1)
    assert "given" not in str(found.to_json())


def test_powers_can_be_listed_with_their_descriptions(write, tmp_path):
    wolf = {"name": "Al", "powers": [{"name": "Keen", "desc": "It has 3 more to hit."}]}
    (tmp_path / "beasts.json").write_text(json.dumps([wolf]), encoding="utf-8")
    assert total_on_a_ten(tablelaw.Encounter(write("fight", {"from": "beasts.json"}))) == 13


def test_a_ward_is_kept_only_while_they_go_on_too(with_retinue):
    gate = tablelaw.Encounter(with_retinue("gate", {"name": "Al", "ward": "Bo"}, {"name": "Bo"}))
    played = tablelaw.Session(gate, seed=1, left_to_rules=["us", "them"])
    assert "ward: Bo" in played.survivors()
    assert "ward" not in played.survivors(["Al"])
    alone = tablelaw.Session(gate, party=played.party(characters=["Al"]))
    assert {field.name: field.value for field in alone.fields("Al")}["ward"] == "nobody"


def test_a_rule_that_is_left_out_and_added_again_comes_last(write, tmp_path):
    for name, change in (("twice", "set: {damage: 2 * damage}"), ("plus", "add: {damage: 3}")):
        hook = f"changes: [{{after: damage_roll, steps: [{change}]}}]"
        text = f"format: 1\nhouse_rule: {name}\nfor: d20\n{hook}"
        (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
    path = write("fight", {"name": "Al"}, rules=["twice.yaml", "plus.yaml"])
    again = tablelaw.Encounter(path, without=["twice"], house_rules=[tmp_path / "twice.yaml"])
    assert again.resolve(rolls={"attack": 15, "damage": 1}).results["damage"] == (1 + 3) * 2


def test_survivors_leave_behind_what_the_next_set_up_replaces(write, tmp_path):
    hook = "changes: [{after: roll_initiative, steps: [set: {actor.nerve: 3}]}]"
    text = f"format: 1\nhouse_rule: nerve\nfor: d20\nstate: {{nerve: 0}}\n{hook}"
    (tmp_path / "nerve.yaml").write_text(text, encoding="utf-8")
    gate = write("gate", {"name": "Al"}, rules=["nerve.yaml"], foe=HARMLESS)
    played = tablelaw.Session(tablelaw.Encounter(gate), seed=1, left_to_rules=["us", "them"])
    assert played.state["Al"]["nerve"] == 3
    assert "nerve" not in played.survivors()


CHARM = """
format: 1
house_rule: charm
for: d20
state: {gold: {shared_by: side}}
conditions: {cursed: {adds: {attack_bonus: 0}}}
changes:
  - before: everyone_acts
    steps:
      - for_each: fighter
        in: everyone
        steps:
          - tally: {gold_seen: fighter.gold, curses_seen: if fighter.cursed then 1 else 0}
            for: fighter
          - {give: cursed, to: fighter, lasts: until_lifted}
          - {if: fighter.hp == 7, then: [set: {fighter.side: side(2)}]}
      - {end: victory, winner: side(1)}
"""


@pytest.fixture
def charmed(write, tmp_path):
    """Al is won over in each fight, and everyone is cursed for good."""
    (tmp_path / "charm.yaml").write_text(CHARM, encoding="utf-8")
    party = ({"name": "Al", "hp": 7, "gold": 9, "cursed": "no"}, {"name": "Bo"})
    return write("fight", *party, rules=["charm.yaml"], foe={"gold": 1})


def test_a_turncoat_brings_their_own_sides_state_and_a_curse_into_the_next_fight(charmed):
    evening = tablelaw.Encounter(charmed, then=[charmed])
    al = evening.simulate(fights=2, seed=1).characters["Al"].tallies
    assert (al["gold_seen"].mean, al["curses_seen"].mean) == (9 + 9, 0 + 1)
    assert evening.fight(seed=1).then[0].state["Bo"]["gold"] == 9


@pytest.mark.parametrize("saved", [["Al", "Bo"], ["Al"]])
def test_a_turncoat_is_saved_with_their_own_sides_state(charmed, saved):
    survivors = tablelaw.Session(tablelaw.Encounter(charmed), seed=1).survivors(saved)
    assert survivors.count("gold: 9") == len(saved)


@pytest.mark.parametrize("cure", [None, "corrected", "on the way"])
def test_a_curse_outlasts_what_the_sheet_says_but_not_a_cure(write, cure):
    rule = "format: 1\nhouse_rule: c\nfor: d20\nconditions: {cursed: {adds: {hp: 1}}}\n"
    rule += "changes: [{after: attack, steps: [{give: cursed, to: actor, lasts: until_lifted}]}]"
    path = write("fight", {"name": "Al", "cursed": "no", "hp": 99}, rules=[])
    encounter = tablelaw.Encounter(path, house_rules=[tablelaw.Draft("c.yaml", rule)])
    first = tablelaw.Session(encounter, seed=1)
    while not first.state["Al"]["cursed"]:
        first.act()
    if cure == "corrected":
        first.correct("Al", {"cursed": False})
    values = {"Al": {"cursed": False}} if cure == "on the way" else {}
    second = tablelaw.Session(encounter, party=first.party("us", values=values), seed=1)
    assert second.state["Al"]["cursed"] is (cure is None)


def test_a_party_at_the_table_keeps_to_its_game(charmed):
    first = tablelaw.Session(tablelaw.Encounter(charmed), rolls_dice=False)
    with pytest.raises(tablelaw.TablelawError, match="a party from 'd20' cannot go on"):
        tablelaw.Session(tablelaw.Encounter("scion/duel"), party=first.party("us"))


def test_a_latecomer_cannot_bring_a_value_for_the_side(write):
    fight = tablelaw.Session(tablelaw.Encounter(write("fight", {"name": "Al"})), seed=1)
    with pytest.raises(tablelaw.TablelawError, match="takes their side's 'luck'"):
        fight.join("Di", "us", {"Luck": 4})


def test_who_rolls_the_dice_is_saved_as_soon_as_it_is_set():
    fight = tablelaw.Session(tablelaw.Encounter("d20/duel"), seed=1)
    fight.rolls_dice = False
    assert tablelaw.Session.from_text(fight.to_text()).rolls_dice is False


def test_a_rule_that_many_variants_name_counts_once_towards_the_limit():
    duel = tablelaw.Encounter("d20/duel", to_compare=["cleave+reroll-low-damage"] * 51)
    assert duel.resolve(rolls={"attack": 2}).results["hit"] is False


@pytest.fixture
def under(write, tmp_path):
    def encounter(rule, *heroes, **foe):
        (tmp_path / "mine.yaml").write_text(f"format: 1\nhouse_rule: mine\nfor: d20\n{rule}")
        return tablelaw.Encounter(write("fight", *heroes, rules=["mine.yaml"], foe=foe))

    return encounter


ARROWS = "state: {arrows: 1}\nactions: {attack: {costs: {arrows: 1}}}"


def test_a_variant_in_which_the_action_is_refused_still_has_its_fights(under):
    compared = under(ARROWS, {"name": "Al"}).compare(vary={"Al.arrows": "0..1"}, fights=50, seed=1)
    assert [bool(each.odds.results) for each in compared.variants] == [True, False, True]
    assert [each.simulation.fights for each in compared.variants] == [50, 50, 50]
    assert "Al cannot pay for attack" in compared.warnings[0].message


def test_a_stalemate_is_not_blamed_on_a_step_once_nobody_acts(under):
    finding = under(ARROWS, {"name": "Al"}).simulate(50, seed=1).findings[0]
    assert "nobody takes an action after round 1" in finding.text


def test_a_poisoner_is_not_called_harmless(under):
    rule = "conditions: {poisoned: {each_turn: [add: {actor.damage_taken: 3}]}}\n"
    rule += "changes: [{after: wound, when: actor.hp == 7, steps: [{give: poisoned, to: target}]}]"
    toothless = {"damage_dice": 0}
    fight = under(rule, {"name": "Wasp", "hp": 7, **toothless}, {"name": "Bo", **toothless})
    (finding,) = fight.simulate(50, seed=1).findings
    assert "attack by Bo almost never hurts Orc" in finding.text


def test_pooled_odds_are_of_those_who_stand_and_may_act(under):
    heroes = {"name": "Al"}, {"name": "Bo", "arrows": 0}, {"name": "Cy", "damage_taken": 10}
    fight = under(ARROWS, *heroes)
    assert [pair.actor for pair in fight.odds(actor="us").pairs] == ["Al"]
    assert [pair.target for pair in fight.odds(actor="them").pairs] == ["Al", "Bo"]


def test_pooled_odds_fall_back_on_the_fallen(under):
    odds = under(ARROWS, {"name": "Al"}, damage_taken=10).odds(actor="us")
    assert [pair.target for pair in odds.pairs] == ["Orc"]


def test_one_of_a_group_who_is_singled_out_stands_for_nobody_else(under):
    rule = "sheet: {ward: {type: character}}\nformulas:\n  armor_class_against(foe): "
    rule += "if any(ally.ward == self for ally in self.allies) then 20 else 11"
    fight = under(rule, {"name": "Priest", "count": 2}, {"name": "Gus", "ward": "Priest 1"})
    odds = fight.odds(actor="Orc", target="Priest")
    assert odds.results["hit"].mean == pytest.approx((0.05 + 0.5) / 2)


def test_a_trait_that_rules_can_change_is_still_weighed(under):
    fight = under("state: {armor_class: {resets: fight}}", {"name": "Al"})
    assert "armor_class" in [trait.name for trait in fight.worth("Al", fights=50, seed=1).traits]


def test_advice_on_a_later_action_has_what_is_back_by_then(under):
    rule = "powers: {breath: {uses: {per_own_turn: 1}, steps: [add: {target.damage_taken: 1}]}}"
    table = tablelaw.Session(under(rule, {"name": "Al", "powers": ["Breath"]}), rolls_dice=False)
    table.roll(20)
    table.roll(1)
    table.act("breath")
    assert "breath" in [each.action for each in table.advise("Al", fights=50, seed=1).options]
