"""Conditions on the table: shown, given, lifted and made up."""

import pytest

from session.fights import begin, logged, said, scores
from tablelaw import Session, TablelawError

RULE = """
format: 1
house_rule: ills
for: d20
conditions:
  rattled: {about: Shaken by a blow., lasts: {turns: 2}, adds: {attack_bonus: -4}}
  burning:
    lasts: {time: 3}
    on_end: [{say: "{actor} stops smoking."}]
  cowed: {lasts: {turns: 2}, counted_by: giver}
  marked: {givers: 2, lasts: {turns: 2}, adds: {armor_class: -giver.list_position}}
  held: {sets: {armor_class: 5}, ends_when: giver.out}
"""


@pytest.fixture
def fight(workspace):
    """Al is to act, and then Bo and Cy."""
    workspace.disk.write("house-rules/ills.yaml", RULE)
    sides = "{a: [name: Al], b: [name: Bo, name: Cy]}"
    return scores(begin(f"ruleset: d20\nsides: {sides}", "ills", workspace=workspace), 20, 9, 1)


def begun_under(workspace, rule, sides, ruleset="d20", **more):
    heading = f"format: 1\nhouse_rule: own\nfor: {ruleset}\n"
    workspace.disk.write("house-rules/own.yaml", heading + rule)
    return begin(f"ruleset: {ruleset}\nsides: {sides}", "own", workspace=workspace, **more)


def shown(fight, name):
    (fighter,) = (each for each in fight.board.fighters if each.name == name)
    return {each.text: each.remaining for each in fighter.conditions if each.name}


def passes(fight, times):
    for _ in range(times):
        fight.pass_turn()


def test_the_board_says_how_long_each_givers_has_left(fight):
    fight.give("Bo", "marked", by="Al")
    passes(fight, 2)
    fight.give("Bo", "marked", by="Cy")
    both = "from Al: 1 more of their turns; from Cy: 2 more of their turns"
    assert shown(fight, "Bo") == {"marked": both}
    passes(fight, 3)
    assert shown(fight, "Bo") == {"marked": "from Cy: 1 more of their turns"}
    assert "Bo loses the marked condition from Al." in said(fight)
    fight.correct("Bo", {"marked": "no"})
    fight.correct("Bo", {"marked": "yes"})
    assert shown(fight, "Bo") == {"marked": "from Bo: 2 more of their turns"}


def test_the_log_tells_of_one_giver_too_many(fight):
    for giver in ("Bo", "Al", "Cy"):
        fight.give("Bo", "marked", by=giver)
    assert said(fight)[-1] == "Bo can have the marked condition from only 2 at once."


def test_the_gms_mark_leaves_one_that_is_waiting_for_the_tick_to_close(workspace):
    rule = (
        "conditions: {marked: {givers: 2}}\n"
        "changes: [{before: attack, when: tick == 0, steps: [{give: marked, to: target}]}]"
    )
    sides = "{a: [name: Al, name: Bo], b: [name: Cy]}"
    fight = scores(begun_under(workspace, rule, sides, "scion"), 2, 2, 0)
    fight.leave_to_rules(["Cy"])
    fight.act("attack", "Cy")
    scores(fight, 0).give("Cy", "marked", by="Bo")
    fight.pass_turn()
    assert shown(fight, "Cy") == {"marked": "from Al: for the fight; from Bo: for the fight"}


@pytest.mark.parametrize("givers", [1, 2])
@pytest.mark.parametrize("by_hand", [False, True])
def test_the_log_says_that_a_lifted_one_returns_only_if_it_does(workspace, by_hand, givers):
    lift = [] if by_hand else [{"lift": "marked", "from": "target", "at_once": "yes"}]
    steps = [{"give": "marked", "to": "target", "by": "target"}, *lift]
    rule = f"conditions: {{marked: {{givers: {givers}}}}}\n"
    rule += f"changes: [{{before: attack, when: tick == 0, steps: {steps}}}]"
    sides = "{a: [name: Al, name: Bo], b: [{name: Cy, marked: yes}]}"
    fight = scores(begun_under(workspace, rule, sides, "scion"), 2, 2, 0)
    fight.leave_to_rules(["Cy"])
    fight.act("attack", "Cy")
    scores(fight, 0)
    if by_hand:
        fight.lift("Cy", "marked")
    fight.pass_turn()
    returns = "Cy gains the marked condition again as the tick closes." in said(fight)
    assert returns == ("marked" in shown(fight, "Cy")) == (not by_hand)


