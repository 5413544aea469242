ruleset: game
sides:
  heroes:
    - name: Ava
      might 2  # error: needs a ':'
      speed: 3
