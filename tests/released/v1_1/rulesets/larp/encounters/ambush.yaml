summary: Three hunters catch two vampires off guard.
ruleset: larp
scene:
  seconds_to_react: 1
sides:
  hunters:
    - {name: Ines, hp: 6, weapon: shotgun, proficient: yes, range: close}
    - {name: Joss, hp: 6, weapon: rifle, proficient: yes, range: long}
    - {name: Kell, hp: 6, weapon: {kind: melee, damage: 2}}
  vampires:
    - {name: Otto, hp: 18, physical_ability: 9, potence: 2, defense: 2}
    - {name: Mina, hp: 8, physical_ability: 6, celerity: 2, defense: 1}
