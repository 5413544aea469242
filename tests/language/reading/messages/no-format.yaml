house_rule: old  # error: Add 'format: 1'
for: game
