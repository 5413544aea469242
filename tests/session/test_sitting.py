"""Questions, undo, corrections and latecomers, with no file and no page."""

from collections import defaultdict

import pytest

import tablelaw
from session.sittings import begin, blow, duel, everything, play, said, score, state
from tablelaw.build.finder import Finder
from tablelaw.run.chance import ThrownDice
from tablelaw.run.recorder import Recorder
from tablelaw.session.entries import Acted, Chose, Continued, Corrected, Joined, Rolled
from tablelaw.session.sitting import Sitting
from tablelaw.session.stand_in import StandIn

SMALL_GAME = """
format: 1
ruleset: small
sheet: {{armor: 1}}
state: {{hp: 3}}
fight_state: {{round: 0}}
formulas: {{out: hp <= 0}}
actions:
  hit:
    steps: {hit}
fight:
  clock: {{unit: round, now: round}}
  turn:
    - add: {{round: 1}}
    - let: {{one: first(it in side(1)), other: first(it in side(2))}}
    - {acting}
    - if: other.out
      then: [{{end: victory, winner: one.side}}]
"""


@pytest.fixture
def small_game(tmp_path):
    def started(hit, acting="{act: one, target: other}"):
        (tmp_path / "small.yaml").write_text(SMALL_GAME.format(hit=hit, acting=acting))
        sides = "sides: {west: [{name: Al}], east: [{name: Bo}, {name: Cy}]}"
        return begin(f"ruleset: small.yaml\n{sides}", finder=Finder(tmp_path))

    return started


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
    dice = ThrownDice(5)
    sitting = begin(encounter, *house_rules, stand_in=StandIn(True, dice=dice))
    while question := sitting.question:
        stand_in = StandIn(True, takes_over_from=question, dice=dice)
        sitting = sitting.after(stand_in.reply_to(question), stand_in)
    rolls = defaultdict(list)
    for entry in sitting.record.entries():
        if isinstance(entry, Rolled):
            rolls[entry.name].append(entry.faces.split())
    fought = tablelaw.Encounter(encounter, house_rules=house_rules).fight(rolls=rolls)
    assert state(sitting) == fought.state
    assert sitting.now.verdict == f"Victory for {fought.winner}"
    assert fought.warnings == ()


def test_questions_come_in_the_order_of_the_rules():
    sitting = duel()
    assert (sitting.question.name, sitting.question.usual_action) == ("Ava", "attack")
    sitting = play(sitting, Acted("Ava", "attack", "Brute"))
    assert sitting.question.text == "How does Brute defend against Ava?"
    assert sitting.question.answers == ("best", "dodge", "parry")
    sitting = play(sitting, Chose("defense", "dodge"))
    assert (str(sitting.question.pool), sitting.question.during) == ("8d10", "Ava: attack on Brute")


def test_when_the_page_rolls_a_choice_is_still_asked():
    rolling = StandIn(rolls_dice=True)
    sitting = duel().after(Acted("Ava"), rolling)
    assert sitting.question.kind == "choice"
    assert sitting.after(Chose("defense"), rolling).question.name == "Brute"


def test_leaving_a_turn_to_the_rules_stops_before_the_next_characters_dice():
    sitting = play(duel(), Corrected("Brute", {"poison_doses": "1"}))
    sitting = sitting.after(Acted("Ava"), StandIn(False, takes_over_from=sitting.question))
    assert (sitting.question.kind, sitting.question.name) == ("roll", "poison")


def test_a_choice_offers_only_what_is_allowed(small_game):
    pick = "{choose: victim, in: actor.enemies, where: not victim.out, default: target}"
    effort = "{choose: effort, default: 1, min: 1, max: actor.hp}"
    sitting = play(small_game(f"[{pick}, {effort}, add: {{victim.hp: -effort}}]"), Acted("Al"))
    assert sitting.question.answers == ("Bo", "Cy")
    sitting = play(sitting, Chose("victim", "Cy"))
    assert (sitting.question.minimum, sitting.question.maximum) == ("1", "3")
    with pytest.raises(tablelaw.TablelawError, match="cannot be '4'"):
        play(sitting, Chose("effort", "4"))
    sitting = play(sitting, Chose("effort", "3"), Acted("Al"))
    assert state(sitting)["Cy"]["out"]
    assert sitting.question.name == "effort", "Only Bo is left, so there is nothing to ask."


