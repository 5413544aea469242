format: 1
house_rule: broken
for: game
setings: {}  # error: Did you mean 'settings'?
sheet:
  luck: {defualt: 1}  # error: Did you mean 'default'?
examples:
  - expcet: {hit: yes}  # error: Did you mean 'expect'?
changes:
  - insert: strike  # error: replace, remove, before, after
