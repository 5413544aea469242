summary: Two Scions hold a broken bridge against two Brutes. It is 8 yards to the drop either way.
ruleset: scion
house_rules: [distance]
scene:
  ground: ledge
  ground_ends_at: 8
tactics:
  everyone: spread_out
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
      dexterity: 4
      stamina: 4
      epic_strength: 1
      epic_stamina: 1
      athletics: 2
      awareness: 1
      melee: 4
      fortitude: 3
      legend: 2
      weapon: labrys
  foes:
    - name: Brute
      count: 2
      strength: 5
      dexterity: 4
      stamina: 4
      epic_strength: 1
      epic_stamina: 1
      athletics: 2
      awareness: 2
      melee: 4
      fortitude: 3
      armor_lethal: 2
      weapon: flail
