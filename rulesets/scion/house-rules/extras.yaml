format: 1
house_rule: extras
for: scion
written_for: 1.2.0
summary: An extra has three health levels, feels every wound, and scores one success for a 10.

settings:
  extra_health_levels: {default: 3, min: 1}
  extra_first_penalty: {default: 1, about: Dice and DV that an extra loses at one wound.}
  extra_second_penalty: {default: 3, about: And at two or more.}
  extra_tens_double: {default: no, about: A 10 scores two successes for an extra too.}

sheet:
  extra: {default: no, about: One of the crowd.}

dice:
  d10:
    inputs: {tens_double: yes}
    score: if tens_double then successes(face) else min(1, successes(face))
  damage_d10:
    inputs: {tens_double: yes}
    score: if tens_double and damage_tens_double then successes(face) else min(1, successes(face))

powers:
  extra:
    about: One of the crowd, who goes down quickly.
    sets:
      health_levels: extra_health_levels
      wound_penalty: >
        if wounds == 0 then 0 else if wounds == 1 then extra_first_penalty else extra_second_penalty
    before_roll: [d10, damage_d10]
    in_words: "An extra scores {if extra_tens_double then 2 else 1} for a 10."
    steps:
      - set: {tens_double: extra_tens_double}

examples:
  - name: Two 10s score 2, and one wound costs a die
    actor: {extra: yes, bashing: 1}
    faces: {attack: [10, 10]}
    expect: {pool: 2, extra_successes: 0, hit: no}

  - name: A hero's 10s still score 2 each, two wounds cost 3 DV, and a third fells (4 - 0 + 2 dice)
    target: {extra: yes, bashing: 2, athletics: 4}
    faces: {attack: [10, 10, 1]}
    rolls: {damage: 3, knockdown: 2}
    expect: {dv: 0, raw_damage: 6, damage: 1}
    expect_state:
      target: {out: yes}
