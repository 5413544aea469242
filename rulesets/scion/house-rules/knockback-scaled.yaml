format: 1
house_rule: knockback-scaled
for: scion
alternative: knockback
summary: The book's knockdown check, but it gets harder as the raw damage grows.

settings:
  bashing_divisor: {default: 2, min: 1, about: Bashing raw damage for each point of difficulty.}
  lethal_divisor: {default: 4, min: 1, about: The same for lethal and aggravated blows.}
  scale_by_force:
    default: no
    about: Count only Strength and the weapon, as knockback-diceless does.

changes:
  - before: knockdown_check
    in_words: >-
      In place of the usual number, they need as many successes as the raw damage divided by
      {bashing_divisor} for a bashing blow, or by {lethal_divisor} for any other, rounded down. Does
      your base damage count in place of the raw damage? In this game, {scale_by_force}.
    steps:
      - let:
          blow: if scale_by_force then base_dice else raw_damage
          divisor: if damage_type == bashing then bashing_divisor else lethal_divisor
      - set:
          check_difficulty: round_down(blow / divisor)

examples:
  - name: Bashing raw damage 9 needs 4 successes, so 3 fail
    actor: {weapon: flail}
    rolls: {attack: 3, damage: 0, knockdown: 3}
    expect: {raw_damage: 9, knockback: 3, knocked_down: yes}

  - name: Four successes pass
    actor: {weapon: flail}
    rolls: {attack: 3, damage: 0, knockdown: 4}
    expect: {knockback: 0, knocked_down: no}

  - name: Lethal raw damage 7 needs only 1
    actor: {weapon: xiphos}
    rolls: {attack: 3, damage: 0, knockdown: 1}
    expect: {raw_damage: 7, knocked_down: no}

  - name: By force, raw damage 12 from a force of 8 needs 4 and not 6
    settings: {scale_by_force: yes}
    actor: {weapon: flail, melee: 2}
    rolls: {attack: 6, damage: 0, knockdown: 4}
    expect: {raw_damage: 12, knocked_down: no}
