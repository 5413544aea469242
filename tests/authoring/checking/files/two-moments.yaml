format: 1
house_rule: two-moments
for: game
powers:
  rage:
    after: hurt
    as_soon_as: strength > 1  # error: already has a moment
    steps: [say: Grr]
