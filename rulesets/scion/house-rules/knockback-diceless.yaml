format: 1
house_rule: knockback-diceless
for: scion
alternative: knockback
summary: Knockback with no roll. Strength braces, and Stamina helps against blades.

settings:
  stamina_resists_blades:
    default: yes
    about: Stamina also comes off the yards of a lethal or aggravated blow.

changes:
  - replace: knockback
    in_words: >-
      There is no roll. The target flies as many yards as your base damage ({pulled_dice} less for a pulled
      blow), less their Strength and their dots of Epic Strength, down to 0. They are knocked
      down if the yards are more than their Dexterity plus dots of Epic Dexterity. Against a lethal
      or aggravated blow, do their Stamina and dots of Epic Stamina come off the yards too? In this
      game, {stamina_resists_blades}.
    with:
      - let:
          force: base_dice  # Strength and the weapon, with no extra or Epic successes
          brace: target.strength + target.epic_strength
          grit: >
            if damage_type != bashing and stamina_resists_blades
            then target.stamina + target.epic_stamina else 0
      - set:
          knockback: max(0, force - brace - grit)
          knocked_down: knockback > target.dexterity + target.epic_dexterity

examples:
  - name: A light punch moves nobody, however well it lands
    rolls: {attack: 6, damage: 3}
    expect: {hit: yes, knockback: 0, knocked_down: no}

  - name: A heavy punch floors a mortal
    actor: {strength: 5, dexterity: 5, weapon: unarmed_heavy}
    rolls: {attack: 3, damage: 4}
    expect: {knockback: 6, knocked_down: yes}
    expect_state:
      target: {prone: yes}

  - name: Epic Strength adds no yards
    actor: {strength: 5, epic_strength: 2, melee: 3, weapon: flail}
    rolls: {attack: 3, damage: 0}
    expect: {knockback: 9, knocked_down: yes}

  - name: An agile Scion just keeps his feet
    actor: {strength: 5, epic_strength: 2, melee: 3, weapon: flail}
    target: {epic_strength: 2, dexterity: 5, epic_dexterity: 2}
    rolls: {attack: 7, damage: 0}
    expect: {knockback: 7, knocked_down: no}

  - name: Stamina takes the sting out of a labrys (13 - 4 - 4)
    actor: {strength: 5, epic_strength: 2, melee: 3, weapon: labrys}
    target: {epic_strength: 2, dexterity: 5, epic_dexterity: 2, epic_stamina: 2}
    rolls: {attack: 7, damage: 0}
    expect: {knockback: 5, knocked_down: no}

  - name: The same blow when Stamina does not count (13 - 4)
    settings: {stamina_resists_blades: no}
    actor: {strength: 5, epic_strength: 2, melee: 3, weapon: labrys}
    target: {epic_strength: 2, dexterity: 5, epic_dexterity: 2, epic_stamina: 2}
    rolls: {attack: 7, damage: 0}
    expect: {knockback: 9, knocked_down: yes}
