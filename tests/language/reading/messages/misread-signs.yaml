format: 1
house_rule: broken
for: game
changes:
  - after: strike
    steps:
      - if: !prone  # error: write 'not prone'
        then: stop
      - if: >3  # error: as in 'score > 3'
        then: stop
      - say: {target}  # error: must be in quotes
      - set:
          force: [RawDam]  # error: write names bare
      - say: !!python/name:os.system ls  # error: does not read YAML tags
