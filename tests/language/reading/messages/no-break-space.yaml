ruleset: game
sides:
  heroes:
    - name: Ava
      might: 2  # error: no-break space