def test_rules_with_no_act_step_wait_between_turns(small_game):
    sitting = small_game("[add: {target.hp: -1}]", "{do: hit, actor: one, target: other}")
    assert state(play(sitting, Continued("round")))["Bo"]["hp"] == 2


@pytest.mark.parametrize(
    "roll, message",
    [
        (Rolled("attack", "1 2 3"), "needs 8 faces, not 3"),
        (Rolled("attack", "1 2 3 4 5 6 7 11"), "cannot show 11"),
        (Rolled("attack", score="17"), "cannot score 17"),
        (Rolled("attack", score="lots"), "must be a whole number"),
        (Rolled("damage", score="1"), "'attack' comes next"),
    ],
)
def test_an_impossible_roll_is_refused(roll, message):
    with pytest.raises(tablelaw.TablelawError, match=message):
        play(duel(), Acted("Ava"), Chose("defense"), roll)


def test_faces_left_over_after_an_explosion_are_refused():
    sitting = begin("d20/duel", "exploding-weapon-dice")
    sitting = play(sitting, score("initiative", 20), score("initiative", 1))
    sitting = play(sitting, Acted(sitting.question.name), Rolled("attack", "19"))
    with pytest.raises(tablelaw.TablelawError, match="more faces"):
        play(sitting, Rolled("damage", "8 3 3"))
    assert play(sitting, Rolled("damage", "8, 3")).question.kind == "action"


def test_a_fault_in_the_rules_changes_nothing_and_can_be_got_round(small_game):
    sitting = small_game("[add: {actor.hp: 1, target.hp: -round_up(2 / target.armor)}]")
    sitting = play(sitting, Corrected("Bo", {"armor": "0"}))
    before = everything(sitting)
    with pytest.raises(tablelaw.TablelawError, match=r"small.yaml:\d+:\d+"):
        play(sitting, Acted("Al"))
    assert everything(sitting) == before
    after = state(play(sitting, Corrected("Bo", {"armor": "1"}), Acted("Al")))
    assert (after["Al"]["hp"], after["Bo"]["hp"]) == (4, 1)


def test_undo_after_overkill_gives_back_exactly_what_there_was(small_game):
    sitting = small_game("[set: {target.hp: 'max(0, target.hp - 10)'}]")
    beaten = play(sitting, Acted("Al"))
    assert (state(beaten)["Bo"]["hp"], beaten.now.verdict) == (0, "Victory for west")
    assert state(beaten.undone())["Bo"]["hp"] == 3
    assert everything(beaten.undone()) == everything(sitting)


def test_undo_redo_and_resume_pass_through_every_earlier_moment():
    moments = [duel()]
    entries = [
        *blow("Ava", 9, 9),
        score("knockdown", 0),
        Joined("Cato", "heroes", {"wits": "4"}),
        score("join_battle", 1),
        Corrected("Brute", {"prone": "no", "strength": "6"}),
        Acted("Brute", "guard"),
        Acted("Ava", "aim"),
    ]
    for entry in entries:
        moments.append(play(moments[-1], entry))
    sitting = moments[-1]
    for earlier in reversed(moments[:-1]):
        sitting = sitting.undone()
        assert everything(sitting) == everything(earlier)
    for later in moments[1:]:
        sitting = sitting.redone()
        assert everything(sitting) == everything(later)
        assert everything(Sitting.resume(sitting.record)) == everything(later)


def test_a_new_step_forgets_what_was_undone():
    sitting = play(play(duel(), Acted("Ava", "aim")).undone(), Acted("Ava", "guard"))
    assert not state(sitting)["Ava"]["aiming"]
    with pytest.raises(tablelaw.TablelawError, match="nothing to redo"):
        sitting.redone()


