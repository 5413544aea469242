format: 1
house_rule: loaded-dice
for: d20
summary: The unhurt aim better, a 1 is rolled again, and the badly hurt deal fixed damage.
comes_before: [steady-hands]
conflicts_with: [reroll-low-damage]

changes:
  - before_roll: attack
    when: roller.damage_taken == 0
    steps:
      - add: {extra_score: 1}
  - after_roll: [initiative]
    when: score == 1
    steps:
      - redo: this_roll
  - replace_roll: damage
    when: roller.damage_taken * 2 > roller.hp
    with: dice * 2
  - after: damage_roll
    when: hit
    steps:
      - set: {damage: damage * 2}
