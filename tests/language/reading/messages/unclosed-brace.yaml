format: 1
house_rule: broken
for: game
changes:
  - after: strike
    steps:
      - set: {force: 1  # error: needs a '}'
      - stop
