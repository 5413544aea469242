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
  weapon:
    accuracy: 1
    damage: 6
    damage_type: lethal
    defense: 1
    speed: 4
    ability: melee
    poison: 0
    toxicity: 0
  bashing: 1
  lethal: 2