def test_a_correction_sets_off_a_power_at_once_and_can_make_it_ready_again(workspace):
    power = "{held_when: yes, as_soon_as: hp_left < 5, ask: 'Yell?', steps: [say: Aargh.]}"
    rule = f"format: 1\nhouse_rule: yell\nfor: d20\npowers: {{yell: {power}}}"
    workspace.disk.write("house-rules/yell.yaml", rule)
    sides = "ruleset: d20\nsides: {a: [name: Al], b: [name: Bo]}"
    fight = scores(begin(sides, "yell", workspace=workspace), 20, 1)
    asked = []
    for taken in (6, 7, 0, 6):
        fight.correct("Bo", {"damage_taken": taken})
        asked.append(fight.question.text == "Yell?")
        if asked[-1]:
            fight.choose("yes")
    assert asked == [True, False, False, True]
    assert said(Session.from_text(fight.to_text())).count("Aargh.") == 2


def test_a_fight_that_a_correction_makes_the_rules_end_is_over(workspace):
    steps = "[{end: victory, winner: side(1)}]"
    power = f"{{held_when: yes, as_soon_as: hp_left < 5, steps: {steps}}}"
    rule = f"format: 1\nhouse_rule: yield\nfor: d20\npowers: {{yielding: {power}}}"
    workspace.disk.write("house-rules/yield.yaml", rule)
    sides = "ruleset: d20\nsides: {a: [name: Al], b: [name: Bo]}"
    fight = scores(begin(sides, "yield", workspace=workspace), 20, 1)
    fight.correct("Bo", {"damage_taken": 6})
    assert (fight.question, fight.winner) == (None, "a")


def test_a_correction_cuts_nothing_short_where_the_rules_had_already_ended_the_fight(workspace):
    ending = "{after: is_hurt, steps: [{end: victory, winner: side(1)}]}"
    scar = "{after: take_damage, steps: [{roll: scar, sides: 6}, {say: Scarred.}]}"
    rule = f"format: 1\nhouse_rule: first\nfor: d20\nchanges: [{ending}, {scar}]"
    workspace.disk.write("house-rules/first.yaml", rule)
    sides = "ruleset: d20\nsides: {a: [name: Al], b: [name: Bo]}"
    fight = scores(begin(sides, "first", workspace=workspace), 20, 1)
    fight.act()
    scores(fight, 15, 2).correct("Al", {"damage_taken": 1})
    assert "Scarred." in said(scores(fight, 5))


def test_it_shows_what_it_does_and_counts_down(fight):
    fight.give("Bo", "Rattled")
    (rattled,) = fight.board.fighters[1].conditions
    assert (rattled.about, rattled.does) == (
        "Shaken by a blow.",
        "It adds -4 to their attack bonus.",
    )
    seen = []
    for _ in range(6):
        seen.append(shown(fight, "Bo").get("rattled"))
        fight.pass_turn()
    two, one = "2 more of their turns", "1 more of their turns"
    assert seen == [two, one, one, one, "until this turn ends", None]


def test_one_of_no_turns_ends_with_a_turn_that_a_correction_cuts_short(workspace):
    rule = "conditions: {tired: {lasts: {turns: 0}}}"
    sides = "{a: [name: Al, name: Cy], b: [name: Bo]}"
    fight = scores(begun_under(workspace, rule, sides), 20, 10, 1)
    fight.give("Bo", "tired")
    fight.act()
    assert "tired" in shown(fight, "Bo")
    fight.correct("Al", {"damage_taken": 10})
    assert shown(fight, "Bo") == {}


def test_one_of_no_turns_says_whose_turn_it_ends_with(workspace):
    rule = (
        "conditions: {tired: {lasts: {turns: 0}}}\n"
        "changes: [{after: open_round, steps: [{give: tired, to: everyone}]}]"
    )
    sides = "{a: [name: Al], b: [name: Bo]}"
    fight = scores(begun_under(workspace, rule, sides), 20, 1)
    assert shown(fight, "Bo") == {"tired": "1 more of their turns"}
    fight.give("Bo", "tired")
    assert shown(fight, "Bo") == {"tired": "until this turn ends"}
    fight.pass_turn()
    assert shown(fight, "Bo") == {}


