summary: A knight, at +5 for 1d8 + 3, against an orc chief of armor class 15.
ruleset: d20
sides:
  heroes:
    - name: Knight
      hp: 24
      armor_class: 16
      initiative_bonus: 1
      attack_bonus: 5
      damage_dice: 1
      damage_sides: 8
      damage_bonus: 3
  foes:
    - name: Orc
      hp: 22
      armor_class: 15
      attack_bonus: 4
      damage_dice: 2
      damage_sides: 6
      damage_bonus: 2
