Frost Thrall:
  attributes: {Strength: 4, Dexterity: 2, Stamina: 4, Charisma: 1}
  epic: {Strength: 1}
  armor: {bashing: 2, lethal: 1}
  soak: {bashing: 6, lethal: 3}
  Brawl: 3
  Weapon: {name: Ice axe, damage: 5, damage type: lethal}
Crow:
  Str: 1
  Dex: 4
