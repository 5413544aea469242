"""What a correction or a pass does to the turn that is under way."""

import pytest

from session.fights import begin, blow, duel, everything, said, scores
from tablelaw import Session, TablelawError

THREE = "ruleset: {}\nsides: {{a: [name: Al], b: [name: Bo, name: Cy]}}"


def all_on_one_tick():
    return scores(begin(THREE.format("scion")), 1, 1, 1)


def in_listed_order():
    return scores(begin(THREE.format("d20")), 20, 10, 5)


def value(fight, character, name):
    return next(it for it in fight.fields(character) if it.name == name)


@pytest.mark.parametrize(
    "values, message", [({"lethal": "some"}, "whole number"), ({"tick": 1}, "no field called")]
)
def test_a_bad_correction_is_refused(values, message):
    with pytest.raises(TablelawError, match=message):
        duel().correct("Ava", values)


def test_a_wound_that_has_yet_to_settle_stays_pending():
    fight = blow(scores(begin("scion/duel"), 2, 2), 9, 9, 5)
    unhurt_pool = fight.odds().results["pool"].mean
    fight.correct("Brute", {"lethal": 4})
    assert str(fight.board.fighters[1].health) == "7 → 3 of 7"
    assert fight.odds().results["pool"].mean == unhurt_pool
    fight.act("guard")
    assert fight.state["Brute"]["lethal"] == 4
    assert "The GM sets Brute's lethal to 4. It was 5." in said(fight)


def test_a_corrected_setting_counts_from_then_on():
    fight = duel()
    fight.act("guard")
    fight.correct(None, {"guard_speed": 9})
    fight.act("guard")
    assert (fight.state["Ava"]["next_tick"], fight.state["Brute"]["next_tick"]) == (3, 2 + 9)


@pytest.mark.parametrize(
    "start, wounds", [(all_on_one_tick, {"lethal": 7}), (in_listed_order, {"damage_taken": 10})]
)
@pytest.mark.parametrize("is_being_asked", [True, False])
def test_someone_put_out_loses_their_turn(start, wounds, is_being_asked):
    fight = start()
    if is_being_asked:
        fight.pass_turn()
    fight.correct("Bo", wounds)
    if not is_being_asked:
        fight.pass_turn()
    assert fight.question.text == "Cy acts"


@pytest.mark.parametrize(
    "start, wounds", [(all_on_one_tick, {"lethal": 7}), (in_listed_order, {"damage_taken": 10})]
)
def test_a_correction_that_decides_the_fight_ends_it(start, wounds):
    fight = start()
    fight.correct("Bo", wounds)
    assert fight.question.text == "Al acts"
    fight.correct("Cy", wounds)
    assert fight.verdict == "Victory for a"
    fight.undo()
    assert fight.question.text == "Al acts"


def test_a_side_still_acts_when_the_one_who_stood_for_it_is_put_out():
    fight = begin("larp/ambush")
    fight.correct("Ines", {"damage_taken": 7})
    assert fight.question.text == "Hunters to act"


def test_someone_whose_tick_is_put_back_waits_and_rolls_for_poison_only_then():
    fight = all_on_one_tick()
    fight.correct("Bo", {"next_tick": 2, "poison_doses": 2})
    fight.correct("Al", {"next_tick": 1})
    order = []
    while len(order) < 4:
        order.append((fight.time, fight.question.name))
        fight.act("guard") if fight.question.kind == "action" else fight.roll(1)
    assert order == [("Tick 0", "Cy"), ("Tick 1", "Al"), ("Tick 2", "poison"), ("Tick 2", "Bo")]
    assert fight.state["Bo"]["next_tick"] == 2 + 3


def test_a_second_correction_gives_back_a_turn_that_has_not_come_yet():
    fight = all_on_one_tick()
    fight.correct("Bo", {"lethal": 7})
    fight.correct("Bo", {"lethal": 1})
    fight.act("guard")
    assert (fight.time, fight.question.text) == ("Tick 0", "Bo acts")


def test_one_who_passes_is_due_again_on_the_next_tick():
    fight = duel()
    fight.pass_turn()
    assert (fight.time, fight.question.text) == ("Tick 1", "Ava acts")
    assert fight.news == ["No action from Ava."]


def test_an_empty_value_is_the_default_or_a_message():
    fight = duel()
    fight.correct("Ava", {"lethal": 3})
    fight.correct("Ava", {"strength": "", "lethal": ""})
    assert (value(fight, "Ava", "strength").value, fight.state["Ava"]["lethal"]) == ("2", 0)
    with pytest.raises(TablelawError, match="'hp' has no default"):
        begin("larp/ambush").correct("Ines", {"hp": ""})


def test_a_fact_that_only_the_set_up_reads_says_so():
    fight = begin("larp/ambush")
    assert "can no longer matter" in value(fight, None, "first").caution
    assert not value(fight, None, "ends_when").caution
    fight.correct(None, {"first": "vampires"})
    assert "Only the set-up looks at 'first'" in fight.remarks[0]


