format: 1
house_rule: wound-bands
for: scion
summary: One hit fills at most the current band of health levels. The rest is lost.

tables:
  band_top:
    about: For the wounds so far, the wounds that fill the -0, the -1s, the -2s and the -4s.
    rows: {0: 1, 1: 3, 3: 5, 5: 1000}

formulas:
  room_in_band:
    about: The last health level is always a band of its own.
    formula: if out then 0 else max(1, min(band_top(wounds), health_levels - 1) - wounds)

changes:
  - after: apply_soak
    in_words: Damage beyond the target's room in band is lost.
    when: damage > pending(target.room_in_band)
    steps:
      - say: "Only {pending(target.room_in_band)} of {damage} damage fits the wound band."
      - set: {damage: pending(target.room_in_band)}

examples:
  - name: Five damage on a fresh target fills only the -0
    rolls: {attack: 4, damage: 7}
    expect: {damage: 1}

  - name: With one of the -1s gone, only the other is left
    target: {bashing: 2}
    rolls: {attack: 4, damage: 7}
    expect: {damage: 1}

  - name: The second blow of a tick starts where the first one ended
    actor: {dexterity: 5, brawl: 5}
    action: double_attack
    rolls: {attack: 4, damage: [7, 7]}
    expect: {damage: 1, second_damage: 2}

  - name: The -4 does not spill into the last level
    target: {bashing: 5}
    rolls: {attack: 4, damage: 7}
    expect_state:
      target: {wounds: 6, out: no}

  - name: The last level can be lost
    target: {bashing: 6}
    rolls: {attack: 4, damage: 7}
    expect_state:
      target: {wounds: 7, out: yes}
