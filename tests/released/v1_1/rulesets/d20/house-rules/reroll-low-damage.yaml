format: 1
house_rule: reroll-low-damage
for: d20
summary: A weapon die showing 1 or 2 is rolled again, once.

settings:
  reroll_up_to: {default: 2, about: The highest face that is rolled again.}

dice:
  weapon_die:
    reroll_once: face <= reroll_up_to

examples:
  - name: On 2d6, a 2 becomes a 5 and a 3 stays
    actor: {damage_dice: 2}
    faces: {attack: [15], damage: [2, 5, 3]}
    expect: {damage: 8}

  - name: The second face stands, even if it is worse
    faces: {attack: [15], damage: [2, 1]}
    expect: {damage: 1}
