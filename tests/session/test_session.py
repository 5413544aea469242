"""Questions, answers, undo, forks and latecomers, with no file and no page."""

from collections import defaultdict

import pytest

import tablelaw
from session.fights import begin, blow, duel, everything, said, scores
from tablelaw import Session, TablelawError
from tablelaw.explain.recorder import Recorder


@pytest.mark.parametrize(
    "encounter, house_rules",
    [
        ("scion/duel", []),
        ("scion/duel", ["fixed-turn-order", "harsh-botches"]),
        ("scion/skirmish", ["counterattack", "rolled-defense"]),
        ("larp/ambush", []),
        ("d20/horde", ["cleave", "exploding-weapon-dice"]),
    ],
)
def test_a_fight_turn_by_turn_ends_like_an_unattended_one_with_those_dice(encounter, house_rules):
    fight = begin(encounter, *house_rules, rolls_dice=True, seed=5)
    while fight.question:
        fight.leave_turn()
    rolls = defaultdict(list)
    for placed in fight.played.placed:
        if placed.key.kind == "roll":
            rolls[placed.entry.name].append(placed.entry.faces.split())
    fought = tablelaw.Encounter(encounter, house_rules=house_rules).fight(rolls=rolls)
    assert (fight.state, fight.winner, fight.ending) == (fought.state, fought.winner, "victory")
    assert fight.verdict == f"Victory for {fought.winner}"
    assert fought.warnings == ()


def test_questions_come_in_the_order_of_the_rules():
    fight = duel()
    assert (fight.question.text, fight.question.usual_action) == ("Ava acts", "attack")
    fight.act("attack", "Brute")
    assert fight.question.text == "How does Brute defend against Ava?"
    fight.choose("dodge")
    assert (fight.question.dice, fight.question.during) == ("8d10", "Ava: attack on Brute")


def test_an_answer_of_the_wrong_kind_says_what_is_wanted():
    with pytest.raises(TablelawError, match="waiting for something else: Ava acts"):
        duel().roll(3)


def test_when_the_session_rolls_a_choice_is_still_asked():
    fight = duel()
    fight.rolls_dice = True
    fight.act()
    assert fight.question.kind == "choice"
    fight.choose()
    assert fight.question.name == "Brute"


def test_leaving_a_turn_to_the_rules_stops_before_the_next_characters_dice():
    fight = duel()
    fight.correct("Brute", {"poison_doses": 1})
    fight.leave_turn()
    assert (fight.question.kind, fight.question.name) == ("roll", "poison")


def test_a_seed_gives_the_same_fight_and_a_fork_goes_its_own_way():
    first, second = (begin("d20/horde", rolls_dice=True, seed=8) for _ in range(2))
    before, other = everything(first), first.fork(seed=9)
    other.play_out()
    assert everything(first) == before
    first.play_out()
    while second.question:
        second.leave_turn()
    assert said(first) == said(second) != said(other)


def test_a_choice_offers_only_what_is_allowed(small_game):
    pick = "{choose: victim, in: actor.enemies, where: not victim.out, default: target}"
    run_options = "{choose: effort, default: 1, min: 1, max: actor.hp}"
    fight = small_game(f"[{pick}, {run_options}, add: {{victim.hp: -effort}}]")
    fight.act()
    assert [it.value for it in fight.question.answers] == ["Bo", "Cy"]
    fight.choose("Cy")
    assert (fight.question.minimum, fight.question.maximum) == (1, 3)
    with pytest.raises(TablelawError, match="cannot be '4'"):
        fight.choose(4)
    fight.choose(3)
    fight.act()
    assert fight.state["Cy"]["out"]
    assert fight.question.name == "effort", "Only Bo is left, so there is nothing to ask."


def test_only_what_can_be_done_is_offered_with_what_it_leads_to():
    sides = "{a: [{name: Al, weapon: xiphos}], b: [{name: Bo, athletics: 4, weapon: flail}]}"
    fight = scores(begin(f"ruleset: scion\nsides: {sides}"), 1, 0)
    assert "stand" not in [it.name for it in fight.question.actions]
    fight.correct("Al", {"prone": True})
    assert "stand" in [it.name for it in fight.question.actions]
    fight.act("attack")
    hints = {it.value: it.hint for it in fight.question.answers}
    assert hints == {"best": "DV 3", "dodge": "DV 3", "parry": "DV 1"}
    fight.undo()
    fight.correct("Bo", {"weapon": "unarmed_light"})
    fight.act("attack")
    assert [it.value for it in fight.question.answers] == ["best", "dodge"]


