format: 1
house_rule: example-stops-in-the-ruleset
for: game
settings: {shares: 0}
examples:
  - name: A hit  # error: This example stops at the line of the ruleset
    rolls: {strike: 8}
    expect: {hit: yes}
