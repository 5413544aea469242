format: {}  # error: Write 'format: 1'
house_rule: odd
for: game
