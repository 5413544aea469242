format: 1
house_rule: stunning-criticals
for: d20
summary: A critical hit costs its victim their next two turns.

state:
  stunned_turns: {min: 0}

changes:
  - after: take_damage
    steps:
      - if: critical
        then:
          - set: {target.stunned_turns: 2}
  - before: take_turn
    steps:
      - if: actor.stunned_turns > 0
        then:
          - add: {actor.stunned_turns: -1}
          - say: "{actor} is stunned."
          - stop

examples:
  - name: The victim next attacks in round 3
    fight: yes
    settings: {last_round: 3}
    rolls: {initiative: [20, 1], attack: [20, 2, 2, 15], damage: [2, 5]}
    expect_state:
      actor: {damage_taken: 5}
      target: {damage_taken: 2, stunned_turns: 0}
