format: 1
house_rule: push
for: game
changes:
  - after: strike
    steps:
      - if: hit
      then:  # error: is level with the '-' above
          - say: Down
