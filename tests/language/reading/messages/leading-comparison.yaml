format: 1
house_rule: broken
for: game
changes:
  - after: strike
    steps:
      - if: >= 3  # error: something on each side
        then: stop
