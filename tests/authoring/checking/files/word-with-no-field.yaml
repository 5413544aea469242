format: 1
house_rule: word-with-no-field
for: game
words:
  wound: [burn]  # error: Declare a field called 'burn'