def test_a_word_that_no_rule_knows_is_remarked_on():
    fight = begin(THREE.format("scion") + "\nhouse_rules: [knacks]")
    fight.correct("Al", {"knacks": "Basket Weaving"})
    assert fight.remarks == ("No rule in force knows 'Basket Weaving' in 'knacks'.",)
    scores(fight, 3, 2, 1).join("Di", "a", {"knacks": "Juggling"}, count=2)
    assert fight.remarks == ("No rule in force knows 'Juggling' in 'knacks'.",)


def test_a_weapon_of_their_own_can_be_edited_put_down_and_taken_up_again():
    sides = "{a: [{name: Al, weapon: {accuracy: 2, speed: 7}}], b: [name: Bo]}"
    fight = scores(begin(f"ruleset: scion\nsides: {sides}"), 1, 0)
    for weapon in ({"accuracy": 4}, "xiphos", "(their own)"):
        fight.correct("Al", {"weapon": weapon})
    results = fight.odds().results
    assert (results["pool"].mean, results["speed"].mean) == (2 + 4, 7)


@pytest.mark.parametrize(
    "start, wounds, steps",
    [
        (all_on_one_tick, {"lethal": 7}, 0),
        (all_on_one_tick, {"lethal": 7}, 1),
        (all_on_one_tick, {"lethal": 7}, 2),
        (in_listed_order, {"damage_taken": 10}, 0),
        (in_listed_order, {"damage_taken": 10}, 1),
    ],
)
def test_an_action_goes_no_further_once_its_actor_is_put_out(start, wounds, steps):
    fight = start()
    fight.pass_turn()
    fight.act()
    for _ in range(steps):
        fight.roll(15 if start is in_listed_order else 5) if is_roll(fight) else fight.choose()
    asked, unhurt = fight.question.text, fight.board.fighters[0].health
    fight.correct("Bo", wounds)
    assert (fight.question.text, fight.board.fighters[0].health) == ("Cy acts", unhurt)
    assert fight.news[-1] == "Bo's action goes no further."
    fight.leave_turn()
    assert everything(Session.from_text(fight.to_text())) == everything(fight)
    assert all(it.explanation is not None for it in fight.log())
    fight.undo(), fight.undo()
    assert fight.question.text == asked


def is_roll(fight):
    return fight.question.kind == "roll"


def test_a_roll_between_actions_is_not_made_for_someone_who_is_put_out():
    fight = all_on_one_tick()
    fight.correct("Bo", {"poison_doses": 2})
    fight.pass_turn()
    assert (fight.question.name, fight.question.who) == ("poison", "Bo")
    fight.correct("Bo", {"bashing": 7})
    assert (fight.question.text, fight.state["Bo"]["lethal"]) == ("Cy acts", 0)


def test_a_target_who_is_put_out_is_not_asked_and_the_attack_goes_on():
    fight = all_on_one_tick()
    fight.act("attack", "Bo")
    assert fight.question.who == "Bo"
    fight.correct("Bo", {"lethal": 7})
    assert (fight.question.name, fight.question.who) == ("attack", "Al")


def test_the_last_foe_put_out_in_the_middle_of_an_attack_ends_the_fight():
    fight = in_listed_order()
    fight.correct("Bo", {"damage_taken": 10})
    fight.act()
    fight.correct("Cy", {"damage_taken": 10})
    assert fight.verdict == "Victory for a"


def test_moving_the_clock_on_gives_nobody_two_turns():
    fight = duel()
    fight.correct(None, {"tick": 50})
    fight.act("guard")
    fight.act("guard")
    assert [passage.heading for passage in fight.log()][-2:] == ["Ava: guard", "Brute: guard"]
    assert (fight.time, fight.question.text) == ("Tick 53", "Ava acts")


def test_a_copy_has_all_that_the_original_started_with():
    fight = begin("scion/band", rolls_dice=True, asks_less=True, seed=1)
    fight.correct("Gunslinger", {"willpower": 0})
    fight.join("Twin", "band", {"wits": 1}, like="Gunslinger")
    values = {field.name: field.value for field in fight.fields("Twin")}
    assert [values[name] for name in ("weapon", "willpower", "wits")] == ["pistol", "2", "1"]


@pytest.mark.parametrize(
    ("name", "sheet", "message"),
    [
        ("ava", {}, "Ava is in the fight already"),
        (" ", {}, "A latecomer needs a name"),
        ("Cato", {"position": 9}, "the ground ends at 8"),
    ],
)
def test_a_latecomer_is_refused_as_at_the_start(name, sheet, message):
    fight = begin("scion/bridge", rolls_dice=True, seed=1)
    with pytest.raises(TablelawError, match=message):
        fight.join(name, "heroes", sheet)
