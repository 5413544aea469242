summary: Ava and her xiphos against a Brute with a flail.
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
  foes:
    - name: Brute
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
      armor_lethal: 2
      weapon: flail
