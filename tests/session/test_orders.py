"""Asking less: sides left to the rules, answers for always, and offers in place of questions."""

import pytest

from session.fights import begin, duel, logged, said, scores
from tablelaw import Session, TablelawError

SPENDERS = """
ruleset: scion
house_rules: [legend-spending]
sides:
  heroes: [{name: Ava, melee: 4, weapon: xiphos, legend: 1, willpower: 1}]
  foes: [{name: Bo, legend: 1, willpower: 1}]
"""


def askees(fight):
    """Who is asked, and what, as the fight is played to its end."""
    asked = set()
    while question := fight.question:
        asked.add((question.who, question.kind))
        fight.leave_question()
    return asked


@pytest.mark.parametrize("left", [["foes"], ["brute"], "foes"])
def test_nothing_is_asked_about_those_left_to_the_rules(left):
    asked = askees(begin("scion/duel", left_to_rules=left, seed=3))
    assert asked == {("Ava", "action"), ("Ava", "roll"), ("Ava", "choice")}


def test_a_side_that_acts_as_one_is_left_only_when_all_of_it_is():
    sides = begin("larp/ambush").sides
    (ours, _), (theirs, (one, *_)) = sides.items()
    assert {who for who, _ in askees(begin("larp/ambush", left_to_rules=[theirs]))} == {ours}
    assert (theirs, "action") in askees(begin("larp/ambush", left_to_rules=[one]))


def test_the_opening_orders_cannot_be_undone_into_a_question():
    fight = begin("d20/duel", left_to_rules=["heroes"])
    assert (fight.question.who, fight.can_undo) == ("Orc", False)


def test_an_unknown_name_is_refused():
    with pytest.raises(TablelawError, match="Brute"):
        begin("scion/duel", left_to_rules=["Brut"])


def test_handing_over_is_a_step_that_is_saved_and_undone():
    fight = duel(seed=1)
    fight.leave_to_rules("heroes")
    assert fight.question.who == "Brute"
    fight = Session.from_text(fight.to_text())
    assert fight.orders.left_to_rules == ("heroes",)
    fight.undo()
    assert (fight.question.text, fight.orders.left_to_rules) == ("Ava acts", ())


def test_taking_back_one_of_a_side_leaves_the_rest():
    fight = begin("d20/horde", left_to_rules=["Goblin"])
    side = next(side for side, members in fight.sides.items() if "Goblin 1" in members)
    fight.leave_to_rules(side)
    fight.take_back("Goblin 2")
    assert set(fight.orders.left_to_rules) == set(fight.sides[side]) - {"Goblin 2"}


@pytest.mark.parametrize(("whom", "still_asked"), [("them", {"Ava"}), ("everyone", set())])
def test_a_choice_answered_for_always(whom, still_asked):
    fight = duel(seed=2)
    fight.act()
    fight.choose("dodge", always=whom)
    assert {who for who, kind in askees(fight) if kind == "choice"} == still_asked
    given = (each for passage in fight.log() for each in passage.answers)
    assert {each.value for each in given if (each.name, each.who) == ("defense", "Brute")} == {
        "dodge"
    }


def test_always_is_seen_taken_back_and_undone():
    fight = duel(seed=2)
    fight.act()
    fight.choose("dodge", always="them")
    (always,) = fight.orders.always
    assert str(always) == "Brute's defense: dodge"
    fight.ask_again(always)
    assert not fight.orders.always
    fight.undo()
    assert fight.orders.always == (always,)
    fight.undo()
    assert (fight.question.name, fight.orders.always) == ("defense", ())


def test_an_action_and_a_roll_for_always():
    fight = duel(seed=2)
    fight.act("guard", always="them")
    fight.act()
    fight.choose()
    fight.leave_question(always="everyone")
    assert not {("Ava", "action")} & askees(fight)
    assert {passage.heading for passage in fight.log() if "Ava:" in passage.heading} == {
        "Ava: guard"
    }


def test_an_answer_for_always_that_is_refused_is_asked_after_all(small_game):
    fight = small_game("[{choose: force, default: 0, max: actor.hp}, {add: {actor.hp: -1}}]")
    fight.act()
    fight.choose(3, always="them")
    fight.act()
    assert (fight.question.name, fight.question.maximum) == ("force", 2)


@pytest.mark.parametrize(
    ("steps", "is_asked"),
    [
        ("{if: push, then: [{set: {target.hp: 'min(target.hp, 9)'}}]}", False),
        ("{if: push, then: [{set: {target.hp: 'min(target.hp, 2)'}}]}", True),
        ("{if: push, then: [{say: Pushed.}]}", True),
        ("{roll: luck, sides: 6}, {if: push and rolled(luck) == 6, then: [stop]}", True),
        ("{let: {more: if push then 1 else 0}}, {roll: luck, sides: 6}", True),
        ("{repeat: [{if: push and target.hp < 3, then: [stop]}, {roll: luck, sides: 6},"
         " {add: {target.hp: -1}}], times: 2}", True),
    ],
)  # fmt: skip
def test_a_choice_is_asked_only_if_it_can_change_something(small_game, steps, is_asked):
    fight = small_game(f"[{{choose: push, default: yes}}, {steps}]")
    fight.ask_less()
    fight.act()
    assert (fight.question.kind == "choice") is is_asked


