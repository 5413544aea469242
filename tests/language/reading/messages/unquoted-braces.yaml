format: 1
house_rule: broken
for: game
changes:
  - after: strike
    steps:
      - say: {target} flies  # error: must be in quotes
