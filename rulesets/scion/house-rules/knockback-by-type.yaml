format: 1
house_rule: knockback-by-type
for: scion
alternative: knockback
summary: A hard bashing blow always floors. Blades allow the check and throw half as far.

settings:
  lethal_damage_per_yard: {default: 6, min: 1, about: For lethal and aggravated blows.}

changes:
  - replace: knockdown_check
    in_words: "There is no roll: they are knocked down."
    when: damage_type == bashing
    with:
      - set: {knocked_down: yes}
  - after: knockback_distance
    in_words: >-
      Whoever a lethal or aggravated blow knocks down flies only a yard for every
      {lethal_damage_per_yard} raw damage.
    when: damage_type != bashing
    steps:
      - set:
          knockback: round_down(raw_damage / lethal_damage_per_yard)

examples:
  - name: Bashing raw damage 9 floors with no check, for 3 yards
    actor: {weapon: flail}
    rolls: {attack: 3, damage: 0}
    expect: {knockback: 3, knocked_down: yes}

  - name: Raw damage no higher than Stamina and Fortitude moves nobody
    actor: {weapon: flail}
    target: {stamina: 5, fortitude: 4}
    rolls: {attack: 3, damage: 0}
    expect: {raw_damage: 9, knockback: 0, knocked_down: no}

  - name: Lethal raw damage 13 and a failed check is 2 yards
    actor: {weapon: labrys}
    rolls: {attack: 4, damage: 0, knockdown: 1}
    expect: {knockback: 2, knocked_down: yes}

  - name: A passed check is neither yards nor a fall
    actor: {weapon: labrys}
    rolls: {attack: 4, damage: 0, knockdown: 2}
    expect: {knockback: 0, knocked_down: no}
