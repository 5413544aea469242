format: 1
house_rule: healing
for: d20
summary: A healer with a cure left mends 1d8 on the worst hurt of their side.

state:
  cures: {min: 0}

formulas:
  patient: with_highest(ally.damage_taken for ally in self.side where not ally.out)
  wants_to_heal: cures > 0 and patient.damage_taken >= 5
  usual_action: if wants_to_heal then heal else usual_action
  usual_target: if wants_to_heal then patient else usual_target

actions:
  heal:
    targets: ally
    results: {healed: 0}
    steps:
      - if: actor.cures == 0
        then:
          - refuse: "{actor} has no cures left."
      - {roll: cure, sides: 8}
      - set:
          healed: min(rolled(cure), target.damage_taken)
      - add: {actor.cures: -1, target.damage_taken: -healed}
      - say: "{actor} heals {target} for {healed}."

examples:
  - name: The hurt cleric heals, and the orc misses
    fight: yes
    settings: {last_round: 1}
    actor: {cures: 1, damage_taken: 6}
    rolls: {cure: 4, attack: 2}
    expect_state:
      actor: {damage_taken: 2, cures: 0}
