format: 1
house_rule: broken
for: game
changes:
  - after: strike
    steps:
      # error below: never closed
      - say: "One
      - say: "Two"
