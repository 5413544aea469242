format: 1
house_rule: broken
for: game
changes:
  - after: strike
    steps:
      - say: Result: a hit  # error: put the text in quotes
