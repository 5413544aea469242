format: 1
house_rule: endless-die
for: game
dice:
  d8:
    explode: face >= 1  # error: would never stop rolling
