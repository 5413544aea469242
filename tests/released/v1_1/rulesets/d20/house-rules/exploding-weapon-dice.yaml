format: 1
house_rule: exploding-weapon-dice
for: d20
summary: A weapon die on its top face is rolled again and added, as often as that happens.

dice:
  weapon_die:
    explode: face == sides and sides > 1  # A one-sided die would never stop.

examples:
  - name: A d6 showing 6, 6 and then 2 is 14
    faces: {attack: [15], damage: [6, 6, 2]}
    expect: {damage: 14}

  - name: A 6 on a d8 is only a 6
    actor: {damage_sides: 8}
    faces: {attack: [15], damage: [6]}
    expect: {damage: 6}
