format: 1
house_rule: also-no-aim
for: game
changes:
  - remove: aim
