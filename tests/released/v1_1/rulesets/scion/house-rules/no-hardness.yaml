format: 1
house_rule: no-hardness
for: scion
summary: Hardness stops nothing, and attacking costs no DV.

changes:
  - remove: [hardness, defense_drop]

examples:
  - name: Raw damage 3 gets past Hardness 10, and the attacker keeps full DV
    target: {hardness: 10}
    rolls: {attack: 3, damage: 4}
    expect: {damage: 2}
    expect_state:
      actor: {dv_penalty: 0}

  - name: A double attack costs no DV either
    action: double_attack
    expect_state:
      actor: {dv_penalty: 0}