def test_a_second_target_comes_from_the_list_for_a_first():
    sides = "{a: [name: Al, name: Ann], b: [{name: Bo, lethal: 7}, {name: Cy, lethal: 2}]}"
    fight = scores(begin(f"ruleset: scion\nsides: {sides}"), 2, 0, 0)
    double = next(it for it in fight.question.actions if it.name == "double_attack")
    (second,) = (it for it in double.options if it.name == "second_target")
    assert [(it.value, it.hint) for it in double.targets] == [
        ("Cy", "5 of 7"),
        ("Bo", "dead or dying"),
    ]
    assert second.choices[1:] == double.targets
    with pytest.raises(TablelawError, match="Al cannot be their own enemy"):
        fight.act("double_attack", "Cy", {"second_target": "al"})


def test_a_side_that_acts_as_one_is_asked_by_its_name():
    fight = begin("larp/ambush")
    assert (fight.question.text, fight.question.actions[0].targets) == ("Hunters to act", ())
    fight.act()
    assert [it.heading for it in fight.log() if it.heading] == ["hunters: exchange on vampires"]


def test_rules_with_no_act_step_wait_between_turns(small_game):
    fight = small_game("[add: {target.hp: -1}]", "{do: hit, actor: one, target: other}")
    fight.go_on()
    assert fight.state["Bo"]["hp"] == 2


@pytest.mark.parametrize(
    "roll, message",
    [
        ({"faces": [1, 2, 3]}, "needs 8 faces, not 3"),
        ({"faces": "1 2 3 4 5 6 7 11"}, "cannot show 11"),
        ({"score": 17}, "cannot score 17"),
        ({"score": "lots"}, "must be a whole number"),
        ({"score": 1, "faces": [1]}, "not both"),
    ],
)
def test_an_impossible_roll_is_refused(roll, message):
    with pytest.raises(TablelawError, match=message):
        blow(duel()).roll(**roll)


def test_a_0_on_a_d10_is_its_ten():
    fight = blow(duel())
    fight.roll(faces="0 0 0 1 1 1 1 1")
    assert "Ava hits Brute: 7 against DV 5." in fight.news


def test_faces_left_over_after_an_explosion_are_refused():
    fight = scores(begin("d20/duel", "exploding-weapon-dice"), 20, 1)
    fight.act()
    fight.roll(faces=[19])
    with pytest.raises(TablelawError, match="more faces"):
        fight.roll(faces="8 3 3")
    fight.roll(faces="8, 3")
    assert fight.question.kind == "action"


def test_a_fault_in_the_rules_changes_nothing_and_can_be_got_round(small_game):
    fight = small_game("[add: {actor.hp: 1, target.hp: -round_up(2 / target.armor)}]")
    fight.correct("Bo", {"armor": 0})
    before = everything(fight)
    with pytest.raises(TablelawError, match=r"small.yaml:\d+:\d+"):
        fight.act()
    assert everything(fight) == before
    fight.correct("Bo", {"armor": 1})
    fight.act()
    assert (fight.state["Al"]["hp"], fight.state["Bo"]["hp"]) == (4, 1)


def test_undo_after_overkill_gives_back_exactly_what_there_was(small_game):
    fight = small_game("[set: {target.hp: 'max(0, target.hp - 10)'}]")
    before = everything(fight)
    fight.act()
    assert (fight.state["Bo"]["hp"], fight.verdict) == (0, "Victory for west")
    fight.undo()
    assert (fight.state["Bo"]["hp"], everything(fight)) == (3, before)


