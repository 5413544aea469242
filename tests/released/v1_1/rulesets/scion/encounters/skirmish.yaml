summary: A band of five Scions against a warlord, a poisoner and three thralls.
ruleset: scion
sides:
  heroes:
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
    - name: Hoplite
      count: 2
      strength: 3
      dexterity: 3
      stamina: 3
      awareness: 2
      melee: 3
      cover: 1
      armor_bashing: 1
      armor_lethal: 1
      weapon: xiphos
  foes:
    - name: Thrall
      count: 3
      strength: 4
      dexterity: 4
      stamina: 4
      athletics: 2
      melee: 4
      fortitude: 1
      armor_lethal: 2
      weapon: flail
    - name: Poisoner
      strength: 3
      dexterity: 5
      stamina: 3
      wits: 3
      epic_dexterity: 1
      athletics: 3
      awareness: 3
      melee: 4
      legend: 2
      weapon: {accuracy: 1, damage: 2, damage_type: lethal, speed: 4, poison: 2, toxicity: 3}
    - name: Warlord
      strength: 5
      dexterity: 5
      stamina: 4
      epic_strength: 2
      epic_stamina: 1
      athletics: 2
      awareness: 2
      melee: 5
      fortitude: 3
      legend: 2
      hardness: 3
      armor_lethal: 2
      weapon: labrys
