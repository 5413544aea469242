summary: Two guards from a roster against three thralls.
ruleset: scion
house_rules: [knockback-scaled, stunning-blows]
settings: {longest_wait: 5, stunning_damage: 2}
sides:
  guards: guards.csv
  raiders:
    - name: Thrall
      count: 3
      strength: 3
      dexterity: 3
      melee: 3
      weapon: {accuracy: 1, damage: 2, damage_type: lethal, speed: 4, poison: 1, toxicity: 2}
