# A small ruleset with every kind of declaration and step in it, for the tests to damage.
format: 1
ruleset: every-step
settings:
  last_round: {default: 4, min: 1}
  share: 0.5
scene:
  dark: no
words:
  mood: [calm, wild]
  knack: [might, pace]
catalogues:
  tool:
    fields: {weight: 1, knack: {type: knack, default: might}}
    entries:
      club: {weight: 2}
      whip: {knack: pace}
tables:
  bonus: {rows: {0: 0, 3: 1}}
  temper: {rows: {calm: 0, wild: 1}}
dice:
  d4:
    sides: 4
    inputs: {needs: 3}
    score: if face >= needs then 1 else 0
    explode: face == sides
    reroll_once: face == 1
sheet:
  might: {default: 3, min: 0, max: 9}
  pace: might - 1
  tool: {type: tool, default: club}
state:
  hp: {default: might + 1, deferred: add}
  dazed: {default: no, deferred: any}
  mood: {type: mood}
  grudge: {type: character}
fight_state:
  round: 0
formulas:
  out: hp <= 0
  power: self.(tool.knack) + bonus(might) + temper(mood)
  standing: count(one in everyone where not one.out)
actions:
  strike:
    options: {wary: no}
    values: {extra: actor.tool.weight}
    results: {hit: no, harm: 0, tone: {one_of: [low, high]}}
    tallies: {hits: hit}
    steps:
      - step: aim
        when: not dark
        steps:
          - roll: aim
            dice: actor.power
            die: d4
            keep_highest: 2
            with: {needs: 2}
          - set: {hit: "rolled(aim) > showing(aim, 1)"}
      - choose: push
        min: 0
        max: 2
        default: 1
      - if: hit and not wary
        then:
          - do: wound
            with: {amount: extra + push}
            as: first
          - set: {harm: first_dealt, target.grudge: actor, actor.mood: wild, tone: high}
          - say: "{actor} deals {harm * share} to {target}."
        else:
          - stop
      - repeat:
          - add: {extra: -1}
        until: extra < 1
        times: 3
  rest:
    targets: nobody
    steps:
      - add: {actor.hp: 1}
        at_once: yes
procedures:
  wound:
    values: {amount: 0}
    results: {dealt: 0}
    steps:
      - roll: wound
        sides: 2
      - let: {total: "round_up(amount * share) + abs(rolled(wound))"}
      - add: {target.hp: -total}
      - set: {dealt: total, target.dazed: pending(target.out)}
fight:
  clock: {unit: round, now: round, order: pace}
  health: {left: hp, full: might + 1}
  setup:
    - set: {round: 0}
  turn:
    - add: {round: 1}
    - for_each: one
      in: everyone
      where: not one.out
      highest_first: one.pace
      steps:
        - act: one
          action: if one.dazed then rest else strike
          target: with_lowest(foe.hp for foe in one.enemies where not foe.out)
    - settle
    - if: all(foe.out for foe in side(2))
      then:
        - end: victory
          winner: side(1)
    - if: round >= last_round or standing == 0
      then:
        - end: stalemate
examples:
  - name: A hit
    actor: {might: 4, tool: whip}
    faces: {aim: [2, 3, 2, 3]}
    rolls: {wound: 2}
    choices: {push: 1}
    expect: {hit: yes, harm: 3}
    expect_state:
      target: {hp: 1, out: no}
  - name: Nobody fights in the dark
    fight: yes
    scene: {dark: yes}
    settings: {last_round: 1}
    expect: {ending: stalemate, length: 1}
