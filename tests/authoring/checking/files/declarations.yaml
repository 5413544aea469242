format: 1
house_rule: declarations
for: game
settings:
  parts: 0  # error: at least 1
  shares: two  # error: not a number in digits
sheet:
  luck: {type: numbr}  # error: Did you mean 'number'?
  count: 1  # error: built in
formulas:
  a: b + 1
  b: a + 1  # error at 'a + 1': a needs b needs a
tables:
  edge: {rows: {5: two}}  # error at 'two': whole number
catalogues:
  weapon:
    entries:
      spear: {wieght: 3}  # error: Did you mean 'weight'?
      axe: {wound: cutt}  # error: Did you mean 'cut'?
dice:
  d8: {explode: fce > 7}  # error: Did you mean 'face'?
