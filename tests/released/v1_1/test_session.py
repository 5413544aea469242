"""Every name, argument and attribute on the release's page for a session."""

import threading
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

import tablelaw
from released.v1.driving import HERE as FIRST_RELEASE
from released.v1_1.driving import number_of
from tablelaw import Encounter, Session, Workspace

pytestmark = pytest.mark.usefixtures("campaign")


@pytest.fixture
def fight():
    """The knight is to act."""
    duel = Encounter("d20/duel", house_rules=["party-luck"], values={"Knight.luck": 1})
    session = Session(duel, rolls_dice=False, seed=4, title="At the ford")
    session.roll(score=15)
    session.roll(faces=[2])
    return session


def strike(fight, damage):
    fight.act()
    fight.roll(19)
    fight.roll(damage)


def damage_to(fight, name):
    return fight.state[name]["damage_taken"]


def test_an_action_a_roll_and_a_choice(fight):
    question = fight.question
    assert isinstance(question, tablelaw.ActionQuestion)
    assert isinstance(question, tablelaw.Question)
    assert (question.kind, question.who, question.usual_action) == ("action", "Knight", "attack")
    assert "Knight" in question.text
    (attack,) = question.actions
    (orc,) = attack.targets
    assert (attack.name, orc.value, orc.label, "22" in orc.hint) == ("attack", "Orc", "Orc", True)
    assert [option.name for option in attack.options] == ["advantage", "disadvantage"]
    fight.act(action="attack", target=orc.value, options={"advantage": True})

    question = fight.question
    assert isinstance(question, tablelaw.RollQuestion)
    assert (question.kind, question.name) == ("roll", "attack")
    assert question.dice.startswith("2d20")
    assert isinstance(question.advice, str)
    assert "attack" in question.during.lower()
    fight.roll(faces=[3, 4])

    question = fight.question
    assert isinstance(question, tablelaw.ChoiceQuestion)
    assert (question.kind, question.name, question.default) == ("choice", "spend_luck", "yes")
    assert {answer.value for answer in question.answers} == {"yes", "no"}
    fight.choose(answer=question.default)
    assert fight.state["Knight"]["luck"] == 0


def test_a_choice_of_a_number():
    night = Session(Encounter("game-night"), seed=1)
    night.act("divine")
    assert (night.question.minimum, night.question.maximum) == (0, 6)


def test_rules_with_no_act_step():
    rope = Session(Encounter(FIRST_RELEASE / "campaign/encounters/rope.yaml"), seed=1)
    assert isinstance(rope.question, tablelaw.TurnQuestion)
    assert rope.question.kind == "turn"
    rope.go_on()
    assert "drags" in rope.to_markdown()


def test_leaving_it_to_the_rules(fight):
    fight.pass_turn()
    assert (fight.acting, "1" in fight.time) == ("Orc", True)
    fight.leave_question()
    assert fight.question.kind == "roll"
    fight.roll()
    fight.rolls_dice = True
    fight.leave_turn()
    twin = fight.fork()
    other = fight.fork(seed=5)
    fight.play_out()
    assert (fight.question, fight.ending) == (None, "victory")
    assert fight.winner in fight.verdict
    assert other.question
    twin.play_out()
    assert twin.state == fight.state


def test_a_refusal_changes_nothing(fight):
    fight.act()
    with pytest.raises(tablelaw.TablelawError):
        fight.roll(21)
    assert fight.question.name == "attack"


def test_undo_redo_and_waiting_answers(fight):
    strike(fight, 4)
    assert (fight.can_undo, fight.can_redo, bool(fight.last_step)) == (True, False, True)
    fight.undo()
    assert (damage_to(fight, "Orc"), fight.can_redo) == (0, True)
    assert fight.question.earlier
    fight.redo()
    assert damage_to(fight, "Orc") == 7
    fight.undo()
    fight.undo()
    fight.roll(18)
    assert len(fight.waiting) == 1
    dropped = fight.fork()
    dropped.drop_waiting()
    assert not dropped.waiting
    fight.use_waiting()
    assert damage_to(fight, "Orc") == 7