def test_a_latecomer_in_mid_turn_leaves_the_same_actor_and_poison_ticks_once():
    poisoned = Corrected("Brute", {"poison_doses": "3", "poison_toxicity": "5"})
    sitting = play(duel(), poisoned, Acted("Ava", "guard"), score("poison", 0))
    sitting = play(sitting, Joined("Cato", "heroes"), score("join_battle", 1))
    assert (sitting.question.kind, sitting.question.name) == ("action", "Brute")
    after = state(play(sitting, Acted("Brute", "guard")))
    assert (after["Brute"]["poison_doses"], after["Brute"]["lethal"]) == (2, 1)
    assert after["Cato"]["next_tick"] == 2 + (4 - 1)


def test_a_latecomer_counts_from_the_moment_they_join():
    sitting = play(begin("larp/ambush"), Acted("Ines"))
    sitting = play(sitting, Joined("Ghoul", "vampires", {"hp": "4", "count": "2"}), Acted("Otto"))
    after = state(sitting)
    assert (after["Otto"]["damage_taken"], after["Ghoul 2"]["damage_taken"]) == (4, 0)
    assert "Ghoul 2 strikes for 1." in said(sitting)


@pytest.mark.parametrize(
    "entry, message",
    [
        (Joined("Ava", "heroes"), "in the fight already"),
        (Joined(" ", "heroes"), "needs a name"),
        (Joined("Cato", "nobody"), "needs a side"),
        (Joined("Cato", "foes", {"wits": "-1"}), "at least 0"),
        (Joined("Cato", "foes", {"count": "0"}), "at least 1"),
        (Joined("Cato", "foes", {"weapon.speed": "0"}), "at least 1"),
        (Corrected("Ava", {"lethal": "some"}), "whole number"),
        (Corrected("Ava", {"tick": "1"}), "no field called 'tick'"),
    ],
)
def test_a_bad_latecomer_or_correction_is_refused(entry, message):
    with pytest.raises(tablelaw.TablelawError, match=message):
        play(duel(), entry)


def test_a_correction_takes_the_place_of_a_change_that_has_yet_to_settle():
    sitting = play(begin("scion/duel"), score("join_battle", 2), score("join_battle", 2))
    sitting = play(sitting, *blow("Ava", 9, 9), score("knockdown", 5))
    sitting = play(sitting, Corrected("Brute", {"lethal": "1"}), Acted("Brute", "guard"))
    assert state(sitting)["Brute"]["lethal"] == 1
    assert "The GM sets Brute's lethal to 1." in said(sitting)


def test_a_corrected_setting_counts_from_then_on():
    sitting = play(duel(), Acted("Ava", "guard"), Corrected("", {"guard_speed": "9"}))
    after = state(play(sitting, Acted("Brute", "guard")))
    assert (after["Ava"]["next_tick"], after["Brute"]["next_tick"]) == (3, 2 + 9)


def test_the_odds_are_those_of_the_fight_as_it_stands():
    sitting = play(duel(), Corrected("Brute", {"prone": "yes"}))
    found = sitting.odds(Acted("Ava", "attack", "Brute", {"pulled": "yes"}))
    alone = tablelaw.Encounter("scion/duel", values={"Brute.prone": True, "pulled": True}).odds()
    assert found.results["hit"].mean == pytest.approx(alone.results["hit"].mean)
    assert found.results["dv"].mean == duel().odds(Acted("Ava", "attack")).results["dv"].mean - 1


def test_resuming_works_out_no_explanation_until_one_is_read(monkeypatch):
    played = play(duel(), *blow("Ava", 9, 9), score("knockdown", 5))
    with monkeypatch.context() as patched:
        patched.delattr(Recorder, "_worked")
        resumed = Sitting.resume(played.record)
    assert everything(resumed) == everything(played)


def test_more_of_a_numbered_kind_take_the_next_numbers():
    sitting = begin("d20/horde", stand_in=StandIn(rolls_dice=True))
    for sheet in ({"count": "2"}, {}):
        sitting = sitting.after(Joined("Goblin", "foes", sheet), StandIn(rolls_dice=True))
    assert list(state(sitting))[-4:] == ["Goblin 6", "Goblin 7", "Goblin 8", "Goblin 9"]
