format: 1
house_rule: die-too-large
for: game
dice:
  d8: {sides: 1001}  # error: 1 to 1,000 sides
