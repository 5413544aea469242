format: 1
house_rule: broken
for: game
changes:
  - after: strike
    steps:
      - set:
          force: a ? b : c  # error: 'if a then b else c'
