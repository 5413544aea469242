format: 1
house_rule: sure-aim
for: game
alternative: aiming
settings: {bonus: 2}
changes:
  - replace: aim
    with:
      - set: {hit: bonus > 0}