def test_giving_it_again_renews_it(fight):
    fight.give("Bo", "burning")
    passes(fight, 3)
    assert shown(fight, "Bo") == {"burning": "2 rounds left"}
    fight.give("Bo", "burning")
    assert shown(fight, "Bo") == {"burning": "3 rounds left"}


def test_lifting_it_is_as_the_rules_lift_it(fight):
    fight.give("Bo", "burning")
    fight.lift("bo", "burning")
    assert (shown(fight, "Bo"), said(fight)[-1]) == ({}, "Bo stops smoking.")
    with pytest.raises(TablelawError, match="no such condition"):
        fight.lift("Bo", "burning")


def test_it_has_a_giver(fight):
    fight.give("Al", "held", by="Bo")
    fight.act("attack", "Bo")
    scores(fight, 19)
    fight.correct("Bo", {"hp": 1})
    scores(fight, 6)
    assert shown(fight, "Al") == {}


def test_the_holders_turns_count_once_its_giver_is_out(fight):
    fight.give("Al", "cowed", by="Bo")
    assert shown(fight, "Al") == {"cowed": "2 more of Bo's turns"}
    fight.correct("Bo", {"damage_taken": 99})
    assert shown(fight, "Al") == {"cowed": "2 more of their turns"}


def test_the_players_see_a_foes_condition_but_not_its_numbers(fight):
    fight.give("Bo", "rattled")
    view = fight.players_view
    assert [(each.text, each.does) for each in view.board.fighters[1].conditions] == [
        ("rattled", "")
    ]
    assert view.news[-1] == "Bo gains the rattled condition."


def test_nor_the_amount_that_a_foe_gives_themselves(workspace):
    rule = "format: 1\nhouse_rule: ward\nfor: d20\nconditions: {warded: {adds: {hp: warded}}}\n"
    rule += "changes: [{before: attack_roll, steps: [{give: warded, to: actor, amount: 7}]}]"
    workspace.disk.write("house-rules/ward.yaml", rule)
    fight = begin(
        "ruleset: d20\nsides: {a: [name: Al], b: [name: Bo]}", "ward", workspace=workspace
    )
    scores(fight, 1, 20)
    fight.act()
    assert "Bo gains the warded condition (7)." in fight.news
    assert fight.players_view.news == ("Bo gains the warded condition.",)


@pytest.mark.parametrize(
    ("lasts", "amount", "at_first", "lasts_for"),
    [
        ("actions", 1, "1 action left", 2),
        ("actions", 2, "2 actions left", 5),
        ("time", 2, "2 rounds left", 6),
    ],
)
def test_one_that_is_made_up_ends_on_time(fight, lasts, amount, at_first, lasts_for):
    fight.give("Bo", "On fire", lasts=lasts, amount=amount)
    assert shown(fight, "Bo") == {"On fire": at_first}
    passes(fight, lasts_for - 1)
    assert shown(fight, "Bo")
    fight.pass_turn()
    assert not shown(fight, "Bo")
    assert "Bo loses the On fire condition." in said(fight)


@pytest.mark.parametrize(
    ("name", "more", "message"),
    [(" ", {}, "a name"), ("Held", {}, "their own"), ("Wet", {"amount": 0}, "1 or more")],
)
def test_a_slip_in_making_one_up_is_refused(fight, name, more, message):
    with pytest.raises(TablelawError, match=message):
        fight.give("Bo", name, lasts="time", **{"amount": 1} | more)


def test_undo_amending_and_saves_cover_them(fight):
    fight.give("Bo", "rattled")
    fight.give("Bo", "Wet", lasts="fight")
    both = shown(fight, "Bo")
    fight.amend(logged(fight, "initiative", 2), 2)
    fight = Session.from_text(fight.to_text())
    assert (
        shown(fight, "Bo") == both == {"rattled": "2 more of their turns", "Wet": "for the fight"}
    )
    fight.lift("Bo", "wet")
    assert list(shown(fight, "Bo")) == ["rattled"]
    fight.undo()
    assert shown(fight, "Bo") == both


def test_whoever_waits_is_shown_last_until_they_have_gone(workspace):
    rule = "format: 1\nhouse_rule: wait\nfor: d20\n"
    rule += "actions: {wait: {targets: nobody, steps: [put_off: actor]}}"
    workspace.disk.write("house-rules/wait.yaml", rule)
    sides = "{a: [name: Al], b: [name: Bo, name: Cy]}"
    fight = scores(begin(f"ruleset: d20\nsides: {sides}", "wait", workspace=workspace), 20, 9, 1)
    fight.act("wait")
    assert [fighter.name for fighter in fight.board.order] == ["Bo", "Cy", "Al"]
    passes(fight, 3)
    assert [fighter.name for fighter in fight.board.order] == ["Al", "Bo", "Cy"]


