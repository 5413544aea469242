ruleset: scion
summary: A band of four with knacks, against a frost giant with printed numbers and a crowd of extras.
house_rules: [legend-spending, knacks, extras, clinch]
tactics: {everyone: spread_out}

sides:
  heroes:
    - name: Ava
      strength: 3
      dexterity: 5
      stamina: 3
      wits: 3
      epic_dexterity: 2
      athletics: 3
      awareness: 2
      melee: 4
      legend: 3
      willpower: 2
      weapon: xiphos
      knacks: [Cat's Grace, Untouchable Opponent]
    - name: Bjorn
      strength: 5
      dexterity: 3
      stamina: 4
      epic_strength: 2
      epic_stamina: 1
      melee: 4
      fortitude: 3
      legend: 3
      willpower: 2
      weapon: labrys
      knacks: [Armor Crusher, Body Armor]
    - name: Cato
      strength: 5
      dexterity: 3
      stamina: 4
      epic_strength: 2
      epic_stamina: 2
      brawl: 5
      fortitude: 2
      legend: 3
      willpower: 2
      weapon: unarmed_heavy
      knacks: [Crushing Grip, Divine Wrath, Self-Healing]
    - name: Dara
      strength: 3
      dexterity: 4
      stamina: 3
      wits: 4
      epic_dexterity: 1
      epic_stamina: 1
      epic_wits: 1
      athletics: 3
      awareness: 3
      melee: 4
      legend: 3
      willpower: 2
      weapon: flail
      knacks: [Opening Gambit, Damage Conversion, Knockback Attack]
  foes:
    - name: Frost Giant
      weapon: {damage_type: lethal, speed: 5}
      armor_lethal: 4
      armor_bashing: 4
      epic_strength: 2
      join_pool: 6
      attack_pool: 16
      base_damage: 15
      dodge_dv: 5
      parry_dv: 5
      bashing_soak: 9
      lethal_soak: 7
      knockback_threshold: 16
      health_levels: 14
    - name: Thrall
      count: 8
      extra: yes
      strength: 3
      dexterity: 3
      melee: 3
      weapon: xiphos