def test_undo_redo_and_resume_pass_through_every_earlier_moment():
    fight = duel()
    moments = [everything(fight)]
    for step, *given in [
        (fight.act,),
        (fight.choose,),
        *((fight.roll, score) for score in (9, 9, 0)),
        (fight.join, "Cato", "heroes", {"wits": 4}),
        (fight.roll, 1),
        (fight.correct, "Brute", {"prone": False, "strength": 6}),
        (fight.act, "guard"),
        (fight.pass_turn,),
    ]:
        step(*given)
        moments.append(everything(fight))
    for earlier in reversed(moments[:-1]):
        fight.undo()
        assert everything(fight) == earlier
    for later in moments[1:]:
        fight.redo()
        assert everything(fight) == everything(Session.from_text(fight.to_text())) == later


def test_a_new_step_takes_the_place_of_one_that_was_undone():
    fight = duel()
    fight.act("aim")
    fight.undo()
    assert fight.remarks == ("Undid Ava's aim (tick 0).",)
    fight.act("guard")
    assert not fight.state["Ava"]["aiming"]
    with pytest.raises(TablelawError, match="nothing to redo"):
        fight.redo()


def test_a_latecomer_in_mid_turn_leaves_the_same_actor_and_poison_ticks_once():
    fight = duel()
    fight.correct("Brute", {"poison_doses": 3, "poison_toxicity": 5})
    fight.act("guard")
    fight.roll(0)
    fight.join("Cato", "heroes")
    assert scores(fight, 1).question.text == "Brute acts"
    fight.act("guard")
    assert (fight.state["Brute"]["poison_doses"], fight.state["Brute"]["lethal"]) == (2, 1)
    assert fight.state["Cato"]["next_tick"] == 2 + (4 - 1)


def test_a_latecomer_counts_from_the_moment_they_join():
    fight = begin("larp/ambush")
    fight.act()
    fight.join("Ghoul", "vampires", {"hp": 4}, count=2)
    fight.act()
    assert (fight.state["Otto"]["damage_taken"], fight.state["Ghoul 2"]["damage_taken"]) == (4, 0)
    assert "Ghoul 2 strikes for 1." in said(fight)


@pytest.mark.parametrize(
    "latecomer, message",
    [
        (("Ava", "heroes"), "in the fight already"),
        ((" ", "heroes"), "needs a name"),
        (("Cato", "nobody"), "needs a side"),
        (("Cato", "foes", {"wits": -1}), "at least 0"),
        (("Cato", "foes", {}, 0), "at least 1"),
        (("Cato", "foes", {"weapon": {"speed": 0}}), "at least 1"),
    ],
)
def test_a_bad_latecomer_is_refused(latecomer, message):
    with pytest.raises(TablelawError, match=message):
        duel().join(*latecomer)


def test_more_of_a_numbered_kind_take_the_next_numbers():
    fight = begin("d20/horde", rolls_dice=True)
    fight.join("Goblin", "foes", count=2)
    fight.join("Goblin", "foes")
    assert list(fight.state)[-4:] == ["Goblin 6", "Goblin 7", "Goblin 8", "Goblin 9"]


def test_the_odds_are_those_of_the_fight_as_it_stands():
    fight = duel()
    fight.correct("Brute", {"prone": True})
    found = fight.odds("attack", "Brute", {"pulled": True})
    alone = tablelaw.Encounter("scion/duel", values={"Brute.prone": True, "pulled": True}).odds()
    assert found.results["hit"].mean == pytest.approx(alone.results["hit"].mean)
    assert found.results["dv"].mean == duel().odds().results["dv"].mean - 1


def test_resuming_works_out_no_explanation_until_one_is_read(monkeypatch):
    played = blow(duel(), 9, 9, 5)
    with monkeypatch.context() as patched:
        patched.delattr(Recorder, "_worked")
        resumed = Session.from_text(played.to_text())
    assert everything(resumed) == everything(played)


def test_nobody_is_asked_for_the_lot_that_a_tactic_draws():
    encounter = tablelaw.Encounter("d20/horde", tactics={"everyone": "random_target"})
    fight, asked = Session(encounter, rolls_dice=False, seed=2), set()
    while fight.question:
        asked.add(fight.question.name if fight.question.kind == "roll" else "action")
        fight.leave_question()
    assert asked == {"initiative", "action", "attack", "damage"}