@pytest.fixture
def under(workspace):
    """Al is to act, and then Bo and Cy."""

    def begun(rule, **more):
        sides = "{a: [name: Al, name: Bo], b: [name: Cy]}"
        return scores(begun_under(workspace, rule, sides, **more), 20, 9, 1)

    return begun


def test_a_clock_that_is_moved_on_does_not_run_back_to_a_condition(workspace):
    rule = "format: 1\nhouse_rule: own\nfor: scion\n"
    rule += "conditions: {burning: {every: {time: 3, steps: [say: Ouch.]}}}"
    workspace.disk.write("house-rules/own.yaml", rule)
    fight = scores(begin("scion/duel", "own", workspace=workspace), 4, 4)
    fight.give("Brute", "burning")
    fight.correct(None, {"tick": 7})
    passes(fight, 3)
    turns = [each.time for each in fight.log() if each.begins_an_action]
    assert turns == ["Tick 7", "Tick 7", "Tick 8"]


def test_a_condition_is_not_charged_for_time_that_was_skipped_before_it_was_given(fight):
    fight.give("Al", "burning")
    fight.correct(None, {"round": 3})
    fight.give("Bo", "burning")
    assert shown(fight, "Al") == {"burning": "1 round left"}
    assert shown(fight, "Bo") == {"burning": "3 rounds left"}


def test_what_ran_out_in_skipped_time_is_over_before_the_next_turn(under):
    held = "{lasts: {time: 2}, skips_turn: yes, every: {time: 1, steps: [say: Ouch.]}}"
    fight = under(f"conditions: {{held: {held}}}")
    fight.give("Bo", "held")
    fight.correct(None, {"round": 5})
    assert shown(fight, "Bo") == {"held": "about to end"}
    fight.pass_turn()
    assert (fight.question.text, said(fight).count("Ouch.")) == ("Bo acts", 2)


def test_an_amendment_keeps_the_later_rolls_of_someone_who_is_out_but_takes_turns(under):
    dying = "{sets: {takes_turns: yes}, skips_turn: yes, each_turn: [{roll: save, die: d20}]}"
    fight = under(f"conditions: {{dying: {dying}}}")
    fight.correct("Bo", {"damage_taken": 10, "dying": "yes"})
    fight.act()
    scores(fight, 2, 12)
    fight.amend(logged(fight, "attack", 1), 15)
    fight.roll(3)
    assert "Bo rolls 12 for save." in said(fight)


def test_each_holder_of_a_power_is_offered_it(under):
    rule = "state: {mana: 1}\npowers:\n  cheer:\n    before: attack_roll\n    as: actor.side\n"
    rule += "    held_when: yes\n    costs: {mana: 1}\n"
    rule += "    steps: [{give: bold, to: actor, amount: holder.list_position}]\n"
    rule += "conditions: {bold: {adds: {attack_bonus: bold}}}"
    fight = under(rule, asks_less=True)
    offers = {offer.who: offer.name for offer in fight.glimpse().spending}
    assert offers == {"Al": "cheer", "Bo": "cheer by Bo"}
    assert fight.odds(spends=[offers["Bo"]]).results["hit"].mean == pytest.approx(13 / 20)
    fight.act(spends=[offers["Bo"]])
    assert [fight.state[name]["mana"] for name in ("Al", "Bo")] == [1, 0]


def test_lifting_a_condition_can_end_the_fight(under):
    fight = under("conditions: {doom: {on_end: [{do: wound, target: actor, with: {amount: 99}}]}}")
    fight.give("Cy", "doom")
    fight.lift("Cy", "doom")
    assert fight.question is None


def test_the_players_are_not_told_again_of_a_wound_from_before_a_pass(under):
    fight = under("conditions: {held: {skips_turn: yes, each_turn: [{roll: save, die: d20}]}}")
    fight.give("Cy", "held")
    fight.act()
    scores(fight, 15, 3)
    assert "Cy is hurt." in fight.players_view.news
    fight.pass_turn()
    fight.roll(7)
    assert "Cy is hurt." not in fight.players_view.news
