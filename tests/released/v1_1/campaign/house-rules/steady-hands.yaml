format: 1
house_rule: steady-hands
for: d20
summary: Every hit deals 1 more, after any doubling.
comes_after: [grit]

checks:
  frail:
    when: hp < 2
    refuse: "{self} is too frail for this rule."

changes:
  - after: damage_roll
    when: hit
    steps:
      - add: {damage: 1}
      - tally: {steadied: 1}
