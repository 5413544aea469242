format: 1
house-rule: near  # error: Did you mean 'house_rule'?
for: game
