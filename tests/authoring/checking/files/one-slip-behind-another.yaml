format: 1
house_rule: slips
for: gamme  # error: Did you mean 'game'?
setings:  # error: Did you mean 'settings'?
  extra: 1
changes:
  - after: hurtt  # error: Did you mean 'hurt'?
    steps:
      - add: {harm: extra + bonsu}  # error: Did you mean 'bonus'?
