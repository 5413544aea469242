ruleset: game
sides:
  heroes:
    - name: Ava
     - name: Bo  # error: Line its '-' up
