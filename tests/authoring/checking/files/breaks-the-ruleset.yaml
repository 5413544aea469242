format: 1
house_rule: breaks-the-ruleset
for: game
settings:
  half: 0.5
  bonus: 2
formulas:
  power: power * half  # error: round_down(...) or round_up(...)
changes:
  - after: hurt
    steps: [stop]
