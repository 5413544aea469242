"""Putting an earlier answer right, by an amendment or by undoing back to it."""

import random
from collections import Counter

import pytest

from session.fights import begin, blow, duel, everything, logged, said, scores
from tablelaw import Session, TablelawError


def two_blows():
    """Ava's 9 and 7 wound the Brute by 3. He then misses."""
    return blow(blow(duel(), 9, 7, 5), 1)


def test_a_preview_tells_what_will_differ_and_changes_nothing():
    fight = two_blows()
    before = everything(fight)
    found = fight.amend(logged(fight, "damage"), 8, preview=True)
    assert everything(fight) == before
    assert found.values == (("Brute", "lethal", "3", "4"),)
    assert "Brute takes 4 lethal" in found.lines[0].after[0]
    assert (found.kept, found.waiting) == (4, 0)
    assert found.remarks == (
        "Kept Brute's attack roll of 1 (tick 2), though it is now on 9d10 and was on 10d10.",
    )


def test_an_amendment_is_one_step_that_is_saved_and_can_be_undone():
    fight = two_blows()
    before = everything(fight)
    fight.amend(logged(fight, "damage"), 8)
    amended = everything(fight)
    assert amended == everything(blow(blow(duel(), 9, 8, 5), 1))
    fight = Session.from_text(fight.to_text())
    fight.undo()
    assert everything(fight) == before
    fight.redo()
    assert everything(fight) == amended


def test_only_what_is_new_is_asked_and_later_answers_wait_in_the_save():
    fight = blow(duel(), 1)
    fight.correct("Ava", {"cover": 1})
    fight.join("Cato", "heroes")
    scores(fight, 0).act("aim")
    fight.amend(logged(fight, "attack", 1), 9)
    assert (fight.question.name, len(fight.waiting)) == ("damage", 4)
    fight = scores(Session.from_text(fight.to_text()), 7, 5)
    right = blow(duel(), 9, 7, 5)
    right.correct("Ava", {"cover": 1})
    right.join("Cato", "heroes")
    scores(right, 0).act("aim")
    assert (everything(fight), fight.waiting) == (everything(right), ())


def test_a_latecomer_keeps_their_roll_when_the_action_that_they_joined_in_is_amended():
    fight = duel()
    fight.act()
    action = [answer.number for part in fight.log() for answer in part.answers][-1]
    fight.join("Cato", "heroes")
    scores(fight, 0).amend(action, passes=True)
    assert (fight.question.kind, fight.waiting) == ("action", ())


def test_answers_that_are_no_longer_asked_for_are_named():
    fight = two_blows()
    fight.amend(logged(fight, "attack", 1), 0)
    assert fight.remarks == (
        "Amended Ava's attack roll of 9 (tick 0).",
        "No longer needed: Ava's damage roll of 7 (tick 0) "
        "and Brute's knockdown roll of 5 (tick 0).",
    )
    assert said(fight)[-1].startswith("Brute misses Ava")


def test_typed_faces_that_no_longer_fit_come_back_to_be_made_up():
    fight = blow(duel(), 6)
    fight.roll(faces=[7] * 8)
    fight.amend(logged(fight, "attack", 1), 7)
    assert (fight.question.dice, fight.question.earlier.faces) == ("9d10", "7 7 7 7 7 7 7 7")


def test_the_sessions_own_dice_stand_and_only_the_extra_die_is_rolled():
    fight = blow(duel(), 6)
    fight.roll()
    old = list(fight.log())[-1].answers[3].faces
    fight.amend(logged(fight, "attack", 1), 7)
    new = list(fight.log())[-1].answers[3].faces
    assert (len(new), new[:8]) == (9, old)


def test_answers_follow_their_character_when_the_order_of_play_changes():
    fight = duel()
    fight.act("aim")
    fight.act("guard")
    fight.amend(logged(fight, "join_battle"), 0)
    assert [it.heading for it in fight.log() if it.heading] == ["Brute: guard", "Ava: aim"]


def test_an_action_on_someone_who_is_now_out_is_asked_again():
    fight = scores(
        begin("ruleset: d20\nsides: {a: [name: Al, name: Ann], b: [{name: Bo, hp: 5}, name: Cy]}"),
        20,
        19,
        2,
        1,
    )
    for _ in range(2):
        fight.act("attack", "Bo")
        scores(fight, 15, 1)
    fight.amend(logged(fight, "damage"), 6)
    assert (fight.question.text, fight.question.earlier.target) == ("Ann acts", "Bo")
    fight.act("attack", "Cy")
    assert fight.state["Cy"]["damage_taken"] == 1


def test_a_finished_fight_can_be_amended_back_to_life():
    fight = blow(duel(), 9, 12, 5)
    assert fight.winner == "heroes"
    fight.amend(logged(fight, "damage"), 5)
    assert fight.question.text == "Brute acts"


@pytest.mark.parametrize("number", [-1, 99, "two"])
def test_only_an_answer_can_be_amended(number):
    with pytest.raises(TablelawError, match="number"):
        duel().amend(number, 1)


def test_after_undoing_each_question_comes_back_with_what_was_typed():
    fight = two_blows()
    for _ in range(5):
        fight.undo()
    assert fight.question.earlier.score == "7"
    fight.roll(8)
    assert (fight.question.earlier.score, len(fight.waiting)) == ("5", 4)
    fight.use_waiting()
    assert everything(fight) == everything(blow(blow(duel(), 9, 8, 5), 1))


