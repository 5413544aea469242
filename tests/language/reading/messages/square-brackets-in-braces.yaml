format: 1
house_rule: broken
for: game
changes:
  - after: strike
    steps:
      - set: {force: 2 * [RawDam]}  # error: write names bare
