ruleset: game
sides:
  heroes:
    - name: Ava
      Epic Might: 1
      epic_might: 2  # error: as 'Epic Might' on line 5
