format: 1
house_rule: two-moments
for: game
powers:
  rage:
    after: hurt  # error: cannot go with it
    as_soon_as: strength > 1
    steps: [say: Grr]
