format: 1
house_rule: morale
for: d20
summary: At the end of a round, anyone at half hp or less flees unless a d20 reaches 10.

state:
  fled: no

formulas:
  out: out or fled

changes:
  - after: everyone_acts
    steps:
      - for_each: actor
        in: everyone
        where: not actor.out and actor.hp_left * 2 <= actor.hp
        steps:
          - {roll: morale, sides: 20}
          - set: {actor.fled: rolled(morale) < 10}

examples:
  - name: A bloodied target runs
    fight: yes
    rolls: {initiative: [20, 1], attack: [15, 2], damage: 5, morale: 9}
    expect: {winner: actors, length: 1}
