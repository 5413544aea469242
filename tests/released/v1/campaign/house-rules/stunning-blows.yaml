format: 1
house_rule: stunning-blows
for: scion
summary: A blow of 3 or more damage costs its victim a tick.

settings:
  stunning_damage: 3

changes:
  - after: roll_damage
    steps:
      - if: damage >= stunning_damage
        then:
          - add: {target.next_tick: 1}
          - say: "{target} reels."

examples:
  - name: Three damage stuns
    actor: {strength: 4, dexterity: 4}
    rolls: {attack: 4, damage: 5}
    expect: {damage: 3}
    expect_state:
      target: {next_tick: 1}
