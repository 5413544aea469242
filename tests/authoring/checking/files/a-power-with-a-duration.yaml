format: 1
house_rule: a-power-with-a-duration
for: game
powers:
  rage:
    lasts: {turns: 3}  # error: It belongs in a condition
