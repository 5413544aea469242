# yaml-language-server: $schema=../schemas/ruleset.schema.json
# A whole combat system, as small as one can be. Change one thing at a time, and run
# `tablelaw check .` To fight under it: tablelaw new encounter NAME --for our-system
format: 1
ruleset: our-system
summary: Take turns. Roll a die and add your skill; reach the target's armor to hurt them.

# Numbers that an encounter, or --set, can change.
settings:
  last_round: {default: 100, min: 1, about: A fight that lasts this long is a stalemate.}

# What is written on a character's sheet, with the usual values.
sheet:
  skill: 2
  armor: 6
  power: 3
  health: {default: 10, min: 1}

# What changes during a fight: for each character, and for the fight as a whole.
state:
  harm: 0
fight_state:
  round: 0

# Values worked out from a character's own fields. Every ruleset says who is `out`.
formulas:
  out: harm >= health

# What a character can do. The first is the main action.
actions:
  attack:
    results:
      hit: no
      damage: 0
    steps:
      # House rules hook onto steps by their names.
      - step: to_hit
        steps:
          - roll: attack
            sides: 6
          - set:
              hit: rolled(attack) + actor.skill >= target.armor
          - if: not hit
            then:
              - say: "{actor} misses {target}."
      - step: hurt
        when: hit
        steps:
          - set:
              damage: actor.power
          - add:
              target.harm: damage
          - say: "{actor} hits {target} for {damage}."

fight:
  clock: {unit: round, now: round, order: skill}
  health: {left: health - harm, full: health}
  # These steps run again and again, until one of them is `end`.
  turn:
    - add:
        round: 1
    - for_each: fighter
      in: everyone
      highest_first: fighter.skill
      steps:
        - if: not fighter.out
          then:
            - act: fighter
              target: first(foe in fighter.enemies where not foe.out)
            - if: all(foe.out for foe in fighter.enemies)
              then:
                - end: victory
                  winner: fighter.side
    - if: round >= last_round
      then:
        - end: stalemate

# `tablelaw check` plays each example, and says so if it turns out differently.
examples:
  - name: A 4 and skill 2 just reach armor 6
    rolls: {attack: 4}
    expect: {hit: yes, damage: 3}
    expect_state:
      target: {harm: 3}
  - name: A 3 misses
    rolls: {attack: 3}
    expect: {hit: no, damage: 0}
