format: 1
house_rule: rolled-defense
for: scion
written_for: 1.1.0
added_in: {1.1.0: [dv_modifier_against], 1.2.0: [dodge_bonus]}
summary: The defender rolls in place of a DV. Each further defense halves the Epic successes.

settings:
  dv_modifiers_count: {default: no, about: "Cover, wounds and DV penalties apply to the roll."}

state:
  defenses_made: {min: 0, resets: fight, about: Defenses since this character last acted.}

formulas:
  # An older copy of the ruleset lacks this.
  dv_modifier_against(attacker): {formula: dv_modifier, unless_declared: yes}
  dodge_bonus: {formula: 0, hidden: yes, unless_declared: yes}  # A knack can add to it.

changes:
  - replace: declare_defense
    in_words: >-
      The target rolls Dexterity plus Athletics for their DV, and adds the automatic successes of
      Epic Dexterity, halved for each defense since they last acted. Their DV modifier counts:
      {dv_modifiers_count}.
    with:
      - {roll: defense, by: target, dice: target.dexterity + target.athletics, die: d10}
      - let:
          automatic: epic(target.epic_dexterity) + target.dodge_bonus
          modifier: if dv_modifiers_count then target.dv_modifier_against(actor) else 0
      - repeat:
          - set: {automatic: round_down(automatic / 2)}
        times: target.defenses_made
        until: automatic == 0
      - set:
          dv: max(0, rolled(defense) + automatic + modifier)
      - add: {target.defenses_made: 1}
  - after: refresh
    in_words: Your count of defenses goes back to 0.
    steps:
      - set: {actor.defenses_made: 0}

examples:
  - name: The first defense has all 7 Epic successes, and the second has 3
    actor: {dexterity: 5, brawl: 5}
    target: {epic_dexterity: 4}
    action: double_attack
    rolls: {defense: [2, 1], attack: 0}
    expect: {dv: 9, second_dv: 4}
    expect_state:
      target: {defenses_made: 2}

  - name: The third has 1, and cover does not count
    target: {epic_dexterity: 4, defenses_made: 2, cover: 2}
    rolls: {defense: 2}
    expect: {dv: 3}

  - name: A setting brings cover back
    settings: {dv_modifiers_count: yes}
    target: {cover: 2}
    rolls: {defense: 1}
    expect: {dv: 3}

  - name: Acting starts the count afresh
    actor: {defenses_made: 3}
    action: guard
    expect_state:
      actor: {defenses_made: 0}
