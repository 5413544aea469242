format: 1
house_rule: push
for: game
changes:
  - after: strike
    steps:
    - if: hit  # error: needs 'then'
    then:  # error: part of the step above
      - say: Down
