format: 1
house_rule: changes-nothing
for: game
settings:
  bonuss: 2  # error: Did you mean 'bonus'?
  unheard_of: 2  # warning: Nothing uses 'unheard_of'
procedures:
  keep_fet: {values: {difficulty: 3}}  # error: Did you mean 'keep_feet'?
