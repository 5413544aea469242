format: 1
house_rule: misspelt-action
for: game
actions:
  strik: {results: {stunned: no}}  # error: Did you mean 'strike'?
catalogues:
  weapons: {entries: {spear: {}}}  # error: Did you mean 'weapon'?
