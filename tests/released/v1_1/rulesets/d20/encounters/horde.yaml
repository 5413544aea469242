summary: A barbarian against six goblins. Try it with cleave.
ruleset: d20
sides:
  heroes:
    - name: Barbarian
      hp: 40
      armor_class: 15
      initiative_bonus: 2
      attack_bonus: 7
      damage_dice: 2
      damage_sides: 6
      damage_bonus: 5
  foes:
    - name: Goblin
      count: 6
      hp: 5
      armor_class: 12
      attack_bonus: 3
