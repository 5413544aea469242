format: 1
house_rule: broken
for: game
changes:
  - after: strike
    steps:
      - set: {force: max(0, x)}  # error: as 'force: max(0, x)'
      - set: {a: min(x, y, y), b: 1}  # error: splits this value at the comma
      - set: {force: "max(0, x)"}
      - set: {force:1}  # error: as in 'force: 1'
