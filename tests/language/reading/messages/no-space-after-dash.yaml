format: 1
house_rule: push
for: game
changes:
  - after: strike
    steps:
      -add:  # error: Put a space after the '-'
          harm: 1
      - say: Down
