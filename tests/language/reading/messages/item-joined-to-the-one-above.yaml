format: 1
house_rule: broken
for: game
requires:
  - first
   - second  # error: indented too far
