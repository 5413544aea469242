ruleset: scion
house_rules: [charming-blows, pack-hunters]
tactics:
  Wolf: harry
  Hedda:
    actions:
      - {action: aim, when: not actor.aiming and not actor.prone and actor.wounds == 0}
    choices: {defense: dodge}
sides:
  court:
    - from: ../rosters/court.xlsx
  pack:
    - {name: Wolf, count: 3, strength: 4, dexterity: 4, brawl: 4, weapon: {damage: 3, speed: 4}}
