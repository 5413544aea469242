"""An amended fight must be the fight in which the answer was right from the start.

The rules here say in the log where each roll falls, and the GM's dice depend on that alone. So the
control knows nothing of how the session finds a kept answer again.
"""

import random
from collections import Counter

import pytest

from session.fights import begin, said
from sweeps import sweep

RULES = """
format: 1
ruleset: brawl
state: {hp: 14, acted: 0}
fight_state: {round: 0}
formulas: {out: hp <= 0}
conditions:
  burning:
    lasts: {turns: 2}
    each_turn:
      - say: "@ {actor} burns before action {actor.acted}"
      - {roll: harm, sides: 2}
      - subtract: {actor.hp: rolled(harm)}
actions:
  double:
    steps:
      - add: {actor.acted: 1}
      - {do: blow, with: {stage: 1, owner: actor}}
      - do: blow
        target: with_highest(foe.hp for foe in actor.enemies)
        with: {stage: 2, owner: actor}
  flurry:
    steps:
      - add: {actor.acted: 1}
      - let: {count: 2}
      - repeat:
          - add: {count: 1}
          - {do: blow, with: {stage: count, owner: actor}}
        times: 3
  sweep:
    targets: nobody
    steps:
      - add: {actor.acted: 1}
      - for_each: foe
        in: actor.enemies
        where: not foe.out
        steps:
          - say: "@ {actor} {actor.acted} sweeps at {foe}"
          - {roll: aim, sides: 6}
          - if: rolled(aim) > 3
            then:
              - say: "@ {actor} {actor.acted} sweeps over {foe}"
              - {roll: harm, sides: 6}
              - subtract: {foe.hp: rolled(harm)}
  blow:
    offered_when: no
    values: {stage: 0, owner: {type: character}}
    steps:
      - say: "@ {owner} {owner.acted} {stage}: {actor} aims at {target}"
      - {roll: aim, sides: 6}
      - if: rolled(aim) > 3
        then:
          - say: "@ {owner} {owner.acted} {stage}: {actor} harms {target}"
          - {roll: harm, sides: 6}
          - subtract: {target.hp: rolled(harm)}
          - if: rolled(harm) == 1
            then: [{give: burning, to: target}]
        else:
          - if: actor == owner
            then: [{do: riposte, actor: target, target: actor, with: {stage: stage}}]
procedures:
  riposte:
    values: {stage: 0}
    steps:
      - say: "@ {target} {target.acted} {stage}: {actor} may riposte"
      - {choose: riposte, default: yes}
      - if: riposte
        then:
          - say: "@ {target} {target.acted} {stage}: {actor} ripostes"
          - {roll: harm, sides: 6}
          - subtract: {target.hp: round_down(rolled(harm) / 2)}
fight:
  clock: {unit: round, now: round}
  turn:
    - add: {round: 1}
    - for_each: fighter
      in: everyone
      where: not fighter.out
      steps:
        - act: fighter
          target: first(foe in fighter.enemies)
    - if: round == 3
      then: [{end: draw}]
"""


def place_of(fight):
    question = fight.question
    if question.kind == "action":
        return f"{question.who} acts {fight.state[question.who]['acted']}"
    return next(line for line in reversed(said(fight)) if line.startswith("@"))


def answer(question, luck):
    dice = random.Random(luck)
    if question.kind == "roll":
        return dice.randint(1, int(question.dice.partition("d")[2]))
    return dice.choice(
        ["yes", "no"] if question.kind == "choice" else ["double", "flurry", "sweep"]
    )


def play(fight, seed, slip=None, questions=10_000):
    places = []
    while (question := fight.question) and len(places) < questions:
        places.append(place := place_of(fight))
        give = {"roll": fight.roll, "choice": fight.choose, "action": fight.act}[question.kind]
        give(answer(question, f"{seed} {place} {place == slip}"))
    return places


@pytest.mark.parametrize("seed", sweep(range(40), quick=10))
def test_with_double_attacks_reactions_loops_and_conditions(workspace, seed):
    workspace.disk.write("brawl.yaml", RULES)
    encounter = "ruleset: brawl.yaml\nsides: {a: [name: Al], b: [name: Bo, name: Cy]}"
    right, wrong = (begin(encounter, workspace=workspace) for _ in range(2))
    places = play(right, seed)
    assert max(Counter(places).values()) == 1
    pick = random.Random(seed)
    at = pick.randrange(len(places))
    play(wrong, seed, places[at], at + pick.randint(2, 30))
    number = sorted(each.number for passage in wrong.log() for each in passage.answers)[at]
    wrong.amend(number, answer(wrong.question_at(number), f"{seed} {places[at]} False"))
    play(wrong, seed)
    assert (wrong.state, said(wrong)) == (right.state, said(right))
