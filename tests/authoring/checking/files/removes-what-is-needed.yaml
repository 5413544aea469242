format: 1
house_rule: removes-what-is-needed
for: game
changes:
  - after: hurt
    steps: [stop]
  - remove: throw  # error: These steps make no roll 'strike'