def test_a_choice_with_one_answer_on_offer_is_given_that_answer(small_game):
    choice = "{choose: way, from: [high, low], default: high, offered_when: way == low}"
    fight = small_game(f"[{choice}, {{say: 'It goes {{way}}.'}}]")
    fight.ask_less()
    fight.act()
    assert said(fight) == ["It goes low."]


@pytest.fixture
def spenders():
    """Ava is to act, with 7 dice against a DV of 2."""
    fight = begin(SPENDERS, asks_less=True, left_to_rules=["foes"], seed=1)
    fight.roll(4)
    return fight


def test_spending_before_a_roll_is_offered_beside_the_action(spenders):
    (offer,) = spenders.glimpse().spending
    assert (offer.name, offer.who, offer.about) == (
        "spend_willpower",
        "Ava",
        "Before the attack roll",
    )
    plain, helped = (spenders.odds(spends=each).results["hit"].mean for each in ([], [offer.name]))
    assert helped > plain
    spenders.act(spends=[offer.name])
    assert (spenders.question.name, spenders.state["Ava"]["willpower"]) == ("attack", 0)


def test_the_odds_spend_nothing_that_the_table_would_not():
    """Three dice that need 3 successes: 1 less the chances of 0, 1 and 2."""
    sides = "sides: {a: [{name: Al, legend: 1, willpower: 1}], b: [name: Bo]}"
    fight = begin(f"ruleset: scion\n{sides}", "legend-spending", asks_less=True)
    scores(fight, 4, 0)
    none, one, two = 0.6, 0.3, 0.1
    fewer = none**3 + 3 * one * none**2 + 3 * two * none**2 + 3 * one**2 * none
    assert fight.odds().results["hit"].mean == pytest.approx(1 - fewer)


@pytest.mark.parametrize(("points", "hit"), [(5, 19 / 20), (1, 11 / 20)])
def test_the_odds_follow_an_answer_for_always_only_while_it_is_offered(workspace, points, hit):
    rule = """
    format: 1
    house_rule: smite
    for: d20
    state: {points: 5}
    changes:
      - after: attack_roll
        steps:
          - {choose: smite, default: no, offered_when: not smite or actor.points > 2}
          - {if: smite, then: [add: {attack_total: 20}]}
    """
    workspace.disk.write("house-rules/smite.yaml", rule)
    sides = "sides: {a: [name: Al], b: [name: Bo]}"
    fight = scores(begin(f"ruleset: d20\n{sides}", "smite", workspace=workspace), 20, 1)
    fight.act()
    fight.roll(1)
    fight.choose("yes", always="everyone")
    fight.correct("Bo", {"points": points})
    assert fight.odds().results["hit"].mean == pytest.approx(hit)


def test_spending_after_a_roll_is_offered_beside_the_result(spenders):
    spenders.act()
    spenders.roll(faces=[7, 1, 1, 1, 1, 1, 1])
    assert spenders.state["Ava"]["legend_points"] == 1
    reroll, deed = spenders.latest[0].spending
    assert reroll.about == deed.about == "After the attack roll of 1 (7 1 1 1 1 1 1)"
    assert "needs" in reroll.text
    spenders.amend(reroll.number, "yes")
    assert (spenders.question.name, spenders.state["Ava"]["legend_points"]) == ("attack", 0)
    spenders.undo()
    assert Session.from_text(spenders.to_text()).latest[0].spending == [reroll, deed]


def test_never_takes_an_offer_away(spenders):
    spenders.act()
    spenders.roll(1)
    spenders.amend(logged(spenders, "reroll"), "no", always="them")
    assert [offer.name for offer in spenders.latest[0].spending] == ["legendary_deed"]


def test_a_question_says_which_roll_it_is_about():
    fight = begin(SPENDERS)
    assert (fight.question.name, fight.question.about) == (
        "spend_willpower",
        "Before the join battle roll",
    )


def test_an_attack_out_of_reach_says_what_will_happen():
    fight = begin("scion/band", rolls_dice=True, asks_less=True, left_to_rules=["mob"], seed=1)
    (attack, *_) = fight.question.actions
    assert attack.titles["dv"] == "DV"
    assert attack.targets[0].hint.endswith("yd away")
    fight = scores(begin("scion/duel", "distance"), 4, 2)
    fight.correct("Brute", {"position": 40})
    glimpse = fight.glimpse("attack")
    assert glimpse.is_whole
    assert glimpse.lines[0] == "Ava cannot reach Brute, 40 yd away."
    assert glimpse.lines[1].startswith("Ava dashes")


def test_a_character_is_told_from_a_side_of_their_name():
    lair = "ruleset: d20\nsides: {dragon: [name: Dragon, name: Imp], us: [name: Al]}"
    for name, left in (("Dragon", {"Imp", "Al"}), ("dragon", {"Al"})):
        assert {who for who, _ in askees(begin(lair, left_to_rules=[name], seed=1))} == left
