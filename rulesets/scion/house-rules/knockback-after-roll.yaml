format: 1
house_rule: knockback-after-roll
for: scion
alternative: knockback
summary: Knockback follows the damage rolled, less the target's best Epic physical Attribute.

sheet:
  cats_grace: {default: no, about: "Never knocked down, however far the blow throws."}

changes:
  - replace: knockback
    in_words: >-
      Count the damage successes before soak, with those of Epic Strength. The target flies a yard
      for each beyond the dots of their best of Epic Strength, Dexterity and Stamina. They are
      knocked down if the count is more than that Attribute's automatic successes, unless they have
      Cat's Grace.
    with:
      - let:
          best_epic: max(target.epic_strength, target.epic_dexterity, target.epic_stamina)
      - set:
          knockback: max(0, damage_successes - best_epic)
          knocked_down: damage_successes > epic(best_epic) and not target.cats_grace

examples:
  - name: Three rolled and 2 Epic successes against 3 dots is 2 yards, and beats their 4
    actor: {epic_strength: 2}
    target: {epic_strength: 1, epic_stamina: 3}
    rolls: {attack: 3, damage: 3}
    expect: {damage: 0, knockback: 2, knocked_down: yes}

  - name: One success fewer leaves the target standing
    actor: {epic_strength: 2}
    target: {epic_strength: 1, epic_stamina: 3}
    rolls: {attack: 3, damage: 2}
    expect: {knockback: 1, knocked_down: no}

  - name: Cat's Grace stops the fall but not the yards
    target: {cats_grace: yes}
    rolls: {attack: 3, damage: 4}
    expect: {knockback: 4, knocked_down: no}
