ruleset: game
house_rules: [sure-aimm]  # error at 'sure': Did you mean 'sure-aim'?
settings: {bonsu: 2}  # error: Did you mean 'bonus'?
sides:
  heroes:
    - name: Ann
      strenght: 3  # error: Did you mean 'strength'?
      weapon: dager  # error: Did you mean 'dagger'?
      epic_strength: three  # error: a whole number in digits
      out: no  # error: worked out by the rules
    - name: Ann  # error: Two characters are called 'Ann'
      strength: 6  # error: at most 5
    - nme: Cy  # error: Did you mean 'name'
    - name: Di
      count: 0  # error: at least 1
  foes: Bob  # error: - name: Bob
  guests: guests.csv  # error: There is no file
  empty:  # error: Nobody is on the side
