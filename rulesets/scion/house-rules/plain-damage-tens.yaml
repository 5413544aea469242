format: 1
house_rule: plain-damage-tens
for: scion
summary: A 10 is one success on damage rolls, and still two on the others.

settings:
  damage_tens_double: no

examples:
  - name: Two 10s score 4 on the attack, but only 2 of the 3 damage successes
    faces: {attack: [10, 10, 2], damage: [10, 10, 7, 3]}
    expect: {extra_successes: 2, damage: 1}
