format: 1
house_rule: broken
for: game
changes:
  - after: strike
    steps:
      - set:
          force: [RawDam] - [TarStr]  # error: write names bare
