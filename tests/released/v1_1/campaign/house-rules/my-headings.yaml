format: 1
house_rule: my-headings
for: d20
sheet:
  healing_dice: 0
  healing_sides: 8
dice_fields:                     # Healing: 2d8 fills both. Add 'bonus' for 2d8+3.
  healing: {dice: healing_dice, sides: healing_sides}
other_names:
  armor_class: [guard, rk]
  healing: cure
  name: beast
