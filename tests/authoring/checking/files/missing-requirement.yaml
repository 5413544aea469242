format: 1
house_rule: missing-requirement
for: game
requires: sure-aiim  # error: Did you mean 'sure-aim'?
