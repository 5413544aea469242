"""A game of one blow each, whose chances can be worked out on paper.

Everyone who is not out acts once, in listed order, and the first side to stand alone wins. If both
still stand after that, it is a stalemate. A strike fells its target on a d10 roll of at most the
actor's skill less the target's cover. An all-out strike adds 2, but a miss fells the actor.
"""

import yaml

import tablelaw

RULES = """
format: 1
ruleset: blows
settings: {rounds: 1}
sheet: {skill: 5, armor: 0, can_pray: no}
state: {hp: 1, is_pinned: no}
fight_state: {round: 0}
formulas:
  out: hp <= 0
  cover: armor
  usual_action: if is_pinned then wait else strike
actions:
  strike:
    options: {all_out: no}
    results: {hit: no, margin: 0}
    steps:
      - {if: actor.is_pinned, then: [refuse: "{actor} is pinned."]}
      - step: aim
        steps:
          - {roll: strike, sides: 10}
          - set: {margin: actor.skill + (if all_out then 2 else 0) - target.cover - rolled(strike)}
          - set: {hit: margin >= 0}
      - step: wound
        when: hit
        steps: [add: {target.hp: -1}]
      - {if: all_out and not hit, then: [set: {actor.hp: 0}]}
  wait: {targets: nobody, steps: [stop]}
  pray:
    targets: nobody
    offered_when: actor.can_pray
    steps: [{for_each: foe, in: actor.enemies, steps: [set: {foe.hp: 0}]}]
  wriggle:
    targets: nobody
    steps:
      - {if: not actor.is_pinned, then: [refuse: "{actor} is free."]}
      - set: {actor.is_pinned: no}
fight:
  clock: {unit: round, now: round}
  health: {left: hp, full: 1}
  turn:
    - add: {round: 1}
    - for_each: actor
      in: everyone
      steps:
        - if: not actor.out
          then:
            - act: actor
              action: actor.usual_action
              target: first(foe in actor.enemies where not foe.out)
    - let: {survivor: first(it in everyone where not it.out)}
    - {if: survivor == nobody, then: [end: draw]}
    - if: all(foe.out for foe in survivor.enemies)
      then: [{end: victory, winner: survivor.side}]
    - {if: round >= rounds, then: [end: stalemate]}
"""


def write_blows(folder, red, blue, name="fight", rules=RULES, **more):
    """Each side maps names to sheets."""
    sides = {
        side: [{"name": who, **sheet} for who, sheet in members.items()]
        for side, members in (("red", red), ("blue", blue))
    }
    (folder / "rules.yaml").write_text(rules, "utf-8")
    text = yaml.safe_dump({"ruleset": "rules.yaml", **more, "sides": sides}, sort_keys=False)
    (folder / f"{name}.yaml").write_text(text, "utf-8")
    return folder / f"{name}.yaml"


def blows(folder, red, blue, **more):
    return tablelaw.Encounter(write_blows(folder, red, blue, **more))