def test_a_correction_that_was_undone_in_passing_is_kept_until_it_is_let_go():
    fight = duel()
    fight.act("aim")
    fight.correct("Ava", {"cover": 2})
    fight.undo()
    fight.undo()
    fight.act("guard")
    fight.act("guard")
    assert fight.waiting == ("the correction of Ava's cover to 2 (tick 2)",)
    other = fight.fork()
    other.use_waiting()
    assert said(other)[-1] == "The GM sets Ava's cover to 2. It was 0."
    fight.drop_waiting()
    assert (fight.waiting, "cover to 2" in fight.remarks[0]) == ((), True)


def test_going_on_from_an_undone_correction_says_so():
    fight = duel()
    fight.correct("Ava", {"cover": 2})
    fight.undo()
    fight.act("guard")
    assert "Going on without the correction of Ava's cover to 2" in fight.remarks[0]


class ScriptedGM:
    """Answers by what the log shows, so the same question always gets the same answer."""

    def __init__(self, seed, slip=None):
        self.seed, self.slip = seed, slip

    def place(self, fight):
        """Whose action it is, which of theirs, and how often this was asked in it or since."""
        question, acts, asked = fight.question, Counter(), Counter()
        for answer in (it for each in fight.log() for it in each.answers):
            if answer.kind == "action":
                acts[actor := answer.who] += 1
        owner = actor if question.during else question.who
        started = 0
        for answer in (it for each in fight.log() for it in each.answers):
            started += answer.kind == "action" and answer.who == owner
            asked[started, answer.name, answer.who] += 1
        repeat = asked[acts[owner], question.name, question.who] if question.during else 0
        return owner, acts[owner], bool(question.during), question.name, question.who, repeat

    def answer(self, question, place):
        dice = random.Random(f"{self.seed} {place} {place == self.slip}")
        if question.kind == "roll":
            count, sides = map(int, question.dice.split("d"))
            return None, {"faces": [dice.randint(1, sides) for _ in range(count)]}
        if question.kind == "choice":
            return dice.choice(question.answers).value, {}
        names = [it.name for it in question.actions if it.name != "stand"]
        return dice.choice(["attack", "attack", *names]), {}

    def play(self, fight, questions=10_000):
        """Gives the place of each question that it answered."""
        places = []
        while (question := fight.question) and len(places) < questions:
            places.append(self.place(fight))
            answer, more = self.answer(question, places[-1])
            {"roll": fight.roll, "choice": fight.choose, "action": fight.act}[question.kind](
                answer, **more
            )
        return places


SMALL_FIGHTS = [
    "scion/duel",
    "ruleset: d20\nsides: {a: [{name: Al, count: 2, hp: 6}], b: [{name: Bo, count: 2, hp: 6}]}",
    "ruleset: scion\nsides: {a: [{name: Al, count: 2, melee: 4, weapon: xiphos}],"
    " b: [{name: Bo, melee: 5, weapon: {damage: 5, poison: 2, toxicity: 3}}]}",
]


@pytest.mark.parametrize("seed", range(12))
def test_an_amended_fight_ends_as_if_the_answer_had_been_right_from_the_start(seed):
    encounter, pick = SMALL_FIGHTS[seed % len(SMALL_FIGHTS)], random.Random(seed)
    right = begin(encounter)
    places = ScriptedGM(seed).play(right)
    at = pick.randrange(len(places))
    wrong = begin(encounter)
    ScriptedGM(seed, slip=places[at]).play(wrong, at + pick.randint(1, 40))
    number = sorted(it.number for each in wrong.log() for it in each.answers)[at]
    answer, more = ScriptedGM(seed).answer(wrong.question_at(number), places[at])
    wrong.amend(number, answer, **more)
    ScriptedGM(seed).play(wrong)
    assert (wrong.state, said(wrong), wrong.verdict) == (right.state, said(right), right.verdict)


@pytest.mark.parametrize("seed", range(4))
def test_with_a_seed_amending_one_action_is_the_same_as_taking_it(seed):
    def played(first_target):
        fight = begin(SMALL_FIGHTS[1], rolls_dice=True, seed=seed)
        fight.act("attack", fight.question.actions[0].targets[first_target].value)
        return fight

    right, wrong = played(1), played(0)
    right.play_out()
    wrong.play_out()
    number = logged(right, "attack")
    wrong.amend(number, "attack", target=right.question_at(number).earlier.target)
    if wrong.question:
        wrong.play_out()
    assert said(wrong) == said(right)


def double_attack(attack):
    """On Ava and then on Bjorn, whose DVs are 5 and 2."""
    sides = (
        "{a: [{name: Ogre, melee: 9, weapon: xiphos}],"
        " b: [{name: Ava, athletics: 8, stamina: 20}, {name: Bjorn, stamina: 20}]}"
    )
    fight = scores(begin(f"ruleset: scion\nsides: {sides}"), 4, 0, 0)
    fight.act("double_attack", "Ava", {"second_target": "Bjorn"})
    fight.choose()
    fight.roll(attack)
    return fight


def test_an_answer_stays_with_its_blow_and_its_target():
    fight = double_attack(7)
    fight.roll(11), fight.choose(), fight.roll(13)
    fight.amend(logged(fight, "attack"), 4)
    assert [fight.state[name]["lethal"] for name in ("Ava", "Bjorn")] == [0, 13 - 10]
    assert "damage roll of 11" in fight.remarks[-1]


def test_a_blow_that_now_lands_does_not_take_the_others_dice():
    fight = double_attack(4)
    fight.choose(), fight.roll(13)
    fight.amend(logged(fight, "attack"), 7)
    fight.roll(11)
    assert [fight.state[name]["lethal"] for name in ("Ava", "Bjorn")] == [11 - 10, 13 - 10]
