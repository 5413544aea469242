ruleset: game
sides:
  heroes:
    - name: Ava
    	might: 2  # error: a tab
