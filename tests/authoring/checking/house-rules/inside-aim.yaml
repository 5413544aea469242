format: 1
house_rule: inside-aim
for: game
changes:
  - after: throw
    steps:
      - say: Thrown.
