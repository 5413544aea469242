summary: A band of four, with a gun and Legend to spend, meets a mob across 15 yards.
ruleset: scion
house_rules: [distance, ranged-weapons, legend-spending]
settings:
  starting_gap: 15
tactics:
  band: weakest_target
  mob: spread_out
  Gunslinger:
    choices:
      reroll: yes  # Whatever the odds.
sides:
  band:
    - name: Ava
      strength: 3
      dexterity: 4
      stamina: 3
      wits: 3
      epic_strength: 1
      epic_dexterity: 1
      epic_stamina: 1
      athletics: 3
      awareness: 3
      melee: 3
      fortitude: 2
      legend: 3
      willpower: 2
      armor_bashing: 2
      armor_lethal: 2
      weapon: xiphos
    - name: Bjorn
      strength: 4
      dexterity: 3
      stamina: 4
      epic_strength: 1
      epic_stamina: 1
      athletics: 1
      awareness: 1
      melee: 4
      fortitude: 3
      legend: 2
      willpower: 2
      weapon: labrys
    - name: Chiyo
      strength: 3
      dexterity: 4
      wits: 4
      epic_dexterity: 1
      epic_wits: 1
      athletics: 3
      awareness: 2
      brawl: 4
      legend: 2
      willpower: 2
    - name: Gunslinger
      dexterity: 4
      wits: 3
      epic_dexterity: 1
      athletics: 2
      awareness: 3
      marksmanship: 4
      melee: 2
      legend: 2
      willpower: 2
      weapon: pistol
      second_weapon: knife
  mob:
    - name: Thrall
      count: 8
      strength: 4
      dexterity: 4
      stamina: 3
      athletics: 2
      melee: 4
      weapon: spear
    - name: Archer
      count: 2
      strength: 3
      dexterity: 3
      awareness: 2
      marksmanship: 3
      weapon: bow
      position: 25