def test_amending(fight):
    strike(fight, 4)
    number = number_of(fight, "damage")
    assert fight.question_at(number).name == "damage"
    change = fight.amend(number, answer=8, preview=True).values[0]
    assert (change.who, change.before, change.after) == ("Orc", "7", "11")
    assert "damage" in change.field
    assert damage_to(fight, "Orc") == 7
    fight.amend(number, faces=[8])
    assert damage_to(fight, "Orc") == 11
    action = number - 2
    fight.amend(action, "attack", target="Orc", options={"advantage": True})
    assert damage_to(fight, "Orc") == 11
    fight.amend(action, passes=True)
    assert damage_to(fight, "Orc") == 0
    assert any("damage" in remark for remark in fight.remarks)


def test_corrections_and_latecomers(fight):
    def values(fields):
        return {field.name: field.value for field in fields}

    fight.correct("Orc", {"damage_taken": 2, "armor_class": ""})
    fight.correct(None, {"critical_from": 19})
    assert damage_to(fight, "Orc") == 2
    assert values(fight.fields(character="Orc"))["armor_class"] == "10"
    assert values(fight.fields(None))["critical_from"] == "19"
    assert values(fight.latecomer_fields(like="Orc"))["hp"] == "22"
    fight.join("Cato", "heroes", {"hp": 4}, count=2)
    assert list(fight.state) == ["Knight", "Orc", "Cato 1", "Cato 2"]


def test_someone_sits_it_out():
    assert "Goblin 1" not in Session(Encounter("d20/horde"), absent=["Goblin 1"]).state


def test_reading_it(fight):
    strike(fight, 4)
    assert "Orc takes 7 and has 15 of 22 hp left." in fight.news
    passage = next(
        entry for entry in fight.log() if "Orc takes 7" in " ".join(map(str, entry.lines))
    )
    assert [answer.name for answer in passage.answers][-2:] == ["attack", "damage"]
    assert passage.explanation
    knight, orc = fight.board.fighters
    assert (orc.name, orc.health.left, orc.health.full) == ("Orc", 15, 22)
    assert any("7" in condition.text for condition in orc.conditions)
    assert orc.position is None
    assert {fighter.name for fighter in fight.board.order} <= {knight.name, orc.name}
    assert "15 of 22" not in " ".join(fight.players_view.news)
    fight.set_screens(replace(fight.screens, players=("foes",)))
    assert fight.players_view.board.fighters[1].health.left == 15


def test_weighing_it(fight):
    strike(fight, 8)
    odds = fight.odds(action="attack", target="Knight", options={"advantage": True})
    assert (odds.results["hit"].mean, odds.samples) == (pytest.approx(1 - 0.55**2), None)
    effort = {"fights": 400, "seed": 1, "stop": threading.Event()}
    assert fight.chances(**effort)["heroes"].share > 0.6
    assert all(set(moment.wins) == {"heroes", "foes"} for moment in fight.past_chances())
    assert fight.advise(actor="Orc", **effort).options[0].target == "Knight"


def test_survivors(fight):
    strike(fight, 4)
    assert "damage_taken" in fight.lasting_state
    roster = fight.survivors(characters=["Orc"], state=["damage_taken"])
    assert len(yaml.safe_load(roster)) == 1
    Path("left.yaml").write_text(roster, "utf-8")
    Path("next.yaml").write_text("ruleset: d20\nsides:\n  old: left.yaml\n  new: [{name: Ava}]\n")
    assert damage_to(Session(Encounter("next.yaml")), "Orc") == 7


def test_saves(fight):
    strike(fight, 4)
    fight.save("fight.json")
    assert Session.load("fight.json").state == Session.from_text(fight.to_text()).state
    assert damage_to(Session.load("fight.json"), "Orc") == 7


def test_a_workspaces_fights(fight):
    fights = Workspace(".").fights
    name = fights.add(fight)
    seen = fights.open(name)
    with fights.changing(name, seen.revision, seen.fight_id) as changed:
        strike(changed, 4)
    assert damage_to(fights.open(name), "Orc") == 7
    with pytest.raises(tablelaw.OutOfDateError), fights.changing(name, revision=seen.revision):
        pass
    with pytest.raises(tablelaw.NoSuchFightError):
        fights.open("never-started")
    (listed,) = fights.listed()
    assert (listed.title, listed.state, "1" in listed.standing) == ("At the ford", "open", True)
