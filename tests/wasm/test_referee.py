"""A referee plays the interpreter's fights for a host that knows no rules."""

import random

import pytest
import wasmtime

import tablelaw
from odds.tiny_game import game
from wasm.referee_host import Referee, RefusedError

ONE_ACTION = "[{act: first(it in side(1)), target: first(it in side(2))}, end: draw]"


def referee_for(encounter, seed=1, **more):
    """It throws the dice that `fight` does for this seed."""
    dice = random.Random(seed)
    checked = encounter.loaded.prepared.encounter
    return Referee(checked, lambda sides: 1 + int(dice.random() * sides), **more)


def said(events):
    for event in events:
        yield from [event.text] if event.kind == "say" else said(event.steps)


def assert_same_fight(encounter, referee, **how):
    fight, ending = encounter.fight(**how), referee.play()
    assert referee.log == list(said(fight.trace))
    assert (ending, referee.value(1)) == (fight.ending, fight.length)
    prepared = encounter.loaded.prepared
    for who, wanted in enumerate(fight.state.values()):
        own = referee.state_of(who)
        fields = prepared.program.fields_in("state")
        state = {it.name: prepared.vocabulary.plain(own[it.name], it.type) for it in fields}
        assert state | {"out": referee.value(0, who)} == wanted


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("larp/ambush", ["paid-first-strike"]),
        ("d20/horde", ["cleave", "exploding-weapon-dice"]),
        ("scion/skirmish", ["harsh-botches", "knockback-scaled"]),
        ("scion/band", []),
    ],
)
def test_it_has_the_log_and_the_state_of_a_fight(name, rules):
    encounter = tablelaw.Encounter(name, house_rules=rules)
    referee = referee_for(encounter, seed=3)
    assert_same_fight(encounter, referee, seed=3)
    assert len(referee.built.binary) < 100_000


def test_it_takes_scores_choices_and_actions():
    queues = {"attack": [(7, True)], "defense": [("dodge", False)], "act": [("aim",), ("attack",)]}

    def answer(referee, step, _slots):
        if not (queue := queues.get(step.get("name", "act"))):
            return None
        first, *rest = queue.pop(0)
        about = referee.about
        rest = rest or [about["unsaid"], about["options"]]
        return about["words"].get(first, first), *rest

    encounter = tablelaw.Encounter("scion/duel")
    given = {"rolls": {"attack": 7}, "choices": {"defense": "dodge", "action": ["aim", "attack"]}}
    assert_same_fight(encounter, referee_for(encounter, answer=answer), seed=1, **given)
    assert not any(queues.values())


def test_an_answer_can_be_tested_and_a_wrong_one_is_asked_again(tmp_path):
    steps = (
        "[{choose: n, default: 2, min: 1, max: 3, ask: 'How many for {actor}?'}, say: 'Took {n}.']"
    )
    replies, told = [(3, True), (4, False), (1, False)], []

    def answer(_referee, step, slots):
        if step["kind"] == "choose":
            told.append(slots)
            return replies.pop(0)
        return None

    referee = referee_for(game(tmp_path, steps, turn=ONE_ACTION), answer=answer)
    referee.play()
    unsaid = referee.about["unsaid"]
    assert told == [[verdict, 2, 0, 1, 3, 0] for verdict in (unsaid, True, False)]
    assert referee.log == ["Took 1."]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("[{repeat: [add: {x: 1}], until: x < 0}]", "runs on far past any real rule"),
        ("[do: test]", "lead back to it without end"),
        ("[set: {x: round(1 / x)}]", "nothing can be divided by 0"),
        ("[let: {it: first(it in everyone where no)}, set: {x: it.hp}]", "nobody here"),
    ],
)
def test_a_fault_has_a_message_and_a_place(tmp_path, steps, message):
    with pytest.raises(RefusedError, match=f"rules.yaml:.*{message}"):
        referee_for(game(tmp_path, steps, turn=ONE_ACTION)).play()


def test_a_refusal_gives_its_reason(tmp_path):
    referee = referee_for(game(tmp_path, "[refuse: '{actor} cannot.']", turn=ONE_ACTION))
    with pytest.raises(wasmtime.Trap):
        referee.play()
    assert referee.log == ["Ann cannot."]
