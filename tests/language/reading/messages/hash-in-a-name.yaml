ruleset: game
sides:
  heroes:
    - name: Thrall #2  # warning: drops '#2'
    - name: "Thrall #3"
    - name: Bo  # the tall one
